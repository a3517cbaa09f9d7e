// SPDX-License-Identifier: GPL-2.0-only
/* Reference counts. A class that has left them alone is sent no message. */

#include "object/object.h"

#undef objc_retain
#undef objc_release

/* @obj had the count @refs, from which it could not go up or down. */
void __kobjrt_object_saturate(id obj, int refs)
{
	refcount_set(&kobjrt_counted(obj)->refs, REFCOUNT_SATURATED);
	if (refs >= 0)
		pr_err_ratelimited("an instance of %s was %s too often; leaking it\n",
				   kobjrt_class_label(__kobjrt_class_of(obj)),
				   refs ? "retained" : "released");
}
EXPORT_SYMBOL_GPL(__kobjrt_object_saturate);

/**
 * objc_retain() - take a reference to an object
 * @obj: the object, nil or an ERR_PTR()
 *
 * Context: Any context.
 * Return: @obj.
 */
id objc_retain(id obj)
{
	if (kobjrt_is_nil(obj))
		return obj;
	if (unlikely(!(kobjrt_object_flags(obj) & KOBJRT_CLASS_PLAIN_REFS)))
		return kobjrt_send(obj, KOBJRT_SEL(retain));
	__kobjrt_object_get(obj);
	return obj;
}
EXPORT_SYMBOL_GPL(objc_retain);

/* The class's -release goes on running after the object has gone. */
static noinline void send_release(id obj)
{
	Class cls = __kobjrt_class_of(obj);
	struct kobjrt_census __percpu *instances;

	if (!kobjrt_class_is_loaded(cls) || kobjrt_is_meta(cls))
		return;
	instances = kobjrt_pair(cls)->instances;
	kobjrt_census_enter(instances);
	kobjrt_send(obj, KOBJRT_SEL(release));
	kobjrt_census_leave(instances);
}

/* objc_release() for a caller that knows whether it may sleep. */
void kobjrt_object_release(id obj, bool may_sleep)
{
	if (__kobjrt_has_plain_refs(obj))
		__kobjrt_object_put(obj, may_sleep);
	else
		objc_release(obj);
}

/**
 * objc_release() - drop a reference to an object
 * @obj: the object, nil or an ERR_PTR()
 *
 * Context: Any context. If this is the last reference and the caller might not
 * be allowed to sleep, a worker sends -dealloc.
 */
void objc_release(id obj)
{
	if (kobjrt_is_nil(obj))
		return;
	if (likely(kobjrt_object_flags(obj) & KOBJRT_CLASS_PLAIN_REFS))
		__kobjrt_object_put(obj, false);
	else
		send_release(obj);
}
EXPORT_SYMBOL_GPL(objc_release);

void __kobjrt_release_sync(id obj)
{
	bool sends = !kobjrt_is_nil(obj) && !__kobjrt_has_plain_refs(obj);
	int deferrals = atomic_read(&kobjrt_low_stack_deferrals);

	might_sleep();
	kobjrt_object_release(obj, true);
	if (sends || atomic_read(&kobjrt_low_stack_deferrals) != deferrals)
		kobjrt_flush_deallocs();
}
EXPORT_SYMBOL_GPL(__kobjrt_release_sync);

void __kobjrt_release_nowait(id obj)
{
	/* A class's own -release cannot be told, but the last release looks at this. */
	guard(preempt)();
	objc_release(obj);
}
EXPORT_SYMBOL_GPL(__kobjrt_release_nowait);

/* Swap a bare reference for one from the class's own -retain, which its -release will undo. */
id kobjrt_retain_by_message(id obj)
{
	id retained = objc_retain(obj);

	__kobjrt_object_put(obj, false);
	return retained;
}

/**
 * objc_tryRetain() - take a reference to an object that may be dying
 * @obj: an NSObject or NSProxy whose memory is still there, or nil
 *
 * Context: Any context.
 * Return: @obj, or nil if it has lost its last reference.
 */
id objc_tryRetain(id obj)
{
	if (kobjrt_is_nil(obj))
		return nil;
	if (!(kobjrt_object_flags(obj) & KOBJRT_CLASS_COUNTED))
		return object_isClass(obj) ? obj : nil;
	if (!kobjrt_object_try_get(obj))
		return nil;
	return kobjrt_object_flags(obj) & KOBJRT_CLASS_PLAIN_REFS ? obj :
								    kobjrt_retain_by_message(obj);
}
EXPORT_SYMBOL_GPL(objc_tryRetain);
