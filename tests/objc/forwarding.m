// SPDX-License-Identifier: GPL-2.0-only
/* The four steps for a message without a method, and arguments of every shape through them. */

#include "support.h"

struct eight { int a, b; };
struct sixteen { long a, b; };
struct twenty_four { long a, b, c; };

@interface Worker : NSObject
- (long)sum:(char)a :(short)b :(int)c :(long)d :(long)e :(long)f :(long)g :(long)h :(long)i;
- (struct eight)swap8:(struct eight)value;
- (struct sixteen)swap16:(struct sixteen)value;
- (struct twenty_four)swap24:(struct twenty_four)value;
@end

@implementation Worker
- (long)sum:(char)a :(short)b :(int)c :(long)d :(long)e :(long)f :(long)g :(long)h :(long)i
{
	return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
}
- (struct eight)swap8:(struct eight)v { return (struct eight){ v.b, v.a }; }
- (struct sixteen)swap16:(struct sixteen)v { return (struct sixteen){ v.b, v.a }; }
- (struct twenty_four)swap24:(struct twenty_four)v { return (struct twenty_four){ v.c, v.b, v.a }; }
@end

@interface Relay : NSObject
@property(assign) id next;
@end

@implementation Relay
- (id)forwardingTargetForSelector:(SEL)sel { return self.next; }
@end

@interface Agent : NSProxy
@property(assign) id client;
@end

@implementation Agent
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel
{
	return [_client methodSignatureForSelector:sel];
}
- (void)forwardInvocation:(NSInvocation *)invocation { [invocation invokeWithTarget:_client]; }
@end

@interface NSObject (Missing)
- (int)late;
+ (int)later;
- (int)never;
@end

static int late(id self, SEL _cmd)
{
	return 5;
}

@interface Ditherer : NSObject
@end

@implementation Ditherer
+ (BOOL)resolveInstanceMethod:(SEL)sel
{
	note("1");
	return sel == @selector(late) && class_addMethod(self, sel, (IMP)late, "i@:");
}
+ (BOOL)resolveClassMethod:(SEL)sel
{
	return sel == @selector(later) && class_addMethod(object_getClass(self), sel, (IMP)late, "i@:");
}
- (id)forwardingTargetForSelector:(SEL)sel { note("2"); return nil; }
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel
{
	note("3");
	return [NSMethodSignature signatureWithObjCTypes:"i@:"];
}
- (void)forwardInvocation:(NSInvocation *)invocation
{
	note("4");
	[super forwardInvocation:invocation];
}
- (void)doesNotRecognizeSelector:(SEL)sel { note("5"); }
- (int)askSuper { return [super never]; }
@end

static void check_worker(struct kunit *test, Worker *worker)
{
	for (int warm = 0; warm < 2; warm++) {
		struct twenty_four big = [worker swap24:(struct twenty_four){ 1, 2, 3 }];

		CHECK([worker sum:1 :-2 :3 :4 :5 :6 :7 :8 :9] == 277);
		CHECK([worker swap8:(struct eight){ 1, 2 }].b == 1);
		CHECK([worker swap16:(struct sixteen){ 1, 2 }].b == 1);
		CHECK(big.a == 3 && big.b == 2 && big.c == 1);
	}
}

static void arguments_survive_each_step(struct kunit *test)
{
	Worker *worker = ASSERT_OBJECT([Worker new]);
	Relay *relay = ASSERT_OBJECT([Relay new]);
	Agent *agent = ASSERT_OBJECT([[Agent alloc] init]);

	relay.next = agent.client = worker;
	check_worker(test, worker);
	check_worker(test, (id)relay);
	check_worker(test, (id)agent);
	CHECK([agent isKindOfClass:[Worker class]] && [agent isProxy]);
	[agent release];
	[relay release];
	[worker release];
}

static void steps_come_in_order_and_misses_are_cached(struct kunit *test)
{
	Ditherer *ditherer = ASSERT_OBJECT([Ditherer new]);

	CHECK([ditherer never] == 0 && [ditherer never] == 0 && [ditherer askSuper] == 0);
	CHECK_TEXT(trail, "12345" "2345" "2345");
	CHECK([ditherer respondsToSelector:@selector(late)] && [ditherer late] == 5);
	CHECK([Ditherer later] == 5);
	CHECK(class_addMethod([Ditherer class], @selector(never), (IMP)late, "i@:"));
	CHECK([ditherer never] == 5);
	[ditherer release];
}

static void cycle_ends(struct kunit *test)
{
	Relay *a = ASSERT_OBJECT([Relay new]), *b = ASSERT_OBJECT([Relay new]);

	a.next = b;
	b.next = a;
	CHECK([a never] == 0);
	[a release];
	[b release];
}

static void invocations_are_built_by_hand(struct kunit *test)
{
	Worker *worker = ASSERT_OBJECT([Worker new]);
	NSMethodSignature *signature = [worker methodSignatureForSelector:@selector(swap16:)];
	NSInvocation *invocation = ASSERT_OBJECT([NSInvocation newWithMethodSignature:signature]);
	struct sixteen value = { 1, 2 };

	CHECK(signature.numberOfArguments == 3 && signature.methodReturnLength == 16);
	CHECK_TEXT([signature getArgumentTypeAtIndex:2], @encode(struct sixteen));
	invocation.target = worker;
	invocation.selector = @selector(swap16:);
	[invocation setArgument:&value atIndex:2];
	[invocation invoke];
	[invocation getReturnValue:&value];
	CHECK(value.a == 2 && value.b == 1);
	[invocation release];
	[worker release];
}

SUITE("forwarding", arguments_survive_each_step, steps_come_in_order_and_misses_are_cached,
      cycle_ends, invocations_are_built_by_hand);
