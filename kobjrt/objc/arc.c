// SPDX-License-Identifier: GPL-2.0-only
/*
 * How ARC hands an object back from a function, and the compiler's short cuts.
 *
 * The callee gives up a reference that has to last until the caller has taken its own.
 * A pool does that, but most kernel code runs without one. There the callee parks the
 * reference and the caller picks it up, whatever lies between them: a gate, a hook or
 * an interrupt. What nobody picks up is leaked, as by an autorelease without a pool.
 */

#include <linux/hash.h>
#include <linux/workqueue.h>
#include <kobjrt/compat.h>
#include <kobjrt/label.h>

#include "objc.h"

#define LOT_BITS	7
#define PLACES		4

/* In the low bits of an owner, below the level of interrupt. */
#define OVERDUE		BIT(0)	/* it was there at the last inspection */
#define REPORTED	BIT(1)	/* and at the one before, so another may have the place */
#define MARKS		(OVERDUE | REPORTED)
#define LEVEL_SHIFT	2

/* Another context may have the same object on loan, and must not take this reference. */
struct place {
	unsigned long owner;
	id obj;			/* only the owner writes it */
};

KOBJRT_SELECTOR_NAMED(KOBJRT_META(NSObject), send_alloc, "alloc", KOBJRT_MAY_SLEEP, id, nil);
KOBJRT_SELECTOR_NAMED(KOBJRT_META(NSObject), send_alloc_with_zone, "allocWithZone:",
		      KOBJRT_MAY_SLEEP, id, nil, struct kobjrt_zone *, zone);
KOBJRT_SELECTOR_NAMED(NSObject, send_retain_count, "retainCount", KOBJRT_ATOMIC, unsigned long, 0);

id send_plain(id self, SEL sel) KOBJRT_ALIAS(objc_msgSend);

static struct place lots[1 << LOT_BITS][PLACES] ____cacheline_aligned_in_smp;
static bool inspection_due;

static unsigned long this_context(void)
{
	return (unsigned long)current | (unsigned long)interrupt_context_level() << LEVEL_SHIFT;
}

static struct place *lot_for(id obj)
{
	return lots[hash_long((unsigned long)obj ^ (unsigned long)current, LOT_BITS)];
}

static void inspect(struct work_struct *work);
static DECLARE_DEFERRABLE_WORK(inspection, inspect);

static void plan_inspection(void)
{
	WRITE_ONCE(inspection_due, true);
	queue_delayed_work(system_dfl_wq, &inspection, HZ);
}

static void report_leak(id obj)
{
	guard(rcu)();
	pr_err_ratelimited("an instance of %s was returned by ARC code to a caller with neither ARC nor a pool; leaking it\n",
			   kobjrt_label_of_class(kobjrt_peek_class(obj)));
}

static void inspect(struct work_struct *work)
{
	struct place *place, *end = (void *)lots + sizeof(lots);
	bool again = false;

	/* Before the places; pairs with the cmpxchg() in park(). */
	smp_store_mb(inspection_due, false);
	for (place = (void *)lots; place < end; place++) {
		unsigned long seen = READ_ONCE(place->owner);

		if (!seen || seen & REPORTED)
			continue;
		if (!(seen & OVERDUE))
			again |= try_cmpxchg(&place->owner, &seen, seen | OVERDUE);
		else if (try_cmpxchg(&place->owner, &seen, seen | REPORTED))
			report_leak(READ_ONCE(place->obj));
	}
	if (again)
		plan_inspection();
}

static bool park(id obj)
{
	struct place *lot = lot_for(obj);

	for (unsigned int i = 0; i < PLACES; i++) {
		unsigned long seen = READ_ONCE(lot[i].owner);

		if ((seen && !(seen & REPORTED)) ||
		    !try_cmpxchg(&lot[i].owner, &seen, this_context()))
			continue;
		WRITE_ONCE(lot[i].obj, obj);
		if (unlikely(!READ_ONCE(inspection_due)) && !in_nmi())
			plan_inspection();
		return true;
	}
	return false;
}

static __always_inline bool pick_up(id obj)
{
	struct place *lot = lot_for(obj);

	for (unsigned int i = 0; i < PLACES; i++) {
		unsigned long seen = READ_ONCE(lot[i].owner);

		while (unlikely((seen & ~MARKS) == this_context()) && READ_ONCE(lot[i].obj) == obj)
			if (try_cmpxchg(&lot[i].owner, &seen, 0))
				return true;
	}
	return false;
}

static bool is_immortal(id obj)
{
	if (likely(__kobjrt_has_plain_refs(obj)))
		return false;
	return kobjrt_is_nil(obj) || object_isClass(obj) || kobjrt_string_is_shared(obj) ||
	       kobjrt_cast(NSMethodSignature, obj) || !strcmp(object_getClassName(obj), "Protocol");
}

/* Only compiled Objective-C calls the exports from here on, as clang's ARC documents them. */
id objc_autoreleaseReturnValue(id obj)
{
	if (is_immortal(obj))
		objc_release(obj);
	else if (kobjrt_in_pool() || !park(obj))
		objc_autorelease(obj);
	return obj;
}
EXPORT_SYMBOL_GPL(objc_autoreleaseReturnValue);

/* For -forwardingTargetForSelector:, whose caller is the runtime and picks nothing up. */
id __kobjrt_return_target(id obj)
{
	if (kobjrt_in_pool() || send_retain_count((struct kobjrt_object *)obj) < 2)
		return objc_autoreleaseReturnValue(obj);
	objc_release(obj);
	return obj;
}
EXPORT_SYMBOL_GPL(__kobjrt_return_target);

id objc_retainAutoreleaseReturnValue(id obj)
{
	return objc_autoreleaseReturnValue(objc_retain(obj));
}
EXPORT_SYMBOL_GPL(objc_retainAutoreleaseReturnValue);

id objc_retainAutoreleasedReturnValue(id obj)
{
	return kobjrt_is_nil(obj) || pick_up(obj) ? obj : objc_retain(obj);
}
EXPORT_SYMBOL_GPL(objc_retainAutoreleasedReturnValue);

id objc_unsafeClaimAutoreleasedReturnValue(id obj)
{
	if (!kobjrt_is_nil(obj) && pick_up(obj))
		objc_release(obj);
	return obj;
}
EXPORT_SYMBOL_GPL(objc_unsafeClaimAutoreleasedReturnValue);

/* For a getter, whose object has an owner. Any caller can use that without a pool. */
id __kobjrt_lend(id obj)
{
	return kobjrt_in_pool() ? objc_retainAutorelease(obj) : obj;
}
EXPORT_SYMBOL_GPL(__kobjrt_lend);

id objc_alloc(Class cls)
{
	return send_alloc(cls);
}
EXPORT_SYMBOL_GPL(objc_alloc);

id objc_allocWithZone(Class cls)
{
	return send_alloc_with_zone(cls, NULL);
}
EXPORT_SYMBOL_GPL(objc_allocWithZone);

id objc_alloc_init(Class cls)
{
	return send_plain(objc_alloc(cls), kobjrt_sel(init));
}
EXPORT_SYMBOL_GPL(objc_alloc_init);

void kobjrt_arc_exit(void)
{
	cancel_delayed_work_sync(&inspection);
}
