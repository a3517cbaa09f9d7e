// SPDX-License-Identifier: GPL-2.0-only
/* The public functions that list methods and describe their types. */

#include "class/member.h"
#include "class/method.h"
#include "lib/copy.h"

static void list_methods(struct kobjrt_copy *copy, const void *cls)
{
	Method method;

	rcu_read_lock();
	kobjrt_for_each_method(method, (Class)cls)
		if (!kobjrt_method_is_vacant(method))
			kobjrt_copy_item(copy, &method);
	rcu_read_unlock();
}

/**
 * class_copyMethodList() - list the methods that a class itself has
 * @cls: the class; its metaclass for the class methods
 * @count: where to store their number; may be NULL
 *
 * A method that a category overrides is listed too, after the one that counts.
 *
 * Context: Process context. May sleep.
 * Return: The methods, then NULL; NULL if there are none, or without memory.
 */
Method *class_copyMethodList(Class cls, unsigned int *count)
{
	return kobjrt_copy(list_methods, kobjrt_class_is_loaded(cls) ? cls : Nil,
			   sizeof(Method), count);
}
EXPORT_SYMBOL_GPL(class_copyMethodList);

static struct kobjrt_signature *signature_of(Method method)
{
	return method ? READ_ONCE(method->signature) : NULL;
}

/**
 * method_getNumberOfArguments() - count the arguments of a method
 * @method: the method
 *
 * Context: Any context.
 * Return: Their number, with the receiver and the selector.
 */
unsigned int method_getNumberOfArguments(Method method)
{
	return kobjrt_signature_count(signature_of(method));
}
EXPORT_SYMBOL_GPL(method_getNumberOfArguments);

/**
 * method_copyReturnType() - get the type of a method's result
 * @method: the method
 *
 * Context: Process context. May sleep.
 * Return: Its encoding, or NULL without memory.
 */
char *method_copyReturnType(Method method)
{
	return kstrdup(kobjrt_signature_result_type(signature_of(method)), GFP_KERNEL);
}
EXPORT_SYMBOL_GPL(method_copyReturnType);

/**
 * method_copyArgumentType() - get the type of one of a method's arguments
 * @method: the method
 * @index: 0 for the receiver, 1 for the selector, 2 for the first of the others
 *
 * Context: Process context. May sleep.
 * Return: Its encoding; NULL if there is no such argument, or without memory.
 */
char *method_copyArgumentType(Method method, unsigned int index)
{
	return kstrdup(kobjrt_signature_argument_type(signature_of(method), index), GFP_KERNEL);
}
EXPORT_SYMBOL_GPL(method_copyArgumentType);

/**
 * method_getReturnType() - method_copyReturnType() into a buffer
 * @method: the method
 * @buffer: filled as by strscpy_pad(), so it always ends in a NUL
 * @size: its size
 *
 * Context: Any context.
 */
void method_getReturnType(Method method, char *buffer, size_t size)
{
	if (buffer && size)
		strscpy_pad(buffer, kobjrt_signature_result_type(signature_of(method)) ?: "", size);
}
EXPORT_SYMBOL_GPL(method_getReturnType);

/**
 * method_getArgumentType() - method_copyArgumentType() into a buffer
 * @method: the method
 * @index: the argument; if there is none, the type is empty
 * @buffer: filled as by strscpy_pad(), so it always ends in a NUL
 * @size: its size
 *
 * Context: Any context.
 */
void method_getArgumentType(Method method, unsigned int index, char *buffer, size_t size)
{
	const char *type = kobjrt_signature_argument_type(signature_of(method), index);

	if (buffer && size)
		strscpy_pad(buffer, type ?: "", size);
}
EXPORT_SYMBOL_GPL(method_getArgumentType);

/* Hardly anybody asks, so a method has no room for its description. */
static struct objc_method_description *description_of(Method method)
{
	struct hlist_head *owner = kobjrt_class_members(method->cls);
	void *known = kobjrt_member_get(owner, KOBJRT_MEMBER_DESCRIPTION, method);
	struct {
		struct kobjrt_member member;
		struct objc_method_description description;
	} *new;

	if (known)
		return known;
	new = kzalloc(sizeof(*new), GFP_KERNEL);
	if (!new)
		return NULL;
	new->description.name = method->sel;
	new->member.value = &new->description;
	if (kobjrt_member_insert(&new->member, owner, KOBJRT_MEMBER_DESCRIPTION, method))
		return NULL;
	return &new->description;
}

/**
 * method_getDescription() - get a method's selector and type encoding
 * @method: the method
 *
 * Context: Process context. May sleep.
 * Return: The description, which lasts as long as @method, or NULL without memory.
 */
struct objc_method_description *method_getDescription(Method method)
{
	struct objc_method_description *description;

	mutex_lock(&kobjrt_mutex);
	description = method ? description_of(method) : NULL;
	/* A method that was vacant may have come back with other types. */
	if (description)
		WRITE_ONCE(description->types, method_getTypeEncoding(method));
	mutex_unlock(&kobjrt_mutex);
	return description;
}
EXPORT_SYMBOL_GPL(method_getDescription);
