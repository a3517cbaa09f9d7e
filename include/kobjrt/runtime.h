/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The Objective-C runtime under Apple's names. Every function tolerates NULL
 * arguments, and is documented where it is defined. Whatever a function with
 * "copy" in its name returns goes to kvfree().
 *
 * Functions that put a module's code into a class, or hand out another module's
 * class or code, need to know who is calling. They are inline wrappers that pass
 * THIS_MODULE.
 */
#ifndef _KOBJRT_RUNTIME_H
#define _KOBJRT_RUNTIME_H

#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <kobjrt/cache.h>
#include <kobjrt/message.h>
#include <kobjrt/runtime/introspection.h>
#include <kobjrt/runtime/ivars.h>
#include <kobjrt/runtime/lifetime.h>
#include <kobjrt/runtime/properties.h>
#include <kobjrt/runtime/protocols.h>
#include <kobjrt/type_encoding.h>
#include <kobjrt/types.h>

/* Limits, in bytes or items. Anything past one is refused with a log line. */
#define KOBJRT_MAX_NAME		1024
#define KOBJRT_MAX_CLASS_DEPTH	256
#define KOBJRT_MAX_INSTANCE	SZ_1M

/* Selectors */
SEL sel_registerName(const char *name);
const char *sel_getName(SEL sel);

/**
 * sel_isEqual() - compare two selectors
 * @lhs: one selector
 * @rhs: the other
 *
 * Context: Any context.
 * Return: YES if they are the same.
 */
static inline BOOL sel_isEqual(SEL lhs, SEL rhs)
{
	return lhs == rhs;
}

/* Classes */
const char *class_getName(Class cls);
Class class_getSuperclass(Class cls);
size_t class_getInstanceSize(Class cls);
BOOL class_isMetaClass(Class cls);
Method class_getInstanceMethod(Class cls, SEL sel);
Method class_getClassMethod(Class cls, SEL sel);
void objc_registerClassPair(Class cls);
int objc_disposeClassPair(Class cls);

BOOL __class_respondsToSelector(Class cls, SEL sel);
Class __objc_getClass(const char *name, struct module *caller);
void __kobjrt_class_put(Class cls, struct module *caller);
Class __objc_allocateClassPair(Class superclass, const char *name,
			       size_t extra_bytes, struct module *caller);

/**
 * class_respondsToSelector() - tell whether a class's instances have a method
 * @cls: the class
 * @sel: the selector
 *
 * Context: Any context. May run the class's resolver.
 * Return: YES if a send would find a method, as opposed to being forwarded.
 */
static inline BOOL class_respondsToSelector(Class cls, SEL sel)
{
	IMP imp = kobjrt_is_nil(cls) ? kobjrt_stub_unhandled :
				       kobjrt_cache_peek(__kobjrt_pointer(cls), sel);

	if (unlikely(imp == kobjrt_stub_miss))
		return __class_respondsToSelector(cls, sel);
	return imp != kobjrt_stub_unhandled;
}

/**
 * objc_getClass() - find a registered class by name
 * @name: the name
 *
 * Like a symbol that it links to, the class keeps its module loaded for as long
 * as the caller's is, or until kobjrt_class_put().
 *
 * Context: Any context but NMI.
 * Return: The class, or Nil.
 */
static inline Class objc_getClass(const char *name)
{
	return __objc_getClass(name, THIS_MODULE);
}

/* There is no class handler for objc_getClass() to call, so these are the same. */
#define objc_lookUpClass objc_getClass

/**
 * kobjrt_class_put() - say that a class found by name is no longer needed
 * @cls: what one call of objc_getClass() or a relative returned
 *
 * Context: Any context but NMI.
 */
static inline void kobjrt_class_put(Class cls)
{
	__kobjrt_class_put(cls, THIS_MODULE);
}

/**
 * objc_allocateClassPair() - start a new class and its metaclass
 * @superclass: a registered class, or Nil for a new root
 * @name: the new class's name
 * @extra_bytes: room after each of the two class objects, usually 0
 *
 * The class belongs to the calling module, and goes with it at the latest.
 *
 * Context: Process context. May sleep.
 * Return: The class, for objc_registerClassPair(), or Nil; the log says why.
 */
static inline Class objc_allocateClassPair(Class superclass, const char *name,
					   size_t extra_bytes)
{
	return __objc_allocateClassPair(superclass, name, extra_bytes, THIS_MODULE);
}

/* Methods */
SEL method_getName(Method method);
const char *method_getTypeEncoding(Method method);

BOOL __class_addMethod(Class cls, SEL sel, IMP imp, const char *types,
		       struct module *caller);
IMP __class_replaceMethod(Class cls, SEL sel, IMP imp, const char *types,
			  struct module *caller);
IMP __class_getMethodImplementation(Class cls, SEL sel, struct module *caller);
IMP __method_getImplementation(Method method, struct module *caller);
IMP __method_setImplementation(Method method, IMP imp, struct module *caller);
void __method_exchangeImplementations(Method a, Method b, struct module *caller);
void __kobjrt_imp_put(IMP imp, struct module *caller);

/**
 * class_addMethod() - give a class a method, which may override an inherited one
 * @cls: the class; its metaclass for a class method
 * @sel: the selector
 * @imp: the implementation; the method goes away when its module does
 * @types: the type encoding; NULL for that of what it overrides, or else "v@:"
 *
 * Context: Any context but NMI.
 * Return: YES, or NO if @cls already has the method or the log says why not.
 */
static inline BOOL class_addMethod(Class cls, SEL sel, IMP imp, const char *types)
{
	return __class_addMethod(cls, sel, imp, types, THIS_MODULE);
}

/**
 * class_replaceMethod() - method_setImplementation(), or else class_addMethod()
 * @cls: the class; its metaclass for a class method
 * @sel: the selector
 * @imp: the implementation
 * @types: as for class_addMethod(); unused if @cls has the method
 *
 * Context: Any context but NMI.
 * Return: The old IMP, as from method_getImplementation(); NULL if the method
 * was added, or if the log says why nothing changed.
 */
static inline IMP class_replaceMethod(Class cls, SEL sel, IMP imp, const char *types)
{
	return __class_replaceMethod(cls, sel, imp, types, THIS_MODULE);
}

/**
 * class_getMethodImplementation() - find what a send would call
 * @cls: the receiver's class
 * @sel: the selector
 *
 * Context: Any context but NMI. May run the class's resolver.
 * Return: The IMP, as from method_getImplementation(), or _objc_msgForward.
 */
static inline IMP class_getMethodImplementation(Class cls, SEL sel)
{
	return __class_getMethodImplementation(cls, sel, THIS_MODULE);
}

/**
 * method_getImplementation() - get a method's IMP
 * @method: the method
 *
 * An IMP that a third module put into the class keeps that module loaded for as
 * long as the caller's is, or until kobjrt_imp_put().
 *
 * Context: Any context but NMI.
 * Return: The IMP; NULL if the method has gone with its module, or without memory.
 */
static inline IMP method_getImplementation(Method method)
{
	return __method_getImplementation(method, THIS_MODULE);
}

/**
 * method_setImplementation() - change a method for its class and all heirs
 * @method: the method
 * @imp: the new IMP; when its module goes, the old one comes back
 *
 * No send that starts after this returns calls the old IMP.
 *
 * Context: Any context but NMI.
 * Return: The old IMP, as from method_getImplementation(); NULL if the log says
 * why nothing changed.
 */
static inline IMP method_setImplementation(Method method, IMP imp)
{
	return __method_setImplementation(method, imp, THIS_MODULE);
}

/**
 * method_exchangeImplementations() - swap the IMPs of two methods
 * @a: one method
 * @b: the other
 *
 * Unloading an IMP's module undoes its half. Where one IMP is the caller's, it is
 * taken to call the other, whose module is kept as by method_getImplementation().
 *
 * Context: Any context but NMI.
 */
static inline void method_exchangeImplementations(Method a, Method b)
{
	__method_exchangeImplementations(a, b, THIS_MODULE);
}

/**
 * kobjrt_imp_put() - say that an IMP is no longer needed
 * @imp: what one call of method_getImplementation() or a relative returned
 *
 * Context: Any context but NMI.
 */
static inline void kobjrt_imp_put(IMP imp)
{
	__kobjrt_imp_put(imp, THIS_MODULE);
}

/* Objects */
id class_createInstance(Class cls, size_t extra_bytes) __kobjrt_retained;
id object_dispose(id obj);
id objc_constructInstance(Class cls, void *bytes) __kobjrt_retained;
void *objc_destructInstance(id obj);
Class object_getClass(id obj);
Class object_setClass(id obj, Class cls);
const char *object_getClassName(id obj);
BOOL object_isClass(id obj);
id objc_retain(id obj);
id objc_tryRetain(id obj) __kobjrt_retained;
void objc_release(id obj);

#endif /* _KOBJRT_RUNTIME_H */
