// SPDX-License-Identifier: GPL-2.0-only
/* Copying. The zone that -copyWithZone: takes says how to allocate. */

#include "class/method.h"
#include "lib/context.h"
#include "object/object.h"

id send_zone(id self, SEL sel, struct kobjrt_zone *zone) KOBJRT_ALIAS(objc_msgSend);
id send_zone_from(struct objc_super *start, SEL sel, struct kobjrt_zone *zone)
	KOBJRT_ALIAS(objc_msgSendSuper);

gfp_t __kobjrt_zone_gfp(const struct kobjrt_zone *zone)
{
	if (zone)
		return zone->gfp;
	return kobjrt_can_sleep() ? GFP_KERNEL : GFP_ATOMIC;
}
EXPORT_SYMBOL_GPL(__kobjrt_zone_gfp);

/* -[NSObject copy]. Objective-C callers know only of nil as a failure. */
id kobjrt_root_copy(id self, SEL _cmd)
{
	id copy = send_zone(self, KOBJRT_SEL(copy_with_zone), NULL);

	return IS_ERR(copy) ? nil : copy;
}

id __kobjrt_copy(id obj, gfp_t gfp)
{
	struct kobjrt_zone zone = { .gfp = gfp };

	might_sleep_if(gfpflags_allow_blocking(gfp));
	if (kobjrt_is_nil(obj))
		return obj;
	if (class_respondsToSelector(__kobjrt_class_of(obj), KOBJRT_SEL(copy_with_zone)))
		return send_zone(obj, KOBJRT_SEL(copy_with_zone), &zone) ?: ERR_PTR(-ENOMEM);
	/* It may have a -copy of its own, or forward. If not, the send logs that. */
	return kobjrt_send(obj, KOBJRT_SEL(copy)) ?: ERR_PTR(-EOPNOTSUPP);
}
EXPORT_SYMBOL_GPL(__kobjrt_copy);

id kobjrt_mutable_copy(id obj)
{
	if (kobjrt_is_nil(obj))
		return obj;
	return send_zone(obj, KOBJRT_SEL(mutable_copy_with_zone), NULL) ?: ERR_PTR(-EOPNOTSUPP);
}

/* The object that a KOBJRT_COPIER() body fills in. */
id __kobjrt_copy_start(id self, Class superclass, struct kobjrt_zone *zone)
{
	struct objc_super start = { self, superclass };
	Class cls;
	id copy;

	if (!class_respondsToSelector(superclass, KOBJRT_SEL(copy_with_zone))) {
		/* Not the isa, which may be a subclass that only stands in for it. */
		cls = (Class)kobjrt_send(self, KOBJRT_SEL(class));
		return __kobjrt_new_subclass(superclass, cls, __kobjrt_zone_gfp(zone));
	}
	copy = send_zone_from(&start, KOBJRT_SEL(copy_with_zone), zone);
	return copy ?: ERR_PTR(-ENOMEM);
}
EXPORT_SYMBOL_GPL(__kobjrt_copy_start);

static bool owns_nothing(Class cls)
{
	u32 flags = __kobjrt_class_flags(cls);

	if (flags & KOBJRT_CLASS_COUNTED)
		return flags & KOBJRT_CLASS_PLAIN_DEALLOC;
	guard(rcu)();
	return !kobjrt_method_find(cls, KOBJRT_SEL(dealloc)) &&
	       !kobjrt_method_find(cls, KOBJRT_SEL(cxx_destruct));
}

/**
 * object_copy() - copy an object byte for byte
 * @obj: an instance of a class that has no dealloc and no ivar destructor
 * @extra_bytes: room after the copy's ivars, filled from what @obj has there
 *
 * Any other object owns something that both would free, so it is refused;
 * kobjrt_copy() is for those. Associations are not copied.
 *
 * Context: Process context. May sleep.
 * Return: The copy, with one reference, or nil.
 */
id object_copy(id obj, size_t extra_bytes)
{
	size_t header = sizeof(struct objc_object), size;
	Class cls = object_getClass(obj);
	id copy;

	might_sleep();
	if (cls && !owns_nothing(cls)) {
		pr_err_ratelimited("cannot copy the bytes of a %s, which has a destructor\n",
				   kobjrt_class_label(cls));
		return nil;
	}
	copy = class_createInstance(cls, extra_bytes);
	if (!copy)
		return nil;

	if (__kobjrt_class_flags(cls) & KOBJRT_CLASS_COUNTED)
		header = sizeof(struct kobjrt_object);
	size = min(kobjrt_object_size(obj), class_getInstanceSize(cls) + extra_bytes);
	memcpy((void *)copy + header, (void *)obj + header, size - header);
	return copy;
}
EXPORT_SYMBOL_GPL(object_copy);
