// SPDX-License-Identifier: GPL-2.0-only

#include <kobjrt/mock.h>

#include "gauge.h"

static void the_limit_itself_is_allowed(struct kunit *test)
{
	struct gauge *gauge = kobjrt_mock_class(test, gauge);
	struct kobjrt_spy *reads = kobjrt_spy(test, gauge, gauge_read);

	kobjrt_stub(test, gauge, gauge_read, 100, 101);
	KUNIT_EXPECT_EQ(test, gauge_check(gauge), 0);
	KUNIT_EXPECT_EQ(test, gauge_check(gauge), -ERANGE);
	KOBJRT_EXPECT_CALLS(test, reads, 2);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(the_limit_itself_is_allowed),
	{}
};

static struct kunit_suite suite = { .name = "gauge", .test_cases = cases };
kunit_test_suite(suite);

MODULE_DESCRIPTION("Tests of the gauge");
MODULE_LICENSE("GPL");
