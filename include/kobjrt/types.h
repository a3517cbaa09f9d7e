/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The basic types of Objective-C, under their usual names.
 *
 * Macros in these headers spell out "struct objc_object *", because nearly
 * every probe function has a parameter that hides the typedef "id".
 */
#ifndef _KOBJRT_TYPES_H
#define _KOBJRT_TYPES_H

#include <linux/err.h>
#include <linux/stddef.h>
#include <linux/types.h>

#ifdef __OBJC__
@class Protocol;

/* The language keeps its objects apart from C's pointers, and ARC counts them. */
#define __kobjrt_pointer(obj)		((void *)(unsigned long)(obj))
#define __kobjrt_as(type, pointer)	((__bridge type)__kobjrt_pointer(pointer))
#define __kobjrt_unretained		__unsafe_unretained
#define __kobjrt_retained		__attribute__((ns_returns_retained))
#else
typedef struct objc_object *id;
typedef struct objc_class *Class;
/* A number, not an address: compare with ==, print with sel_getName(). */
typedef struct objc_selector *SEL;
/* An object. There is one for each name, and it outlives classes and modules. */
typedef struct objc_protocol Protocol;

#define __kobjrt_pointer(obj)		((void *)(obj))
#define __kobjrt_as(type, pointer)	((type)(pointer))
#define __kobjrt_unretained
#define __kobjrt_retained
#endif

struct objc_class;
typedef struct objc_method *Method;
/*
 * A function that takes (id, SEL, ...). As for static calls this is a void
 * pointer, because clang warns of every cast between two function types.
 */
typedef void *IMP;
typedef bool BOOL;

#define YES	true
#define NO	false
#define nil	NULL
#define Nil	NULL

/**
 * struct objc_object - the start of every object
 * @isa: the object's class, with flags in the low bits; see object_getClass()
 */
struct objc_object {
	unsigned long isa;
};

/**
 * kobjrt_is_nil() - tell whether a pointer stands for no object
 * @obj: an object, NULL or an ERR_PTR()
 *
 * Context: Any context.
 * Return: true for NULL and for an ERR_PTR().
 */
static __always_inline bool kobjrt_is_nil(const void *obj)
{
	return unlikely((unsigned long)obj + MAX_ERRNO <= MAX_ERRNO);
}

#ifdef __OBJC__
#define kobjrt_is_nil(obj) kobjrt_is_nil(__kobjrt_pointer(obj))
#endif

#endif /* _KOBJRT_TYPES_H */
