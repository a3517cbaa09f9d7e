/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_CLASS_CACHE_H
#define _KOBJRT_CLASS_CACHE_H

#include <linux/llist.h>
#include <linux/spinlock.h>
#include <kobjrt/cache.h>

/* The side of a cache that only its writers see. */
struct kobjrt_cache_writer {
	struct cache_t *cache;
	raw_spinlock_t lock;		/* the cache, and the next nine members */
	u32 generation;			/* counts invalidations */
	u32 occupied;
	u32 probes;			/* to find each occupant once */
	u32 fills;
	u8 growths;
	bool is_queued;			/* for the worker */
	bool needs_chains;
	bool needs_rehash;		/* a chain is not in its first bucket */
	u64 turned_away;		/* roughly which selectors found no room */
	atomic_long_t misses;
	atomic_long_t hits;		/* only while debugfs counts them */
	struct llist_node growth_link;
	struct llist_head old_tables;
};

static inline u32 kobjrt_cache_capacity(const struct cache_t *cache)
{
	return READ_ONCE(cache->mask) / sizeof(struct bucket_t) + 1;
}

/* How many buckets a search for @sel looks at, if it ends in bucket @index. */
static inline u32 kobjrt_cache_probes(SEL sel, u32 index, u32 capacity)
{
	return ((index - (unsigned long)sel / sizeof(struct bucket_t)) & (capacity - 1)) + 1;
}

/*
 * Under this key, which no send uses, a cache may hold the Method of @sel in
 * place of an IMP. Applying it again gives @sel back.
 */
static inline SEL kobjrt_method_key(SEL sel)
{
	return (SEL)((unsigned long)sel ^ -sizeof(struct bucket_t));
}

/* What a hooked selector would have in the cache is under this key instead. */
#define KOBJRT_HOOKED_KEY BIT(40)

static inline SEL kobjrt_hooked_key(SEL sel)
{
	return (SEL)((unsigned long)sel ^ KOBJRT_HOOKED_KEY);
}

/* For kobjrt_cache_invalidate(), in place of one selector. */
#define KOBJRT_EVERY_SELECTOR		((SEL)2)
#define KOBJRT_UNHANDLED_SELECTORS	((SEL)3)
#define KOBJRT_CHAINED_SELECTORS	((SEL)4)

/* To be read before the search whose result goes to kobjrt_cache_fill(). */
static inline u32 kobjrt_cache_generation(struct kobjrt_cache_writer *writer)
{
	/* Pairs with the release in kobjrt_cache_invalidate(). */
	return smp_load_acquire(&writer->generation);
}

void kobjrt_cache_init(struct kobjrt_cache_writer *writer, struct cache_t *cache);
int kobjrt_cache_reserve(struct kobjrt_cache_writer *writer, u32 selectors);
void kobjrt_cache_fill(struct kobjrt_cache_writer *writer, SEL sel, IMP imp,
		       u32 generation);
struct kobjrt_chain;
bool kobjrt_cache_fill_chain(struct kobjrt_cache_writer *writer, SEL sel,
			     struct kobjrt_chain *chain, u32 generation);
SEL kobjrt_cache_get_unchained(struct kobjrt_cache_writer *writer, u32 index);
void kobjrt_cache_set_chain_builder(void (*build)(struct kobjrt_cache_writer *writer));
void kobjrt_cache_invalidate(struct kobjrt_cache_writer *writer, SEL sel);
void kobjrt_cache_stop(struct kobjrt_cache_writer *writer);
void kobjrt_cache_free(struct kobjrt_cache_writer *writer);
void kobjrt_cache_exit(void);

#endif /* _KOBJRT_CLASS_CACHE_H */
