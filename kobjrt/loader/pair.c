// SPDX-License-Identifier: GPL-2.0-only
/* Classes that are made at run time. */

#include "class/hold.h"
#include "loader/loader.h"
#include "object/object.h"

/* What a compiler would have emitted. The two class objects follow. */
struct pair_records {
	struct class_ro_t instance;
	long objects[];
};

/* One for all metaclasses keeps the records in a smaller slab. The pair has the name. */
static const struct class_ro_t meta_ro = {
	.flags = RO_META,
	.instance_start = sizeof(struct objc_class),
	.instance_size = sizeof(struct objc_class),
};

static Class create_records(Class superclass, const char *name, size_t extra_bytes,
			    struct pair_records **out)
{
	size_t stride = sizeof(struct objc_class) + ALIGN(extra_bytes, sizeof(long));
	u32 size = superclass ? kobjrt_ro(superclass)->instance_size : sizeof(struct objc_object);
	struct pair_records *records = kvzalloc(sizeof(*records) + 2 * stride, GFP_KERNEL);
	Class cls, meta;

	if (!records)
		return Nil;
	records->instance = (struct class_ro_t){
		.flags = superclass ? 0 : RO_ROOT,
		.instance_start = superclass ? size : 0,
		.instance_size = size,
		.name = name,
	};

	cls = (Class)records->objects;
	meta = (void *)cls + stride;
	cls->obj.isa = (unsigned long)meta;
	cls->superclass = superclass;
	cls->bits = &records->instance;
	meta->bits = &meta_ro;
	*out = records;
	return cls;
}

static int hold_superclass(Class superclass, struct module *caller)
{
	int err;

	if (!superclass)
		return 0;
	if (!kobjrt_class_is_registered(superclass) || kobjrt_is_meta(superclass)) {
		pr_err_ratelimited("%s: the superclass %s is not a registered class\n",
				   caller->name, kobjrt_class_label(superclass));
		return -EINVAL;
	}
	rcu_read_lock();
	err = kobjrt_hold(caller, kobjrt_pair(superclass)->image, KOBJRT_HOLD_SUPERCLASS);
	rcu_read_unlock();
	return err;
}

static int create_pair(Class cls, struct pair_records *records, struct module *caller)
{
	Class super = cls->superclass;
	int err = hold_superclass(super, caller);

	if (err)
		return err;
	err = kobjrt_class_create(cls, kobjrt_image_of(caller));
	if (err) {
		if (super)
			kobjrt_hold_put(caller, kobjrt_pair(super)->image, KOBJRT_HOLD_SUPERCLASS);
		return err;
	}
	kobjrt_pair(cls)->records = records;
	records->instance.name = kobjrt_pair(cls)->name.text;
	kobjrt_class_set_flags(cls);
	return 0;
}

Class __objc_allocateClassPair(Class superclass, const char *name, size_t extra_bytes,
			       struct module *caller)
{
	struct pair_records *records;
	Class cls;
	int err;

	might_sleep();
	if (!name || IS_ERR(superclass))
		return Nil;
	if (extra_bytes > KOBJRT_MAX_INSTANCE) {
		pr_err_ratelimited("%s: a class can have %d extra bytes at most\n",
				   caller->name, KOBJRT_MAX_INSTANCE);
		return Nil;
	}

	cls = create_records(superclass, name, extra_bytes, &records);
	if (!cls)
		return Nil;

	mutex_lock(&kobjrt_mutex);
	err = create_pair(cls, records, caller);
	mutex_unlock(&kobjrt_mutex);
	if (err)
		kvfree(records);
	return err ? Nil : cls;
}
EXPORT_SYMBOL_GPL(__objc_allocateClassPair);

/**
 * objc_registerClassPair() - finish a class, so that it can be found and used
 * @cls: what objc_allocateClassPair() returned
 *
 * Sends +initialize.
 *
 * Context: Process context. May sleep.
 */
void objc_registerClassPair(Class cls)
{
	bool fresh;

	might_sleep();
	if (!kobjrt_class_is_loaded(cls))
		return;

	mutex_lock(&kobjrt_mutex);
	fresh = kobjrt_pair(cls)->state == KOBJRT_CLASS_UNREGISTERED && !kobjrt_is_meta(cls);
	if (fresh)
		kobjrt_class_register(cls);
	mutex_unlock(&kobjrt_mutex);

	if (fresh)
		kobjrt_class_initialize(cls);
	else
		pr_err_ratelimited("%s is not a class that waits to be registered\n",
				   kobjrt_class_label(cls));
}
EXPORT_SYMBOL_GPL(objc_registerClassPair);

static int refuse_disposal(Class cls, int err, const char *why)
{
	pr_err_ratelimited("cannot dispose of %s: %s\n", kobjrt_class_label(cls), why);
	return err;
}

static int dispose_pair(Class cls)
{
	struct kobjrt_class_pair *pair = kobjrt_pair(cls);
	struct class_rw_t *subclass;

	if (!pair->records || kobjrt_is_meta(cls) || pair->state == KOBJRT_CLASS_DISPOSED)
		return refuse_disposal(cls, -EINVAL, "it is not from objc_allocateClassPair()");
	hlist_for_each_entry(subclass, &pair->meta_rw.subclasses, sibling)
		if (subclass->pair->state != KOBJRT_CLASS_DISPOSED)
			return refuse_disposal(cls, -EBUSY, "it has subclasses");
	if (kobjrt_class_instances(pair) > 0)
		return refuse_disposal(cls, -EBUSY, "it has instances");

	kobjrt_associations_remove_class(pair);
	kobjrt_class_dispose(pair);
	return 0;
}

/**
 * objc_disposeClassPair() - destroy a class that was made at run time
 * @cls: what objc_allocateClassPair() returned, which nobody may use again
 *
 * Context: Process context. May sleep.
 * Return: 0; -EBUSY if @cls has subclasses or instances, or -EINVAL if it is not
 * such a class. Then the log says so, and @cls stays as it was.
 */
int objc_disposeClassPair(Class cls)
{
	int err;

	might_sleep();
	if (!kobjrt_class_is_loaded(cls))
		return -EINVAL;
	if (kobjrt_class_instances(kobjrt_pair(cls)) > 0)
		kobjrt_flush_deallocs();

	mutex_lock(&kobjrt_mutex);
	err = dispose_pair(cls);
	mutex_unlock(&kobjrt_mutex);
	return err;
}
EXPORT_SYMBOL_GPL(objc_disposeClassPair);
