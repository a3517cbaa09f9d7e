// SPDX-License-Identifier: GPL-2.0-only
/* Stubs, spies and mocks. */

#include <kobjrt/observe.h>

#include "kiln.h"

long send_longs(id self, SEL sel, long value) KOBJRT_ALIAS(objc_msgSend);

static void results_come_in_turn(struct kunit *test)
{
	struct kiln *kiln = test_new(test, kiln), *other = test_new(test, kiln);
	struct kobjrt_stub *newer;

	kobjrt_stub(test, kiln, kiln_fire, -EBUSY, -EIO, 0);
	KUNIT_EXPECT_EQ(test, kiln_fire(kiln, 0, 0), -EBUSY);
	KUNIT_EXPECT_EQ(test, kiln_fire(other, 0, 0), 1);

	newer = kobjrt_stub(test, kiln, kiln_fire, 7);
	KUNIT_EXPECT_EQ(test, kiln_fire(kiln, 0, 0), 7);
	kobjrt_unstub(newer);
	kobjrt_unstub(newer);
	kobjrt_unstub(NULL);
	KUNIT_EXPECT_EQ(test, kiln_fire(kiln, 0, 0), -EIO);
	KUNIT_EXPECT_EQ(test, kiln_fire(kiln, 0, 0), 0);
	KUNIT_EXPECT_EQ(test, kiln_fire(kiln, 0, 0), 0);
	KUNIT_EXPECT_EQ(test, kiln->firings, 0);
}

static void any_kind_of_method_is_stubbed(struct kunit *test)
{
	struct kiln_curve flat = {}, steep = { { 1, 2, 3, 4, 5 } };
	struct kiln *kiln = test_new(test, kiln);

	kiln->firings = 3;
	kobjrt_stub(test, kiln, kiln_vent);
	kiln_vent(kiln);
	KUNIT_EXPECT_EQ(test, kiln->firings, 3);

	kobjrt_stub(test, kiln, kiln_shift, steep);
	KUNIT_EXPECT_EQ(test, kiln_shift(kiln, 0, flat, false).points[4], 5);

	KUNIT_EXPECT_EQ(test, kiln_cones(kiln), 6);
	kobjrt_stub(test, kiln, kiln_cones, 10);
	KUNIT_EXPECT_EQ(test, kiln_cones(kiln), 10);
}

KOBJRT_HOOK(add_degrees, kiln, kiln_fire, u8, zone, int, degrees)
{
	return degrees + *(int *)data + kobjrt_next(zone, degrees);
}

static void classes_are_stubbed(struct kunit *test)
{
	struct kiln_gas *gas = test_new(test, kiln_gas);
	struct kiln *kiln = test_new(test, kiln);
	struct kobjrt_spy *spy;
	static int extra = 20;

	kobjrt_stub_class(test, kiln, kiln_fire, 1);
	kobjrt_stub_class_with(test, kiln_gas, add_degrees, &extra);
	KUNIT_EXPECT_EQ(test, kiln_fire(kiln, 0, 300), 1);
	KUNIT_EXPECT_EQ(test, kiln_fire(&gas->kiln, 0, 300), 321);

	spy = kobjrt_spy_class(test, KOBJRT_META(kiln), kiln_limit);
	kobjrt_stub_class(test, KOBJRT_META(kiln_gas), kiln_limit, 900);
	KUNIT_EXPECT_EQ(test, kiln_limit(kobjrt_class(kiln_gas)), 900);
	KUNIT_EXPECT_EQ(test, kiln_limit(kobjrt_class(kiln)), 1300);
	kobjrt_stub(test, kobjrt_class(kiln), kiln_limit, 800);
	KUNIT_EXPECT_EQ(test, kiln_limit(kobjrt_class(kiln)), 800);
	KOBJRT_EXPECT_CALLS(test, kobjrt_spy_where(spy, kiln_limit, self, kobjrt_class(kiln)), 2);
}

static void calls_are_read_back(struct kunit *test)
{
	struct kiln *kiln = test_new(test, kiln);
	struct kobjrt_spy *spy = kobjrt_spy(test, kiln, kiln_shift);
	struct kiln_curve curve = { { 1, 2, 3, 4, 5 } }, flat = {};

	kiln_shift(kiln, -2, curve, true);
	kobjrt_stub(test, kiln, kiln_shift, flat);
	kiln_shift(kiln, 9, curve, false);
	kobjrt_spy_stop(spy);
	kiln_shift(kiln, 9, curve, false);

	KUNIT_EXPECT_EQ(test, kobjrt_spy_count(spy), 2);
	KUNIT_EXPECT_PTR_EQ(test, kobjrt_spy_call(spy, kiln_shift, 0)->self, kiln);
	KUNIT_EXPECT_EQ(test, kobjrt_spy_call(spy, kiln_shift, 0)->by, -2);
	KUNIT_EXPECT_EQ(test, kobjrt_spy_call(spy, kiln_shift, 0)->curve.points[4], 5);
	KUNIT_EXPECT_TRUE(test, kobjrt_spy_call(spy, kiln_shift, 0)->last);
	KUNIT_EXPECT_EQ(test, kobjrt_spy_result(spy, kiln_shift, 0).points[4], 3);
	KUNIT_EXPECT_EQ(test, kobjrt_spy_result(spy, kiln_shift, 1).points[4], 0);

	spy = kobjrt_spy_where(spy, kiln_shift, curve, curve, last, false);
	KUNIT_EXPECT_EQ(test, kobjrt_spy_count(spy), 1);
	KUNIT_EXPECT_EQ(test, kobjrt_spy_call(spy, kiln_shift, 0)->by, 9);
}

static void keep_objects(struct kunit *test, struct kiln *kiln)
{
	struct kobjrt_spy *spy = kobjrt_spy(test, kiln, kiln_swap);
	struct kiln *load = make(test, kiln);

	kiln_swap(kiln, kobjrt_id(load), ERR_PTR(-EIO));
	kobjrt_release(load);
	KUNIT_EXPECT_EQ(test, references(kobjrt_spy_call(spy, kiln_swap, 0)->load), 1);
	KUNIT_EXPECT_EQ(test, references(kiln), 2);

	kobjrt_spy_retain(spy, kiln_swap, other);
	kobjrt_spy_retain_result(spy, kiln_swap);
	kiln_swap(kiln, nil, kiln);
	KUNIT_EXPECT_EQ(test, references(kiln), 5);
}

static void objects_are_kept_until_the_end(struct kunit *test)
{
	struct inner *inner = run_inner(test, keep_objects);

	KUNIT_EXPECT_EQ(test, inner->test.status, KUNIT_SUCCESS);
	KUNIT_EXPECT_EQ(test, references(inner->kiln), 1);
}

static void dealloc_can_be_spied_on(struct kunit *test)
{
	struct kobjrt_spy *spy = kobjrt_spy_class(test, kiln_gas, dealloc);

	kobjrt_stub_class(test, kiln_gas, kiln_ignite, 0);
	kobjrt_release_sync(make(test, kiln_gas));
	KOBJRT_EXPECT_CALLS(test, spy, 1);
}

static void true_expectations_pass(struct kunit *test)
{
	struct kiln *kiln = test_new(test, kiln), *other = test_new(test, kiln);
	struct kobjrt_spy *fires = kobjrt_spy(test, kiln, kiln_fire, 2);
	struct kobjrt_spy *vents = kobjrt_spy(test, other, kiln_vent);

	KOBJRT_EXPECT_NO_CALLS(test, fires);
	KOBJRT_EXPECT_CALLS_AT_END(test, fires, 1000);
	KOBJRT_EXPECT_MIN_CALLS_AT_END(test, kobjrt_spy_where(fires, kiln_fire, zone, 1), 1);
	KOBJRT_EXPECT_NO_CALLS_AT_END(test, kobjrt_spy(test, kiln, kiln_vent));
	KOBJRT_EXPECT_ORDER_AT_END(test, fires, vents, fires);

	kiln_fire(kiln, 1, 100);
	kiln_vent(other);
	for (int i = 1; i < 1000; i++)
		kiln_fire(kiln, 2, i);
	KOBJRT_EXPECT_MIN_CALLS(test, fires, 999);
	KUNIT_EXPECT_EQ(test, kobjrt_spy_count(fires), 1000);
	KUNIT_EXPECT_EQ(test, kobjrt_spy_call(fires, kiln_fire, 1)->degrees, 1);
}

/* The test that waits for a worker's call. */
static struct {
	struct kunit *test;
	struct task_struct *task;
	bool in_cleanup;
} waiter;

static void fire_later(struct work_struct *work)
{
	test_wait_until(waiter.test, test_is_sleeping(waiter.task));
	kiln_errand(container_of(work, struct errand, work));
}

static void sends_come_from_anywhere(struct kunit *test)
{
	struct errand errand = { .kiln = test_new(test, kiln), .mock = kobjrt_mock(test, glaze) };
	struct kobjrt_spy *fires = kobjrt_spy(test, errand.kiln, kiln_fire);
	struct kobjrt_spy *mixes = kobjrt_spy(test, errand.mock, glaze_mix);

	kobjrt_stub(test, errand.kiln, kiln_fire, 10, 11, 12, 13, 14);
	kobjrt_stub(test, errand.mock, glaze_mix, 0);
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		test_run_in(test, context, kiln_errand, &errand);
		KUNIT_EXPECT_EQ(test, errand.result, 10 + context);
		KUNIT_EXPECT_EQ(test, kobjrt_spy_result(fires, kiln_fire, context), 10 + context);
	}

	waiter.test = test;
	waiter.task = current;
	INIT_WORK_ONSTACK(&errand.work, fire_later);
	schedule_work(&errand.work);
	KUNIT_EXPECT_TRUE(test, KOBJRT_AWAIT_CALLS(test, mixes, TEST_CONTEXTS + 1, 60000));
	KUNIT_EXPECT_EQ(test, READ_ONCE(errand.result), 14);
	flush_work(&errand.work);
	destroy_work_on_stack(&errand.work);
}

static struct errand straggler;
static DECLARE_COMPLETION(straggler_entered);

KOBJRT_HOOK(fire_slowly, kiln, kiln_fire, u8, zone, int, degrees)
{
	complete(&straggler_entered);
	test_wait_until(waiter.test, READ_ONCE(waiter.in_cleanup));
	test_wait_until_blocked(waiter.test, waiter.task);
	return ++self->firings;
}

static void signal_cleanup(void *unused)
{
	WRITE_ONCE(waiter.in_cleanup, true);
}

/* It aborts, by reading a call that was never made. */
static void leave_a_call_behind(struct kunit *test, struct kiln *kiln)
{
	struct kobjrt_spy *spy = kobjrt_spy(test, kiln, kiln_fire);

	kobjrt_stub_with(test, kiln, fire_slowly, NULL);
	KUNIT_ASSERT_EQ(test, kunit_add_action(test, signal_cleanup, NULL), 0);
	straggler.kiln = kiln;
	schedule_work(&straggler.work);
	wait_for_completion(&straggler_entered);
	kobjrt_spy_result(spy, kiln_fire, 1);
}

static void the_end_waits_for_calls(struct kunit *test)
{
	struct inner *inner;

	waiter.test = test;
	waiter.task = current;
	waiter.in_cleanup = false;
	INIT_WORK(&straggler.work, fire_later);
	inner = run_inner(test, leave_a_call_behind);
	KUNIT_EXPECT_TRUE(test, inner->aborted);
	KUNIT_EXPECT_EQ(test, inner->kiln->firings, 1);
	flush_work(&straggler.work);
}

KOBJRT_HOOK(count_sets, gauge, gauge_set_level, s16, value)
{
	++*(int *)data;
	kobjrt_next(value);
}

static void layers_come_off_in_any_order(struct kunit *test)
{
	static const char * const orders[] = {
		"0123", "0132", "0213", "0231", "0312", "0321", "1023", "1032",
		"1203", "1230", "1302", "1320", "2013", "2031", "2103", "2130",
		"2301", "2310", "3012", "3021", "3102", "3120", "3201", "3210",
	};
	struct kobjrt_object *observer = kobjrt_mock(test, mixable);
	struct gauge *gauge = test_new(test, gauge);
	struct kobjrt_spy *told;
	static int hooked;

	kobjrt_mock_method(test, observer, kobjrt_value_changed);
	kobjrt_stub(test, observer, kobjrt_value_changed);
	told = kobjrt_spy(test, observer, kobjrt_value_changed, 0);

	for (int i = 0; i < ARRAY_SIZE(orders); i++) {
		struct kobjrt_stub *stub = kobjrt_stub(test, gauge, gauge_set_level);
		struct kobjrt_spy *spy = kobjrt_spy(test, gauge, gauge_set_level);
		struct kobjrt_hook *hook = test_hook(test, kobjrt_hook_object(gauge, count_sets,
									      &hooked));
		bool on[4] = { true, true, true, true };

		KUNIT_ASSERT_EQ(test, kobjrt_observe(observer, gauge, "level", 0, NULL), 0);
		for (const char *next = orders[i]; *next; next++) {
			unsigned long spied = kobjrt_spy_count(spy), heard = kobjrt_spy_count(told);

			on[*next - '0'] = false;
			if (*next == '0')
				kobjrt_unstub(stub);
			else if (*next == '1')
				kobjrt_spy_stop(spy);
			else if (*next == '2')
				test_unhook(test, hook);
			else
				KUNIT_EXPECT_EQ(test, kobjrt_unobserve(observer, gauge, "level"),
						0);

			gauge->level = 0;
			hooked = 0;
			gauge_set_level(gauge, 1);
			KUNIT_EXPECT_EQ(test, gauge->level, !on[0]);
			KOBJRT_EXPECT_CALLS(test, spy, spied + on[1]);
			KUNIT_EXPECT_EQ(test, hooked, on[2]);
			KOBJRT_EXPECT_CALLS(test, told, heard + on[3]);
		}
	}
}

static void mocks_follow_their_protocol(struct kunit *test)
{
	struct kobjrt_object *mock = kobjrt_mock(test, glaze), *other = kobjrt_mock(test, glaze);
	Class cls = object_getClass(kobjrt_id(mock));

	KUNIT_EXPECT_TRUE(test, kobjrt_conforms(mock, glaze) && kobjrt_conforms(mock, mixable));
	KUNIT_EXPECT_TRUE(test, kobjrt_responds(mock, glaze_dip));
	KUNIT_EXPECT_TRUE(test, kobjrt_responds(mock, glaze_mix));
	KUNIT_EXPECT_TRUE(test, kobjrt_responds(cls, glaze_kinds));
	KUNIT_EXPECT_FALSE(test, kobjrt_responds(mock, glaze_gloss));
	KUNIT_EXPECT_EQ(test, glaze_gloss(mock), 50);

	kobjrt_mock_method(test, mock, glaze_gloss);
	kobjrt_stub(test, mock, glaze_gloss, 90);
	KUNIT_EXPECT_TRUE(test, kobjrt_responds(mock, glaze_gloss));
	KUNIT_EXPECT_FALSE(test, kobjrt_responds(other, glaze_gloss));
	KUNIT_EXPECT_EQ(test, glaze_gloss(mock), 90);

	kobjrt_stub(test, cls, glaze_kinds, 4);
	KUNIT_EXPECT_EQ(test, glaze_kinds(cls), 4);
}

static void older_things_may_retain_a_mock(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge);

	gauge_set_anything(gauge, kobjrt_id(kobjrt_mock(test, glaze)));
	KUNIT_EXPECT_EQ(test, references(gauge->anything), 2);
}

/* Its init and its dealloc send an abstract selector. */
static void abstract_classes_are_mocked(struct kunit *test)
{
	struct kiln *kiln = &kobjrt_mock_class(test, kiln_gas)->kiln;

	kobjrt_stub(test, kiln, kiln_ignite, -EIO);
	KUNIT_EXPECT_EQ(test, kiln_ignite(kiln), -EIO);
	KUNIT_EXPECT_EQ(test, kiln_fire(kiln, 0, 0), 1);
}

static void negate(void *data, struct kobjrt_invocation *send)
{
	long value = -*(const long *)kobjrt_invocation_argument(send, 2);

	kobjrt_invocation_set_result(send, &value, sizeof(value));
}

static void plain_selectors_work(struct kunit *test)
{
	id mock = kobjrt_mock_of(test, kobjrt_class(NSObject), NULL);
	SEL sel = S("soakFor:");
	struct kobjrt_spy *spy;

	kobjrt_mock_method_sel(test, mock, sel, "q@:q");
	spy = kobjrt_spy_sel(test, KOBJRT_ON_OBJECT(mock, sel));
	kobjrt_stub_sel(test, KOBJRT_ON_CLASS(object_getClass(mock), sel), long, 5, 6);
	KUNIT_EXPECT_EQ(test, send_longs(mock, sel, 1), 5);
	KUNIT_EXPECT_EQ(test, send_longs(mock, sel, 2), 6);
	kobjrt_stub_sel_with(test, KOBJRT_ON_OBJECT(mock, sel), negate, NULL);
	KUNIT_EXPECT_EQ(test, send_longs(mock, sel, 3), -3);

	KUNIT_EXPECT_EQ(test, kobjrt_spy_value(spy, 2, KOBJRT_SPY_RESULT, long), -3);
	spy = kobjrt_spy_where_value(spy, KOBJRT_SPY_RESULT, long, 6);
	KUNIT_EXPECT_EQ(test, kobjrt_spy_value(spy, 0, 2, long), 2);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(results_come_in_turn),
	KUNIT_CASE(any_kind_of_method_is_stubbed),
	KUNIT_CASE(classes_are_stubbed),
	KUNIT_CASE(calls_are_read_back),
	KUNIT_CASE(objects_are_kept_until_the_end),
	KUNIT_CASE(dealloc_can_be_spied_on),
	KUNIT_CASE(true_expectations_pass),
	KUNIT_CASE(sends_come_from_anywhere),
	KUNIT_CASE(the_end_waits_for_calls),
	KUNIT_CASE(layers_come_off_in_any_order),
	KUNIT_CASE(mocks_follow_their_protocol),
	KUNIT_CASE(older_things_may_retain_a_mock),
	KUNIT_CASE(abstract_classes_are_mocked),
	KUNIT_CASE(plain_selectors_work),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-mock", .test_cases = cases };

kunit_test_suite(suite);
