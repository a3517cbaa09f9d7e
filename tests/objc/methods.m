// SPDX-License-Identifier: GPL-2.0-only
/* Changing methods, categories, hooks and observers. */

#include <kobjrt/hook.h>
#include <kobjrt/observe.h>

#include "support.h"

@interface Bell : NSObject
@property int volume;
- (int)ring;
- (int)toll;
- (int)chime;
+ (int)size;
+ (int)weight;
@end

@interface Bell ()
- (int)secret;
@end

@implementation Bell
- (int)ring { note("B"); return 1; }
- (int)toll { return 2; }
- (int)chime { return 3; }
- (int)secret { return 4; }
+ (int)size { return 5; }
+ (int)weight { return 6; }
@end

@interface Doorbell : Bell
@end

@implementation Doorbell
- (int)ring { note("D"); return [super ring]; }
@end

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

@implementation Bell (First)
- (int)chime { return 31; }
@end

@implementation Bell (Second)
- (int)chime { return 32; }
@end

@interface NSObject (Everywhere)
- (int)everywhere;
@end

@implementation NSObject (Everywhere)
- (int)everywhere { return 8; }
@end

@interface Listener : NSObject {
@public
	long before, after;
}
@end

@implementation Listener
- (void)kobjrt_value_changed:(const struct kobjrt_value_change *)change
{
	before = change->old->signed_number;
	after = change->new->signed_number;
	note([change->object isKindOfClass:[Bell class]] ? "told" : "?");
}
@end

static int nine(id self, SEL _cmd)
{
	return 9;
}

static void adding_and_replacing(struct kunit *test)
{
	Class cls = ASSERT_OBJECT(objc_allocateClassPair([Bell class], "Handbell", 0));
	Bell *bell;

	objc_registerClassPair(cls);
	bell = ASSERT_OBJECT([cls new]);
	CHECK([bell toll] == 2);
	CHECK(class_addMethod(cls, @selector(toll), (IMP)nine, "i@:"));
	CHECK(!class_addMethod(cls, @selector(toll), (IMP)nine, "i@:"));
	CHECK(!class_addMethod([Bell class], @selector(chime), (IMP)nine, "i@:"));
	CHECK([bell toll] == 9);
	CHECK(!class_replaceMethod(cls, @selector(secret), (IMP)nine, "i@:"));
	CHECK(class_replaceMethod(cls, @selector(secret), (IMP)nine, "i@:") == (IMP)nine);
	[bell release];
	CHECK(!objc_disposeClassPair(cls));
}

static void exchange(Class cls, SEL a, SEL b)
{
	method_exchangeImplementations(class_getInstanceMethod(cls, a),
				       class_getInstanceMethod(cls, b));
}

static void swizzling_an_ancestor_reaches_warm_heirs(struct kunit *test)
{
	Doorbell *bell = ASSERT_OBJECT([Doorbell new]);

	for (int swapped = 0; swapped < 2; swapped++) {
		CHECK([bell toll] == (swapped ? 4 : 2) && [Doorbell size] == (swapped ? 6 : 5));
		exchange([Doorbell class], @selector(toll), @selector(secret));
		exchange(object_getClass([Doorbell class]), @selector(size), @selector(weight));
	}
	[bell release];
}

static void last_category_wins_and_others_are_listed(struct kunit *test)
{
	Bell *bell = ASSERT_OBJECT([Bell new]);
	unsigned int count, chimes = 0;
	Method *methods = class_copyMethodList([Bell class], &count);

	CHECK([bell chime] == 32);
	CHECK([bell everywhere] == 8 && [Bell everywhere] == 8);
	for (unsigned int i = 0; i < count; i++)
		chimes += method_getName(methods[i]) == @selector(chime);
	CHECK(chimes == 3 && !methods[count]);
	free(methods);
	CHECK(!class_copyMethodList(object_getClass([Doorbell class]), &count) && !count);
	[bell release];
}

static void imps_can_be_called(struct kunit *test)
{
	Bell *bell = ASSERT_OBJECT([Bell new]);

	CHECK([bell methodForSelector:@selector(toll)] ==
	      class_getMethodImplementation([Bell class], @selector(toll)));
	CHECK([Bell instanceMethodForSelector:@selector(everywhere)] == (IMP)objc_msgSend);
	CHECK(class_getMethodImplementation([Bell class], @selector(size)) ==
	      (IMP)_objc_msgForward);
	CHECK(((int (*)(id, SEL))[bell methodForSelector:@selector(toll)])(bell, @selector(toll)) ==
	      2);
	CHECK(((int (*)(id, SEL))[bell methodForSelector:@selector(everywhere)])
	      (bell, @selector(everywhere)) == 8);
	CHECK((bell ? ((int (*volatile)(id, SEL)){ (void *)objc_msgSend })(bell, @selector(toll)) :
	       0) == 2);
	CHECK_TEXT(sel_getName(@selector(a:b:)), "a:b:");
	CHECK(@selector(toll) == sel_registerName("toll"));
	[bell release];
}

static void note_and_go_on(void *letter, struct kobjrt_invocation *send)
{
	note(letter);
	kobjrt_hook_next(send);
}

static struct kobjrt_hook *hook(id object, Class cls, char *letter)
{
	return kobjrt_hook_add(&(struct kobjrt_hook_spec){
		.object = object, .cls = cls, .sel = @selector(ring), .handler = note_and_go_on,
		.data = letter,
	});
}

static void hooks_and_bodies_each_run_once(struct kunit *test)
{
	Doorbell *bell = ASSERT_OBJECT([Doorbell new]);
	struct kobjrt_hook *hooks[] = {
		hook(bell, Nil, "o"), hook(nil, [Doorbell class], "d"),
		hook(nil, [Bell class], "b"),
	};

	for (int i = 0; i < ARRAY_SIZE(hooks); i++) {
		CHECK(!IS_ERR(hooks[i]));
		CHECK([bell ring] == 1);
		kobjrt_hook_remove(hooks[(i + 1) % ARRAY_SIZE(hooks)]);
	}
	CHECK_TEXT(trail, "odDbB" "oDbB" "oDB");
	[bell release];
}

@interface Plaque : NSObject
@property const char *text;
@end

@implementation Plaque
@end

@interface Banner : NSObject
@property (retain) id text;
@end

@implementation Banner
@end

static void another_class_may_mean_another_property(struct kunit *test)
{
	Listener *listener = ASSERT_OBJECT([Listener new]), *late = ASSERT_OBJECT([Listener new]);
	id sign = ASSERT_OBJECT([Banner new]);

	CHECK(!kobjrt_observe(listener, sign, "text", 0, NULL));
	CHECK(object_setClass(sign, [Plaque class]));
	((Plaque *)sign).text = "no object";
	CHECK_TEXT(trail, "");
	CHECK(kobjrt_observe(late, sign, "text", 0, NULL) == -EBUSY);
	[sign release];
	[late release];
	[listener release];
}

static void setters_are_observed(struct kunit *test)
{
	Listener *listener = ASSERT_OBJECT([Listener new]);
	Bell *bell = ASSERT_OBJECT([Bell new]);

	bell.volume = 3;
	CHECK(!kobjrt_observe(listener, bell, "volume", 0, NULL));
	bell.volume++;
	CHECK(listener->before == 3 && listener->after == 4);
	CHECK([bell class] == [Bell class]);
	CHECK(!kobjrt_set(bell, "volume", -1) && listener->after == -1);
	CHECK(!kobjrt_unobserve(listener, bell, "volume"));
	bell.volume = 0;
	CHECK_TEXT(trail, "toldtold");
	[bell release];
	[listener release];
}

SUITE("methods", adding_and_replacing, swizzling_an_ancestor_reaches_warm_heirs,
      last_category_wins_and_others_are_listed, imps_can_be_called, hooks_and_bodies_each_run_once,
      setters_are_observed, another_class_may_mean_another_property);
