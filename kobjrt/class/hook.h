/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_CLASS_HOOK_H
#define _KOBJRT_CLASS_HOOK_H

#include <kobjrt/hook.h>

#include "class/class.h"

/* The hooks of one class, of one object, or of everything. Changed under kobjrt_lock. */
struct kobjrt_hook_set {
	struct latch_tree_root tree;	/* by selector, then by rank */
	struct list_head hooks;
	unsigned int counts[2];		/* for one selector, and for all */
};

struct kobjrt_hook {
	struct latch_tree_node node;
	struct kobjrt_hook_spec spec;
	u64 rank;			/* unique; the higher runs first */
	atomic_t calls;			/* in progress; KOBJRT_HOOK_DETACHED is added to it */
	refcount_t refs;		/* to the memory: the handle, and each chain */
	struct kobjrt_hook_set *set;	/* NULL once it has been detached */
	struct list_head set_link;
	struct kobjrt_image *image;
	struct list_head image_link;	/* under kobjrt_mutex */
	bool removed;			/* the handle has been given back */
	union {
		struct llist_node abandoned_link;
		struct rcu_head rcu;
	};
};

#define KOBJRT_HOOK_DETACHED INT_MIN

#define KOBJRT_RANK_TOP U64_MAX
#define KOBJRT_RANK_AGE GENMASK_ULL(49, 0)
/* A priority that only the runtime has. */
#define KOBJRT_HOOK_OUTERMOST (KOBJRT_HOOK_WATCHES + 1)

/* How many are attached. While this is zero, a miss need not look. */
extern unsigned int kobjrt_hook_count;
extern struct kobjrt_hook_set kobjrt_global_hooks;

void kobjrt_hook_set_init(struct kobjrt_hook_set *set);
void kobjrt_hook_set_detach(struct kobjrt_hook_set *set);
int kobjrt_hook_attach(struct kobjrt_hook *hook, struct kobjrt_hook_set *set);
struct kobjrt_hook *kobjrt_hook_below(Class cls, SEL sel, u64 rank);
void kobjrt_hook_notify_removers(void);
void kobjrt_hook_put(struct kobjrt_hook *hook);

/* What debugfs and trace events call a hook, and what it is on. */
static inline u64 kobjrt_hook_number(const struct kobjrt_hook *hook)
{
	return hook->rank & KOBJRT_RANK_AGE;
}

static inline const char *kobjrt_hook_scope(const struct kobjrt_hook *hook)
{
	return hook->spec.object ? "object" : hook->spec.cls ? "class" : "all";
}

/* For a hook that the caller has entered. */
static inline void kobjrt_hook_get(struct kobjrt_hook *hook)
{
	refcount_inc(&hook->refs);
}

/* Returns true if @hook has been detached. Each call that ends then has to notify. */
static __always_inline bool kobjrt_hook_count_call(struct kobjrt_hook *hook, int change)
{
	return atomic_add_negative(change, &hook->calls);
}

/* A remover may free @hook as soon as the count has fallen. */
static inline void kobjrt_hook_leave(struct kobjrt_hook *hook)
{
	if (unlikely(kobjrt_hook_count_call(hook, -1)))
		kobjrt_hook_notify_removers();
}

/* With a chain that has @hook, or under the RCU read-side section that found it. */
static inline bool kobjrt_hook_enter(struct kobjrt_hook *hook)
{
	if (unlikely(atomic_read(&hook->calls) < 0))
		return false;
	if (likely(!kobjrt_hook_count_call(hook, 1)))
		return true;
	kobjrt_hook_leave(hook);
	return false;
}

void kobjrt_hooks_detach(struct kobjrt_image *image);
bool kobjrt_hooks_are_busy(struct kobjrt_image *image);
void kobjrt_hooks_release_data(struct kobjrt_image *image);
void kobjrt_hooks_release(struct kobjrt_image *image);
void kobjrt_hook_exit(void);

#endif /* _KOBJRT_CLASS_HOOK_H */
