/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reading a method cache. The other reader is objc_msgSend in arch/; all the
 * writers are in kobjrt/class/cache.c.
 *
 * A cache is an open-addressed table. Selectors are consecutive multiples of
 * the bucket size, so "sel & mask" is the offset of the first bucket to try.
 * Readers take no lock and may be preempted anywhere. They can rely on this:
 *
 * - Tables never shrink, and the new buckets are published before the new mask.
 *   Whoever reads the mask first therefore stays within the table. An old mask
 *   on a new table can only cause a miss, which is always allowed.
 * - A table always has an empty bucket, which ends the search.
 * - A bucket's selector is written once. Where there is no method to jump to,
 *   its IMP is a chain of interceptors or one of the stubs below.
 * - A cached method lives at least as long as the class that caches it.
 */
#ifndef _KOBJRT_CACHE_H
#define _KOBJRT_CACHE_H

#include <asm/barrier.h>
#include <kobjrt/abi.h>
#include <kobjrt/chain.h>

#ifdef CONFIG_X86_64
#include <kobjrt/arch/x86.h>
#else
#include <kobjrt/arch/arm64.h>
#endif

/* What a bucket holds in place of a method, if not a chain. kobjrt_is_stub() is true of both. */
#define KOBJRT_STUB_TAG		2
#define __KOBJRT_STUB(n)	(__KOBJRT_STUB_BASE + 4 * (n) + KOBJRT_STUB_TAG)
#define KOBJRT_STUB_MISS	__KOBJRT_STUB(0)	/* not looked up yet, or invalidated */
#define KOBJRT_STUB_GATED	__KOBJRT_STUB(1)	/* the method's module may go first */
#define KOBJRT_STUB_UNHANDLED	__KOBJRT_STUB(2)	/* there is no such method */

#define kobjrt_stub_miss	((IMP)KOBJRT_STUB_MISS)
#define kobjrt_stub_gated	((IMP)KOBJRT_STUB_GATED)
#define kobjrt_stub_unhandled	((IMP)KOBJRT_STUB_UNHANDLED)

/* Not NULL, or a send of that could match a bucket just as it is being filled. */
#define KOBJRT_EMPTY_BUCKET ((SEL)1)

static __always_inline bool kobjrt_is_chain(IMP imp)
{
	return kobjrt_is_stub(imp) && (unsigned long)imp & KOBJRT_CHAIN_TAG;
}

/* The first bucket to try for @sel. */
static __always_inline struct bucket_t *
kobjrt_cache_bucket(const struct cache_t *cache, SEL sel)
{
	/* Pairs with the release in publish_table(). */
	u32 mask = smp_load_acquire(&cache->mask);

	return (void *)READ_ONCE(cache->buckets) + ((unsigned long)sel & mask);
}

/* The bucket that holds @sel, or else the empty one where it belongs. */
static __always_inline struct bucket_t *
kobjrt_cache_find(const struct cache_t *cache, SEL sel, bool *found)
{
	void *next;

	for (next = sel;; next += sizeof(struct bucket_t)) {
		struct bucket_t *bucket = kobjrt_cache_bucket(cache, next);
		SEL occupant = READ_ONCE(bucket->sel);

		*found = occupant == sel;
		if (likely(*found) || occupant == KOBJRT_EMPTY_BUCKET)
			return bucket;
	}
}

/* What a send of @sel to an instance of @cls finds: a method, a chain or a stub. */
static __always_inline IMP kobjrt_cache_get(struct objc_class *cls, SEL sel)
{
	bool found;
	struct bucket_t *bucket = kobjrt_cache_find(&cls->cache, sel, &found);

	return likely(found) ? READ_ONCE(bucket->imp) : kobjrt_stub_miss;
}

/* kobjrt_cache_get() in less code: it gives up after the first bucket. */
static __always_inline IMP kobjrt_cache_peek(struct objc_class *cls, SEL sel)
{
	struct bucket_t *bucket = kobjrt_cache_bucket(&cls->cache, sel);

	if (likely(READ_ONCE(bucket->sel) == sel))
		return READ_ONCE(bucket->imp);
	return kobjrt_stub_miss;
}

#endif /* _KOBJRT_CACHE_H */
