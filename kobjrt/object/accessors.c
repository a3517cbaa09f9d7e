// SPDX-License-Identifier: GPL-2.0-only
/* What the accessors of properties call. Atomic ones lock the stripe of the ivar. */

#include "lib/context.h"
#include "object/object.h"
#include "object/side.h"

/* The value of objc_setProperty()'s last argument that asks for a mutable copy. */
#define MUTABLE_COPY 2

static id *ivar_at(id self, ptrdiff_t offset)
{
	return kobjrt_is_nil(self) ? NULL : (void *)self + offset;
}

/**
 * kobjrt_strong_load() - get a reference from a variable that owns one
 * @slot: the variable
 * @atomic: whether atomic stores may happen meanwhile
 *
 * Context: Any context; not NMI if @atomic.
 * Return: The object, for objc_release(), or nil.
 */
id kobjrt_strong_load(id *slot, bool atomic)
{
	struct kobjrt_stripe *stripe = kobjrt_stripe(slot);
	unsigned long flags;

	if (!slot)
		return nil;
	if (!atomic)
		return objc_retain(*slot);

	kobjrt_assert_not_nmi();
	raw_spin_lock_irqsave(&stripe->lock, flags);
	return kobjrt_unlock_and_retain(stripe, flags, *slot);
}
EXPORT_SYMBOL_GPL(kobjrt_strong_load);

/* Takes over the reference to @value, unless that is an error. */
static __always_inline int replace(id *slot, id value, bool atomic)
{
	struct kobjrt_stripe *stripe = kobjrt_stripe(slot);
	unsigned long flags;
	id old;

	if (IS_ERR(value))
		return PTR_ERR(value);

	if (atomic) {
		kobjrt_assert_not_nmi();
		raw_spin_lock_irqsave(&stripe->lock, flags);
		old = kobjrt_give_up(stripe, *slot);
		WRITE_ONCE(*slot, value);
		raw_spin_unlock_irqrestore(&stripe->lock, flags);
	} else {
		old = *slot;
		*slot = value;
	}
	objc_release(old);
	return 0;
}

/**
 * kobjrt_strong_store() - change a variable that owns a reference
 * @slot: the variable
 * @value: the object to retain, or nil; the old one is released
 * @atomic: whether atomic loads and stores may happen meanwhile
 *
 * Context: Any context; not NMI if @atomic.
 * Return: 0; or, with nothing changed, the errno of a @value that is an ERR_PTR().
 */
int kobjrt_strong_store(id *slot, id value, bool atomic)
{
	return slot ? replace(slot, objc_retain(value), atomic) : -EINVAL;
}
EXPORT_SYMBOL_GPL(kobjrt_strong_store);

/**
 * kobjrt_strong_store_copy() - kobjrt_strong_store() of a copy
 * @slot: the variable
 * @value: the object to copy, or nil
 * @atomic: whether atomic loads and stores may happen meanwhile
 * @gfp: how to allocate
 *
 * Context: Whatever @gfp and the copy allow; not NMI.
 * Return: 0; or, with nothing changed, the errno of kobjrt_copy().
 */
int kobjrt_strong_store_copy(id *slot, id value, bool atomic, gfp_t gfp)
{
	return slot ? replace(slot, __kobjrt_copy(value, gfp), atomic) : -EINVAL;
}
EXPORT_SYMBOL_GPL(kobjrt_strong_store_copy);

/**
 * objc_storeStrong() - change a variable that owns a reference
 * @slot: the variable
 * @value: the object to retain, or nil; the old one is released
 *
 * Context: Any context.
 */
void objc_storeStrong(id *slot, id value)
{
	if (slot)
		replace(slot, kobjrt_is_nil(value) ? nil : objc_retain(value), false);
}
EXPORT_SYMBOL_GPL(objc_storeStrong);

/**
 * objc_getProperty() - read a strong or copy property
 * @self: the object
 * @_cmd: unused
 * @offset: of the ivar
 * @atomic: keep the value until the pool is popped, if there is a pool
 *
 * Context: Any context; not NMI if @atomic.
 * Return: The value, which the caller does not own.
 */
id objc_getProperty(id self, SEL _cmd, ptrdiff_t offset, BOOL atomic)
{
	id *slot = ivar_at(self, offset);

	if (!slot)
		return nil;
	if (atomic && kobjrt_in_pool())
		return objc_autorelease(kobjrt_strong_load(slot, true));
	return READ_ONCE(*slot);
}
EXPORT_SYMBOL_GPL(objc_getProperty);

/**
 * objc_setProperty() - write a strong or copy property
 * @self: the object
 * @_cmd: the setter, for the log
 * @offset: of the ivar
 * @value: the new value
 * @atomic: whether atomic reads and writes may happen meanwhile
 * @copy: 0 to retain @value, 1 to copy it, 2 for a mutable copy
 *
 * If the copy fails, the property keeps its value and the log says so. The four
 * variants, such as objc_setProperty_atomic_copy(), take @value before @offset.
 *
 * Context: Any context but NMI.
 */
void objc_setProperty(id self, SEL _cmd, ptrdiff_t offset, id value, BOOL atomic,
		      signed char copy)
{
	id *slot = ivar_at(self, offset);
	int err;

	if (!slot)
		return;
	if (copy == MUTABLE_COPY)
		err = replace(slot, kobjrt_mutable_copy(value), atomic);
	else if (copy)
		err = kobjrt_strong_store_copy(slot, value, atomic, __kobjrt_zone_gfp(NULL));
	else
		err = kobjrt_strong_store(slot, value, atomic);
	if (err)
		pr_err_ratelimited(KOBJRT_METHOD_FMT " keeps the old value: %pe\n",
				   KOBJRT_METHOD_ARGS(__kobjrt_class_of(self), _cmd), ERR_PTR(err));
}
EXPORT_SYMBOL_GPL(objc_setProperty);

void objc_setProperty_atomic(id self, SEL _cmd, id value, ptrdiff_t offset)
{
	objc_setProperty(self, _cmd, offset, value, YES, NO);
}
EXPORT_SYMBOL_GPL(objc_setProperty_atomic);

void objc_setProperty_nonatomic(id self, SEL _cmd, id value, ptrdiff_t offset)
{
	objc_setProperty(self, _cmd, offset, value, NO, NO);
}
EXPORT_SYMBOL_GPL(objc_setProperty_nonatomic);

void objc_setProperty_atomic_copy(id self, SEL _cmd, id value, ptrdiff_t offset)
{
	objc_setProperty(self, _cmd, offset, value, YES, YES);
}
EXPORT_SYMBOL_GPL(objc_setProperty_atomic_copy);

void objc_setProperty_nonatomic_copy(id self, SEL _cmd, id value, ptrdiff_t offset)
{
	objc_setProperty(self, _cmd, offset, value, NO, YES);
}
EXPORT_SYMBOL_GPL(objc_setProperty_nonatomic_copy);

/**
 * objc_copyStruct() - read or write a property that is a struct
 * @to: where to copy to
 * @from: where to copy from
 * @size: in bytes
 * @atomic: exclude other atomic copies to and from either address
 * @has_strong: unused
 *
 * Context: Any context; not NMI if @atomic.
 */
void objc_copyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic, BOOL has_strong)
{
	struct kobjrt_stripe *first = kobjrt_stripe(to), *second = kobjrt_stripe(from);
	unsigned long flags;

	if (!to || !from || size <= 0)
		return;
	if (!atomic) {
		memmove(to, from, size);
		return;
	}

	/* Either may be the ivar. Nothing else holds two stripes. */
	kobjrt_assert_not_nmi();
	if (first > second)
		swap(first, second);
	raw_spin_lock_irqsave(&first->lock, flags);
	if (first == second) {
		memmove(to, from, size);
	} else {
		raw_spin_lock_nested(&second->lock, SINGLE_DEPTH_NESTING);
		memmove(to, from, size);
		raw_spin_unlock(&second->lock);
	}
	raw_spin_unlock_irqrestore(&first->lock, flags);
}
EXPORT_SYMBOL_GPL(objc_copyStruct);
