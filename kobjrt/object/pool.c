// SPDX-License-Identifier: GPL-2.0-only
/*
 * Autorelease pools. Only the task or interrupt that pushed a pool can find it,
 * so it needs no lock. A token is a serial number, not an address that could
 * come back, so a stale one is always noticed.
 */

#include <kobjrt/unwind.h>

#include "lib/block_cache.h"
#include "lib/memory.h"
#include "lib/scope.h"
#include "object/object.h"

/* With its pool, a batch still fits a block of kobjrt_zalloc()'s reserve. */
#define BATCH_SIZE (52 - sizeof(struct kobjrt_undo) / sizeof(id))

struct batch {
	struct batch *older;
	unsigned int count;
	id objects[BATCH_SIZE];
};

struct pool {
	struct kobjrt_scope scope;
	struct kobjrt_undo undo;
	unsigned long token;
	bool draining;
	struct batch *newest;
	struct batch first;
};

static atomic_long_t last_token;
/* These have been drained, so their first batch is empty and has no older one. */
static DEFINE_PER_CPU(struct kobjrt_block_cache, free_pools);

static struct pool *to_pool(struct kobjrt_scope *scope)
{
	return scope ? container_of(scope, struct pool, scope) : NULL;
}

static struct pool *innermost(void)
{
	return to_pool(kobjrt_scope_innermost(KOBJRT_SCOPE_POOL));
}

/**
 * kobjrt_in_pool() - tell whether an object can be autoreleased here
 *
 * Context: Any context.
 * Return: true if this task, or the interrupt on top of it, has a pool.
 */
bool kobjrt_in_pool(void)
{
	return innermost();
}
EXPORT_SYMBOL_GPL(kobjrt_in_pool);

/* The test may have ended in a dealloc that the pool ran. */
static inline void pop_abandoned(void *data)
{
	struct pool *pool = data;

	pool->draining = false;
	objc_autoreleasePoolPop((void *)pool->token);
}

/**
 * objc_autoreleasePoolPush() - start an autorelease pool
 *
 * The pool belongs to the calling task, or to the interrupt if there is one.
 *
 * Context: Any context.
 * Return: A token for objc_autoreleasePoolPop(). Without memory it is NULL, and
 * objects go to the enclosing pool.
 */
void *objc_autoreleasePoolPush(void)
{
	struct pool *pool = kobjrt_block_cache_get(&free_pools);

	if (!pool)
		pool = kobjrt_zalloc(sizeof(*pool));
	if (!pool) {
		pr_err_ratelimited("no memory for an autorelease pool\n");
		return NULL;
	}
	pool->token = atomic_long_inc_return_relaxed(&last_token);
	pool->draining = false;
	pool->newest = &pool->first;
	kobjrt_scope_enter(&pool->scope, KOBJRT_SCOPE_POOL);
	kobjrt_undo_push(&pool->undo, pop_abandoned, pool);
	return (void *)pool->token;
}
EXPORT_SYMBOL_GPL(objc_autoreleasePoolPush);

/* Any release may add to the pool. */
static void drain(struct pool *pool)
{
	pool->draining = true;
	for (;;) {
		struct batch *batch = pool->newest;

		if (batch->count) {
			objc_release(batch->objects[--batch->count]);
		} else if (batch->older) {
			pool->newest = batch->older;
			kobjrt_free(batch);
		} else {
			return;
		}
	}
}

/**
 * objc_autoreleasePoolPop() - end a pool and those inside it, releasing their objects
 * @token: from objc_autoreleasePoolPush(); any other is logged and ignored
 *
 * Context: The task or interrupt that pushed the pool.
 */
void objc_autoreleasePoolPop(void *token)
{
	struct pool *pool, *target;
	bool done = false;

	if (!token)
		return;
	pool = innermost();
	target = pool;
	while (target && !target->draining && target->token != (unsigned long)token)
		target = to_pool(target->scope.outer);
	if (!target || target->draining) {
		pr_err_ratelimited("%pS pops an autorelease pool that is not open here\n",
				   __builtin_return_address(0));
		return;
	}

	target->draining = true;
	while (!done) {
		drain(pool);
		/* A dealloc may have pushed a pool and not popped it. */
		if (pool == innermost()) {
			done = pool == target;
			kobjrt_undo_pop(&pool->undo);
			kobjrt_scope_leave(&pool->scope);
			if (!kobjrt_block_cache_put(&free_pools, pool))
				kobjrt_free(pool);
		}
		if (!done)
			pool = innermost();
	}
}
EXPORT_SYMBOL_GPL(objc_autoreleasePoolPop);

static noinline id leak(id obj, const char *why)
{
	pr_err_ratelimited("an instance of %s was autoreleased %s; leaking it\n",
			   kobjrt_class_label(__kobjrt_class_of(obj)), why);
	return obj;
}

/* -[NSObject autorelease] */
id kobjrt_root_autorelease(id self, SEL _cmd)
{
	struct pool *pool = innermost();
	struct batch *batch;

	if (!pool)
		return leak(self, "with no pool");
	batch = pool->newest;
	if (batch->count == BATCH_SIZE) {
		batch = kobjrt_zalloc(sizeof(*batch));
		if (!batch)
			return leak(self, "with no memory");
		batch->older = pool->newest;
		pool->newest = batch;
	}
	batch->objects[batch->count++] = self;
	return self;
}

/**
 * objc_autorelease() - leave a reference for the innermost pool to drop
 * @obj: the object, nil or an ERR_PTR()
 *
 * With no pool, or no memory, the reference is leaked and the log says so.
 *
 * Context: Any context.
 * Return: @obj.
 */
id objc_autorelease(id obj)
{
	if (kobjrt_is_nil(obj))
		return obj;
	if (unlikely(!(kobjrt_object_flags(obj) & KOBJRT_CLASS_PLAIN_REFS)))
		return kobjrt_send(obj, KOBJRT_SEL(autorelease));
	return kobjrt_root_autorelease(obj, NULL);
}
EXPORT_SYMBOL_GPL(objc_autorelease);

/**
 * objc_retainAutorelease() - keep an object until the innermost pool is popped
 * @obj: the object, nil or an ERR_PTR()
 *
 * Context: Any context.
 * Return: @obj.
 */
id objc_retainAutorelease(id obj)
{
	return objc_autorelease(objc_retain(obj));
}
EXPORT_SYMBOL_GPL(objc_retainAutorelease);

void kobjrt_pool_exit(void)
{
	kobjrt_block_cache_drain(&free_pools, kobjrt_free);
}
