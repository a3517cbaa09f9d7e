// SPDX-License-Identifier: GPL-2.0-only
/* Automatic reference counting, with a pool and without. */

#include <linux/irq_work.h>
#include <kobjrt/hook.h>
#include <kobjrt/observe.h>

#include "mixed.h"
#include "support.h"

@interface Leaf : NSObject <NSCopying>
@property const char *epitaph;
@property Leaf *child;
@property(nonatomic) Leaf *sibling;
@property(copy) Leaf *cutting;
@property(weak) Leaf *parent;
@property(unsafe_unretained) Leaf *neighbour;
+ (instancetype)leaf:(const char *)epitaph;
- (Leaf *)handWritten;
- (BOOL)sprout:(Leaf **)out;
@end

@implementation Leaf
+ (instancetype)leaf:(const char *)epitaph
{
	Leaf *leaf = [self new];

	leaf.epitaph = epitaph;
	return leaf;
}
- (id)copyWithZone:(NSZone *)zone { return [Leaf leaf:"c"]; }
- (Leaf *)handWritten { return _sibling; }
- (BOOL)sprout:(Leaf **)out
{
	*out = [Leaf leaf:"s"];
	return YES;
}
- (void)dealloc { note(_epitaph); }
@end

@interface Bud : Leaf {
	Leaf *inner;
	__weak Leaf *outer;
}
@end

@implementation Bud
- (void)dealloc { note("b"); }
@end

@interface NSObject (Gardener)
- (Leaf *)grow;
@end

/* In another module's class, so it is called through a gate. */
@implementation NSObject (Gardener)
- (Leaf *)grow { return [Leaf leaf:"g"]; }
@end

@interface Graft : NSObject
@property Leaf *stock;
@end

@implementation Graft
- (id)forwardingTargetForSelector:(SEL)sel { return self.stock; }
@end

@interface Stem : NSProxy
@property NSInvocation *last;
@end

@implementation Stem
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel
{
	return [Leaf instanceMethodSignatureForSelector:sel];
}
- (void)forwardInvocation:(NSInvocation *)invocation
{
	const char *answer = "forwarded";

	[invocation setReturnValue:&answer];
	self.last = invocation;
}
@end

static void returned_objects_die_at_once_without_a_pool(struct kunit *test)
{
	Leaf *(*volatile indirect)(id, SEL, const char *) = NULL;
	__weak Leaf *weak;

	{
		__attribute__((objc_precise_lifetime)) Leaf *leaf = [Leaf leaf:"a"];

		weak = leaf;
		CHECK(weak == leaf);
		[leaf grow];
		CHECK_DEATHS("g");
	}
	CHECK(!weak);
	CHECK_DEATHS("ga");

	indirect = [Leaf methodForSelector:@selector(leaf:)];
	indirect([Leaf class], @selector(leaf:), "i");
	CHECK_DEATHS("gai");
}

static void pass_on(void *data, struct kobjrt_invocation *send)
{
	kobjrt_hook_next(send);
}

static void hooks_do_not_make_them_leak(struct kunit *test)
{
	struct kobjrt_hook *hook = kobjrt_hook_add(&(struct kobjrt_hook_spec){
		.cls = object_getClass([Leaf class]), .sel = @selector(leaf:), .handler = pass_on,
	});

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, hook);
	[Leaf leaf:"a"];
	kobjrt_hook_remove(hook);
	CHECK_DEATHS("a");
}

static void pool_keeps_them_until_it_ends(struct kunit *test)
{
	@autoreleasepool {
		Leaf *shoot;

		CHECK([[Leaf leaf:"a"] sprout:&shoot]);
		CHECK_TEXT(shoot.epitaph, "s");
		CHECK_DEATHS("");
	}
	CHECK_DEATHS("sa");
}

static void properties_own_as_they_say(struct kunit *test)
{
	{
		__attribute__((objc_precise_lifetime)) Leaf *leaf = [Leaf leaf:"o"];

		leaf.child = [Leaf leaf:"1"];
		leaf.child.parent = leaf;
		leaf.sibling = leaf.neighbour = leaf.child;
		leaf.cutting = leaf;
		CHECK(leaf.child.parent == leaf && leaf.cutting != leaf);
		leaf.child = nil;
		CHECK_DEATHS("");
		leaf.sibling = nil;
		CHECK_DEATHS("1");
	}
	CHECK_DEATHS("1oc");
}

static void teardown_goes_from_dealloc_to_ivars_to_associations(struct kunit *test)
{
	{
		Bud *bud = [Bud leaf:"l"];
		Ivar inner = class_getInstanceVariable([Bud class], "inner");
		Ivar outer = class_getInstanceVariable([Bud class], "outer");

		bud.child = [Leaf leaf:"2"];
		object_setIvar(bud, inner, [Leaf leaf:"1"]);
		object_setIvar(bud, outer, [Leaf leaf:"w"]);
		CHECK(!object_getIvar(bud, outer));
		objc_setAssociatedObject(bud, test, [Leaf leaf:"3"], OBJC_ASSOCIATION_RETAIN);
	}
	CHECK_DEATHS("wbl123");
}

/* As C would call it: with no pool, and without taking the result over. */
static void getter_lends_to_c(struct kunit *test)
{
	{
		__attribute__((objc_precise_lifetime)) Leaf *leaf = [Leaf leaf:"o"];

		leaf.sibling = [Leaf leaf:"s"];
		CHECK(((void *(*)(id, SEL))objc_msgSend)(leaf, @selector(handWritten)));
	}
	CHECK_DEATHS("os");
}

static void invocation_can_be_answered_and_kept(struct kunit *test)
{
	Stem *stem = ASSERT_OBJECT([[Stem alloc] init]);

	CHECK_TEXT([(Leaf *)stem epitaph], "forwarded");
	CHECK(stem.last.selector == @selector(epitaph));
	stem.last = nil;
}

static void forwarding_target_is_not_leaked(struct kunit *test)
{
	{
		Graft *graft = ASSERT_OBJECT([Graft new]);

		graft.stock = [Leaf leaf:"t"];
		CHECK_TEXT([(Leaf *)graft epitaph], "t");
	}
	CHECK_DEATHS("t");
}

static Leaf *evergreen;

static void look_at_parent(struct irq_work *work)
{
	note(evergreen.parent == evergreen ? "same" : "other");
}

static void weak_getter_works_in_an_interrupt(struct kunit *test)
{
	struct irq_work work = IRQ_WORK_INIT_HARD(look_at_parent);

	evergreen = [Leaf leaf:"e"];
	evergreen.parent = evergreen;
	irq_work_queue(&work);
	irq_work_sync(&work);
	evergreen = nil;
	CHECK_DEATHS("samee");
}

static Stem *relay;

static void ask_relay(struct irq_work *work)
{
	note([(Leaf *)relay epitaph] ?: "nothing");
}

static void forwarding_works_in_an_interrupt(struct kunit *test)
{
	struct irq_work work = IRQ_WORK_INIT_HARD(ask_relay);

	relay = ASSERT_OBJECT([[Stem alloc] init]);
	irq_work_queue(&work);
	irq_work_sync(&work);
	CHECK_TEXT(trail, "forwarded");
	relay.last = nil;
	relay = nil;
}

static void runtime_functions_keep_the_count(struct kunit *test)
{
	{
		Leaf *leaf = ASSERT_OBJECT(class_createInstance([Leaf class], 0));
		Protocol *__unsafe_unretained *protocols =
			class_copyProtocolList([Leaf class], NULL);

		leaf.epitaph = "a";
		CHECK(protocols[0] == @protocol(NSCopying));
		CHECK(!kobjrt_set(leaf, "epitaph", (const char *)"b"));
		CHECK(!kobjrt_set(leaf, "sibling", [Leaf leaf:"s"]) && leaf.sibling);
		free(protocols);
		@synchronized(leaf) {
			note(@"in".UTF8String);
		}
	}
	CHECK_DEATHS("inbs");
}

SUITE("arc", returned_objects_die_at_once_without_a_pool, hooks_do_not_make_them_leak,
      pool_keeps_them_until_it_ends, properties_own_as_they_say,
      teardown_goes_from_dealloc_to_ivars_to_associations, getter_lends_to_c,
      invocation_can_be_answered_and_kept, weak_getter_works_in_an_interrupt,
      forwarding_works_in_an_interrupt, forwarding_target_is_not_leaked,
      runtime_functions_keep_the_count);
