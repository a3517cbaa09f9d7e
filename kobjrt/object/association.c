// SPDX-License-Identifier: GPL-2.0-only
/* Associated objects. Reading one that needs no reference takes no lock. */

#include "lib/context.h"
#include "lib/memory.h"
#include "object/object.h"
#include "object/side.h"

/* What the numbers of the policies are made of. */
#define POLICY_OWNS	01
#define POLICY_COPIES	02
#define POLICY_ATOMIC	01400

struct association {
	struct kobjrt_side_entry entry;
	id value;
	unsigned long policy;
	union {				/* once it has been removed */
		struct kobjrt_chore release;
		struct rcu_head rcu;
	};
};

KOBJRT_DEFINE_SIDE_TABLE(associations, 12);

static struct association *to_association(struct kobjrt_side_entry *entry)
{
	return entry ? container_of(entry, struct association, entry) : NULL;
}

static __always_inline struct association *find(id obj, const void *key)
{
	return to_association(kobjrt_side_find(&associations, obj, key));
}

static bool has_associations(id obj)
{
	return !kobjrt_is_nil(obj) && READ_ONCE(obj->isa) & ISA_HAS_ASSOCIATIONS;
}

/* Under the lock. Returns what there is to release. */
static id give_up_value(struct association *association)
{
	if (!(association->policy & POLICY_OWNS))
		return nil;
	return kobjrt_give_up(kobjrt_stripe(association->entry.obj), association->value);
}

/* Under the lock, for one that is out of the table: own the value only if it is ours. */
static void settle(struct association *association)
{
	if (!give_up_value(association))
		WRITE_ONCE(association->policy, association->policy & ~POLICY_OWNS);
}

static void destroy(struct association *association, bool may_sleep)
{
	if (association->policy & POLICY_OWNS)
		kobjrt_object_release(association->value, may_sleep);
	kfree_rcu(association, rcu);
}

static void destroy_in_worker(struct kobjrt_chore *release)
{
	destroy(container_of(release, struct association, release), true);
}

static void destroy_later(struct association *association)
{
	kobjrt_chore_defer(&association->release, destroy_in_worker);
}

static bool is_policy(objc_AssociationPolicy policy)
{
	return policy == OBJC_ASSOCIATION_ASSIGN ||
	       policy == OBJC_ASSOCIATION_RETAIN || policy == OBJC_ASSOCIATION_RETAIN_NONATOMIC ||
	       policy == OBJC_ASSOCIATION_COPY || policy == OBJC_ASSOCIATION_COPY_NONATOMIC;
}

/* Takes over the reference to @value. Returns -ENOENT if that needs a *@spare. */
static int install(id obj, const void *key, id value, unsigned long policy,
		   struct association **spare)
{
	struct kobjrt_stripe *stripe = kobjrt_stripe(obj);
	struct association *association;
	unsigned long flags;
	id old = nil;
	int err = 0;

	raw_spin_lock_irqsave(&stripe->lock, flags);
	association = find(obj, key);
	if (association) {
		old = give_up_value(association);
		WRITE_ONCE(association->policy, policy);
		/* The value's contents first; pairs with objc_getAssociatedObject(). */
		smp_store_release(&association->value, value);
		if (!value)
			kobjrt_side_remove(&associations, &association->entry);
	} else if (value && *spare) {
		(*spare)->value = value;
		(*spare)->policy = policy;
		kobjrt_object_mark(obj, ISA_HAS_ASSOCIATIONS);
		kobjrt_side_add(&associations, &(*spare)->entry, obj, key);
		*spare = NULL;
	} else if (value) {
		err = -ENOENT;
	}
	raw_spin_unlock_irqrestore(&stripe->lock, flags);

	if (association && !value)
		kfree_rcu(association, rcu);
	objc_release(old);
	return err;
}

/* Copy the indexed ivars of a retained value, if any. @obj may have died. Not in an NMI. */
bool kobjrt_associated_bytes(id obj, const void *key, void *bytes, size_t size)
{
	struct association *association;
	unsigned long flags;

	raw_spin_lock_irqsave(&kobjrt_stripe(obj)->lock, flags);
	association = find(obj, key);
	if (association)
		memcpy(bytes, object_getIndexedIvars(association->value), size);
	raw_spin_unlock_irqrestore(&kobjrt_stripe(obj)->lock, flags);
	return association;
}

/**
 * kobjrt_associate() - objc_setAssociatedObject() that can say why it failed
 * @obj: the owner: an instance or a class
 * @key: any address
 * @value: the object to attach, or nil to remove the association
 * @policy: one of the five OBJC_ASSOCIATION_* policies
 * @gfp: how to allocate the association, and the copy if there is one
 *
 * Context: Whatever @gfp allows; %GFP_ATOMIC suits any context but NMI.
 * Return: 0, or an errno with nothing changed.
 */
int kobjrt_associate(id obj, const void *key, id value, objc_AssociationPolicy policy, gfp_t gfp)
{
	struct association *spare = NULL;
	int err;

	kobjrt_assert_not_nmi();
	might_sleep_if(gfpflags_allow_blocking(gfp));
	if (kobjrt_is_nil(obj))
		return -ENODEV;
	if (!is_policy(policy)) {
		pr_err_ratelimited("%#lo is not an association policy\n", policy);
		return -EINVAL;
	}

	if (policy & POLICY_COPIES)
		value = __kobjrt_copy(value, gfp);
	else if (policy & POLICY_OWNS)
		value = objc_retain(value);
	if (policy & POLICY_OWNS && IS_ERR(value))
		return PTR_ERR(value);

	if (!install(obj, key, value, policy, &spare))
		return 0;
	spare = gfpflags_allow_blocking(gfp) ? kzalloc(sizeof(*spare), gfp) :
					       kobjrt_zalloc(sizeof(*spare));
	err = spare ? install(obj, key, value, policy, &spare) : -ENOMEM;
	kobjrt_free(spare);
	if (err && policy & POLICY_OWNS)
		objc_release(value);
	return err;
}
EXPORT_SYMBOL_GPL(kobjrt_associate);

/**
 * objc_setAssociatedObject() - attach one object to another
 * @obj: the owner: an instance or a class
 * @key: any address
 * @value: the object to attach, or nil to remove the association
 * @policy: one of the five OBJC_ASSOCIATION_* policies
 *
 * The association ends with @obj, or with the module that @key points into. If
 * it cannot be made, nothing changes and the log says why.
 *
 * Context: Any context but NMI.
 */
void objc_setAssociatedObject(id obj, const void *key, id value, objc_AssociationPolicy policy)
{
	int err = kobjrt_associate(obj, key, value, policy, __kobjrt_zone_gfp(NULL));

	if (err && !kobjrt_is_nil(obj) && is_policy(policy))
		pr_err_ratelimited("cannot associate an object with a %s: %pe\n",
				   kobjrt_class_label(__kobjrt_class_of(obj)), ERR_PTR(err));
}
EXPORT_SYMBOL_GPL(objc_setAssociatedObject);

/**
 * kobjrt_associated() - get a reference to an associated object
 * @obj: the owner
 * @key: as it was given to objc_setAssociatedObject()
 *
 * Needs no pool, and may race with changes under any policy that owns the value.
 *
 * Context: Any context but NMI.
 * Return: The value, for objc_release(), or nil.
 */
id kobjrt_associated(id obj, const void *key)
{
	struct kobjrt_stripe *stripe = kobjrt_stripe(obj);
	struct association *association;
	unsigned long flags;

	kobjrt_assert_not_nmi();
	if (!has_associations(obj))
		return nil;
	raw_spin_lock_irqsave(&stripe->lock, flags);
	association = find(obj, key);
	return kobjrt_unlock_and_retain(stripe, flags, association ? association->value : nil);
}
EXPORT_SYMBOL_GPL(kobjrt_associated);

static noinline id get_locked(id obj, const void *key)
{
	struct kobjrt_stripe *stripe = kobjrt_stripe(obj);
	bool in_pool = kobjrt_in_pool();
	struct association *association;
	unsigned long flags;
	id value;

	raw_spin_lock_irqsave(&stripe->lock, flags);
	association = find(obj, key);
	value = association ? association->value : nil;
	if (value && association->policy & POLICY_ATOMIC && in_pool)
		return objc_autorelease(kobjrt_unlock_and_retain(stripe, flags, value));
	raw_spin_unlock_irqrestore(&stripe->lock, flags);
	return value;
}

/**
 * objc_getAssociatedObject() - get an associated object
 * @obj: the owner
 * @key: as it was given to objc_setAssociatedObject()
 *
 * Under the two atomic policies the value is kept until the pool is popped, if
 * there is a pool. Otherwise it lasts as long as the association.
 *
 * Context: Any context but NMI.
 * Return: The value, which the caller does not own, or nil.
 */
id objc_getAssociatedObject(id obj, const void *key)
{
	struct association *association;
	id value;

	kobjrt_assert_not_nmi();
	if (unlikely(!has_associations(obj)))
		return nil;

	/* Unlike rcu_read_lock(), this is inline on every kernel. */
	rcu_read_lock_sched();
	association = find(obj, key);
	if (unlikely(!association || READ_ONCE(association->policy) & POLICY_ATOMIC)) {
		rcu_read_unlock_sched();
		return get_locked(obj, key);
	}
	value = READ_ONCE(association->value);
	rcu_read_unlock_sched();
	return value;
}
EXPORT_SYMBOL_GPL(objc_getAssociatedObject);

static struct association *take_one(id obj)
{
	struct kobjrt_stripe *stripe = kobjrt_stripe(obj);
	struct association *association;
	unsigned long flags;

	raw_spin_lock_irqsave(&stripe->lock, flags);
	association = to_association(kobjrt_side_take(&associations, obj));
	if (association)
		settle(association);
	raw_spin_unlock_irqrestore(&stripe->lock, flags);
	return association;
}

void kobjrt_associations_remove(id obj, bool may_sleep)
{
	struct association *association;

	while ((association = take_one(obj))) {
		/* The value may own the next object of a chain of any length. */
		if (kobjrt_stack_has_room())
			destroy(association, may_sleep);
		else
			destroy_later(association);
	}
}

/**
 * objc_removeAssociatedObjects() - remove all of an object's associations
 * @obj: the owner
 *
 * That includes any that the deallocs of the values add meanwhile.
 *
 * Context: Any context but NMI.
 */
void objc_removeAssociatedObjects(id obj)
{
	kobjrt_assert_not_nmi();
	if (has_associations(obj))
		kobjrt_associations_remove(obj, false);
}
EXPORT_SYMBOL_GPL(objc_removeAssociatedObjects);

/* For a class that is going. A worker does the releasing, so locks may be held. */
void kobjrt_associations_remove_class(struct kobjrt_class_pair *pair)
{
	struct association *association;

	while ((association = take_one((id)pair->rw.cls) ?: take_one((id)pair->meta_rw.cls)))
		destroy_later(association);
}

static void drop_forgotten(struct kobjrt_side_entry *entry)
{
	settle(to_association(entry));
	destroy_later(to_association(entry));
}

/* The next module at the same address would take these for its own. */
void kobjrt_associations_unload(struct module *module)
{
	kobjrt_side_sweep(&associations, module, drop_forgotten);
}
