// SPDX-License-Identifier: GPL-2.0-only
/*
 * Thread-local storage for a module, which cannot add to task_struct. Each
 * interrupt level is a thread of its own: it must not see the scopes of what it
 * interrupted.
 *
 * Hard interrupts and NMIs stay on their CPU and nest strictly, so they need no
 * lock. Tasks move, and so do softirqs on PREEMPT_RT, so their scopes are in a hash
 * table. The first context in a bucket owns a list there until it leaves its last
 * scope, and needs no lock either. Contexts that collide with it share a locked list.
 * All the scopes of one context are in the same list.
 */

#include <linux/export.h>
#include <linux/hash.h>
#include <linux/percpu.h>
#include <linux/sched.h>
#include <kobjrt/unwind.h>

#include "lib/scope.h"

#define BUCKET_BITS 8

/* Each list has the innermost scope first. */
struct scope_bucket {
	unsigned long owner;		/* a context, or 0 */
	struct hlist_head owned;
	struct hlist_head shared;
	raw_spinlock_t lock;		/* @shared */
};

static struct scope_bucket buckets[1 << BUCKET_BITS];
static DEFINE_PER_CPU(struct hlist_head, hardirq_scopes);
static DEFINE_PER_CPU(struct hlist_head, nmi_scopes);

/* interrupt_context_level() would miss a softirq on PREEMPT_RT. */
static __always_inline unsigned long current_context(void)
{
	return (unsigned long)current + !!in_serving_softirq();
}

static __always_inline struct scope_bucket *get_bucket(unsigned long context)
{
	return &buckets[hash_long(context, BUCKET_BITS)];
}

/* The list that only the caller, whose context is @context, uses. NULL if it has none. */
static __always_inline struct hlist_head *get_private_list(unsigned long context)
{
	struct scope_bucket *bucket = get_bucket(context);

	if (unlikely(preempt_count() & (NMI_MASK | HARDIRQ_MASK)))
		return in_nmi() ? this_cpu_ptr(&nmi_scopes) : this_cpu_ptr(&hardirq_scopes);
	return READ_ONCE(bucket->owner) == context ? &bucket->owned : NULL;
}

static __always_inline bool try_own_bucket(struct scope_bucket *bucket, unsigned long context)
{
	/* Pairs with the release in kobjrt_scope_leave(). */
	return !cmpxchg_acquire(&bucket->owner, 0, context);
}

/* No @kind stands for any. */
static __always_inline struct kobjrt_scope *find(struct hlist_head *scopes, unsigned long context,
						 const void *kind)
{
	struct kobjrt_scope *scope;

	hlist_for_each_entry(scope, scopes, link)
		if (scope->context == context && (scope->kind == kind || !kind))
			return scope;
	return NULL;
}

static __always_inline void push_scope(struct kobjrt_scope *scope, struct hlist_head *scopes)
{
	scope->outer = find(scopes, scope->context, scope->kind);
	scope->depth = scope->outer ? scope->outer->depth + 1 : 1;
	hlist_add_head(&scope->link, scopes);
}

static noinline void enter_contended(struct kobjrt_scope *scope)
{
	struct scope_bucket *bucket = get_bucket(scope->context);
	unsigned long flags;

	raw_spin_lock_irqsave(&bucket->lock, flags);
	if (!find(&bucket->shared, scope->context, NULL) && try_own_bucket(bucket, scope->context))
		push_scope(scope, &bucket->owned);
	else
		push_scope(scope, &bucket->shared);
	raw_spin_unlock_irqrestore(&bucket->lock, flags);
}

static noinline void leave_contended(struct kobjrt_scope *scope)
{
	guard(raw_spinlock_irqsave)(&get_bucket(scope->context)->lock);
	hlist_del(&scope->link);
}

static noinline struct kobjrt_scope *find_contended(unsigned long context, const void *kind)
{
	struct scope_bucket *bucket = get_bucket(context);
	struct kobjrt_scope *scope;
	unsigned long flags;

	raw_spin_lock_irqsave(&bucket->lock, flags);
	scope = find(&bucket->shared, context, kind);
	raw_spin_unlock_irqrestore(&bucket->lock, flags);
	return scope;
}

/**
 * kobjrt_scope_enter() - start a scope
 * @scope: memory for it, usually on the stack
 * @kind: the address of anything static, which tells these scopes from others
 *
 * Context: Any context.
 */
void kobjrt_scope_enter(struct kobjrt_scope *scope, const void *kind)
{
	unsigned long context = current_context();
	struct hlist_head *scopes = get_private_list(context);
	struct scope_bucket *bucket = get_bucket(context);

	scope->context = context;
	scope->kind = kind;
	if (scopes)
		push_scope(scope, scopes);
	/* The list cannot look empty to a context that has a scope in it. */
	else if (likely(hlist_empty(&bucket->shared) && try_own_bucket(bucket, context)))
		push_scope(scope, &bucket->owned);
	else
		enter_contended(scope);
}
EXPORT_SYMBOL_GPL(kobjrt_scope_enter);

/**
 * kobjrt_scope_leave() - end a scope
 * @scope: the innermost one of its kind
 *
 * Context: The task or interrupt that entered it.
 */
void kobjrt_scope_leave(struct kobjrt_scope *scope)
{
	struct hlist_head *scopes = get_private_list(scope->context);
	struct scope_bucket *bucket = get_bucket(scope->context);

	if (unlikely(!scopes))
		return leave_contended(scope);
	hlist_del(&scope->link);
	if (scopes == &bucket->owned && hlist_empty(scopes))
		/* Pairs with the acquire in try_own_bucket(). */
		smp_store_release(&bucket->owner, 0);
}
EXPORT_SYMBOL_GPL(kobjrt_scope_leave);

/**
 * kobjrt_scope_innermost() - find the scope that the caller is in
 * @kind: as for kobjrt_scope_enter(), or NULL for any kind
 *
 * Context: Any context.
 * Return: The scope, or NULL. An interrupt does not see those of what it interrupted.
 */
struct kobjrt_scope *kobjrt_scope_innermost(const void *kind)
{
	unsigned long context = current_context();
	struct hlist_head *scopes = get_private_list(context);

	if (scopes)
		return find(scopes, context, kind);
	return hlist_empty(&get_bucket(context)->shared) ? NULL : find_contended(context, kind);
}
EXPORT_SYMBOL_GPL(kobjrt_scope_innermost);

#if IS_ENABLED(CONFIG_KUNIT)
/**
 * kobjrt_unwind() - leave all scopes, and call the actions of kobjrt_undo_push()
 *
 * The innermost go first.
 *
 * Context: A test's thread that is about to end without returning.
 */
void kobjrt_unwind(void)
{
	struct kobjrt_scope *scope;

	while ((scope = kobjrt_scope_innermost(NULL))) {
		struct kobjrt_undo *undo = container_of(scope, typeof(*undo), scope);
		void (*action)(void *data);

		if (scope->kind != kobjrt_unwind) {
			kobjrt_scope_leave(scope);
			continue;
		}
		action = undo->action;
		kobjrt_undo_pop(undo);
		action(undo->data);
	}
}
EXPORT_SYMBOL_GPL(kobjrt_unwind);
#endif

void __init kobjrt_scope_init(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(buckets); i++)
		raw_spin_lock_init(&buckets[i].lock);
}
