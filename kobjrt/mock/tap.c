// SPDX-License-Identifier: GPL-2.0-only
/* The hooks under stubs, spies and mocks. */

#include "tap.h"

void tap_aim(struct kobjrt_test_site site, struct tap *tap, const struct kobjrt_hook_spec *target)
{
	/* To the runtime, a hook with neither is one on everything. */
	if (!target || (kobjrt_is_nil(target->object) && kobjrt_is_nil(target->cls)))
		site_abort(site, "Expected an object or a class, but it is nil");
	tap->spec = *target;
	if (object_isClass(target->object)) {
		tap->spec.cls = object_getClass(target->object);
		tap->spec.object = nil;
	}
}

/* An object may go before its tap, so this is for setting up. */
Class tap_class(const struct tap *tap)
{
	return tap->spec.cls ?: object_getClass(tap->spec.object);
}

/* @types are those of a typed declaration, or NULL. */
struct kobjrt_signature *tap_signature(struct kobjrt_test_site site, const struct tap *tap,
				       const char *types)
{
	Class cls = tap_class(tap);

	if (!types)
		types = method_getTypeEncoding(class_getInstanceMethod(cls, tap->spec.sel));
	if (!types)
		site_abort(site, "Expected a method " METHOD_FMT ", but there is none",
			   METHOD_ARGS(cls, tap->spec.sel));
	/* It is known already, so this cannot fail. */
	return kobjrt_signature_get(types);
}

/* The caller has arranged for tap_stop(). */
void tap_start(struct kobjrt_test_site site, struct tap *tap)
{
	struct kobjrt_hook *hook = kobjrt_hook_add(&tap->spec);

	if (IS_ERR(hook))
		site_abort(site, "Cannot hook " METHOD_FMT ": %pe",
			   METHOD_ARGS(tap_class(tap), tap->spec.sel), hook);
	tap->hook = hook;
}

/* Waits for the calls in progress. Does nothing to a tap that is not running. */
void tap_stop(void *data)
{
	struct tap *tap = data;

	kobjrt_hook_remove(tap->hook);
	tap->hook = NULL;
}
