/* SPDX-License-Identifier: GPL-2.0-only */
/* Part of <kobjrt/runtime.h>: which classes there are, and what their methods take. */
#ifndef _KOBJRT_RUNTIME_INTROSPECTION_H
#define _KOBJRT_RUNTIME_INTROSPECTION_H

#include <linux/module.h>
#include <kobjrt/types.h>

/**
 * struct objc_method_description - a method without its implementation
 * @name: the selector
 * @types: the type encoding
 */
struct objc_method_description {
	SEL name;
	const char *types;
};

/* Selectors */
SEL sel_getUid(const char *name);
BOOL sel_isMapped(SEL sel);

/* Methods */
Method *class_copyMethodList(Class cls, unsigned int *count);
unsigned int method_getNumberOfArguments(Method method);
char *method_copyReturnType(Method method);
char *method_copyArgumentType(Method method, unsigned int index);
void method_getReturnType(Method method, char *buffer, size_t size);
void method_getArgumentType(Method method, unsigned int index, char *buffer, size_t size);
struct objc_method_description *method_getDescription(Method method);

/* Classes */
int class_getVersion(Class cls);
void class_setVersion(Class cls, int version);
const char *class_getImageName(Class cls);
const char **objc_copyImageNames(unsigned int *count);
const char **objc_copyClassNamesForImage(const char *image, unsigned int *count);

Class __objc_getMetaClass(const char *name, struct module *caller);
int __objc_getClassList(Class *buffer, int room, struct module *caller);
Class *__objc_copyClassList(unsigned int *count, struct module *caller);
IMP __class_getMethodImplementation_stret(Class cls, SEL sel, struct module *caller);

/**
 * objc_getMetaClass() - find the metaclass of a registered class by name
 * @name: the name
 *
 * Context: Any context but NMI.
 * Return: The metaclass, which keeps its module as for objc_getClass(), or Nil.
 */
static inline Class objc_getMetaClass(const char *name)
{
	return __objc_getMetaClass(name, THIS_MODULE);
}

/**
 * objc_getClassList() - count or list the registered classes
 * @buffer: where to store them; may be NULL
 * @room: how many fit there
 *
 * Each class that is stored keeps its module as for objc_getClass(), so give it
 * to kobjrt_class_put() afterwards.
 *
 * Context: Process context. May sleep.
 * Return: How many there are, which may be more than @room, or -ENOMEM.
 */
static inline int objc_getClassList(Class *buffer, int room)
{
	return __objc_getClassList(buffer, room, THIS_MODULE);
}

/**
 * objc_copyClassList() - list the registered classes
 * @count: where to store their number; may be NULL
 *
 * Context: Process context. May sleep.
 * Return: The classes as from objc_getClassList(), then Nil; NULL without memory.
 */
static inline Class *objc_copyClassList(unsigned int *count)
{
	return __objc_copyClassList(count, THIS_MODULE);
}

/**
 * class_getMethodImplementation_stret() - find what objc_msgSend_stret() would call
 * @cls: the receiver's class
 * @sel: the selector
 *
 * Context: As class_getMethodImplementation().
 * Return: The IMP, as from method_getImplementation(), or _objc_msgForward_stret.
 */
static inline IMP class_getMethodImplementation_stret(Class cls, SEL sel)
{
	return __class_getMethodImplementation_stret(cls, sel, THIS_MODULE);
}

#endif /* _KOBJRT_RUNTIME_INTROSPECTION_H */
