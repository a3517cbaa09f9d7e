// SPDX-License-Identifier: GPL-2.0-only
/* Selectors: one for each name, however many there are. */

#include "buckets.h"

static void names_are_interned(struct kunit *test)
{
	char name[] = "selector_name:";
	SEL sel = S(name);

	name[sizeof(name) - 2] = '\0';
	KUNIT_EXPECT_TRUE(test, sel_isEqual(sel, S("selector_name:")));
	KUNIT_EXPECT_FALSE(test, sel_isEqual(sel, S(name)));
	KUNIT_EXPECT_STREQ(test, sel_getName(sel), "selector_name:");
	KUNIT_EXPECT_STREQ(test, sel_getName(S("odd\n \"name\xff")), "odd\n \"name\xff");
}

static void bad_input(struct kunit *test)
{
	char *name = kunit_kzalloc(test, KOBJRT_MAX_NAME + 2, GFP_KERNEL);

	KUNIT_EXPECT_NULL(test, S(NULL));
	KUNIT_EXPECT_NULL(test, S(""));
	KUNIT_EXPECT_STREQ(test, sel_getName(NULL), "<null selector>");
	KUNIT_EXPECT_STREQ(test, sel_getName((SEL)3), "<invalid selector>");
	KUNIT_EXPECT_STREQ(test, sel_getName((SEL)BIT(40)), "<invalid selector>");

	KUNIT_ASSERT_NOT_NULL(test, name);
	memset(name, 's', KOBJRT_MAX_NAME);
	KUNIT_EXPECT_STREQ(test, sel_getName(S(name)), name);
	name[KOBJRT_MAX_NAME] = 's';
	KUNIT_EXPECT_NULL(test, S(name));
}

static void register_hash(void *sel)
{
	*(SEL *)sel = S("hash");
}

static void known_name_in_a_hard_interrupt(struct kunit *test)
{
	SEL sel = NULL;

	test_run_in(test, TEST_HARDIRQ, register_hash, &sel);
	KUNIT_EXPECT_STREQ(test, sel_getName(sel), "hash");
}

static bool try_register(struct kunit *test, void *unused)
{
	static int attempts;
	char name[32];
	SEL sel;

	snprintf(name, sizeof(name), "selector_starved_%d", attempts++);
	test_start_failing();
	sel = S(name);
	test_stop_failing();
	KUNIT_EXPECT_STREQ(test, sel_getName(sel ?: S(name)), name);
	return sel;
}

static void out_of_memory(struct kunit *test)
{
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_register, NULL), 2);
}

/* The two selectors would be the same if their numbers had 16 bits. */
static void more_than_65536(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "selector_rich");
	SEL first = test_numbered_selector(test, "selector", 0), last = NULL;
	id obj = test_instance(test, cls);

	for (int i = 1; i <= 65536; i++) {
		last = test_numbered_selector(test, "selector", i);
		cond_resched();
	}
	KUNIT_EXPECT_EQ(test, (long)last - (long)first, 65536 * sizeof(struct bucket_t));
	KUNIT_EXPECT_STREQ(test, sel_getName(last), "selector_65536");
	KUNIT_EXPECT_PTR_EQ(test, S("selector_0"), first);

	test_add_method(test, cls, first, return_1, "q@:");
	test_add_method(test, cls, last, return_2, "q@:");
	for (int warm = 0; warm < 2; warm++) {
		KUNIT_EXPECT_EQ(test, send_long(obj, first), 1);
		KUNIT_EXPECT_EQ(test, send_long(obj, last), 2);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(names_are_interned),
	KUNIT_CASE(bad_input),
	KUNIT_CASE(known_name_in_a_hard_interrupt),
	KUNIT_CASE(out_of_memory),
	KUNIT_CASE_SLOW(more_than_65536),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-selector", .test_cases = cases };
kunit_test_suite(suite);
