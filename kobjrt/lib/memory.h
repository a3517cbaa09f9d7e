/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_MEMORY_H
#define _KOBJRT_MEMORY_H

#include <linux/slab.h>

#define KOBJRT_RESERVE_BLOCK_SIZE 512

void *__kobjrt_zalloc(size_t size) __malloc;

/* Like kzalloc(), in any context. The block can go to kfree() and kfree_rcu(). */
static __always_inline void *kobjrt_zalloc(size_t size)
{
	BUILD_BUG_ON_MSG(__builtin_constant_p(size) && size > KOBJRT_RESERVE_BLOCK_SIZE,
			 "this would always fail in an interrupt");
	return __kobjrt_zalloc(size);
}

void kobjrt_free(void *block);

int kobjrt_memory_init(void);
void kobjrt_memory_exit(void);

#endif /* _KOBJRT_MEMORY_H */
