/* SPDX-License-Identifier: GPL-2.0-only */
/* Part of <kobjrt/runtime.h>: declared properties. */
#ifndef _KOBJRT_RUNTIME_PROPERTIES_H
#define _KOBJRT_RUNTIME_PROPERTIES_H

#include <linux/module.h>
#include <kobjrt/types.h>

/* A name with attributes. It never changes, and outlives classes and modules. */
typedef struct objc_property *objc_property_t;

/**
 * typedef objc_property_attribute_t - one attribute of a property
 *
 * Its name is "T" for the type, "G" and "S" for the getter and the setter, "V"
 * for the ivar, or one of these with an empty value: "R" read-only, "&" strong,
 * "C" copy, "W" weak, "N" nonatomic, "D" dynamic. Others are merely kept.
 */
typedef struct {
	const char *name;
	const char *value;
} objc_property_attribute_t;

objc_property_t class_getProperty(Class cls, const char *name);
objc_property_t *class_copyPropertyList(Class cls, unsigned int *count);

const char *property_getName(objc_property_t property);
const char *property_getAttributes(objc_property_t property);
objc_property_attribute_t *property_copyAttributeList(objc_property_t property,
						      unsigned int *count);
char *property_copyAttributeValue(objc_property_t property, const char *name);

int __class_setProperty(Class cls, const char *name, const objc_property_attribute_t *attributes,
			unsigned int count, bool replace, struct module *caller);

/**
 * class_addProperty() - declare a property, without making accessors for it
 * @cls: the class; its metaclass for a class property
 * @name: the property's name
 * @attributes: its attributes; those without a value are left out
 * @count: their number
 *
 * The class loses the property when the calling module goes.
 *
 * Context: Process context. May sleep.
 * Return: YES, or NO if @cls has or inherits the property or the log says why not.
 */
static inline BOOL class_addProperty(Class cls, const char *name,
				     const objc_property_attribute_t *attributes,
				     unsigned int count)
{
	return !__class_setProperty(cls, name, attributes, count, false, THIS_MODULE);
}

/**
 * class_replaceProperty() - give a property new attributes, or else add it
 * @cls: the class; an inherited property changes in the superclass that has it
 * @name: the property's name
 * @attributes: as for class_addProperty()
 * @count: their number
 *
 * Look the property up again to see them. When the calling module goes, the old
 * ones come back.
 *
 * Context: Process context. May sleep.
 * Return: 0, -ENOMEM, or another errno whose cause is in the log.
 */
static inline int class_replaceProperty(Class cls, const char *name,
					const objc_property_attribute_t *attributes,
					unsigned int count)
{
	return __class_setProperty(cls, name, attributes, count, true, THIS_MODULE);
}

#endif /* _KOBJRT_RUNTIME_PROPERTIES_H */
