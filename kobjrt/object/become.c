// SPDX-License-Identifier: GPL-2.0-only
/*
 * Choosing among subclasses: from a table, and again after a look at the hardware.
 *
 * Changing class runs only some classes' init and dealloc. Called without a
 * selector, KOBJRT_INIT() and KOBJRT_DEALLOC() do not go on to their superclass.
 */

#include <linux/sched/mm.h>
#include <kobjrt/embed.h>

#include "class/method.h"
#include "dispatch/forward.h"
#include "object/object.h"

#define LIFETIME_FLAGS (KOBJRT_CLASS_COUNTED | KOBJRT_CLASS_RCU)

Class __kobjrt_find_subclass(Class base, unsigned long address)
{
	Class heir;

	if (!kobjrt_class_is_loaded(base))
		return Nil;
	guard(rcu)();
	kobjrt_for_each_heir(heir, base)
		if ((unsigned long)heir == address)
			return kobjrt_is_meta(heir) ? Nil : heir;
	return Nil;
}
EXPORT_SYMBOL_GPL(__kobjrt_find_subclass);

/* The function that KOBJRT_DEFINE_CLASS() gave @cls itself for @sel, or NULL. */
static IMP compiled_method(Class cls, SEL sel)
{
	const struct method_list_t *list = kobjrt_ro(cls)->methods;

	if (!list || !(kobjrt_ro(__kobjrt_class_of(cls))->flags & RO_FIXED_LAYOUT))
		return NULL;
	for (u32 i = 0; i < list->header.count; i++)
		if (!strcmp(list->entries[i].name, sel_getName(sel)))
			return list->entries[i].imp;
	return NULL;
}

static bool is_as_compiled(Class cls, SEL sel)
{
	Method method;

	guard(rcu)();
	method = kobjrt_method_own(cls, sel);
	return !method || kobjrt_method_is_vacant(method) ||
	       (!rcu_access_pointer(method->gate) &&
		READ_ONCE(method->imp) == compiled_method(cls, sel));
}

/* Whether the classes from @cls up to just below @common can be run one by one. */
static bool are_separable(Class cls, Class common)
{
	for (; cls != common; cls = cls->superclass)
		if (!is_as_compiled(cls, KOBJRT_SEL(init)) ||
		    !is_as_compiled(cls, KOBJRT_SEL(dealloc)))
			return false;
	return true;
}

/* Take @obj up to the class @common. */
static void ascend(id obj, Class common)
{
	Class from = object_getClass(obj);
	size_t start = kobjrt_ro(common)->instance_size;

	if (from == common)
		return;
	for (Class cls = from; cls != common; cls = cls->superclass) {
		kobjrt_imp__dealloc *dealloc = compiled_method(cls, KOBJRT_SEL(dealloc));

		if (dealloc)
			dealloc(obj, NULL);
	}
	kobjrt_destruct_ivars(obj, common);

	/* There is no way back from a dealloc. */
	while (!object_setClass(obj, common))
		memalloc_retry_wait(GFP_KERNEL);
	memset((void *)obj + start, 0, kobjrt_ro(from)->instance_size - start);
}

/* Take @obj, which is of the class @common, down to @cls. */
static int descend(id obj, Class common, Class cls)
{
	struct kobjrt_class_pair *pair = kobjrt_pair(cls);
	size_t start = kobjrt_ro(common)->instance_size;

	if (cls == common)
		return 0;
	memset((void *)obj + start, 0, kobjrt_ro(cls)->instance_size - start);
	if (!object_setClass(obj, cls))
		return -ENOMEM;

	for (u32 depth = kobjrt_pair(common)->depth + 1; depth <= pair->depth; depth++) {
		kobjrt_imp__init *init = compiled_method(pair->ancestors[depth], KOBJRT_SEL(init));
		long err = init ? PTR_ERR(init(obj, NULL)) : 0;

		if (err) {
			ascend(obj, common);
			return IS_ERR_VALUE(err) ? err : -EINVAL;
		}
	}
	return 0;
}

static int refuse(Class old, Class cls, int err, const char *why)
{
	pr_err_ratelimited("a %s cannot become a %s: %s\n", kobjrt_class_label(old),
			   kobjrt_is_nil(cls) ? "Nil" : kobjrt_class_label(cls), why);
	return err;
}

int __kobjrt_become(id obj, Class base, Class cls)
{
	Class old = object_getClass(obj), common;

	might_sleep();
	if (!old || kobjrt_is_husk(obj))
		return -ENODEV;
	if (!kobjrt_class_is_registered(cls) || kobjrt_is_meta(cls) ||
	    !kobjrt_is_kind_of(obj, base) || !kobjrt_class_descends(cls, base))
		return refuse(old, cls, -EINVAL, "both must be kinds of the class that was named");

	for (common = old; !kobjrt_class_descends(cls, common); common = common->superclass)
		;
	if (((__kobjrt_class_flags(common) ^ __kobjrt_class_flags(old)) |
	     (__kobjrt_class_flags(common) ^ __kobjrt_class_flags(cls))) & LIFETIME_FLAGS)
		return refuse(old, cls, -EINVAL, "KOBJRT_RCU is not from a class that both share");
	if (class_getInstanceSize(cls) > kobjrt_object_size(obj))
		return refuse(old, cls, -ENOSPC, "there is not enough room");
	if (!are_separable(old, common) || !are_separable(cls, common))
		return refuse(old, cls, -EOPNOTSUPP,
			      "an init or a dealloc is not KOBJRT_INIT() or KOBJRT_DEALLOC()");

	ascend(obj, common);
	return descend(obj, common, cls);
}
EXPORT_SYMBOL_GPL(__kobjrt_become);
