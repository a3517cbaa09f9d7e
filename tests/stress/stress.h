/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _STRESS_H
#define _STRESS_H

#include <linux/prandom.h>

#include "guest.h"

enum stress_context { STRESS_TASK, STRESS_SOFTIRQ, STRESS_HARDIRQ, STRESS_NMI, STRESS_CONTEXTS };

#define IN_TASK		BIT(STRESS_TASK)
#define BELOW_NMI	(BIT(STRESS_NMI) - 1)
#define ANYWHERE	(BELOW_NMI | (IS_ENABLED(CONFIG_X86) ? BIT(STRESS_NMI) : 0))

/* interrupt_context_level() does not know of softirqs on PREEMPT_RT. */
static inline enum stress_context stress_context(void)
{
	return interrupt_context_level() ?: in_serving_softirq() ? STRESS_SOFTIRQ : STRESS_TASK;
}

static inline u32 stress_random(struct rnd_state *rnd, u32 below)
{
	return reciprocal_scale(prandom_u32_state(rnd), below);
}

/* Something to do again and again. */
struct stress_activity {
	void (*step)(struct rnd_state *rnd);
	unsigned int contexts;
	unsigned int weight;	/* its share of the busy threads and the interrupts */
	unsigned int threads;	/* of its own, for one that mostly sleeps */
};

/* One file's share of the run. */
struct stress_part {
	int (*setup)(void);
	void (*teardown)(void);			/* also after a failed setup */
	struct stress_activity activities[7];	/* up to the first without a step */
};

extern const struct stress_part stress_family, stress_guests, stress_hot_set;
extern const struct stress_part stress_hooks, stress_lineages, stress_weak;

int stress_contexts_add(const struct stress_activity *activity);
int stress_contexts_start(u64 seed);
void stress_contexts_stop(void);

#define STRESS_HAS_CHAINS (IS_ENABLED(CONFIG_TASKS_RCU) || !IS_ENABLED(CONFIG_PREEMPTION))

/* What is counted, and the contexts in which the run has to see it happen. */
#define STRESS_COUNTS(X)			\
	X(send_raw,		ANYWHERE)	\
	X(send_typed,		ANYWHERE)	\
	X(send_super_raw,	ANYWHERE)	\
	X(send_super_typed,	ANYWHERE)	\
	X(send_class,		ANYWHERE)	\
	X(send_gated,		ANYWHERE)	\
	X(send_forwarded,	ANYWHERE)	\
	X(send_invocation,	ANYWHERE)	\
	X(send_category,	ANYWHERE)	\
	X(send_swizzle,		ANYWHERE)	\
	X(send_subclass,	ANYWHERE)	\
	X(send_hot,		ANYWHERE)	\
	X(send_new_class,	ANYWHERE)	\
	X(send_hooked,		ANYWHERE)	\
	X(send_chained,		STRESS_HAS_CHAINS ? ANYWHERE : 0) \
	X(send_resolved,	BELOW_NMI)	\
	X(change_set,		BELOW_NMI)	\
	X(change_replace,	BELOW_NMI)	\
	X(change_exchange,	BELOW_NMI)	\
	X(change_metaclass,	BELOW_NMI)	\
	X(change_root,		BELOW_NMI)	\
	X(change_add,		IN_TASK)	\
	X(resolver_add,		BELOW_NMI)	\
	X(set_class,		IN_TASK)	\
	X(hooked_set_class,	BELOW_NMI)	\
	X(asleep_in_hook,	IN_TASK)	\
	X(hook_removed,		IN_TASK)	\
	X(observer_told,	BELOW_NMI)	\
	X(cache_grown,		IN_TASK)	\
	X(class_disposed,	IN_TASK)	\
	X(weak_stored,		IN_TASK)	\
	X(weak_orphaned,	ANYWHERE)	\
	X(weak_ambushed,	BIT(STRESS_HARDIRQ)) \
	X(weak_alive,		BELOW_NMI)	\
	X(weak_nil,		BELOW_NMI)	\
	X(association_set,	IN_TASK)	\
	X(association_got,	BELOW_NMI)	\
	X(cycle_category,	IN_TASK)	\
	X(cycle_swizzle,	IN_TASK)	\
	X(cycle_subclass,	IN_TASK)	\
	X(asleep_in_category,	IN_TASK)	\
	X(asleep_in_swizzle,	IN_TASK)	\
	X(asleep_in_subclass,	IN_TASK)

#define STRESS_COUNT_ENUM(name, contexts) COUNT_##name,
enum stress_count { STRESS_COUNTS(STRESS_COUNT_ENUM) STRESS_NR_COUNTS };

void stress_count(enum stress_count count, unsigned long amount);
__printf(1, 2) void stress_fail(const char *format, ...);
void stress_counts_publish(void);
void stress_counts_withdraw(void);

/*
 * The history of a method that has one writer at a time. Version n answers
 * n % period + 1. A send may see any version from the last one that was finished
 * before it to the last one that was started before it returned.
 */
struct stress_track {
	unsigned long started;
	unsigned long finished;
	unsigned int period;
};

/* Sends, to be judged together. */
struct stress_burst {
	const struct stress_track *track;
	unsigned long oldest;
	unsigned int length;
};

/* Evaluates @send @length times, and gives the set of answers. */
#define STRESS_ANSWERS_TO(send, length)					\
({									\
	unsigned long __seen = 0;					\
									\
	for (unsigned int __i = (length); __i; __i--)			\
		__seen |= BIT(min_t(unsigned long, send, BITS_PER_LONG - 1)); \
	__seen;								\
})

/* Does so, checks the answers against @track, and counts the sends. */
#define STRESS_CHECK(count, track, send, times)			\
do {									\
	struct stress_burst __burst = stress_burst_begin(track, times); \
									\
	stress_burst_end(&__burst, STRESS_ANSWERS_TO(send, __burst.length), count, #send); \
} while (0)

IMP stress_imp(unsigned long version);
IMP stress_track_start(struct stress_track *track);
void stress_track_finish(struct stress_track *track);
struct stress_burst stress_burst_begin(const struct stress_track *track, unsigned int length);
void stress_burst_end(const struct stress_burst *burst, unsigned long seen,
		      enum stress_count count, const char *what);
void stress_expect(unsigned long seen, long answer, const char *what);

long stress_send(void *self, SEL sel) KOBJRT_ALIAS(objc_msgSend);

/* A cached send is a hundred times cheaper than all else, so it gets longer bursts. */
static inline unsigned int stress_long_burst(struct rnd_state *rnd)
{
	return 1 + stress_random(rnd, in_task() ? 2048 : 32);
}

#define STRESS_SHORT_BURST 2

/* An object that senders borrow. They use it outside RCU, which would hide bugs. */
struct stress_slot {
	struct kobjrt_object __rcu *obj;
};

struct kobjrt_object *stress_slot_get(struct stress_slot *slot);
void stress_slot_set(struct stress_slot *slot, struct kobjrt_object *obj);

extern struct stress_slot stress_guest_slot;

struct kobjrt_object *stress_member(struct rnd_state *rnd);
void stress_send_family(struct kobjrt_object *obj, struct rnd_state *rnd);
Class stress_class_new(Class superclass);
struct kobjrt_object *stress_object_new(Class cls);

#endif /* _STRESS_H */
