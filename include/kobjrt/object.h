/* SPDX-License-Identifier: GPL-2.0-only */
/* Objects in typed C: making them, keeping them and asking what they are. */
#ifndef _KOBJRT_OBJECT_H
#define _KOBJRT_OBJECT_H

#include <linux/gfp.h>
#include <linux/refcount.h>
#include <kobjrt/class.h>
#include <kobjrt/runtime.h>

/**
 * struct kobjrt_object - an instance of NSObject or NSProxy
 *
 * The first member of every class's struct, directly or through its superclass.
 */
struct kobjrt_object {
	/* private: */
	struct objc_object base;
	refcount_t refs;
	u32 size;
};

/* Root methods answer class messages too, and proxies stand in for anything. */
__KOBJRT_DECLARE_SIDES(NSObject, struct kobjrt_object, false,
		       tag == __KOBJRT_SUBCLASS || kobjrt_is_a__NSObject(tag));
__KOBJRT_DECLARE_SIDES(NSProxy, struct kobjrt_object, kobjrt_is_a__NSObject(tag),
		       kobjrt_is_a__NSObject_class(tag));

/**
 * kobjrt_upcast() - view an object as one of its superclasses
 * @cls: the superclass
 * @obj: a pointer to a class's struct; anything else does not compile
 *
 * Context: Any context.
 * Return: @obj as a pointer to the struct of @cls.
 */
#define kobjrt_upcast(cls, obj) __kobjrt_upcast(kobjrt_instance__##cls, obj)

/**
 * kobjrt_id() - view an object as an id, for <kobjrt/runtime.h>
 * @obj: a pointer to a class's struct, or an id; anything else does not compile
 *
 * Context: Any context.
 * Return: @obj as an id.
 */
#define kobjrt_id(obj) __kobjrt_as(__KOBJRT_ID, __kobjrt_upcast(struct objc_object, obj))

#ifdef __OBJC__
/* C cannot see into an Objective-C class, so there any object passes. */
typedef id __kobjrt_id;
#define __KOBJRT_ID __kobjrt_id
#define __kobjrt_upcast(type, obj) ((type *)__kobjrt_pointer(obj))
#else
#define __KOBJRT_ID struct objc_object *
#define __kobjrt_upcast(type, obj)					\
({									\
	__KOBJRT_ASSERT_STARTS_WITH(typeof(*(obj)), type,		\
		pointer_must_be_to_an_object_of_this_class);		\
	(type *)(obj);							\
})
#endif

/**
 * kobjrt_cast() - view an object as a class that it may or may not be a kind of
 * @cls: the class
 * @obj: the object
 *
 * Context: Any context.
 * Return: @obj as a pointer to the struct of @cls, or NULL if it is not one.
 */
#define kobjrt_cast(cls, obj)						\
	((kobjrt_instance__##cls *)__kobjrt_cast(kobjrt_id(obj), kobjrt_class(cls)))

/**
 * kobjrt_responds() - tell whether an object has a method for a selector
 * @obj: the object
 * @sender: the selector
 *
 * Context: As class_respondsToSelector().
 * Return: true if a send would find a method.
 */
#define kobjrt_responds(obj, sender)					\
	class_respondsToSelector(object_getClass(kobjrt_id(obj)), kobjrt_sel(sender))

/**
 * kobjrt_new() - allocate and initialise an object
 * @cls: its class
 * @gfp: how to allocate; KOBJRT_INIT() bodies get it too
 *
 * Context: Whatever @gfp and the class's init allow.
 * Return: A pointer to the zeroed and initialised struct of @cls, with one
 * reference, or an ERR_PTR() with -ENOMEM or the errno that init returned.
 */
#define kobjrt_new(cls, gfp)						\
	((kobjrt_instance__##cls *)__kobjrt_new(kobjrt_class(cls), gfp))

/**
 * kobjrt_new_subclass() - kobjrt_new() for a class that is chosen at run time
 * @base: the class to return it as
 * @cls: a Class: @base or one of its subclasses
 * @gfp: how to allocate
 *
 * Context: As kobjrt_new().
 * Return: As kobjrt_new(), or ERR_PTR(-EINVAL) if @cls is not a kind of @base.
 */
#define kobjrt_new_subclass(base, cls, gfp)				\
	((kobjrt_instance__##base *)__kobjrt_new_subclass(kobjrt_class(base), cls, gfp))

/**
 * kobjrt_retain() - take a reference to an object
 * @obj: the object, nil or an ERR_PTR()
 *
 * Context: Any context.
 * Return: @obj.
 */
#define kobjrt_retain(obj) ((typeof(obj))objc_retain(kobjrt_id(obj)))

/**
 * kobjrt_try_retain() - take a reference to an object that was found under RCU
 * @obj: an instance of a %KOBJRT_RCU class, or nil
 *
 * Context: Any context, in the read-side section that found @obj.
 * Return: @obj, or NULL if it has lost its last reference.
 */
#define kobjrt_try_retain(obj) ((typeof(obj))objc_tryRetain(kobjrt_id(obj)))

/**
 * kobjrt_release() - drop a reference to an object
 * @obj: the object, nil or an ERR_PTR()
 *
 * Context: Any context. If this is the last reference and the caller might not
 * be allowed to sleep, a worker runs the class's dealloc.
 */
#define kobjrt_release(obj) objc_release(kobjrt_id(obj))

/**
 * kobjrt_release_sync() - drop a reference, and run dealloc here if it is the last
 * @obj: the object, nil or an ERR_PTR()
 *
 * For remove and exit functions, which go on to free what dealloc uses.
 *
 * Context: Process context. May sleep.
 */
#define kobjrt_release_sync(obj) __kobjrt_release_sync(kobjrt_id(obj))

/**
 * kobjrt_release_nowait() - drop a reference, and run no dealloc here that may sleep
 * @obj: the object, nil or an ERR_PTR()
 *
 * For a caller that such a dealloc would wait for, as when it holds a mutex that the
 * dealloc takes.
 *
 * Context: Any context.
 */
#define kobjrt_release_nowait(obj) __kobjrt_release_nowait(kobjrt_id(obj))

/**
 * KOBJRT_INIT() - start the definition of a class's initialiser
 * @cls: the class
 *
 * A function body follows, which gets "self" and "gfp" and returns 0 or an
 * errno. It runs after the superclass's. If it fails the object is released, so
 * a dealloc must cope with members that are still zero. List it in
 * KOBJRT_METHODS() as "init".
 */
#define KOBJRT_INIT(cls)						\
	static int cls##_init_body(kobjrt_instance__##cls *self, gfp_t gfp); \
									\
	static struct objc_object *cls##__init(struct objc_object *self, SEL _cmd) \
	{								\
		if (unlikely(!_cmd))	/* from kobjrt_become() */	\
			return ERR_PTR(cls##_init_body((void *)self, GFP_KERNEL)); \
		self = kobjrt_dispatch__init(self, __kobjrt_superclass(cls)); \
		if (!self)						\
			return NULL;					\
		return __kobjrt_init_done(self,				\
			cls##_init_body((void *)self, __kobjrt_init_gfp(self))); \
	}								\
									\
	static int cls##_init_body(kobjrt_instance__##cls *self, gfp_t gfp)

/**
 * KOBJRT_DEALLOC() - start the definition of a class's destructor
 * @cls: the class
 *
 * A function body follows, which gets "self" and may sleep. The superclass's
 * runs after it. List it in KOBJRT_METHODS() as "dealloc".
 */
#define KOBJRT_DEALLOC(cls)						\
	static void cls##_dealloc_body(kobjrt_instance__##cls *self);	\
									\
	static void cls##__dealloc(struct objc_object *self, SEL _cmd)	\
	{								\
		cls##_dealloc_body((void *)self);			\
		if (likely(_cmd))	/* not from kobjrt_become() */	\
			kobjrt_dispatch__dealloc(self, __kobjrt_superclass(cls)); \
	}								\
									\
	static void cls##_dealloc_body(kobjrt_instance__##cls *self)

#define __kobjrt_superclass(cls) __kobjrt_above(kobjrt_class(cls), kobjrt_is_a__##cls)

/*
 * Only the runtime sends these, so they have no sender to take up the names.
 * The last two are for KOBJRT_CLASS_METHOD(), and may sleep.
 */
__KOBJRT_CALLBACK(NSObject, init, "init", 0, struct objc_object *,
		  struct objc_object *, NULL);
__KOBJRT_CALLBACK(NSObject, dealloc, "dealloc", 0, void, int, 0);
__KOBJRT_CALLBACK(NSObject_class, load, "load", 0, void, int, 0);
__KOBJRT_CALLBACK(NSObject_class, initialize, "initialize", 0, void, int, 0);

void kobjrt_flush_deallocs(void);

bool __kobjrt_descends(struct objc_class *cls, struct objc_class *ancestor);
id __kobjrt_new(Class cls, gfp_t gfp);
id __kobjrt_new_subclass(Class base, Class cls, gfp_t gfp);
gfp_t __kobjrt_init_gfp(id self);
id __kobjrt_init_done(id self, int err);
void __kobjrt_release_sync(id obj);
void __kobjrt_release_nowait(id obj);
void __kobjrt_object_saturate(id obj, int refs);
void __kobjrt_object_die(id obj, bool may_sleep);

#ifndef __OBJC__ /* which has messages, or ARC, for this */
/*
 * Counting without asking the class. These order and saturate as refcount_inc()
 * and refcount_dec_and_test() do, but name the class instead of calling WARN().
 */
static __always_inline void __kobjrt_object_get(id obj)
{
	int old = atomic_fetch_inc_relaxed(&((struct kobjrt_object *)obj)->refs.refs);

	if (unlikely((unsigned int)old >= INT_MAX))
		__kobjrt_object_saturate(obj, old);
}

static __always_inline void __kobjrt_object_put(id obj, bool may_sleep)
{
	int old = atomic_fetch_dec_release(&((struct kobjrt_object *)obj)->refs.refs);

	if (likely(old > 1))
		return;
	if (old == 1)
		__kobjrt_object_die(obj, may_sleep);
	else
		__kobjrt_object_saturate(obj, old);
}

static __always_inline bool __kobjrt_has_plain_refs(id obj)
{
	return !kobjrt_is_nil(obj) &&
	       likely(__kobjrt_class_flags(__kobjrt_class_of(obj)) & KOBJRT_CLASS_PLAIN_REFS);
}

/* As with a kref, the usual case is inline: a call would cost more than the count. */
static __always_inline id __objc_retain(id obj)
{
	if (!__kobjrt_has_plain_refs(obj))
		return objc_retain(obj);
	__kobjrt_object_get(obj);
	return obj;
}

static __always_inline void __objc_release(id obj)
{
	if (__kobjrt_has_plain_refs(obj))
		__kobjrt_object_put(obj, false);
	else
		objc_release(obj);
}

#define objc_retain(obj)	__objc_retain(obj)
#define objc_release(obj)	__objc_release(obj)
#endif

/**
 * kobjrt_is_kind_of() - tell whether an object is of a class or a subclass of it
 * @obj: the object
 * @cls: the class
 *
 * Takes the same time at any depth, and sends no message.
 *
 * Context: Any context.
 * Return: true if it is.
 */
static inline bool kobjrt_is_kind_of(__kobjrt_unretained id obj, Class cls)
{
	return !kobjrt_is_nil(obj) && !kobjrt_is_nil(cls) &&
	       __kobjrt_descends(__kobjrt_class_of(__kobjrt_pointer(obj)), __kobjrt_pointer(cls));
}

static inline void *__kobjrt_cast(__kobjrt_unretained id obj, Class cls)
{
	return kobjrt_is_kind_of(obj, cls) ? __kobjrt_pointer(obj) : NULL;
}

#endif /* _KOBJRT_OBJECT_H */
