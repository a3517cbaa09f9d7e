// SPDX-License-Identifier: GPL-2.0-only
/*
 * Where hooks are kept, and how they go; dispatch/intercept.c runs them.
 *
 * A send may sleep inside a hook, so it keeps no position in these trees. It has a chain,
 * or else remembers the hook's rank and searches again for the next. Each hook counts
 * its own calls, which is why hooks can come and go in any order, and from inside each other.
 */

#include <linux/bitfield.h>
#include <linux/wait.h>

#include "class/events.h"
#include "class/hook.h"
#include "class/selector.h"
#include "lib/context.h"
#include "lib/work.h"

/* From the top, a rank is made of the priority, the owner's depth and the age. */
#define RANK_PRIORITY	GENMASK_ULL(62, 60)
#define RANK_DEPTH	GENMASK_ULL(59, 50)

unsigned int kobjrt_hook_count;
struct kobjrt_hook_set kobjrt_global_hooks = {
	.tree.seq = SEQCNT_LATCH_ZERO(kobjrt_global_hooks.tree.seq),
	.hooks = LIST_HEAD_INIT(kobjrt_global_hooks.hooks),
};

static struct kobjrt_hook *to_hook(struct latch_tree_node *node)
{
	return container_of(node, struct kobjrt_hook, node);
}

/* A search for the highest rank below @rank. It notes the best hook that it passes. */
struct search {
	SEL sel;
	u64 rank;
	struct kobjrt_hook *best;
};

static __always_inline int compare_node(void *key, struct latch_tree_node *node)
{
	struct kobjrt_hook *hook = to_hook(node);
	struct search *search = key;

	if (search->sel != hook->spec.sel)
		return search->sel < hook->spec.sel ? -1 : 1;
	if (hook->rank >= search->rank)
		return -1;
	if (!search->best || hook->rank > search->best->rank)
		search->best = hook;
	return 1;
}

static __always_inline bool node_less(struct latch_tree_node *a, struct latch_tree_node *b)
{
	struct kobjrt_hook *x = to_hook(a), *y = to_hook(b);

	return x->spec.sel != y->spec.sel ? x->spec.sel < y->spec.sel : x->rank < y->rank;
}

static const struct latch_tree_ops tree_ops = { .less = node_less, .comp = compare_node };

static __always_inline void search_set(struct search *search, struct kobjrt_hook_set *set, SEL sel)
{
	search->sel = sel;
	latch_tree_find(search, &set->tree, &tree_ops);
}

static __always_inline void search_both(struct search *search, struct kobjrt_hook_set *set, SEL sel)
{
	if (set && READ_ONCE(set->counts[0]))
		search_set(search, set, sel);
	if (set && READ_ONCE(set->counts[1]))
		search_set(search, set, NULL);
}

/* The next hook after @rank that is on the way of @sel from @cls. Under RCU. */
struct kobjrt_hook *kobjrt_hook_below(Class cls, SEL sel, u64 rank)
{
	struct search search = { .rank = rank };

	for (; cls; cls = cls->superclass)
		search_both(&search, READ_ONCE(kobjrt_rw(cls)->hooks), sel);
	search_both(&search, &kobjrt_global_hooks, sel);
	return search.best;
}

void kobjrt_hook_set_init(struct kobjrt_hook_set *set)
{
	seqcount_latch_init(&set->tree.seq);
	INIT_LIST_HEAD(&set->hooks);
}

static bool is_full(struct kobjrt_hook_set *set, SEL sel)
{
	struct search search = { .rank = KOBJRT_RANK_TOP };

	guard(rcu)();
	for (int i = 0; i < KOBJRT_MAX_HOOKS; i++) {
		search_set(&search, set, sel);
		if (!search.best)
			return false;
		search = (struct search){ .rank = search.best->rank };
	}
	return true;
}

static u64 next_rank(const struct kobjrt_hook_spec *spec)
{
	static u64 age;
	u32 depth = 0;
	Class cls;

	for (cls = spec->cls; cls; cls = cls->superclass)
		depth++;
	return FIELD_PREP(RANK_PRIORITY, spec->priority - KOBJRT_HOOK_REPLACES) |
	       (spec->object ? RANK_DEPTH : FIELD_PREP(RANK_DEPTH, depth)) | ++age;
}

static void count(struct kobjrt_hook *hook, int change)
{
	unsigned int *count = &hook->set->counts[!hook->spec.sel];

	WRITE_ONCE(*count, *count + change);
	WRITE_ONCE(kobjrt_hook_count, kobjrt_hook_count + change);
}

/* The caller goes on to invalidate the caches. Returns -E2BIG if @set is full. */
int kobjrt_hook_attach(struct kobjrt_hook *hook, struct kobjrt_hook_set *set)
{
	lockdep_assert_held(&kobjrt_mutex);

	if (is_full(set, hook->spec.sel))
		return -E2BIG;
	hook->rank = next_rank(&hook->spec);
	hook->set = set;
	refcount_set(&hook->refs, 1);
	list_add(&hook->image_link, &hook->image->hooks);

	raw_spin_lock_irq(&kobjrt_lock);
	list_add_tail_rcu(&hook->set_link, &set->hooks);
	latch_tree_insert(&hook->node, &set->tree, &tree_ops);
	count(hook, 1);
	trace_kobjrt_hook_add(hook);
	raw_spin_unlock_irq(&kobjrt_lock);
	return 0;
}

/* The caches need not know: a send that meets a detached hook invalidates its chain. */
static void detach_locked(struct kobjrt_hook *hook)
{
	lockdep_assert_held(&kobjrt_lock);

	if (!hook->set)
		return;
	latch_tree_erase(&hook->node, &hook->set->tree, &tree_ops);
	list_del_rcu(&hook->set_link);
	count(hook, -1);
	trace_kobjrt_hook_remove(hook);
	WRITE_ONCE(hook->set, NULL);
	atomic_fetch_or(KOBJRT_HOOK_DETACHED, &hook->calls);
}

static void detach(struct kobjrt_hook *hook)
{
	guard(raw_spinlock_irqsave)(&kobjrt_lock);
	detach_locked(hook);
}

/* The owner of @set is going. The handles stay good. */
void kobjrt_hook_set_detach(struct kobjrt_hook_set *set)
{
	while (set && !list_empty(&set->hooks)) {
		guard(raw_spinlock_irqsave)(&kobjrt_lock);
		if (!list_empty(&set->hooks))
			detach_locked(list_first_entry(&set->hooks, struct kobjrt_hook, set_link));
	}
}

void kobjrt_hook_put(struct kobjrt_hook *hook)
{
	if (refcount_dec_and_test(&hook->refs))
		kfree_rcu(hook, rcu);
}

static bool has_calls(struct kobjrt_hook *hook)
{
	/* After all that they did; pairs with kobjrt_hook_count_call(). */
	return atomic_read_acquire(&hook->calls) & ~KOBJRT_HOOK_DETACHED;
}

static void destroy(struct kobjrt_hook *hook)
{
	typeof(hook->spec.release) release = xchg(&hook->spec.release, NULL);

	if (release)
		release(hook->spec.data);

	mutex_lock(&kobjrt_mutex);
	list_del(&hook->image_link);
	mutex_unlock(&kobjrt_mutex);
	kobjrt_hook_put(hook);
}

static LLIST_HEAD(abandoned_hooks);
static DECLARE_WAIT_QUEUE_HEAD(removers);

/* The last call to leave a hook that is put back has this run again. */
static void destroy_abandoned(struct work_struct *work)
{
	struct kobjrt_hook *hook, *next;

	llist_for_each_entry_safe(hook, next, llist_del_all(&abandoned_hooks), abandoned_link) {
		if (has_calls(hook))
			llist_add(&hook->abandoned_link, &abandoned_hooks);
		else
			destroy(hook);
	}
}

static void wake_removers(struct work_struct *work)
{
	wake_up_all(&removers);
}

/* Two workers, because a release function may itself wait for a hook. */
static KOBJRT_DEFINE_WORK(destroy_work, destroy_abandoned);
static KOBJRT_DEFINE_WORK(wake_work, wake_removers);

/* A call has left a hook that is detached. Any context. */
void kobjrt_hook_notify_removers(void)
{
	kobjrt_work_queue(&wake_work);
	kobjrt_work_queue(&destroy_work);
}

/**
 * kobjrt_hook_remove() - remove a hook, and wait for the calls that are in it
 * @hook: the hook, NULL or an ERR_PTR()
 *
 * Context: Process context, outside that hook. May sleep.
 */
void kobjrt_hook_remove(struct kobjrt_hook *hook)
{
	might_sleep();
	if (IS_ERR_OR_NULL(hook))
		return;

	WRITE_ONCE(hook->removed, true);
	detach(hook);
	wait_event(removers, !has_calls(hook));
	destroy(hook);
}
EXPORT_SYMBOL_GPL(kobjrt_hook_remove);

/**
 * kobjrt_hook_remove_nowait() - remove a hook, and leave the calls in it to finish
 * @hook: the hook, NULL or an ERR_PTR()
 *
 * A worker calls its release function after the last of them.
 *
 * Context: Any context but NMI; the hook itself too.
 */
void kobjrt_hook_remove_nowait(struct kobjrt_hook *hook)
{
	kobjrt_assert_not_nmi();
	if (IS_ERR_OR_NULL(hook))
		return;

	WRITE_ONCE(hook->removed, true);
	detach(hook);
	llist_add(&hook->abandoned_link, &abandoned_hooks);
	kobjrt_work_queue(&destroy_work);
}
EXPORT_SYMBOL_GPL(kobjrt_hook_remove_nowait);

/* The handles stay good, since a late dealloc may still remove its hook. */
void kobjrt_hooks_detach(struct kobjrt_image *image)
{
	struct kobjrt_hook *hook;

	lockdep_assert_held(&kobjrt_mutex);

	list_for_each_entry(hook, &image->hooks, image_link)
		detach(hook);
}

/* Whether a handler or a release function of @image is running, or has yet to. */
bool kobjrt_hooks_are_busy(struct kobjrt_image *image)
{
	struct kobjrt_hook *hook;

	lockdep_assert_held(&kobjrt_mutex);

	list_for_each_entry(hook, &image->hooks, image_link)
		if (has_calls(hook) || READ_ONCE(hook->removed))
			return true;
	return false;
}

/*
 * The data of a forgotten hook may be an instance that the unload is about to wait for.
 * No call is in these hooks. The handles stay good. Drops the mutex meanwhile.
 */
void kobjrt_hooks_release_data(struct kobjrt_image *image)
{
	struct kobjrt_hook *hook;
	LIST_HEAD(left);

	lockdep_assert_held(&kobjrt_mutex);

	list_splice_init(&image->hooks, &left);
	while ((hook = list_first_entry_or_null(&left, typeof(*hook), image_link))) {
		typeof(hook->spec.release) release = xchg(&hook->spec.release, NULL);
		void *data = hook->spec.data;

		list_move_tail(&hook->image_link, &image->hooks);
		mutex_unlock(&kobjrt_mutex);
		if (release)
			release(data);
		mutex_lock(&kobjrt_mutex);
	}
}

/* Remove the hooks that @image has forgotten. Drops the mutex meanwhile. */
void kobjrt_hooks_release(struct kobjrt_image *image)
{
	struct kobjrt_hook *hook;

	lockdep_assert_held(&kobjrt_mutex);

	while ((hook = list_first_entry_or_null(&image->hooks, typeof(*hook), image_link))) {
		bool removed = READ_ONCE(hook->removed);

		mutex_unlock(&kobjrt_mutex);
		if (removed)
			schedule_timeout_idle(1);
		else
			kobjrt_hook_remove(hook);
		mutex_lock(&kobjrt_mutex);
	}
}

void kobjrt_hook_exit(void)
{
	kobjrt_work_finish(&destroy_work);
	kobjrt_work_finish(&wake_work);
}
