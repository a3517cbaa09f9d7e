/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Ways to hold an object other than by counting by hand: weak references,
 * properties, associations, pools and scopes; and copying. See docs/objects.md.
 */
#ifndef _KOBJRT_LIFETIME_H
#define _KOBJRT_LIFETIME_H

#include <linux/cleanup.h>
#include <kobjrt/object.h>

/* Weak references */
id __kobjrt_weak_store(id *slot, id obj);

/**
 * KOBJRT_WEAK_REF() - the type of a weak reference
 * @cls: the class of what it refers to
 *
 * A zeroed one refers to nothing. It must not be copied, and must go through
 * kobjrt_weak_clear() before its memory is freed.
 */
#define KOBJRT_WEAK_REF(cls)						\
	union {								\
		struct objc_object *__weak_slot;			\
		struct __KOBJRT_SECOND(__KOBJRT_TAG_##cls, cls, 0) *__weak_type; \
	}

/* By its tag, a struct can refer to its own class, which is declared after it. */
#define __KOBJRT_TAG_NSObject	0, kobjrt_object
#define __KOBJRT_TAG_NSProxy	0, kobjrt_object

/**
 * kobjrt_weak_store() - change a weak reference
 * @weak: a pointer to a KOBJRT_WEAK_REF()
 * @obj: an instance of its class or of a subclass; a dying one counts as nil
 *
 * Context: Any context but NMI.
 * Return: 0, or -ENOMEM with nothing changed.
 */
#define kobjrt_weak_store(weak, obj)					\
	PTR_ERR_OR_ZERO(__kobjrt_weak_store(&(weak)->__weak_slot,	\
		(struct objc_object *)__kobjrt_upcast(typeof(*(weak)->__weak_type), obj)))

/**
 * kobjrt_weak_load() - get a reference from a weak reference
 * @weak: a pointer to a KOBJRT_WEAK_REF()
 *
 * Context: Any context but NMI.
 * Return: The object, for kobjrt_release(); NULL once it has lost its last reference.
 */
#define kobjrt_weak_load(weak)						\
	((typeof((weak)->__weak_type))objc_loadWeakRetained(&(weak)->__weak_slot))

/**
 * kobjrt_weak_clear() - make a weak reference refer to nothing
 * @weak: a pointer to a KOBJRT_WEAK_REF()
 *
 * Context: Any context but NMI.
 */
#define kobjrt_weak_clear(weak) objc_destroyWeak(&(weak)->__weak_slot)

/* Properties */
id kobjrt_strong_load(id *slot, bool atomic) __kobjrt_retained;
int kobjrt_strong_store(id *slot, id value, bool atomic);
int kobjrt_strong_store_copy(id *slot, id value, bool atomic, gfp_t gfp);

/* Associations */
int kobjrt_associate(id obj, const void *key, id value, objc_AssociationPolicy policy, gfp_t gfp);
id kobjrt_associated(id obj, const void *key) __kobjrt_retained;

/* Autorelease pools */
bool kobjrt_in_pool(void);

/* For guard(kobjrt_pool)() and scoped_guard(kobjrt_pool). */
DEFINE_LOCK_GUARD_0(kobjrt_pool, _T->token = objc_autoreleasePoolPush(),
		    objc_autoreleasePoolPop(_T->token), void *token)

/**
 * kobjrt_autorelease() - leave a reference for the innermost pool to drop
 * @obj: the object, nil or an ERR_PTR()
 *
 * Context: Any context, inside a pool.
 * Return: @obj.
 */
#define kobjrt_autorelease(obj) ((typeof(obj))objc_autorelease(kobjrt_id(obj)))

/* __free() would take a pointer to anything, so KOBJRT_AUTO() supplies the type. */
DEFINE_FREE(__kobjrt_release, void *, if (!kobjrt_is_nil(_T)) objc_release(__kobjrt_as(id, _T)))

/**
 * KOBJRT_AUTO() - declare a variable that is released when it leaves its scope
 * @cls: the class that it points to
 * @name: the variable
 * @value: a reference for it to own, NULL or an ERR_PTR()
 *
 * no_free_ptr() and return_ptr() take the reference out of it.
 */
#define KOBJRT_AUTO(cls, name, value)					\
	kobjrt_instance__##cls *name __free(__kobjrt_release) = (value)

/**
 * struct kobjrt_zone - the argument of -copyWithZone: and +allocWithZone:, which may also be NULL
 * @gfp: how to allocate
 */
struct kobjrt_zone {
	gfp_t gfp;
};

/**
 * kobjrt_copy() - copy an object
 * @obj: the object, nil or an ERR_PTR()
 * @gfp: how to allocate
 *
 * Context: Whatever @gfp and the class's init and copy allow.
 * Return: The copy, with one reference; @obj if that is nil or an ERR_PTR(); or
 * an ERR_PTR(), which is -EOPNOTSUPP if the class has no way to copy.
 */
#define kobjrt_copy(obj, gfp) ((typeof(obj))__kobjrt_copy(kobjrt_id(obj), gfp))

/**
 * KOBJRT_COPIER() - start the definition of how a class is copied
 * @cls: the class
 *
 * A function body follows, which gets "self", "copy" and "gfp" and returns 0 or
 * an errno. The copy has been initialised, and the superclass's body has filled
 * in its part. If one fails the copy is released. List it in KOBJRT_METHODS() as
 * "copy".
 */
#define KOBJRT_COPIER(cls)						\
	static int cls##_copy_body(kobjrt_instance__##cls *self,	\
				   kobjrt_instance__##cls *copy, gfp_t gfp); \
									\
	static struct objc_object *cls##__copy(struct objc_object *self, SEL _cmd, \
					       struct kobjrt_zone *zone) \
	{								\
		struct objc_object *copy;				\
									\
		copy = __kobjrt_copy_start(self, __kobjrt_superclass(cls), zone); \
		if (IS_ERR(copy) || copy == self)			\
			return copy;					\
		return __kobjrt_copy_done(copy, cls##_copy_body((void *)self, \
					  (void *)copy, __kobjrt_zone_gfp(zone))); \
	}								\
									\
	static int cls##_copy_body(kobjrt_instance__##cls *self,	\
				   kobjrt_instance__##cls *copy, gfp_t gfp)

__KOBJRT_CALLBACK(NSObject, copy, "copyWithZone:", 0, struct objc_object *,
		  struct objc_object *, NULL, struct kobjrt_zone *, zone);

id __kobjrt_copy(id obj, gfp_t gfp) __kobjrt_retained;
id __kobjrt_copy_start(id self, Class superclass, struct kobjrt_zone *zone);
gfp_t __kobjrt_zone_gfp(const struct kobjrt_zone *zone);

static inline id __kobjrt_copy_done(id copy, int err)
{
	if (!err)
		return copy;
	objc_release(copy);
	return __kobjrt_as(id, ERR_PTR(IS_ERR_VALUE((long)err) ? err : -EINVAL));
}

#endif /* _KOBJRT_LIFETIME_H */
