// SPDX-License-Identifier: GPL-2.0-only
/* Classes, metaclasses, super, +load and +initialize. */

#include "support.h"

static char startup[64];

@interface Person : NSObject
- (int)a;
+ (int)b;
@end

@interface Pupil : Person
- (Class)classBySuper;
@end

@implementation Pupil
+ (void)load { strlcat(startup, "load:Pupil ", sizeof(startup)); }
- (int)a { return [super a] + 10; }
+ (int)b { return [super b] + 20; }
- (Class)classBySuper { return [super class]; }
@end

@implementation Person (Early)
+ (void)load { strlcat(startup, "load:Early ", sizeof(startup)); }
@end

@implementation Person
+ (void)load { strlcat(startup, "load:Person ", sizeof(startup)); }
+ (void)initialize { strlcat(startup, class_getName(self), sizeof(startup)); }
- (int)a { return 1; }
+ (int)b { return 2; }
@end

OBJC_ROOT_CLASS
@interface Bedrock {
	Class isa;
@public
	int depth;
}
+ (id)make;
- (int)echo;
@end

@implementation Bedrock
+ (id)make { return class_createInstance(self, 0); }
- (int)echo { return 7; }
@end

@interface Boulder : Bedrock
@end

@implementation Boulder
- (int)echo { return [super echo] + depth; }
@end

@interface Loner : NSObject
@end

@implementation Loner
+ (instancetype)allocWithZone:(NSZone *)zone
{
	note("zone");
	return [super allocWithZone:zone];
}
@end

static void isa_leads_to_the_root_metaclass(struct kunit *test)
{
	Pupil *pupil = ASSERT_OBJECT([Pupil new]);
	Class meta = object_getClass([Pupil class]), root = object_getClass([NSObject class]);

	CHECK(object_getClass(pupil) == [Pupil class]);
	CHECK(class_isMetaClass(meta) && meta == objc_getMetaClass("Pupil"));
	CHECK(object_getClass(meta) == root && object_getClass(root) == root);
	CHECK(class_getSuperclass(root) == [NSObject class]);
	CHECK([(id)[Pupil class] hash] == (NSUInteger)[Pupil class]);
	[pupil release];
}

static void super_keeps_the_receiver(struct kunit *test)
{
	Pupil *pupil = ASSERT_OBJECT([Pupil new]);

	CHECK([pupil a] == 11 && [Pupil b] == 22);
	CHECK([pupil classBySuper] == [pupil class]);
	struct objc_super start = { pupil, [Person class] };
	CHECK(((int (*)(struct objc_super *, SEL))objc_msgSendSuper)(&start, @selector(a)) == 1);
	CHECK(((int (*)(id, SEL))objc_msgSend)(pupil, @selector(a)) == 11);
	[pupil release];
}

static void kind_and_membership(struct kunit *test)
{
	id object = ASSERT_OBJECT([NSObject new]), person = ASSERT_OBJECT([Person new]);

	CHECK([(id)[NSObject class] isKindOfClass:[NSObject class]]);
	CHECK(![(id)[NSObject class] isMemberOfClass:[NSObject class]]);
	CHECK(![(id)[Person class] isKindOfClass:[Person class]]);
	CHECK(![(id)[Person class] isMemberOfClass:[Person class]]);
	CHECK([object isKindOfClass:[NSObject class]] && [object isMemberOfClass:[NSObject class]]);
	CHECK([person isKindOfClass:[Person class]] && [person isMemberOfClass:[Person class]]);
	CHECK([Pupil isSubclassOfClass:[Person class]] && [Pupil superclass] == [Person class]);
	[object release];
	[person release];
}

static void instance_and_class_methods_are_apart(struct kunit *test)
{
	Class cls = [Person class], meta = object_getClass(cls);

	CHECK(class_getInstanceMethod(cls, @selector(a)));
	CHECK(!class_getInstanceMethod(meta, @selector(a)));
	CHECK(!class_getInstanceMethod(cls, @selector(b)));
	CHECK(class_getInstanceMethod(meta, @selector(b)));
	CHECK(!class_getClassMethod(cls, @selector(a)));
	CHECK(!class_getClassMethod(meta, @selector(a)));
	CHECK(class_getClassMethod(cls, @selector(b)) ==
	      class_getInstanceMethod(meta, @selector(b)));
	CHECK(class_getClassMethod(meta, @selector(b)) == class_getClassMethod(cls, @selector(b)));
}

static void load_and_initialize_run_in_order(struct kunit *test)
{
	CHECK_TEXT(startup, "load:Person load:Pupil load:Early PersonPupil");
}

static void client_has_its_own_root_class(struct kunit *test)
{
	Boulder *boulder = ASSERT_OBJECT([Boulder make]);

	boulder->depth = 3;
	CHECK([boulder echo] == 10);
	CHECK(!class_getSuperclass(objc_getClass("Bedrock")));
	CHECK([(id)objc_getClass("Bedrock") echo] == 7);
	object_dispose(boulder);
}

static int answer(id self, SEL _cmd)
{
	return 42;
}

static void classes_are_made_at_run_time(struct kunit *test)
{
	Class cls = ASSERT_OBJECT(objc_allocateClassPair([NSObject class], "Oracle", 0));
	id oracle;

	CHECK(!objc_allocateClassPair([NSObject class], "Person", 0));
	CHECK(class_addIvar(cls, "age", sizeof(int), 2, @encode(int)));
	CHECK(!class_addIvar(cls, "age", sizeof(int), 2, @encode(int)));
	CHECK(class_addMethod(cls, @selector(a), (IMP)answer, "i@:"));
	objc_registerClassPair(cls);
	CHECK(!class_addIvar(cls, "late", sizeof(int), 2, @encode(int)));

	oracle = ASSERT_OBJECT([[cls alloc] init]);
	CHECK([oracle a] == 42);
	CHECK(objc_disposeClassPair(cls) == -EBUSY);
	[oracle release];
	CHECK(!objc_disposeClassPair(cls));
}

struct wide { long words[4]; };

@interface Person (Wide)
- (struct wide)wide;
@end

static void nil_answers_zero(struct kunit *test)
{
	Person *nobody = nil, *error = ERR_PTR(-EIO);

	CHECK([nobody a] == 0 && [error a] == 0);
	CHECK([nobody wide].words[3] == 0);
}

static void alloc_goes_through_an_overridden_zone_method(struct kunit *test)
{
	[[[Loner alloc] init] release];
	[[Loner new] release];
	CHECK_TEXT(trail, "zonezone");
}

SUITE("classes", isa_leads_to_the_root_metaclass, super_keeps_the_receiver, kind_and_membership,
      instance_and_class_methods_are_apart, load_and_initialize_run_in_order,
      client_has_its_own_root_class, classes_are_made_at_run_time, nil_answers_zero,
      alloc_goes_through_an_overridden_zone_method);

MODULE_DESCRIPTION("KUnit tests of kobjrt, in Objective-C");
MODULE_LICENSE("GPL");
