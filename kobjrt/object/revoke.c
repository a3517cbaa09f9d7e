// SPDX-License-Identifier: GPL-2.0-only
/*
 * Ending an embedded object while others still have references to it.
 *
 * A hook, the guard, keeps track of the sends that may sleep. The others stay in the
 * cache, because Tasks RCU can wait for them: a method that does not sleep has
 * returned by the time its task has gone to sleep.
 *
 * In a chain, the guard is a link that lets one task at a time in by itself; see
 * call_revocable(). Everybody else comes to the handler here.
 */

#include <linux/pid.h>

#include "class/shadow.h"
#include "dispatch/forward.h"
#include "lib/context.h"
#include "object/tenancy.h"

/* On PREEMPT_RT an atomic method may sleep, in a spinlock_t. */
#define CAN_WAIT_FOR_ATOMIC_METHODS (KOBJRT_CAN_WAIT_FOR_SENDERS && !IS_ENABLED(CONFIG_PREEMPT_RT))

/* The outermost visit of this task, or NULL. */
static struct kobjrt_visit *own_visit(struct kobjrt_tenancy *tenancy)
{
	struct kobjrt_visit *visit;

	lockdep_assert_held(&tenancy->lock);

	list_for_each_entry_reverse(visit, &tenancy->visits, link)
		if (visit->task == current)
			return visit;
	return NULL;
}

static bool enter_from_interrupt(struct kobjrt_tenancy *tenancy)
{
	/* The count before the admission; pairs with kobjrt_mark_dying() in the revoker. */
	atomic_inc_return(&tenancy->interrupts);
	if (likely(READ_ONCE(tenancy->revocation.admission) == KOBJRT_OPEN))
		return true;
	atomic_dec_return_release(&tenancy->interrupts);
	return false;
}

static inline void leave(void *visit)
{
	kobjrt_leave(visit);
}

static bool enter(struct kobjrt_tenancy *tenancy, struct kobjrt_visit *visit)
{
	unsigned long flags;
	bool admitted;

	*visit = (struct kobjrt_visit){ .tenancy = tenancy };
	if (!in_task())
		return enter_from_interrupt(tenancy);

	visit->task = current;
	raw_spin_lock_irqsave(&tenancy->lock, flags);
	/* Whoever is inside may finish, or it could not release what it has acquired. */
	admitted = likely(tenancy->revocation.admission == KOBJRT_OPEN) ||
		   tenancy->revoker == current || own_visit(tenancy) ||
		   kobjrt_revocation_get_caller(&tenancy->revocation) == current;
	if (admitted)
		list_add(&visit->link, &tenancy->visits);
	raw_spin_unlock_irqrestore(&tenancy->lock, flags);
	if (admitted)
		kobjrt_undo_push(&visit->undo, leave, visit);
	return admitted;
}

bool __kobjrt_enter(id obj, struct kobjrt_visit *visit)
{
	struct kobjrt_tenancy *tenancy;

	if (kobjrt_is_nil(obj) || !visit)
		return false;
	tenancy = kobjrt_is_embedded(obj) ? kobjrt_tenancy(obj) : NULL;
	if (tenancy && kobjrt_is_husk(obj))
		return false;
	if (tenancy && tenancy->guard)
		return enter(tenancy, visit);
	visit->tenancy = NULL;
	return true;
}
EXPORT_SYMBOL_GPL(__kobjrt_enter);

/**
 * kobjrt_leave() - end what kobjrt_enter() began
 * @visit: as given to that
 *
 * Context: That of kobjrt_enter().
 */
void kobjrt_leave(struct kobjrt_visit *visit)
{
	struct kobjrt_tenancy *tenancy = visit ? visit->tenancy : NULL;

	if (!tenancy)
		return;
	if (!visit->task) {
		atomic_dec_return_release(&tenancy->interrupts);
		return;
	}
	kobjrt_undo_pop(&visit->undo);
	scoped_guard(raw_spinlock_irqsave, &tenancy->lock)
		list_del(&visit->link);
	if (unlikely(visit->has_reference))
		__kobjrt_object_put(tenancy->trailer.obj, false);
}
EXPORT_SYMBOL_GPL(kobjrt_leave);

/* This changes its answer once, in seal(). */
static bool guard_wants(void *data, Class cls, SEL sel)
{
	struct kobjrt_revocation *state = data;
	int flags;

	/* References are counted to the end. */
	if (sel == KOBJRT_SEL(retain) || sel == KOBJRT_SEL(release) ||
	    sel == KOBJRT_SEL(autorelease) || sel == KOBJRT_SEL(dealloc))
		return false;
	if (!CAN_WAIT_FOR_ATOMIC_METHODS || READ_ONCE(state->admission) == KOBJRT_SEALED)
		return true;
	flags = kobjrt_selector_flags(cls, sel);
	return flags < 0 || flags & (KOBJRT_SLEEPS | KOBJRT_MAY_SLEEP);
}

static void guard_send(void *data, struct kobjrt_invocation *send)
{
	struct kobjrt_visit visit;

	if (unlikely(!enter(container_of(data, struct kobjrt_tenancy, revocation), &visit)))
		return kobjrt_hook_fail(send, -ENODEV);
	kobjrt_hook_next(send);
	kobjrt_leave(&visit);
}

int kobjrt_tenancy_guard(struct kobjrt_tenancy *tenancy)
{
	struct kobjrt_hook *hook = kobjrt_hook_add(&(struct kobjrt_hook_spec){
		.object = tenancy->trailer.obj,
		.wants = guard_wants,
		.handler = guard_send,
		.data = &tenancy->revocation,
		/* Other hooks may sleep too, and they use the class. */
		.priority = KOBJRT_HOOK_OUTERMOST,
	});

	if (IS_ERR(hook))
		return PTR_ERR(hook);
	tenancy->guard = hook;
	return 0;
}

/* Returns whether the caller is itself inside the object, which it then keeps. */
static bool close(struct kobjrt_tenancy *tenancy)
{
	struct kobjrt_revocation *state = &tenancy->revocation;
	bool is_caller = kobjrt_revocation_get_caller(state) == current;
	struct kobjrt_visit *visit;

	raw_spin_lock_irq(&tenancy->lock);
	WRITE_ONCE(state->admission, KOBJRT_CLOSED);
	if (is_caller) {
		WRITE_ONCE(state->caller, (unsigned long)current | KOBJRT_CALLER_HAS_REFERENCE);
		__kobjrt_object_get(state->obj);
	}
	tenancy->revoker = current;
	visit = own_visit(tenancy);
	if (visit) {
		visit->has_reference = true;
		__kobjrt_object_get(tenancy->trailer.obj);
	}
	raw_spin_unlock_irq(&tenancy->lock);
	return is_caller || visit;
}

/* A task other than this one that is inside, or NULL. Under RCU. */
static struct task_struct *find_other_caller(struct kobjrt_tenancy *tenancy)
{
	struct task_struct *caller = kobjrt_revocation_get_caller(&tenancy->revocation);
	struct kobjrt_visit *visit;

	/* The list second: that caller may start a visit that outlasts its call. */
	if (caller && caller != current)
		return caller;
	caller = NULL;
	raw_spin_lock_irq(&tenancy->lock);
	list_for_each_entry(visit, &tenancy->visits, link) {
		if (visit->task != current) {
			caller = visit->task;
			break;
		}
	}
	raw_spin_unlock_irq(&tenancy->lock);
	return caller;
}

static bool is_visited(struct kobjrt_tenancy *tenancy, bool report)
{
	struct task_struct *task;

	guard(rcu)();
	task = find_other_caller(tenancy);
	if (!task)
		return atomic_read_acquire(&tenancy->interrupts);
	if (report)
		pr_warn("revoking a %s has to wait for %*pE[%d], which is inside it\n",
			kobjrt_class_label(__kobjrt_class_of(tenancy->trailer.obj)),
			(int)strnlen(task->comm, TASK_COMM_LEN), task->comm, task_pid_nr(task));
	return true;
}

/* Bring the atomic sends under the guard too, and wait for those that got past it. */
static void seal(struct kobjrt_tenancy *tenancy)
{
	if (!CAN_WAIT_FOR_ATOMIC_METHODS)
		return;
	scoped_guard(raw_spinlock_irq, &tenancy->lock)
		WRITE_ONCE(tenancy->revocation.admission, KOBJRT_SEALED);
	kobjrt_hook_refresh(tenancy->guard);
	synchronize_rcu_tasks();
}

void __kobjrt_revoke(id obj)
{
	struct kobjrt_tenancy *tenancy = kobjrt_tenancy_of_owner(obj, "revoke");
	bool inside;

	if (!tenancy || kobjrt_is_husk(obj))
		return;
	if (!tenancy->guard) {
		pr_err_ratelimited("cannot revoke a %s: it was not made revocable\n",
				   kobjrt_class_label(__kobjrt_class_of(obj)));
		return;
	}

	inside = close(tenancy);
	kobjrt_mark_dying(obj);
	kobjrt_tenancy_wait(tenancy, is_visited);
	/* Those who only borrow the owner's reference are the dealloc's to stop. */
	if (kobjrt_other_refs(obj))
		seal(tenancy);

	kobjrt_tenancy_dealloc(tenancy);
	scoped_guard(raw_spinlock_irq, &tenancy->lock)
		tenancy->revoker = NULL;

	/* A sender may have read the old isa. Failing these, the last release settles that. */
	if (!kobjrt_other_refs(obj)) {
		kobjrt_tenancy_forget_class(tenancy);
	} else if (KOBJRT_CAN_WAIT_FOR_SENDERS && !inside) {
		synchronize_rcu_tasks();
		kobjrt_tenancy_forget_class(tenancy);
	}
	kobjrt_unmark_dying(obj);
}
EXPORT_SYMBOL_GPL(__kobjrt_revoke);
