// SPDX-License-Identifier: GPL-2.0-only

#include <linux/kmsg_dump.h>

#include "kiln.h"

KOBJRT_METHOD(kiln, kiln_fire, u8, zone, int, degrees)
{
	return ++self->firings;
}

KOBJRT_METHOD(kiln, kiln_vent)
{
	self->firings = 0;
}

KOBJRT_METHOD(kiln, kiln_shift, s8, by, struct kiln_curve, curve, bool, last)
{
	curve.points[last ? 4 : 0] += by;
	return curve;
}

KOBJRT_METHOD(kiln, kiln_swap, id, load, struct kiln *, other)
{
	return other;
}

KOBJRT_CLASS_METHOD(kiln, kiln_limit)
{
	return 1300;
}

KOBJRT_DEFINE_CLASS(kiln, KOBJRT_METHODS(kiln_fire, kiln_vent, kiln_shift, kiln_swap),
		    KOBJRT_CLASS_METHODS(kiln_limit));

KOBJRT_INIT(kiln_gas)
{
	kiln_ignite(&self->kiln);
	return 0;
}

KOBJRT_DEALLOC(kiln_gas)
{
	kiln_ignite(&self->kiln);
}

KOBJRT_DEFINE_CLASS(kiln_gas, KOBJRT_METHODS(init, dealloc));
KOBJRT_MODULE_CLASSES(kiln, kiln_gas);

static void inner_try(void *data)
{
	struct inner *inner = data;

	current->kunit_test = &inner->test;
	inner->body(&inner->test, inner->kiln);
}

static void inner_catch(void *data)
{
	struct inner *inner = data;

	inner->aborted = true;
}

/* KUnit does not export the type of its own log, so this reads what is new in the kernel's. */
static void read_log(struct inner *inner)
{
	static struct kmsg_dump_iter iter;
	static char line[2048];
	size_t length;

	inner->log[0] = '\0';
	while (kmsg_dump_get_line(&iter, false, line, sizeof(line) - 1, &length)) {
		line[length] = '\0';
		strlcat(inner->log, line, sizeof(inner->log));
	}
}

struct inner *run_inner(struct kunit *test, void (*body)(struct kunit *, struct kiln *))
{
	struct inner *inner = kunit_kzalloc(test, sizeof(*inner), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, inner);
	inner->body = body;
	inner->kiln = test_new(test, kiln);
	kunit_init_test(&inner->test, "meant to fail", NULL);
	/* Newer kernels keep the time limit there. */
	inner->test.try_catch = test->try_catch;
	inner->test.try_catch.test = &inner->test;
	inner->test.try_catch.try = inner_try;
	inner->test.try_catch.catch = inner_catch;
	read_log(inner);
	kunit_try_catch_run(&inner->test.try_catch, inner);
	kunit_cleanup(&inner->test);
	current->kunit_test = test;
	read_log(inner);
	return inner;
}

void kiln_errand(void *data)
{
	struct errand *errand = data;

	WRITE_ONCE(errand->result, kiln_fire(errand->kiln, 1, 100));
	glaze_mix(errand->mock, 5);
}
