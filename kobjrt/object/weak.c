// SPDX-License-Identifier: GPL-2.0-only
/*
 * Zeroing weak references. A slot comes to point to an object only under that
 * object's lock, together with an entry that says so, and the entry stays for as
 * long as the slot points there. So a store never needs the locks of both the old
 * and the new.
 *
 * A load takes no lock. It publishes the object as its CPU's hazard pointer, and
 * may touch the object if that is then still in the slot. Before an object is
 * freed it clears its slots, and waits until it is no CPU's hazard pointer.
 */

#include "dispatch/forward.h"
#include "lib/block_cache.h"
#include "lib/context.h"
#include "lib/memory.h"
#include "object/object.h"
#include "object/side.h"

KOBJRT_DEFINE_SIDE_TABLE(slots, 12);
static DEFINE_PER_CPU(struct kobjrt_block_cache, free_entries);

static __always_inline void free_entry(struct kobjrt_side_entry *entry)
{
	if (entry && !kobjrt_block_cache_put(&free_entries, entry))
		kobjrt_free(entry);
}

/* Set only with interrupts off, so loads do not nest and the wait for one is short. */
static DEFINE_PER_CPU_ALIGNED(id, hazard_pointer);

/* The slot may have been pointed elsewhere, by a store that is still under way. */
static void clear_slot(struct kobjrt_side_entry *entry)
{
	cmpxchg((id *)entry->key, entry->obj, nil);
}

/* @obj was in @slot, and may have been freed since. */
static void forget_slot(id *slot, id obj)
{
	struct kobjrt_stripe *stripe = kobjrt_stripe(obj);
	struct kobjrt_side_entry *entry = NULL;
	unsigned long flags;

	raw_spin_lock_irqsave(&stripe->lock, flags);
	if (READ_ONCE(*slot) != obj)
		entry = kobjrt_side_find(&slots, obj, slot);
	if (entry)
		kobjrt_side_remove(&slots, entry);
	raw_spin_unlock_irqrestore(&stripe->lock, flags);
	free_entry(entry);
}

static int refuse(id obj, int err, const char *why)
{
	pr_err_ratelimited("cannot refer weakly to a %s: %s\n",
			   kobjrt_class_label(__kobjrt_class_of(obj)), why);
	return err;
}

/* Point @slot to @obj, and say what it pointed to. */
static int fill_slot(id *slot, id obj, id *old)
{
	struct kobjrt_stripe *stripe = kobjrt_stripe(obj);
	struct kobjrt_side_entry *entry = kobjrt_block_cache_get(&free_entries);
	unsigned long flags;

	if (!entry)
		entry = kobjrt_zalloc(sizeof(*entry));
	if (!entry)
		return refuse(obj, -ENOMEM, "out of memory");

	raw_spin_lock_irqsave(&stripe->lock, flags);
	kobjrt_object_mark(obj, ISA_WEAKLY_REFERENCED);
	if (kobjrt_side_add(&slots, entry, obj, slot))
		entry = NULL;
	*old = xchg(slot, obj);
	raw_spin_unlock_irqrestore(&stripe->lock, flags);
	free_entry(entry);
	return 0;
}

/* Returns what it stored, or an ERR_PTR() and changes nothing. */
id __kobjrt_weak_store(id *slot, id obj)
{
	id old;
	int err;

	kobjrt_assert_not_nmi();
	if (!slot)
		return ERR_PTR(-EINVAL);
	if (!kobjrt_is_nil(obj) && !(kobjrt_object_flags(obj) & KOBJRT_CLASS_COUNTED))
		return ERR_PTR(refuse(obj, -EINVAL, "it is a class, or has its own root class"));

	if (kobjrt_is_nil(obj) || kobjrt_object_is_dying(obj) || kobjrt_is_husk(obj)) {
		obj = nil;
		old = xchg(slot, nil);
	} else {
		err = fill_slot(slot, obj, &old);
		if (err)
			return ERR_PTR(err);
	}
	if (old && old != obj)
		forget_slot(slot, old);
	return obj;
}
EXPORT_SYMBOL_GPL(__kobjrt_weak_store);

/**
 * objc_storeWeak() - change a weak reference
 * @slot: a weak reference, or a pointer that is nil
 * @obj: an object that the caller keeps from being freed, or nil
 *
 * Stores nil if @obj is dying. Stores nil and logs why if @obj is a class or has
 * a root class of its own, or if there is no memory.
 *
 * Context: Any context but NMI.
 * Return: What was stored.
 */
id objc_storeWeak(id *slot, id obj)
{
	obj = __kobjrt_weak_store(slot, obj);
	if (!IS_ERR(obj))
		return obj;
	objc_destroyWeak(slot);
	return nil;
}
EXPORT_SYMBOL_GPL(objc_storeWeak);

/**
 * objc_initWeak() - make a weak reference
 * @slot: memory that is not a weak reference yet
 * @obj: as for objc_storeWeak()
 *
 * Context: Any context but NMI.
 * Return: What was stored.
 */
id objc_initWeak(id *slot, id obj)
{
	if (slot)
		*slot = nil;
	return objc_storeWeak(slot, obj);
}
EXPORT_SYMBOL_GPL(objc_initWeak);

/**
 * objc_destroyWeak() - end a weak reference, before its memory goes
 * @slot: the weak reference, which is left nil
 *
 * Context: Any context but NMI.
 */
void objc_destroyWeak(id *slot)
{
	kobjrt_assert_not_nmi();
	if (slot && READ_ONCE(*slot))
		__kobjrt_weak_store(slot, nil);
}
EXPORT_SYMBOL_GPL(objc_destroyWeak);

/* Returns false if a store got in the way. */
static __always_inline bool try_load(id *slot, id *result)
{
	id obj = READ_ONCE(*slot);
	bool unchanged, retained;
	unsigned long flags;
	id *hazard;

	*result = nil;
	if (unlikely(!obj))
		return true;

	local_irq_save(flags);
	hazard = this_cpu_ptr(&hazard_pointer);
	/* The hazard pointer before the slot; pairs with wait_for_loads(). */
	smp_store_mb(*hazard, obj);
	/* This may be a new object at the same address; pairs with the xchg() of its store. */
	unchanged = smp_load_acquire(slot) == obj;
	retained = likely(unchanged) && kobjrt_object_try_get(obj);
	/* The last access to @obj before it may be freed; pairs with wait_for_loads(). */
	smp_store_release(hazard, nil);
	local_irq_restore(flags);
	if (unlikely(!retained))
		return unchanged;

	*result = likely(kobjrt_object_flags(obj) & KOBJRT_CLASS_PLAIN_REFS) ?
		  obj : kobjrt_retain_by_message(obj);
	return true;
}

static noinline id load_again(id *slot)
{
	id obj;

	while (!try_load(slot, &obj))
		cpu_relax();
	return obj;
}

/**
 * objc_loadWeakRetained() - get a reference from a weak reference
 * @slot: the weak reference
 *
 * Context: Any context but NMI.
 * Return: The object, for objc_release(); nil once it has lost its last reference.
 */
id objc_loadWeakRetained(id *slot)
{
	id obj;

	kobjrt_assert_not_nmi();
	if (unlikely(!slot))
		return nil;
	return likely(try_load(slot, &obj)) ? obj : load_again(slot);
}
EXPORT_SYMBOL_GPL(objc_loadWeakRetained);

/**
 * objc_loadWeak() - objc_loadWeakRetained(), with the reference left to the pool
 * @slot: the weak reference
 *
 * Context: Any context but NMI, inside an autorelease pool.
 * Return: The object, or nil.
 */
id objc_loadWeak(id *slot)
{
	return objc_autorelease(objc_loadWeakRetained(slot));
}
EXPORT_SYMBOL_GPL(objc_loadWeak);

/**
 * objc_copyWeak() - make a weak reference from another
 * @to: memory that is not a weak reference yet
 * @from: the weak reference
 *
 * Context: Any context but NMI.
 */
void objc_copyWeak(id *to, id *from)
{
	id obj;

	if (to == from)
		return;
	obj = objc_loadWeakRetained(from);
	objc_initWeak(to, obj);
	objc_release(obj);
}
EXPORT_SYMBOL_GPL(objc_copyWeak);

/**
 * objc_moveWeak() - move a weak reference, which needs no memory
 * @to: memory that is not a weak reference yet
 * @from: the weak reference, which is left nil
 *
 * Context: Any context but NMI.
 */
void objc_moveWeak(id *to, id *from)
{
	struct kobjrt_side_entry *entry = NULL;
	struct kobjrt_stripe *stripe;
	unsigned long flags;
	bool moved = false;
	id obj;

	kobjrt_assert_not_nmi();
	if (!to || to == from)
		return;

	*to = nil;
	while (from && !moved && (obj = READ_ONCE(*from))) {
		stripe = kobjrt_stripe(obj);
		raw_spin_lock_irqsave(&stripe->lock, flags);
		moved = cmpxchg(from, obj, nil) == obj;
		if (moved)
			entry = kobjrt_side_find(&slots, obj, from);
		if (entry) {
			kobjrt_side_remove(&slots, entry);
			if (kobjrt_side_add(&slots, entry, obj, to))
				entry = NULL;
			WRITE_ONCE(*to, obj);
		}
		raw_spin_unlock_irqrestore(&stripe->lock, flags);
	}
	kobjrt_free(entry);
}
EXPORT_SYMBOL_GPL(objc_moveWeak);

/* No slot points to @obj any more. */
static void wait_for_loads(id obj)
{
	int cpu;

	/* The slots before the hazard pointers; pairs with try_load(). */
	smp_mb();
	for_each_possible_cpu(cpu)
		smp_cond_load_acquire(per_cpu_ptr(&hazard_pointer, cpu), VAL != obj);
}

/* @obj is being freed. Interrupts are off for one slot at a time. */
void kobjrt_weak_clear_all(id obj)
{
	struct kobjrt_stripe *stripe = kobjrt_stripe(obj);
	struct kobjrt_side_entry *entry;
	unsigned long flags;

	for (;;) {
		raw_spin_lock_irqsave(&stripe->lock, flags);
		entry = kobjrt_side_take(&slots, obj);
		if (entry)
			clear_slot(entry);
		raw_spin_unlock_irqrestore(&stripe->lock, flags);
		if (!entry)
			break;
		free_entry(entry);
	}
	wait_for_loads(obj);
}

static void drop_forgotten(struct kobjrt_side_entry *entry)
{
	clear_slot(entry);
	kobjrt_free(entry);
}

/* End the weak references in the static data of a module that is about to be freed. */
void kobjrt_weak_unload(struct module *module)
{
	kobjrt_side_sweep(&slots, module, drop_forgotten);
}

void kobjrt_weak_exit(void)
{
	kobjrt_block_cache_drain(&free_entries, kobjrt_free);
}
