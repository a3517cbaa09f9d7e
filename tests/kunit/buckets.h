/* SPDX-License-Identifier: GPL-2.0-only */
/* Looking into method caches, and arranging what is in them. */
#ifndef _KOBJRT_TEST_BUCKETS_H
#define _KOBJRT_TEST_BUCKETS_H

#include "support.h"

#define TEST_HAS_CHAINS (IS_ENABLED(CONFIG_TASKS_RCU) || !IS_ENABLED(CONFIG_PREEMPTION))

static inline SEL test_numbered_selector(struct kunit *test, const char *prefix, int number)
{
	char name[48];
	SEL sel;

	snprintf(name, sizeof(name), "%s_%d", prefix, number);
	sel = S(name);
	KUNIT_ASSERT_NOT_NULL(test, sel);
	return sel;
}

static inline unsigned int test_capacity(Class cls)
{
	return READ_ONCE(cls->cache.mask) / sizeof(struct bucket_t) + 1;
}

/* The @nth selector, from 0, that wants the same bucket of @cls as @sel. */
static inline SEL test_rival(struct kunit *test, Class cls, SEL sel, int nth)
{
	for (int i = 0;; i++) {
		SEL rival = test_numbered_selector(test, "rival", i);

		if (!(((unsigned long)rival ^ (unsigned long)sel) & cls->cache.mask) && !nth--)
			return rival;
	}
}

/* How many buckets a send looks at to find @sel; 0 if it would miss. */
static inline unsigned int test_probes(Class cls, SEL sel)
{
	unsigned long home = (unsigned long)sel / sizeof(struct bucket_t);
	bool found;
	struct bucket_t *bucket = kobjrt_cache_find(&cls->cache, sel, &found);

	if (!found || bucket->imp == kobjrt_stub_miss)
		return 0;
	return (bucket - cls->cache.buckets - home) % test_capacity(cls) + 1;
}

#endif /* _KOBJRT_TEST_BUCKETS_H */
