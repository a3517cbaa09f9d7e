// SPDX-License-Identifier: GPL-2.0-only
/* The public functions that find classes and ask about them. */

#include "class/class.h"
#include "class/hold.h"
#include "lib/context.h"

/*
 * A module whose init is still running could fail, and no hold would stop it
 * from going. Until it has succeeded, only it can find its classes.
 */
bool kobjrt_class_is_visible(struct kobjrt_class_pair *pair, struct module *caller)
{
	struct module *owner = pair->image->module;

	if (READ_ONCE(pair->state) != KOBJRT_CLASS_REGISTERED)
		return false;
	/* Pairs with the release in kobjrt_class_register(). */
	smp_rmb();
	/* The module loader writes the state unmarked. */
	return owner == caller || data_race(READ_ONCE(owner->state)) == MODULE_STATE_LIVE;
}

Class __objc_getClass(const char *name, struct module *caller)
{
	struct kobjrt_class_pair *pair;
	Class cls = Nil;

	kobjrt_assert_not_nmi();
	if (!name)
		return Nil;

	rcu_read_lock();
	pair = kobjrt_class_find(name);
	if (pair && kobjrt_class_is_visible(pair, caller) &&
	    !kobjrt_hold(caller, pair->image, KOBJRT_HOLD_CLASS))
		cls = pair->rw.cls;
	rcu_read_unlock();
	return cls;
}
EXPORT_SYMBOL_GPL(__objc_getClass);

Class __objc_getMetaClass(const char *name, struct module *caller)
{
	Class cls = __objc_getClass(name, caller);

	return cls ? __kobjrt_class_of(cls) : Nil;
}
EXPORT_SYMBOL_GPL(__objc_getMetaClass);

void __kobjrt_class_put(Class cls, struct module *caller)
{
	kobjrt_assert_not_nmi();
	if (kobjrt_class_is_loaded(cls))
		kobjrt_hold_put(caller, kobjrt_pair(cls)->image, KOBJRT_HOLD_CLASS);
}
EXPORT_SYMBOL_GPL(__kobjrt_class_put);

/**
 * class_getName() - get the name of a class
 * @cls: the class or its metaclass
 *
 * Context: Any context.
 * Return: The name, or "nil".
 */
const char *class_getName(Class cls)
{
	if (kobjrt_class_is_loaded(cls))
		return kobjrt_pair(cls)->name.text;
	if (kobjrt_is_nil(cls))
		return "nil";
	return kobjrt_class_has_rw(cls) ? kobjrt_pair(cls)->name.text : kobjrt_ro(cls)->name;
}
EXPORT_SYMBOL_GPL(class_getName);

/**
 * class_getSuperclass() - get the superclass of a class
 * @cls: the class
 *
 * Context: Any context.
 * Return: The superclass; Nil for a root class.
 */
Class class_getSuperclass(Class cls)
{
	return kobjrt_is_nil(cls) ? Nil : cls->superclass;
}
EXPORT_SYMBOL_GPL(class_getSuperclass);

/**
 * class_getInstanceSize() - get the size of a class's instances
 * @cls: the class
 *
 * Context: Any context.
 * Return: The size in bytes, rounded up to that of a pointer.
 */
size_t class_getInstanceSize(Class cls)
{
	return kobjrt_is_nil(cls) ? 0 : ALIGN(kobjrt_ro(cls)->instance_size, sizeof(long));
}
EXPORT_SYMBOL_GPL(class_getInstanceSize);

/**
 * class_isMetaClass() - tell a metaclass from a class
 * @cls: the class
 *
 * Context: Any context.
 * Return: YES for a metaclass.
 */
BOOL class_isMetaClass(Class cls)
{
	return !kobjrt_is_nil(cls) && kobjrt_ro(cls)->flags & RO_META;
}
EXPORT_SYMBOL_GPL(class_isMetaClass);

/**
 * class_getVersion() - get the number that class_setVersion() gave a class
 * @cls: the class
 *
 * Context: Any context.
 * Return: The version, which starts as 0 and is not inherited.
 */
int class_getVersion(Class cls)
{
	return kobjrt_class_is_loaded(cls) ? READ_ONCE(kobjrt_rw(cls)->version) : 0;
}
EXPORT_SYMBOL_GPL(class_getVersion);

/**
 * class_setVersion() - give a class a number, such as that of its archive format
 * @cls: the class
 * @version: the number
 *
 * Context: Any context.
 */
void class_setVersion(Class cls, int version)
{
	if (kobjrt_class_is_loaded(cls))
		WRITE_ONCE(kobjrt_rw(cls)->version, version);
}
EXPORT_SYMBOL_GPL(class_setVersion);

/**
 * class_getImageName() - get the name of the module that a class belongs to
 * @cls: the class
 *
 * Context: Any context.
 * Return: The name, which lasts as long as @cls.
 */
const char *class_getImageName(Class cls)
{
	return kobjrt_class_is_loaded(cls) ? kobjrt_image_name(kobjrt_pair(cls)->image) : NULL;
}
EXPORT_SYMBOL_GPL(class_getImageName);
