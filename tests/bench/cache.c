// SPDX-License-Identifier: GPL-2.0-only
/* How well a cache holds 200 selectors: declared together, or picked from 20,000. */

#include <linux/delay.h>
#include <linux/prandom.h>

#include "bench.h"

#define IN_USE	200
#define KNOWN	20000

static Class together, scattered;

static long method(id self, SEL _cmd)
{
	return 1;
}

static SEL numbered(u32 number)
{
	char name[24];

	snprintf(name, sizeof(name), "crowd_%u", number);
	return sel_registerName(name);
}

static Class class_using(const char *name, u32 range)
{
	Class cls = objc_allocateClassPair(kobjrt_class(NSObject), name, 0);
	struct rnd_state random;
	SEL *sels = kcalloc(IN_USE, sizeof(*sels), GFP_KERNEL);
	int i, pass;

	prandom_seed_state(&random, 1);
	for (i = 0; cls && sels && i < IN_USE; i++) {
		do {
			sels[i] = numbered(prandom_u32_state(&random) % range);
		} while (class_getInstanceMethod(cls, sels[i]));
		class_addMethod(cls, sels[i], method, "q@:");
	}
	objc_registerClassPair(cls);
	for (pass = 0; sels && pass < 5; pass++) {
		for (i = 0; i < IN_USE; i++)
			class_respondsToSelector(cls, sels[i]);
		msleep(20);
	}
	kfree(sels);
	return cls;
}

static int setup(void)
{
	u32 i;

	for (i = 0; i < KNOWN; i++)
		if (!numbered(i))
			return -ENOMEM;
	together = class_using("crowd_together", IN_USE);
	scattered = class_using("crowd_scattered", KNOWN);
	return together && scattered ? 0 : -ENOMEM;
}

static void teardown(void)
{
	objc_disposeClassPair(xchg(&together, Nil));
	objc_disposeClassPair(xchg(&scattered, Nil));
}

static long mean_probes(Class cls)
{
	long offset, occupied = 0, probes = 0;

	for (offset = 0; offset <= cls->cache.mask; offset += sizeof(struct bucket_t)) {
		struct bucket_t *bucket = (void *)cls->cache.buckets + offset;

		if (bucket->sel == KOBJRT_EMPTY_BUCKET)
			continue;
		occupied++;
		probes += ((offset - (long)bucket->sel) & cls->cache.mask) / sizeof(*bucket) + 1;
	}
	return occupied == IN_USE ? probes * 100 / occupied : -1;
}

#define GAUGES(cls)							\
	static long cls##_probes(void)					\
	{								\
		return mean_probes(cls);				\
	}								\
	static long cls##_bytes(void)					\
	{								\
		return ((cls)->cache.mask + sizeof(struct bucket_t)) * 100 / IN_USE; \
	}								\
	struct bench_case

GAUGES(together);
GAUGES(scattered);

static struct bench_case cases[] = {
	{ "cache-200-together", .gauge = together_probes, .unit = "probes" },
	{ "cache-200-scattered", .gauge = scattered_probes, .unit = "probes" },
	{ "cached-selector-together", .gauge = together_bytes, .unit = "bytes" },
	{ "cached-selector-scattered", .gauge = scattered_bytes, .unit = "bytes" },
};

BENCH_GROUP(cases, .setup = setup, .teardown = teardown);
