// SPDX-License-Identifier: GPL-2.0-only
/* How stubs, spies and mocks fail a test. Each mistake is made in a test inside the test. */

#include <kunit/device.h>
#include <kobjrt/device.h>
#include <kobjrt/observe.h>

#include "kiln.h"

/* A spy that has seen two calls. A stub is left for the end of the test to undo. */
static struct kobjrt_spy *fired(struct kunit *test, struct kiln *kiln, unsigned int capacity)
{
	struct kobjrt_spy *spy = kobjrt_spy(test, kiln, kiln_fire, capacity);

	kiln_fire(kiln, 1, 600);
	kiln_fire(kiln, 2, 900);
	kobjrt_stub(test, kiln, kiln_fire, -EIO);
	return spy;
}

static struct kobjrt_spy *in_zone(struct kobjrt_spy *spy, u8 number)
{
	return kobjrt_spy_where(spy, kiln_fire, zone, number);
}

KOBJRT_HOOK(assert_cold, kiln, kiln_fire, u8, zone, int, degrees)
{
	struct kunit *test = data;

	KUNIT_ASSERT_EQ(test, degrees, 0);
	return 0;
}

/* It needs the result of the call that it is in. */
KOBJRT_HOOK(read_too_soon, kiln, kiln_fire, u8, zone, int, degrees)
{
	return kobjrt_spy_result(data, kiln_fire, 0);
}

#define MISTAKE(name) static void name(struct kunit *test, struct kiln *kiln)

enum { TOO_MANY_LINE = __LINE__ + 3 };
MISTAKE(too_many)
{
	KOBJRT_EXPECT_CALLS(test, fired(test, kiln, 8), 1);
}

MISTAKE(too_few)
{
	KOBJRT_EXPECT_MIN_CALLS(test, fired(test, kiln, 8), 3);
}

MISTAKE(other_arguments)
{
	KOBJRT_EXPECT_CALLS(test, in_zone(fired(test, kiln, 8), 3), 1);
}

MISTAKE(never_at_end)
{
	KOBJRT_EXPECT_NO_CALLS_AT_END(test, kobjrt_spy(test, kiln, kiln_fire));
	fired(test, kiln, 8);
}

MISTAKE(wrong_order)
{
	struct kobjrt_spy *spy = fired(test, kiln, 8);

	KOBJRT_EXPECT_ORDER(test, in_zone(spy, 2), in_zone(spy, 1));
}

MISTAKE(missing_step_at_end)
{
	KOBJRT_EXPECT_ORDER_AT_END(test, fired(test, kiln, 8), kobjrt_spy(test, kiln, kiln_vent));
}

MISTAKE(nobody_calls)
{
	if (KOBJRT_AWAIT_CALLS(test, fired(test, kiln, 8), 3, 0))
		KUNIT_FAIL_AND_ABORT(test, "it returned true");
}

MISTAKE(lost_call_may_match)
{
	KOBJRT_EXPECT_NO_CALLS(test, in_zone(fired(test, kiln, 1), 2));
}

MISTAKE(lost_call_is_read)
{
	kobjrt_spy_result(fired(test, kiln, 1), kiln_fire, 1);
}

MISTAKE(lost_call_is_counted)
{
	kobjrt_spy_count(in_zone(fired(test, kiln, 1), 2));
}

MISTAKE(no_such_call)
{
	kobjrt_spy_result(fired(test, kiln, 8), kiln_fire, 2);
}

MISTAKE(no_result_yet)
{
	kobjrt_stub_with(test, kiln, read_too_soon, kobjrt_spy(test, kiln, kiln_fire));
	kiln_fire(kiln, 0, 0);
}

MISTAKE(other_selector)
{
	kobjrt_spy_result(fired(test, kiln, 8), kiln_cones, 0);
}

MISTAKE(no_spy)
{
	kobjrt_spy_count(NULL);
}

MISTAKE(huge_spy)
{
	fired(test, kiln, KOBJRT_MAX_SPY_CAPACITY + 1);
}

MISTAKE(no_object)
{
	kobjrt_stub(test, (struct kiln *)NULL, kiln_fire, 0);
}

MISTAKE(no_method)
{
	kobjrt_spy_sel(test, KOBJRT_ON_OBJECT(kobjrt_id(kiln), S("anneal")));
}

MISTAKE(result_size)
{
	kobjrt_stub_sel(test, KOBJRT_ON_OBJECT(kobjrt_id(kiln), kobjrt_sel(kiln_fire)), long, 0);
}

MISTAKE(argument_size)
{
	kobjrt_spy_where_value(fired(test, kiln, 8), 2, int, 1);
}

MISTAKE(too_many_stubs)
{
	for (int i = 0; i <= KOBJRT_MAX_HOOKS; i++)
		kobjrt_stub(test, kiln, kiln_fire, -EIO);
}

MISTAKE(data_on_stack)
{
	int extra = 0;

	kobjrt_stub_with(test, kiln, assert_cold, &extra);
}

MISTAKE(assertion_in_a_stub)
{
	fired(test, kiln, 8);
	kobjrt_stub_with(test, kiln, assert_cold, test);
	kiln_fire(kiln, 0, 1);
}

MISTAKE(unexpected_call)
{
	KUNIT_ASSERT_EQ(test, glaze_mix(kobjrt_mock(test, glaze), 7), -EOPNOTSUPP);
}

MISTAKE(unexpected_in_each_context)
{
	struct errand errand = { .mock = kobjrt_mock(test, glaze) };

	for (int context = 0; context < TEST_CONTEXTS; context++)
		test_run_in(test, context, kiln_errand, &errand);
	glaze_kinds(object_getClass(kobjrt_id(errand.mock)));
}

MISTAKE(unknown_selector)
{
	send_void(kobjrt_id(kobjrt_mock(test, glaze)), S("anneal"));
}

MISTAKE(abstract_call)
{
	KUNIT_ASSERT_EQ(test, kiln_ignite(kobjrt_mock_class(test, kiln)), -EOPNOTSUPP);
}

MISTAKE(not_a_mock)
{
	kobjrt_mock_method(test, kiln, kiln_cones);
}

MISTAKE(mock_of_nothing)
{
	kobjrt_mock_of(test, Nil, NULL);
}

MISTAKE(mock_method_without_types)
{
	kobjrt_mock_method_sel(test, kobjrt_id(kobjrt_mock(test, glaze)), S("anneal"), "{");
}

MISTAKE(no_such_value)
{
	kobjrt_spy_where_value(fired(test, kiln, 8), 9, int, 1);
}

MISTAKE(no_handler)
{
	kobjrt_stub_sel_with(test, KOBJRT_ON_OBJECT(kobjrt_id(kiln), kobjrt_sel(kiln_fire)),
			     NULL, NULL);
}

static const struct mistake {
	const char *name;
	void (*body)(struct kunit *test, struct kiln *kiln);
	bool aborts;
	const char *says[2];
} mistakes[] = {
#define FAILS(name, ...)	{ #name, name, false, { __VA_ARGS__ } }
#define ABORTS(name, ...)	{ #name, name, true, { __VA_ARGS__ } }
	FAILS(too_many, "Expected 1 call of -[kiln kiln_fire::], but saw 2", "(2, 900) = 2"),
	FAILS(too_few, "at least 3 calls of -[kiln kiln_fire::], but saw 2"),
	FAILS(other_arguments, "kiln_fire::](3, any), but saw 0", "(1, 600) = 1"),
	FAILS(never_at_end, "Expected 0 calls of -[kiln kiln_fire::], but saw 2"),
	FAILS(wrong_order, "step 2 of 2, -[kiln kiln_fire::](1, any), after", "only earlier"),
	FAILS(missing_step_at_end, "step 2 of 2, -[kiln kiln_vent]", "nowhere"),
	FAILS(nobody_calls, "to return within 0 ms, but saw 2"),
	FAILS(lost_call_may_match, "saw 0 or more", "lost 1 past its capacity of 1"),
	ABORTS(lost_call_is_read, "past its capacity of 1"),
	ABORTS(lost_call_is_counted, "past its capacity of 1"),
	ABORTS(no_such_call, "call number 2 of -[kiln kiln_fire::], but saw 2"),
	ABORTS(no_result_yet, "has not returned"),
	ABORTS(other_selector, "a spy on kiln_cones, but it is on -[kiln kiln_fire::]"),
	ABORTS(no_spy, "Expected a spy"),
	ABORTS(huge_spy, "65536 calls at most"),
	ABORTS(no_object, "it is nil"),
	ABORTS(no_method, "-[kiln anneal], but there is none"),
	ABORTS(result_size, "has 4 bytes, not 8"),
	ABORTS(argument_size, "has 1 bytes, not 4"),
	ABORTS(too_many_stubs, "Cannot hook -[kiln kiln_fire::]"),
	ABORTS(data_on_stack, "the test's stack"),
	ABORTS(assertion_in_a_stub, "degrees == 0"),
	FAILS(unexpected_call, "1 had none", "_glaze glaze_mix:](7)"),
	FAILS(unexpected_in_each_context, "5 had none", "glaze_mix:](5)"),
	FAILS(unknown_selector, "1 had none", "_glaze anneal]"),
	FAILS(abstract_call, "1 had none", "_kiln kiln_ignite]"),
	ABORTS(not_a_mock, "Expected a mock, but it is a kiln"),
	ABORTS(mock_of_nothing, "Expected a kind of NSObject to mock"),
	ABORTS(mock_method_without_types, "Cannot add", "_glaze anneal]"),
	ABORTS(no_such_value, "has no value 9"),
	ABORTS(no_handler, "Expected a handler"),
};

KUNIT_ARRAY_PARAM_DESC(mistakes, mistakes, name);

static void expect_undone(struct kunit *test, struct kiln *kiln)
{
	kiln->firings = 0;
	KUNIT_EXPECT_EQ(test, kiln_fire(kiln, 0, 0), 1);
	KUNIT_EXPECT_EQ(test, references(kiln), 1);
}

static void mistake_is_reported(struct kunit *test)
{
	const struct mistake *mistake = test->param_value;
	struct inner *inner = run_inner(test, mistake->body);

	KUNIT_EXPECT_EQ(test, inner->test.status, KUNIT_FAILURE);
	KUNIT_EXPECT_EQ(test, inner->aborted, mistake->aborts);
	EXPECT_SAID(test, inner, "FAILED at " __FILE__);
	for (int i = 0; i < ARRAY_SIZE(mistake->says) && mistake->says[i]; i++)
		EXPECT_SAID(test, inner, mistake->says[i]);
	expect_undone(test, inner->kiln);
}

static void failures_name_their_line(struct kunit *test)
{
	struct inner *inner = run_inner(test, too_many);
	char place[48];

	sprintf(place, "/mock_failure.c:%d\n", TOO_MANY_LINE);
	EXPECT_SAID(test, inner, place);
}

static struct kobjrt_object *leaked;

MISTAKE(leak_a_mock)
{
	leaked = kobjrt_retain(kobjrt_mock(test, glaze));
}

static void leaked_mock_is_reported_and_harmless(struct kunit *test)
{
	struct inner *inner = run_inner(test, leak_a_mock);
	Class cls = object_getClass(kobjrt_id(leaked));

	KUNIT_EXPECT_EQ(test, inner->test.status, KUNIT_FAILURE);
	EXPECT_SAID(test, inner, "is still in use");
	KUNIT_EXPECT_EQ(test, glaze_dip(leaked), -EOPNOTSUPP);
	kobjrt_release_sync(leaked);
	KUNIT_EXPECT_EQ(test, objc_disposeClassPair(cls), 0);
}

static void set_up_everything(struct kunit *test, struct kiln *kiln)
{
	test_start_failing();
	kobjrt_mock(test, glaze);
	KOBJRT_EXPECT_CALLS_AT_END(test, in_zone(fired(test, kiln, 8), 1), 1);
	test_stop_failing();
}

static bool attempt_everything(struct kunit *test, void *unused)
{
	struct inner *inner = run_inner(test, set_up_everything);

	if (inner->aborted)
		test_stop_failing();
	KUNIT_EXPECT_EQ(test, inner->test.status, inner->aborted ? KUNIT_FAILURE : KUNIT_SUCCESS);
	expect_undone(test, inner->kiln);
	return !inner->aborted;
}

static void lack_of_memory_aborts_cleanly(struct kunit *test)
{
	KUNIT_EXPECT_GT(test, test_fail_each_allocation(test, attempt_everything, NULL), 10);
}

KOBJRT_HOOK(assert_nothing_changes, NSObject, kobjrt_value_changed,
	    const struct kobjrt_value_change *, change)
{
	struct kunit *test = data;

	KUNIT_ASSERT_NULL_MSG(test, change, "it has changed\n");
}

static struct gauge *managed;

static void relay(id self, SEL _cmd)
{
	gauge_set_total(managed, 1);
}

/* The thread ends inside a pool, a gate, a device-managed object, hooks and an observer. */
MISTAKE(assertion_deep_inside)
{
	struct kobjrt_object *observer = kobjrt_mock(test, mixable);

	kobjrt_mock_method(test, observer, kobjrt_value_changed);
	kobjrt_stub_with(test, observer, assert_nothing_changes, test);
	KUNIT_ASSERT_EQ(test, kobjrt_observe(observer, managed, "total", 0, NULL), 0);

	objc_autoreleasePoolPush();
	objc_retainAutorelease(kobjrt_id(kiln));
	send_void(kobjrt_id(kiln), S("kiln_relay"));
}

static void an_assertion_unwinds_the_runtime(struct kunit *test)
{
	struct device *dev = test_made(test, kunit_device_register(test, "kobjrt-kiln"));
	struct inner *inner;

	managed = devm_kobjrt_new(dev, gauge);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, managed);
	test_add_method(test, kobjrt_class(NSObject), S("kiln_relay"), relay, "v@:");

	inner = run_inner(test, assertion_deep_inside);
	KUNIT_EXPECT_TRUE(test, inner->aborted);
	EXPECT_SAID(test, inner, "it has changed");
	KUNIT_EXPECT_NULL(test, strstr(inner->log, "still in use"));
	KUNIT_EXPECT_EQ(test, references(managed), 1);
	expect_undone(test, inner->kiln);
	/* This waits for the calls in the object, as unloading does for those in the gate. */
	kunit_device_unregister(test, dev);
}

MISTAKE(skip_in_a_pool)
{
	guard(kobjrt_pool)();
	objc_retainAutorelease(kobjrt_id(kiln));
	if (kobjrt_in_pool())
		kunit_skip(test, "on purpose");
}

static void a_skip_unwinds_too(struct kunit *test)
{
	struct inner *inner = run_inner(test, skip_in_a_pool);

	KUNIT_EXPECT_EQ(test, inner->test.status, KUNIT_SKIPPED);
	expect_undone(test, inner->kiln);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_PARAM(mistake_is_reported, mistakes_gen_params),
	KUNIT_CASE(failures_name_their_line),
	KUNIT_CASE(leaked_mock_is_reported_and_harmless),
	KUNIT_CASE_SLOW(lack_of_memory_aborts_cleanly),
	KUNIT_CASE(an_assertion_unwinds_the_runtime),
	KUNIT_CASE(a_skip_unwinds_too),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-mock-failure", .test_cases = cases };

kunit_test_suite(suite);
