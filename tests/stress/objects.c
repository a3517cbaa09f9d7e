// SPDX-License-Identifier: GPL-2.0-only
/* Making classes and objects, and lending objects to senders. */

#include "stress.h"

/* A registered class with a name of its own. */
Class stress_class_new(Class superclass)
{
	static atomic_t serial;
	char name[32];
	Class cls;

	if (!superclass)
		return Nil;
	snprintf(name, sizeof(name), "stress_%u", atomic_inc_return(&serial));
	cls = objc_allocateClassPair(superclass, name, 0);
	objc_registerClassPair(cls);
	return cls;
}

struct kobjrt_object *stress_object_new(Class cls)
{
	return kobjrt_cast(NSObject, class_createInstance(cls, 0));
}

/* Returns a reference, or NULL. */
struct kobjrt_object *stress_slot_get(struct stress_slot *slot)
{
	struct kobjrt_object *obj;

	rcu_read_lock();
	obj = rcu_dereference(slot->obj);
	kobjrt_retain(obj);
	rcu_read_unlock();
	return obj;
}

/* For the slot's one owner. Senders may still have the old object afterwards. */
void stress_slot_set(struct stress_slot *slot, struct kobjrt_object *obj)
{
	struct kobjrt_object *old;

	kobjrt_retain(obj);
	old = rcu_replace_pointer(slot->obj, obj, true);
	if (old)
		synchronize_rcu();
	kobjrt_release(old);
}
