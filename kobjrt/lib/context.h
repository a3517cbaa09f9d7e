/* SPDX-License-Identifier: GPL-2.0-only */
/* What the caller's context is known to allow. When in doubt, it does not. */
#ifndef _KOBJRT_CONTEXT_H
#define _KOBJRT_CONTEXT_H

#include <linux/lockdep.h>
#include <linux/preempt.h>
#include <linux/rcupdate.h>

#include "lib/stack.h"

/* Always false without CONFIG_PREEMPT_COUNT, where spinlocks leave no trace. */
static inline bool kobjrt_can_sleep(void)
{
	return preemptible() && !rcu_preempt_depth() && task_is_running(current);
}

/* On a task's stack, with more than half of it free. */
static inline bool kobjrt_stack_has_room(void)
{
	unsigned long free = kobjrt_get_free_task_stack();

	return in_task() && free > THREAD_SIZE / 2 && free < THREAD_SIZE;
}

/* PREEMPT_RT's allocator takes sleeping locks, and lockdep can insist on that. */
static inline bool kobjrt_can_use_slab(void)
{
	if (IS_ENABLED(CONFIG_PREEMPT_RT) || IS_ENABLED(CONFIG_PROVE_RAW_LOCK_NESTING))
		return preemptible();
	return !in_nmi();
}

/*
 * Whether synchronize_rcu_tasks() outlasts every sender that is between its
 * cache and its method. Without CONFIG_TASKS_RCU it is plain RCU, which does
 * not wait for one that was preempted there.
 */
#define KOBJRT_CAN_WAIT_FOR_SENDERS \
	(IS_ENABLED(CONFIG_TASKS_RCU) || !IS_ENABLED(CONFIG_PREEMPTION))

#define kobjrt_assert_not_nmi() lockdep_assert_once(!in_nmi())

#endif /* _KOBJRT_CONTEXT_H */
