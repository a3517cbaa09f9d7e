// SPDX-License-Identifier: GPL-2.0-only
/*
 * From the last release to -dealloc. The release may come from anywhere and the
 * dealloc may sleep, so unless it is known to be safe here, a worker does it.
 */

#include "lib/context.h"
#include "lib/memory.h"
#include "lib/work.h"
#include "object/object.h"

/* How many atomic deallocs may be inside each other on an interrupt's stack. */
#define MAX_IRQ_NESTING 4

static DEFINE_PER_CPU(unsigned int, irq_nesting);
static LLIST_HEAD(chores);
static LLIST_HEAD(dying);
static LLIST_HEAD(dying_after_rcu);
static LLIST_HEAD(stripped);
/* Counts the deaths that the workers' own deallocs have queued. */
static atomic_t cascades;
atomic_t kobjrt_low_stack_deferrals;

/* The class's -dealloc goes on running after the object has gone. */
static void send_dealloc(id obj, bool may_sleep)
{
	struct kobjrt_census __percpu *instances;

	if (may_sleep)
		kobjrt_counted(obj)->size |= OBJECT_MAY_SLEEP;
	instances = kobjrt_pair(__kobjrt_class_of(obj))->instances;
	kobjrt_census_enter(instances);
	kobjrt_send(obj, KOBJRT_SEL(dealloc));
	kobjrt_census_leave(instances);
}

static void dealloc_all(struct llist_node *list)
{
	struct kobjrt_trailer *trailer, *next;

	if (!list)
		return;

	/* The pool that the last release was made in is out of reach. */
	guard(kobjrt_pool)();
	llist_for_each_entry_safe(trailer, next, llist_reverse_order(list), link) {
		id obj = trailer->obj;

		if (trailer != kobjrt_trailer(obj))
			kfree(trailer);
		send_dealloc(obj, true);
		cond_resched();
	}
}

static void do_chores(struct llist_node *list)
{
	struct kobjrt_chore *chore, *next;

	if (!list)
		return;

	guard(kobjrt_pool)();
	llist_for_each_entry_safe(chore, next, list, link) {
		chore->function(chore);
		cond_resched();
	}
}

static void dispose_stripped(struct llist_node *list)
{
	struct llist_node *link, *next;

	llist_for_each_safe(link, next, list) {
		struct kobjrt_object *obj = (void *)link;

		WRITE_ONCE(obj->base.isa, (unsigned long)kobjrt_class(NSObject) | obj->size);
		obj->size = sizeof(*obj);
		object_dispose(&obj->base);
		cond_resched();
	}
}

static void dealloc_now(struct work_struct *work)
{
	dispose_stripped(llist_del_all(&stripped));
	do_chores(llist_del_all(&chores));
	dealloc_all(llist_del_all(&dying));
}

static void dealloc_after_rcu(struct work_struct *work)
{
	struct llist_node *list = llist_del_all(&dying_after_rcu);

	if (list)
		synchronize_rcu();
	dealloc_all(list);
}

static KOBJRT_DEFINE_WORK(dealloc_work, dealloc_now);
static KOBJRT_DEFINE_WORK(rcu_dealloc_work, dealloc_after_rcu);

static bool in_worker(void)
{
	struct work_struct *work = current_work();

	return work == &dealloc_work.work || work == &rcu_dealloc_work.work;
}

static void queue(struct llist_node *link, struct llist_head *list, struct kobjrt_work *work)
{
	if (in_worker())
		atomic_inc(&cascades);
	if (llist_add(link, list))
		kobjrt_work_queue(work);
}

/* Any context. kobjrt_flush_deallocs() waits for it. */
void kobjrt_chore_defer(struct kobjrt_chore *chore, void (*function)(struct kobjrt_chore *))
{
	chore->function = function;
	queue(&chore->link, &chores, &dealloc_work);
}

static bool defer(id obj, struct llist_head *list, struct kobjrt_work *work)
{
	/* Most objects that can come this way were given one when they were made. */
	struct kobjrt_trailer *trailer = kobjrt_trailer(obj) ?: kobjrt_zalloc(sizeof(*trailer));

	if (!trailer)
		return false;
	trailer->obj = obj;
	queue(&trailer->link, list, work);
	return true;
}

/*
 * The last resort, for an object that has no code to run and so needs no class:
 * its isa becomes the link, and the worker disposes of it as an NSObject.
 */
static void defer_stripped(id obj)
{
	struct kobjrt_class_pair *pair = kobjrt_pair(__kobjrt_class_of(obj));

	kobjrt_counted(obj)->size = READ_ONCE(obj->isa) & ~ISA_MASK;
	kobjrt_census_enter(kobjrt_pair(kobjrt_class(NSObject))->instances);
	queue((void *)obj, &stripped, &dealloc_work);
	kobjrt_census_leave(pair->instances);
}

/* If not, the caller defers the dealloc. In a task. */
bool kobjrt_dealloc_has_stack(void)
{
	if (likely(kobjrt_stack_has_room()))
		return true;
	atomic_inc(&kobjrt_low_stack_deferrals);
	return false;
}

/* A dealloc may release the next object of a list of any length. */
static bool dealloc_if_room(id obj, bool may_sleep)
{
	bool room;

	if (in_task()) {
		room = kobjrt_dealloc_has_stack();
		if (room)
			send_dealloc(obj, may_sleep);
		return room;
	}

	/* Softirqs stay on their CPU even on PREEMPT_RT. */
	room = this_cpu_inc_return(irq_nesting) <= MAX_IRQ_NESTING && !in_nmi();
	if (room)
		send_dealloc(obj, false);
	this_cpu_dec(irq_nesting);
	return room;
}

/* Returns false if there was no memory to see to it. */
static bool arrange_dealloc(id obj, u32 flags, bool may_sleep)
{
	/* The deallocs of associated objects may sleep, and may use their owner. */
	bool atomic = flags & KOBJRT_CLASS_ATOMIC_DEALLOC &&
		      !(READ_ONCE(obj->isa) & ISA_HAS_ASSOCIATIONS);

	if (flags & KOBJRT_CLASS_RCU) {
		if (!may_sleep)
			return defer(obj, &dying_after_rcu, &rcu_dealloc_work);
		synchronize_rcu();
	}

	may_sleep = may_sleep || kobjrt_can_sleep();
	if ((may_sleep || atomic) && dealloc_if_room(obj, may_sleep))
		return true;
	if (defer(obj, &dying, &dealloc_work))
		return true;
	if (!(flags & KOBJRT_CLASS_PLAIN_DEALLOC) || (flags & KOBJRT_CLASS_SHADOW && in_nmi()))
		return false;
	if (in_nmi())
		defer_stripped(obj);
	else
		object_dispose(obj);
	return true;
}

static noinline void die_slowly(id obj, u32 flags, bool may_sleep)
{
	if (!arrange_dealloc(obj, flags, may_sleep))
		pr_err_ratelimited("no memory to defer the dealloc of a %s; leaking it\n",
				   kobjrt_class_label(__kobjrt_class_of(obj)));
}

/* @obj has lost its last reference. */
void __kobjrt_object_die(id obj, bool may_sleep)
{
	unsigned long isa;
	u32 flags;

	/* After all that other holders did; pairs with __kobjrt_object_put(). */
	smp_acquire__after_ctrl_dep();
	refcount_set(&kobjrt_counted(obj)->refs, REFS_DYING);

	flags = kobjrt_object_flags(obj);
	isa = READ_ONCE(obj->isa);
	if (unlikely(isa & ISA_CALLER_MEMORY) && kobjrt_is_embedded(obj))
		return kobjrt_embedded_die(obj, may_sleep);
	/* Weak slots are cleared under a lock, which an NMI cannot take. */
	if ((flags & (KOBJRT_CLASS_PLAIN_DEALLOC | KOBJRT_CLASS_RCU)) ==
	    KOBJRT_CLASS_PLAIN_DEALLOC && !(isa & ISA_HAS_ASSOCIATIONS) &&
	    !(isa & ISA_WEAKLY_REFERENCED && in_nmi()))
		object_dispose(obj);
	else
		die_slowly(obj, flags, may_sleep);
}
EXPORT_SYMBOL_GPL(__kobjrt_object_die);

/**
 * kobjrt_flush_deallocs() - wait for the deallocs that were left to a worker
 *
 * Covers every object whose last reference has been dropped, and those that
 * their deallocs release. Does nothing in a dealloc that the worker runs.
 *
 * Context: Process context. May sleep.
 */
void kobjrt_flush_deallocs(void)
{
	int seen;

	might_sleep();
	if (in_worker())
		return;
	do {
		seen = atomic_read(&cascades);
		kobjrt_work_run(&rcu_dealloc_work);
		kobjrt_work_run(&dealloc_work);
	} while (atomic_read(&cascades) != seen);
}
EXPORT_SYMBOL_GPL(kobjrt_flush_deallocs);

void kobjrt_dealloc_exit(void)
{
	kobjrt_work_finish(&rcu_dealloc_work);
	kobjrt_work_finish(&dealloc_work);
}
