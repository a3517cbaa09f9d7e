// SPDX-License-Identifier: GPL-2.0-only
/* Stubs: answering in place of a method. */

#include <linux/sched/task_stack.h>

#include "tap.h"

struct kobjrt_stub {
	struct tap tap;
	atomic_long_t calls;
	size_t size, count;
	u8 results[];
};

static void give_result(void *data, struct kobjrt_invocation *send)
{
	struct kobjrt_stub *stub = data;
	size_t nth;

	if (!stub->count)
		return;
	nth = min_t(size_t, atomic_long_fetch_inc(&stub->calls), stub->count - 1);
	kobjrt_invocation_set_result(send, &stub->results[nth * stub->size], stub->size);
}

static struct kobjrt_stub *start(struct kobjrt_test_site site, struct kobjrt_stub *stub)
{
	stub->tap.spec.priority = KOBJRT_HOOK_REPLACES;
	site_defer(site, tap_stop, &stub->tap);
	tap_start(site, &stub->tap);
	return stub;
}

struct kobjrt_stub *__kobjrt_stub(struct kobjrt_test_site site,
				  const struct kobjrt_hook_spec *target, const char *types,
				  const void *results, size_t size, size_t count)
{
	struct kobjrt_stub *stub = site_zalloc(site, struct_size(stub, results, size * count));
	size_t wanted, given = count ? size : 0;

	tap_aim(site, &stub->tap, target);
	wanted = kobjrt_signature_result_size(tap_signature(site, &stub->tap, types));
	if (given != wanted)
		site_abort(site, "The result of " METHOD_FMT " has %zu bytes, not %zu",
			   METHOD_ARGS(tap_class(&stub->tap), target->sel), wanted, given);

	memcpy(stub->results, results, size * count);
	stub->size = size;
	stub->count = count;
	stub->tap.spec.handler = give_result;
	stub->tap.spec.data = stub;
	return start(site, stub);
}
EXPORT_SYMBOL_GPL(__kobjrt_stub);

/* The @target of a typed hook brings its own handler and data. */
struct kobjrt_stub *__kobjrt_stub_with(struct kobjrt_test_site site,
				       const struct kobjrt_hook_spec *target,
				       void (*handler)(void *data, struct kobjrt_invocation *send),
				       void *data)
{
	struct kobjrt_stub *stub = site_zalloc(site, sizeof(*stub));
	struct kobjrt_hook_spec *spec = &stub->tap.spec;

	tap_aim(site, &stub->tap, target);
	if (!spec->handler) {
		/* Without one, the hook would see no send. */
		tap_signature(site, &stub->tap, NULL);
		spec->handler = handler;
		spec->data = data;
	}
	if (!spec->handler)
		site_abort(site, "Expected a handler, but it is NULL");
	if (object_is_on_stack(spec->data))
		site_abort(site,
			   "A stub outlasts the test's stack: use kunit_kzalloc() for its data");
	return start(site, stub);
}
EXPORT_SYMBOL_GPL(__kobjrt_stub_with);

/**
 * kobjrt_unstub() - remove a stub before its test ends, and wait for the calls in it
 * @stub: the stub, or NULL
 *
 * Context: The test's thread, outside that stub. May sleep.
 */
void kobjrt_unstub(struct kobjrt_stub *stub)
{
	if (stub)
		tap_stop(&stub->tap);
}
EXPORT_SYMBOL_GPL(kobjrt_unstub);
