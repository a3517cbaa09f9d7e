// SPDX-License-Identifier: GPL-2.0-only
/*
 * The class of an object, and changing it.
 *
 * When the class changes, another CPU may be in a method of the old one, or
 * asleep there. That sender has a reference to the object, so the object goes on
 * keeping the old class for as long as it lives.
 */

#include "class/shadow.h"
#include "dispatch/forward.h"
#include "lib/context.h"
#include "lib/memory.h"
#include "object/object.h"
#include "object/side.h"

/* The key is the class pair. The lock also makes each change of class one step. */
KOBJRT_DEFINE_SIDE_TABLE(former_classes, 8);

/**
 * object_getClass() - get the class of an object
 * @obj: the object; for a class, the result is its metaclass
 *
 * Hooks do not change it, although they move @obj into a subclass of its own.
 *
 * Context: Any context.
 * Return: The class, which lasts as long as @obj, or Nil.
 */
Class object_getClass(id obj)
{
	Class cls = kobjrt_is_nil(obj) ? Nil : __kobjrt_class_of(obj);

	return cls ? kobjrt_unshadowed(cls) : Nil;
}
EXPORT_SYMBOL_GPL(object_getClass);

/**
 * object_getClassName() - get the name of an object's class
 * @obj: the object
 *
 * Context: Any context.
 * Return: The name, or "nil".
 */
const char *object_getClassName(id obj)
{
	return class_getName(object_getClass(obj));
}
EXPORT_SYMBOL_GPL(object_getClassName);

/**
 * object_isClass() - tell a class from an instance
 * @obj: the object
 *
 * Context: Any context.
 * Return: YES for a class or a metaclass.
 */
BOOL object_isClass(id obj)
{
	return class_isMetaClass(object_getClass(obj));
}
EXPORT_SYMBOL_GPL(object_isClass);

notrace bool __kobjrt_descends(Class cls, Class ancestor)
{
	return kobjrt_class_has_rw(ancestor) && kobjrt_class_descends(cls, ancestor);
}
EXPORT_SYMBOL_GPL(__kobjrt_descends);

/* Whether @old stays for as long as @new does. */
static bool is_kept_by(Class old, Class new)
{
	struct kobjrt_class_pair *pair = kobjrt_pair(old);

	return kobjrt_class_descends(new, old) ||
	       (!pair->records && (pair->image == kobjrt_pair(new)->image ||
				   pair->image->module == THIS_MODULE));
}

static const char *why_not(id obj, Class cls)
{
	u32 differences;

	if (!kobjrt_class_is_registered(cls))
		return "that is not registered";
	if (object_isClass(obj) || kobjrt_is_meta(cls))
		return "classes keep their metaclass";
	if (kobjrt_is_husk(obj))
		return "it has been revoked";
	differences = kobjrt_object_flags(obj) ^ __kobjrt_class_flags(cls);
	if (differences & (KOBJRT_CLASS_COUNTED | KOBJRT_CLASS_RCU))
		return "instances of that have another kind of lifetime";
	if (class_getInstanceSize(cls) > kobjrt_object_size(obj))
		return "instances of that are larger";
	return NULL;
}

/* Other flags may be being set, under other locks. */
void kobjrt_object_set_isa(id obj, Class cls, unsigned long flags)
{
	unsigned long isa = READ_ONCE(obj->isa);

	while (!try_cmpxchg(&obj->isa, &isa, (unsigned long)cls | (isa & ~ISA_MASK) | flags))
		;
}

/* Returns the old class. May use up *@spare, and needs it unless that is kept anyway. */
static Class change_class(id obj, Class isa, struct kobjrt_side_entry **spare)
{
	Class old = object_getClass(obj), cls = kobjrt_unshadowed(isa);
	struct kobjrt_class_pair *pair = kobjrt_pair(old);
	bool keep = !is_kept_by(old, cls);
	unsigned long flags = 0;

	lockdep_assert_held(&kobjrt_stripe(obj)->lock);

	/* It would be deallocated a second time. */
	if (old == kobjrt_class(kobjrt_husk))
		return Nil;
	if (keep) {
		if (!*spare)
			return Nil;
		keep = kobjrt_side_add(&former_classes, *spare, obj, pair);
		flags = ISA_HAS_ASSOCIATIONS;
	}

	kobjrt_census_enter(kobjrt_pair(cls)->instances);
	kobjrt_object_set_isa(obj, isa, flags);

	if (keep) {
		*spare = NULL;
		atomic_long_inc(&pair->former_instances);
	} else {
		kobjrt_census_leave(pair->instances);
	}
	return old;
}

/* A hooked object takes its hooks along, into a shadow of the new class. */
static Class change_class_with_hooks(id obj, Class cls, struct kobjrt_side_entry **spare)
{
	unsigned long flags;
	Class old = Nil;
	bool raced;

	do {
		Class isa = cls, now = __kobjrt_class_of(obj);

		/* A shadow must not be left behind in a class that @obj does not keep. */
		if (kobjrt_is_shadow(now))
			isa = *spare ? kobjrt_shadow_get(kobjrt_shadows_of(now), cls) : Nil;
		if (!isa)
			return Nil;

		raw_spin_lock_irqsave(&kobjrt_stripe(obj)->lock, flags);
		raced = kobjrt_is_shadow(__kobjrt_class_of(obj)) != kobjrt_is_shadow(isa);
		if (!raced)
			old = change_class(obj, isa, spare);
		raw_spin_unlock_irqrestore(&kobjrt_stripe(obj)->lock, flags);
	} while (raced);
	return old;
}

/**
 * object_setClass() - change the class of an object
 * @obj: the object
 * @cls: a registered class whose instances fit into @obj
 *
 * The old class's module cannot finish unloading until @obj has died. Hooks on @obj
 * itself stay.
 *
 * Context: Any context but NMI.
 * Return: The old class; Nil if the log says why nothing changed.
 */
Class object_setClass(id obj, Class cls)
{
	struct kobjrt_side_entry *spare;
	const char *why;
	Class old = Nil;

	kobjrt_assert_not_nmi();
	if (kobjrt_is_nil(obj) || kobjrt_is_nil(cls))
		return Nil;

	why = why_not(obj, cls);
	if (!why) {
		spare = kobjrt_zalloc(sizeof(*spare));
		old = change_class_with_hooks(obj, cls, &spare);
		kobjrt_free(spare);
	}
	if (!old)
		pr_err_ratelimited("cannot turn a %s into a %s: %s\n",
				   kobjrt_class_label(__kobjrt_class_of(obj)),
				   kobjrt_class_label(cls), why ?: "out of memory");
	return old;
}
EXPORT_SYMBOL_GPL(object_setClass);

/* @obj is being freed. */
void kobjrt_object_forget_classes(id obj)
{
	kobjrt_object_forget_hooks(obj);
	for (;;) {
		struct kobjrt_side_entry *entry;
		unsigned long flags;

		raw_spin_lock_irqsave(&kobjrt_stripe(obj)->lock, flags);
		entry = kobjrt_side_take(&former_classes, obj);
		raw_spin_unlock_irqrestore(&kobjrt_stripe(obj)->lock, flags);
		if (!entry)
			return;

		kobjrt_class_forget_former((void *)entry->key);
		kobjrt_free(entry);
	}
}
