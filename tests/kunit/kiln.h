/* SPDX-License-Identifier: GPL-2.0-only */
/* Something to stub and to mock, and a way to run a test that is meant to fail. */
#ifndef _KOBJRT_TEST_KILN_H
#define _KOBJRT_TEST_KILN_H

#include <kobjrt/mock.h>

#include "gauge.h"

struct kiln { struct kobjrt_object obj; int firings; };
struct kiln_gas { struct kiln kiln; };
struct kiln_curve { long points[5]; };

KOBJRT_DECLARE_CLASS(kiln, NSObject);
KOBJRT_DECLARE_CLASS(kiln_gas, kiln);

KOBJRT_SELECTOR_ERRNO(kiln, kiln_fire, KOBJRT_ATOMIC, u8, zone, int, degrees);
KOBJRT_SELECTOR_VOID(kiln, kiln_vent, KOBJRT_ATOMIC);
KOBJRT_SELECTOR_VALUE(kiln, kiln_shift, KOBJRT_ATOMIC, struct kiln_curve, (struct kiln_curve){},
		      s8, by, struct kiln_curve, curve, bool, last);
KOBJRT_SELECTOR_POINTER(kiln, kiln_swap, KOBJRT_ATOMIC, struct kiln *, id, load,
			struct kiln *, other);
KOBJRT_SELECTOR_VALUE(kiln, kiln_cones, KOBJRT_OPTIONAL, int, 6);
KOBJRT_SELECTOR_VALUE(KOBJRT_META(kiln), kiln_limit, KOBJRT_ATOMIC, int, 0);
/* Abstract. */
KOBJRT_SELECTOR_ERRNO(kiln, kiln_ignite, KOBJRT_ATOMIC);

KOBJRT_SELECTOR_ERRNO(NSObject, glaze_mix, KOBJRT_ATOMIC, int, grams);
KOBJRT_SELECTOR_ERRNO(NSObject, glaze_dip, KOBJRT_ATOMIC);
KOBJRT_SELECTOR_VALUE(NSObject, glaze_gloss, KOBJRT_OPTIONAL, int, 50);
KOBJRT_SELECTOR_VALUE(KOBJRT_META(NSObject), glaze_kinds, KOBJRT_ATOMIC, int, 0);
KOBJRT_DECLARE_PROTOCOL(mixable, KOBJRT_SELECTORS(glaze_mix), KOBJRT_CLASS_SELECTORS(glaze_kinds));
KOBJRT_DECLARE_PROTOCOL(glaze, KOBJRT_PROTOCOLS(mixable), KOBJRT_SELECTORS(glaze_dip, glaze_gloss));

/* An inner test. It may use @kiln, which outlasts it. */
struct inner {
	struct kunit test;
	void (*body)(struct kunit *test, struct kiln *kiln);
	struct kiln *kiln;
	bool aborted;
	char log[4096];
};

struct inner *run_inner(struct kunit *test, void (*body)(struct kunit *, struct kiln *));

#define EXPECT_SAID(test, inner, text)					\
	KUNIT_EXPECT_NOT_NULL_MSG(test, strstr((inner)->log, text), "nothing says \"%s\"", text)

static inline long references(void *obj)
{
	return send_long(obj, S("retainCount"));
}

struct errand {
	struct work_struct work;
	struct kiln *kiln;
	struct kobjrt_object *mock;
	int result;
};

/* Send to both the kiln and the mock of an errand. */
void kiln_errand(void *data);

#endif /* _KOBJRT_TEST_KILN_H */
