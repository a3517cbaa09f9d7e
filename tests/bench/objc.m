// SPDX-License-Identifier: GPL-2.0-only
/* Objective-C as the compiler emits it, with ARC. */

#include <objc/NSObject.h>

#include "bench.h"

@interface BenchCounter : NSObject {
	long calls;
}
@property(nonatomic) long level;
@property(nonatomic) id child;
@property id shared;
@property(weak) id parent;
@end

@implementation BenchCounter
- (long)step { return ++calls; }
+ (instancetype)counter { return [self new]; }
@end

@interface BenchHeir : BenchCounter
@end

@implementation BenchHeir
- (void)climb:(unsigned long)count
{
	while (count--)
		bench_keep([super step]);
}
@end

static BenchHeir *heir;
/* So that the loops do not retain it. */
static __unsafe_unretained BenchHeir *target;

static void climb(unsigned long count)
{
	[target climb:count];
}

static long synchronize(void)
{
	@synchronized(target) {
		return 0;
	}
}

static long in_pool(void)
{
	@autoreleasepool {
		return !![BenchCounter counter];
	}
}

BENCH_LOOP(send, [target step]);
BENCH_LOOP(scalar, target.level);
BENCH_LOOP(get_strong, !!target.child);
BENCH_LOOP(get_atomic, !!target.shared);
BENCH_LOOP(get_weak, !!target.parent);
BENCH_LOOP(set_strong, (target.child = @"child", 0));
BENCH_LOOP(create, !![[BenchCounter alloc] init]);
BENCH_LOOP(factory, !![BenchCounter counter]);
BENCH_LOOP(pooled, in_pool());
BENCH_LOOP(synchronized, synchronize());

static int setup(void)
{
	target = heir = [BenchHeir new];
	heir.child = [NSObject new];
	heir.shared = heir.parent = heir.child;
	return heir.child ? 0 : -ENOMEM;
}

static void teardown(void)
{
	heir = nil;
}

static struct bench_case cases[] = {
	{ "objc-send", send, .baseline = "ops-table" },
	{ "objc-super", climb, .baseline = "ops-table" },
	{ "objc-get-scalar", scalar },
	{ "objc-get-strong", get_strong },
	{ "objc-get-atomic", get_atomic },
	{ "objc-get-weak", get_weak },
	{ "objc-set-string", set_strong },
	{ "objc-alloc-init", create },
	{ "objc-factory", factory },
	{ "objc-factory-in-pool", pooled },
	{ "objc-synchronized", synchronized },
};

BENCH_GROUP(cases, .setup = setup, .teardown = teardown);
