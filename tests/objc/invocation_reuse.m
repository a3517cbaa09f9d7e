// SPDX-License-Identifier: GPL-2.0-only
/* Forwarding reuses an invocation only if the method has left no way to reach it. */

#include "support.h"

enum retention { RETAIN_NOTHING, RETAIN_STRONGLY, RETAIN_WEAKLY };

@interface NSObject (Reuse)
- (long)echoNumber:(long)number object:(id)object;
@end

@interface ReuseProxy : NSProxy {
@public
	enum retention retention;
	NSInvocation *strong;
	id weak;
}
@end

@implementation ReuseProxy
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel
{
	return [NSMethodSignature signatureWithObjCTypes:"q@:q@"];
}

- (void)forwardInvocation:(NSInvocation *)invocation
{
	long number;

	[invocation getArgument:&number atIndex:2];
	if (number)
		[invocation setReturnValue:&number];
	if (retention == RETAIN_STRONGLY)
		strong = [invocation retain];
	if (retention == RETAIN_WEAKLY)
		objc_storeWeak(&weak, invocation);
	retention = RETAIN_NOTHING;
}
@end

static void retained_invocation_is_not_reused(struct kunit *test)
{
	ReuseProxy *proxy = [ReuseProxy alloc];
	long number;

	proxy->retention = RETAIN_STRONGLY;
	for (long i = 1; i <= 8; i++)
		CHECK([(id)proxy echoNumber:i object:nil] == i);
	[proxy->strong getArgument:&number atIndex:2];
	CHECK(number == 1);
	[proxy->strong release];
	[proxy release];
}

static void weak_reference_to_an_invocation_is_cleared(struct kunit *test)
{
	ReuseProxy *proxy = [ReuseProxy alloc];

	proxy->retention = RETAIN_WEAKLY;
	[(id)proxy echoNumber:1 object:nil];
	kobjrt_flush_deallocs();
	CHECK(!proxy->weak);
	[proxy release];
}

static void reused_invocation_keeps_no_state(struct kunit *test)
{
	ReuseProxy *proxy = [ReuseProxy alloc];
	NSObject *argument = [NSObject new];

	for (long i = 0; i < 8; i++) {
		CHECK([(id)proxy echoNumber:i % 2 object:argument] == i % 2);
		kobjrt_flush_deallocs();
		CHECK([argument retainCount] == 1 && [proxy retainCount] == 1);
	}
	[argument release];
	[proxy release];
}

SUITE("invocation-reuse", retained_invocation_is_not_reused,
      weak_reference_to_an_invocation_is_cleared, reused_invocation_keeps_no_state);
