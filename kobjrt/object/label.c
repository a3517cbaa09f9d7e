// SPDX-License-Identifier: GPL-2.0-only
/* Telling objects apart for people, without showing their addresses. */

#include <linux/random.h>
#include <linux/siphash.h>
#include <linux/uaccess.h>
#include <kobjrt/label.h>

#include "object/object.h"

static siphash_aligned_key_t number_key;
static const char name_key;

/**
 * kobjrt_label_of_class() - get a class's name in a form that is safe to print
 * @cls: the class or its metaclass
 *
 * Context: Any context.
 * Return: The label, which lasts as long as @cls; "nil" for Nil.
 */
const char *kobjrt_label_of_class(Class cls)
{
	return kobjrt_is_nil(cls) ? "nil" : kobjrt_class_label(cls);
}
EXPORT_SYMBOL_GPL(kobjrt_label_of_class);

/**
 * kobjrt_label_of_selector() - get a selector's name in a form that is safe to print
 * @sel: any value
 *
 * Context: Any context.
 * Return: The label, which lasts as long as the runtime.
 */
const char *kobjrt_label_of_selector(SEL sel)
{
	return kobjrt_selector_label(sel);
}
EXPORT_SYMBOL_GPL(kobjrt_label_of_selector);

/**
 * kobjrt_object_number() - get a number that stands for an object's address
 * @obj: any pointer; it is not followed
 *
 * Context: Any context.
 * Return: A keyed hash, which stays the same until the runtime is unloaded.
 */
u32 kobjrt_object_number(const void *obj)
{
	return siphash_1u64((unsigned long)obj, &number_key);
}
EXPORT_SYMBOL_GPL(kobjrt_object_number);

/**
 * kobjrt_object_set_name() - give an object a label of its own
 * @obj: the object
 * @name: any text, such as a device's name
 * @gfp: how to allocate
 *
 * The name is an association. Device-managed objects get their device's.
 *
 * Context: Whatever @gfp allows.
 * Return: 0, -ENOMEM, -ENODEV for nil or -EINVAL for an empty name.
 */
int kobjrt_object_set_name(id obj, const char *name, gfp_t gfp)
{
	id holder;
	int err;

	if (!name || !*name)
		return -EINVAL;
	holder = kobjrt_object_create(kobjrt_class(NSObject), KOBJRT_OBJECT_LABEL_SIZE, gfp);
	if (IS_ERR(holder))
		return PTR_ERR(holder);
	kobjrt_escape(name, object_getIndexedIvars(holder), KOBJRT_OBJECT_LABEL_SIZE - 1);
	err = kobjrt_associate(obj, &name_key, holder, OBJC_ASSOCIATION_RETAIN, gfp);
	objc_release(holder);
	return err;
}
EXPORT_SYMBOL_GPL(kobjrt_object_set_name);

/**
 * kobjrt_label_of_object() - get an object's name, or else its number in hexadecimal
 * @obj: the object; for a class, the result is that class's label
 * @label: where to store it
 *
 * Context: Any context. In an NMI it is always the number.
 */
void kobjrt_label_of_object(id obj, char label[KOBJRT_OBJECT_LABEL_SIZE])
{
	id holder = in_nmi() ? nil : kobjrt_associated(obj, &name_key);

	if (holder)
		memcpy(label, object_getIndexedIvars(holder), KOBJRT_OBJECT_LABEL_SIZE);
	else if (kobjrt_is_nil(obj) || object_isClass(obj))
		strscpy(label, kobjrt_label_of_class((Class)obj), KOBJRT_OBJECT_LABEL_SIZE);
	else
		sprintf(label, "%08x", kobjrt_object_number(obj));
	objc_release(holder);
}
EXPORT_SYMBOL_GPL(kobjrt_label_of_object);

/* The same for an instance that may have died. */
void kobjrt_label_of_address(id obj, char *label)
{
	if (!kobjrt_associated_bytes(obj, &name_key, label, KOBJRT_OBJECT_LABEL_SIZE))
		sprintf(label, "%08x", kobjrt_object_number(obj));
}

#define peek(to, from) (!copy_from_kernel_nofault(to, from, sizeof(*(to))))

/**
 * kobjrt_peek_class() - get the class of what may not be an object, or no longer
 * @obj: any pointer to ordinary memory
 *
 * Context: Any context, inside an RCU read-side section.
 * Return: The class that its isa leads to, good until the section ends; or Nil.
 */
Class kobjrt_peek_class(const void *obj)
{
	struct kobjrt_class_pair *pair;
	struct kobjrt_name name;
	struct class_rw_t *rw;
	unsigned long isa;

	if (kobjrt_is_nil(obj) || !peek(&isa, obj) || !peek(&rw, &((Class)(isa & ISA_MASK))->bits))
		return Nil;
	rw = (void *)rw - CLASS_BITS_LOADED;
	if (!peek(&pair, &rw->pair) || !peek(&name, &pair->name) ||
	    !kobjrt_class_exists(pair, name.hashlen))
		return Nil;
	return rw == &pair->meta_rw ? pair->meta_rw.cls : pair->rw.cls;
}
EXPORT_SYMBOL_GPL(kobjrt_peek_class);

void __init kobjrt_label_init(void)
{
	get_random_bytes(&number_key, sizeof(number_key));
}
