// SPDX-License-Identifier: GPL-2.0-only
/* Reading, writing and destroying the ivars of an object. */

#include <kobjrt/property.h>

#include "class/ivar.h"
#include "class/property.h"
#include "lib/context.h"
#include "object/object.h"

/* As objc_getProperty() does for a strong ivar: without a pool, it is only lent. */
id __kobjrt_weak_get(id *slot)
{
	id obj = objc_loadWeakRetained(slot);

	if (kobjrt_in_pool())
		return objc_autorelease(obj);
	objc_release(obj);
	return obj;
}
EXPORT_SYMBOL_GPL(__kobjrt_weak_get);

/* The .cxx_destruct of @cls. Like C++, it goes from the last member to the first. */
void __kobjrt_properties_destruct(id self, Class cls)
{
	const struct property_list_t *list = kobjrt_ro(cls)->properties;
	u32 i = list->header.count;

	while (i--) {
		const struct kobjrt_synthesis *one = kobjrt_typed_properties(list)[i].synthesis;

		if (one->flags & KOBJRT_WEAK)
			objc_destroyWeak((void *)self + *one->ivar.offset);
		else if (one->destructor)
			objc_storeStrong((void *)self + *one->ivar.offset, nil);
	}
}
EXPORT_SYMBOL_GPL(__kobjrt_properties_destruct);

static id *slot_of(id obj, Ivar ivar)
{
	const char *why;

	kobjrt_assert_not_nmi();
	if (kobjrt_is_nil(obj) || !ivar)
		return NULL;

	if (object_isClass(obj) || !kobjrt_is_kind_of(obj, ivar->cls))
		why = "belongs to another class";
	else if (ivar->size != sizeof(id) || !IS_ALIGNED(ivar->offset, sizeof(id)))
		why = "has not the size and alignment of a pointer";
	else
		return (void *)obj + ivar->offset;
	pr_err_ratelimited("cannot use the ivar %s of a %s: it %s\n",
			   kobjrt_selector_label((SEL)ivar->member.id.key),
			   kobjrt_class_label(__kobjrt_class_of(obj)), why);
	return NULL;
}

static id load(id *slot, Ivar ivar)
{
	return ivar->ownership == KOBJRT_OWNERSHIP_WEAK ? __kobjrt_weak_get(slot) :
							  READ_ONCE(*slot);
}

/* Returns @ivar, or NULL if nothing was stored. */
static Ivar store(id obj, Ivar ivar, id value, enum kobjrt_ownership if_unknown)
{
	id *slot = slot_of(obj, ivar);

	if (!slot)
		return NULL;

	switch (ivar->ownership ?: if_unknown) {
	case KOBJRT_OWNERSHIP_WEAK:
		objc_storeWeak(slot, value);
		break;
	case KOBJRT_OWNERSHIP_STRONG:
		/* It may be an atomic property's. */
		kobjrt_strong_store(slot, IS_ERR(value) ? nil : value, true);
		break;
	default:
		WRITE_ONCE(*slot, value);
	}
	return ivar;
}

/**
 * object_getIvar() - read an ivar that holds an object, or any other pointer
 * @obj: the object
 * @ivar: an ivar of its class; one of another size is refused
 *
 * Context: Any context but NMI.
 * Return: The value, which the caller does not own; nil if the log says why.
 */
id object_getIvar(id obj, Ivar ivar)
{
	id *slot = slot_of(obj, ivar);

	return slot ? load(slot, ivar) : nil;
}
EXPORT_SYMBOL_GPL(object_getIvar);

/**
 * object_setIvar() - write an ivar that holds an object, or any other pointer
 * @obj: the object
 * @ivar: an ivar of its class; one of another size is refused
 * @value: the value
 *
 * An ivar that is known to be strong or weak, such as a property's, is treated so.
 * Any other is merely assigned.
 *
 * Context: Any context but NMI.
 */
void object_setIvar(id obj, Ivar ivar, id value)
{
	store(obj, ivar, value, KOBJRT_OWNERSHIP_NONE);
}
EXPORT_SYMBOL_GPL(object_setIvar);

/**
 * object_setIvarWithStrongDefault() - object_setIvar(), but strong if not known
 * @obj: the object
 * @ivar: an ivar of its class
 * @value: an object, or nil
 *
 * It is for the class's dealloc to store nil in such an ivar.
 *
 * Context: Any context but NMI.
 */
void object_setIvarWithStrongDefault(id obj, Ivar ivar, id value)
{
	store(obj, ivar, value, KOBJRT_OWNERSHIP_STRONG);
}
EXPORT_SYMBOL_GPL(object_setIvarWithStrongDefault);

static Ivar named(id obj, const char *name)
{
	return class_getInstanceVariable(object_getClass(obj), name);
}

/**
 * object_getInstanceVariable() - object_getIvar() by name
 * @obj: the object
 * @name: the ivar's name
 * @value: where to store the value, or NULL on failure; may be NULL
 *
 * Context: Any context but NMI.
 * Return: The ivar; NULL if there is none, or if the log says why it was not read.
 */
Ivar object_getInstanceVariable(id obj, const char *name, void **value)
{
	Ivar ivar = named(obj, name);
	id *slot;

	if (!value)
		return ivar;
	slot = slot_of(obj, ivar);
	*value = slot ? load(slot, ivar) : NULL;
	return slot ? ivar : NULL;
}
EXPORT_SYMBOL_GPL(object_getInstanceVariable);

/**
 * object_setInstanceVariable() - object_setIvar() by name
 * @obj: the object
 * @name: the ivar's name
 * @value: the value
 *
 * Context: Any context but NMI.
 * Return: The ivar; NULL if there is none, or if the log says why it was not written.
 */
Ivar object_setInstanceVariable(id obj, const char *name, void *value)
{
	return store(obj, named(obj, name), value, KOBJRT_OWNERSHIP_NONE);
}
EXPORT_SYMBOL_GPL(object_setInstanceVariable);

/**
 * object_setInstanceVariableWithStrongDefault() - the same, but strong if not known
 * @obj: the object
 * @name: the ivar's name
 * @value: an object, or nil
 *
 * Context: Any context but NMI.
 * Return: As object_setInstanceVariable().
 */
Ivar object_setInstanceVariableWithStrongDefault(id obj, const char *name, void *value)
{
	return store(obj, named(obj, name), value, KOBJRT_OWNERSHIP_STRONG);
}
EXPORT_SYMBOL_GPL(object_setInstanceVariableWithStrongDefault);

/**
 * object_getIndexedIvars() - find the extra bytes that an object was made with
 * @obj: from class_createInstance(), or a class from objc_allocateClassPair()
 *
 * Context: Any context.
 * Return: The address after the ivars of its class, which is aligned for a pointer.
 */
void *object_getIndexedIvars(id obj)
{
	return kobjrt_is_nil(obj) ? NULL :
	       (void *)obj + class_getInstanceSize(__kobjrt_class_of(obj));
}
EXPORT_SYMBOL_GPL(object_getIndexedIvars);
