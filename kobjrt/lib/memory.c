// SPDX-License-Identifier: GPL-2.0-only
/*
 * Memory for callers that may be anywhere, such as a resolver that adds a
 * method from a hard interrupt. Where the slab allocator is out of bounds,
 * blocks come from a reserve and go back through a list, and a worker sees to
 * both.
 */

#include <linux/llist.h>

#include "lib/context.h"
#include "lib/memory.h"
#include "lib/work.h"

#define RESERVE_BLOCKS 128

static void *reserve[RESERVE_BLOCKS];
static LLIST_HEAD(garbage);

static int refill_reserve(void)
{
	unsigned int i;

	for (i = 0; i < RESERVE_BLOCKS; i++) {
		void *block;

		if (READ_ONCE(reserve[i]))
			continue;
		block = kzalloc(KOBJRT_RESERVE_BLOCK_SIZE, GFP_KERNEL);
		if (!block)
			return -ENOMEM;
		/* The zeroes come before the pointer; pairs with xchg(). */
		smp_store_release(&reserve[i], block);
	}
	return 0;
}

static void tidy(struct work_struct *work)
{
	struct llist_node *block, *next;

	llist_for_each_safe(block, next, llist_del_all(&garbage))
		kfree(block);
	refill_reserve();
}

static KOBJRT_DEFINE_WORK(tidy_work, tidy);

void *__kobjrt_zalloc(size_t size)
{
	void *block = NULL;
	unsigned int i;

	if (kobjrt_can_use_slab())
		return kzalloc(size, GFP_ATOMIC | __GFP_NOWARN);
	if (size > KOBJRT_RESERVE_BLOCK_SIZE)
		return NULL;

	for (i = 0; i < RESERVE_BLOCKS && !block; i++)
		if (READ_ONCE(reserve[i]))
			block = xchg(&reserve[i], NULL);
	kobjrt_work_queue(&tidy_work);
	return block;
}

/* Like kfree(), in any context, for a block with room for a pointer. */
void kobjrt_free(void *block)
{
	if (kobjrt_can_use_slab())
		kfree(block);
	else if (block && llist_add(block, &garbage))
		kobjrt_work_queue(&tidy_work);
}

int __init kobjrt_memory_init(void)
{
	int err = refill_reserve();

	if (err)
		kobjrt_memory_exit();
	return err;
}

void kobjrt_memory_exit(void)
{
	unsigned int i;

	kobjrt_work_finish(&tidy_work);
	for (i = 0; i < RESERVE_BLOCKS; i++)
		kfree(reserve[i]);
}
