// SPDX-License-Identifier: GPL-2.0-only
/* Protocols, properties, ivars, encodings and constant strings. */

#include <linux/netdevice.h>
#include <kobjrt/archive.h>

#include "support.h"

@protocol Named <NSObject>
- (NSString *)name;
@optional
- (int)nickname;
@end

@protocol Titled <Named>
@property(readonly) int rank;
@end

@protocol Unadopted
+ (void)whatever;
@end

@interface Knight : NSObject <Titled> {
	char initial;
	id horse;
}
@property(readonly) int rank;
@property(nonatomic, copy) NSString *name;
+ (int)order;
@end

@implementation Knight
+ (int)order { return 1; }
@end

@interface Squire : Knight {
@public
	unsigned int small:3, large:20;
}
@property(class, readonly) int count;
@property(retain) Knight *master;
@property(getter=isKeen) BOOL keen;
@end

@implementation Squire
+ (int)count { return 2; }
- (int)serve:(struct net_device *)device { return 0; }
- (void)dealloc
{
	[_master release];
	[super dealloc];
}
@end

@interface Knight (Lazy) <NSCopying>
@property(readonly) int naps;
@end

@implementation Knight (Lazy)
- (int)naps { return 3; }
- (id)copyWithZone:(NSZone *)zone { return [[[self class] allocWithZone:zone] init]; }
@end

static void protocols_are_inherited(struct kunit *test)
{
	Squire *squire = ASSERT_OBJECT([Squire new]);

	CHECK(class_conformsToProtocol([Knight class], @protocol(Named)));
	CHECK(!class_conformsToProtocol([Squire class], @protocol(Named)));
	CHECK([squire conformsToProtocol:@protocol(Named)]);
	CHECK([Squire conformsToProtocol:@protocol(NSCopying)]);
	CHECK([NSObject conformsToProtocol:@protocol(NSObject)]);
	CHECK(![squire conformsToProtocol:@protocol(Unadopted)]);
	CHECK(![squire respondsToSelector:@selector(nickname)]);
	CHECK(@protocol(Unadopted) == objc_getProtocol("Unadopted"));
	CHECK(protocol_conformsToProtocol(@protocol(Titled), @protocol(NSObject)));
	CHECK(protocol_getMethodDescription(@protocol(Titled), @selector(nickname), NO, YES).name);
	CHECK(protocol_getProperty(@protocol(Titled), "rank", YES, YES));
	[squire release];
}

static unsigned int counted(void *list, const unsigned int *count)
{
	free(list);
	return *count;
}

static void ivars_and_properties_are_listed(struct kunit *test)
{
	Class meta = object_getClass([Knight class]);
	unsigned int count;

	CHECK(counted(class_copyIvarList([Knight class], &count), &count) == 4);
	CHECK(counted(class_copyPropertyList([Knight class], &count), &count) == 3);
	CHECK(counted(class_copyIvarList(meta, &count), &count) == 0);
	CHECK(counted(class_copyPropertyList(meta, &count), &count) == 0);
	CHECK(counted(class_copyMethodList(meta, &count), &count) == 1);
	CHECK_TEXT(property_getAttributes(class_getProperty([Squire class], "name")),
		   "T@\"NSString\",C,N,V_name");
	CHECK(class_getProperty(object_getClass([Squire class]), "count") && Squire.count == 2);
	CHECK(ivar_getOffset(class_getInstanceVariable([Squire class], "horse")) == 24);
}

static void properties_work_by_name_and_in_archives(struct kunit *test)
{
	struct kobjrt_archive_options options = { .classes = (Class[]){ [Knight class], Nil } };
	Squire *squire = ASSERT_OBJECT([Squire new]), *restored = ASSERT_OBJECT([Squire new]);
	Knight *master = ASSERT_OBJECT([Knight new]);
	bool keen = false;
	size_t size;
	void *data;

	squire->large = 0xfffff;
	squire->small = 5;
	CHECK(squire->large == 0xfffff && squire->small == 5);
	CHECK(!kobjrt_set(squire, "keen", true) && squire.keen);
	CHECK(!kobjrt_get(squire, "keen", &keen) && keen);
	CHECK(kobjrt_set(squire, "rank", 1) == -EPERM);
	CHECK(kobjrt_set(squire, "master", @"a string") == -EINVAL);
	CHECK(!kobjrt_set(squire, "master", master) && squire.master == master);

	data = kobjrt_archive(squire, &size, &options);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, data);
	CHECK(!kobjrt_restore(restored, data, size, &options));
	CHECK(restored.keen && [restored.master isMemberOfClass:[Knight class]]);
	free(data);
	[master release];
	[restored release];
	[squire release];
}

struct five { int a, b, c, d, e; };
struct mixed { char a; union { short b; long c; } u; int d[3]; struct opaque *e; u8 f:2; };

static void encodings_are_understood(struct kunit *test)
{
	Method serve = class_getInstanceMethod([Squire class], @selector(serve:));
	size_t size, alignment;

	CHECK(!kobjrt_encoding_layout(@encode(struct five), &size, &alignment));
	CHECK(size == 20 && alignment == 4);
	CHECK(!kobjrt_encoding_layout(@encode(struct mixed), &size, NULL));
	CHECK(size == sizeof(struct mixed));
	CHECK(method_getNumberOfArguments(serve) == 3);
	CHECK(strlen(method_getTypeEncoding(serve)) > 200);
}

static NSString *const greeting = @"hello";
static const struct { int number; NSString *word; } words[] = { { 1, @"one" }, { 2, @"tw\0ö" } };

static void constant_strings_are_shared_objects(struct kunit *test)
{
	NSString *local[] = { @"one", @"", greeting };
	Knight *knight = ASSERT_OBJECT([Knight new]);
	volatile int index = 1;

	CHECK_TEXT(greeting.UTF8String, "hello");
	CHECK(words[index].word.length == 5 && !memcmp(words[index].word.UTF8String, "tw\0ö", 6));
	CHECK(words[index - 1].word == local[index - 1] && [local[index + 1] isEqual:@"hello"]);
	CHECK([(index ? @"one" : @"two") isEqualToString:local[0]] && !local[index].length);
	CHECK([@"x" isKindOfClass:[NSString class]] && ![@"x" isEqualToString:@"y"]);
	CHECK(!within_module((unsigned long)greeting, THIS_MODULE));

	knight.name = greeting;
	CHECK(knight.name == greeting);
	knight.name = nil;
	[greeting release];
	CHECK_TEXT([greeting UTF8String], "hello");
	[knight release];
}

SUITE("metadata", protocols_are_inherited, ivars_and_properties_are_listed,
      properties_work_by_name_and_in_archives, encodings_are_understood,
      constant_strings_are_shared_objects);
