/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A few blocks for each CPU, for what is freed and soon allocated again. The slab allocator
 * would cost more than the operation that needs the block, mostly to zero it. A block comes
 * back with its old contents. Each operation is one per-CPU exchange, so any context will do.
 */
#ifndef _KOBJRT_BLOCK_CACHE_H
#define _KOBJRT_BLOCK_CACHE_H

#include <linux/percpu.h>
#include <linux/sched.h>

#define KOBJRT_CACHED_BLOCKS 4

struct kobjrt_block_cache {
	void *blocks[KOBJRT_CACHED_BLOCKS];
};

/* Returns NULL if the caller has to allocate. */
static __always_inline void *kobjrt_block_cache_get(struct kobjrt_block_cache __percpu *cache)
{
#ifdef CONFIG_FAULT_INJECTION
	/* A task that is injecting failures has to reach the allocator. */
	if (READ_ONCE(current->fail_nth))
		return NULL;
#endif
	for (unsigned int i = 0; i < KOBJRT_CACHED_BLOCKS; i++)
		if (this_cpu_read(cache->blocks[i]))
			return this_cpu_xchg(cache->blocks[i], NULL);
	return NULL;
}

/* Returns false if the caller has to free @block. */
static __always_inline bool kobjrt_block_cache_put(struct kobjrt_block_cache __percpu *cache,
						   void *block)
{
	for (unsigned int i = 0; i < KOBJRT_CACHED_BLOCKS; i++)
		if (!this_cpu_read(cache->blocks[i]))
			return !this_cpu_cmpxchg(cache->blocks[i], NULL, block);
	return false;
}

/* Once @cache has no users. @free_block must accept NULL. */
static inline void kobjrt_block_cache_drain(struct kobjrt_block_cache __percpu *cache,
					    void (*free_block)(void *block))
{
	int cpu;

	for_each_possible_cpu(cpu)
		for (unsigned int i = 0; i < KOBJRT_CACHED_BLOCKS; i++)
			free_block(per_cpu_ptr(cache, cpu)->blocks[i]);
}

#endif /* _KOBJRT_BLOCK_CACHE_H */
