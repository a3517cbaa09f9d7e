// SPDX-License-Identifier: GPL-2.0-only
/* Sets from inside observers: the order of notifications, and the limit on nesting. */

#include <kobjrt/observe.h>

#include "gauge.h"

#define MAX_CHANGES 8

struct nesting_observer {
	struct kobjrt_object obj;
	void (*callback)(struct nesting_observer *self, const struct kobjrt_value_change *change);
	struct gauge *target;
	int limit;
	int call_count;
	bool has_wrong_context;
	struct { int old, new; } changes[MAX_CHANGES];
	int last_level;
};

KOBJRT_DECLARE_CLASS(nesting_observer, NSObject);

KOBJRT_METHOD(nesting_observer, kobjrt_value_changed, const struct kobjrt_value_change *, change)
{
	if (self->call_count < MAX_CHANGES) {
		self->changes[self->call_count].old = change->old->signed_number;
		self->changes[self->call_count].new = change->new->signed_number;
	}
	self->call_count++;
	WRITE_ONCE(self->last_level, change->new->signed_number);
	if (self->callback)
		self->callback(self, change);
	self->has_wrong_context |= change->context != self;
}

KOBJRT_DEFINE_CLASS(nesting_observer, KOBJRT_METHODS(kobjrt_value_changed));
KOBJRT_MODULE_CLASSES(nesting_observer);

static struct nesting_observer *add_observer(struct kunit *test, struct gauge *gauge,
					     unsigned int flags)
{
	struct nesting_observer *observer = make(test, nesting_observer);

	test_release_later(test, kobjrt_id(observer));
	observer->target = gauge;
	KUNIT_ASSERT_EQ(test, kobjrt_observe(observer, gauge, "level", flags, observer), 0);
	return observer;
}

static void clamp_level(struct nesting_observer *self, const struct kobjrt_value_change *change)
{
	if (change->new->signed_number > self->limit)
		gauge_set_level(self->target, min_t(int, gauge_level(self->target), self->limit));
}

static void copy_level(struct nesting_observer *self, const struct kobjrt_value_change *change)
{
	gauge_set_level(self->target, change->new->signed_number);
}

static void increment_level(struct nesting_observer *self, const struct kobjrt_value_change *change)
{
	gauge_set_level(self->target, change->new->signed_number + 1);
}

static void set_level_250(void *gauge)
{
	gauge_set_level(gauge, 250);
}

/* Each change starts at the value that the one before ended at, and the last is current. */
static void expect_ordered_changes(struct kunit *test, struct nesting_observer *observer,
				   struct gauge *gauge)
{
	int level = 0;

	KUNIT_ASSERT_LE(test, observer->call_count, MAX_CHANGES);
	for (int i = 0; i < observer->call_count; i++) {
		KUNIT_EXPECT_EQ_MSG(test, observer->changes[i].old, level, "change %d", i);
		level = observer->changes[i].new;
	}
	KUNIT_EXPECT_EQ(test, level, gauge->level);
	KUNIT_EXPECT_FALSE(test, observer->has_wrong_context);
}

static void nested_set_is_notified_in_order(struct kunit *test)
{
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		struct gauge *gauge = test_new(test, gauge);
		struct nesting_observer *observers[3];

		for (int i = 0; i < ARRAY_SIZE(observers); i++)
			observers[i] = add_observer(test, gauge, 0);
		observers[1]->callback = clamp_level;
		observers[1]->limit = 100;
		test_run_in(test, context, set_level_250, gauge);
		KUNIT_EXPECT_EQ(test, gauge->level, 100);
		for (int i = 0; i < ARRAY_SIZE(observers); i++) {
			KUNIT_EXPECT_EQ(test, observers[i]->call_count, 2);
			expect_ordered_changes(test, observers[i], gauge);
		}
	}
}

static void sets_by_two_observers_are_notified_in_order(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge);
	struct nesting_observer *observers[3];

	for (int i = 0; i < ARRAY_SIZE(observers); i++) {
		observers[i] = add_observer(test, gauge, KOBJRT_OBSERVE_CHANGES);
		observers[i]->callback = i < 2 ? clamp_level : NULL;
		observers[i]->limit = 100 + 100 * i;
	}
	set_level_250(gauge);
	KUNIT_EXPECT_EQ(test, gauge->level, 100);
	for (int i = 0; i < ARRAY_SIZE(observers); i++)
		expect_ordered_changes(test, observers[i], gauge);
}

static void set_through_another_object_is_notified_in_order(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge), *mirror = test_new(test, gauge);
	struct nesting_observer *copier = add_observer(test, gauge, 0);
	struct nesting_observer *recorder = add_observer(test, gauge, 0);
	struct nesting_observer *limiter = add_observer(test, mirror, 0);

	copier->callback = copy_level;
	copier->target = mirror;
	limiter->callback = clamp_level;
	limiter->target = gauge;
	limiter->limit = 100;
	set_level_250(gauge);
	KUNIT_EXPECT_EQ(test, gauge->level, 100);
	expect_ordered_changes(test, recorder, gauge);
}

static void clamp_and_unobserve(struct nesting_observer *self,
				const struct kobjrt_value_change *change)
{
	kobjrt_unobserve(self, change->object, "level");
	clamp_level(self, change);
}

static void observer_can_unobserve_and_then_set(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge);
	struct nesting_observer *limiter = add_observer(test, gauge, 0);
	struct nesting_observer *recorder = add_observer(test, gauge, 0);

	limiter->callback = clamp_and_unobserve;
	limiter->limit = 100;
	set_level_250(gauge);
	KUNIT_EXPECT_EQ(test, limiter->call_count, 1);
	KUNIT_EXPECT_EQ(test, recorder->call_count, 2);
	expect_ordered_changes(test, recorder, gauge);
}

static void cycle_ends_in_every_context(struct kunit *test)
{
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		struct gauge *gauge = test_new(test, gauge);
		struct nesting_observer *observer = add_observer(test, gauge, 0);

		observer->callback = increment_level;
		/* The limit must not outlast the set that reached it. */
		for (int round = 0; round < 2; round++) {
			observer->call_count = 0;
			test_run_in(test, context, set_level_250, gauge);
			KUNIT_EXPECT_GE(test, observer->call_count, 2);
			KUNIT_EXPECT_LE(test, observer->call_count, KOBJRT_MAX_OBSERVER_DEPTH);
			/* The set that is not notified still takes effect. */
			KUNIT_EXPECT_EQ(test, gauge->level, 250 + observer->call_count);
		}
	}
}

static void cycle_of_many_observers_ends_quickly(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge);
	struct nesting_observer *observers[12];

	for (int i = 0; i < ARRAY_SIZE(observers); i++) {
		observers[i] = add_observer(test, gauge, 0);
		observers[i]->callback = increment_level;
	}
	set_level_250(gauge);
	for (int i = 0; i < ARRAY_SIZE(observers); i++)
		KUNIT_EXPECT_LE(test, observers[i]->call_count,
				2 * ARRAY_SIZE(observers) * KOBJRT_MAX_OBSERVER_DEPTH);
}

static void deferred_observer_gets_the_last_value_of_a_cycle(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge);
	struct nesting_observer *deferred = add_observer(test, gauge, KOBJRT_OBSERVE_DEFERRED);

	add_observer(test, gauge, 0)->callback = increment_level;
	set_level_250(gauge);
	test_wait_until(test, READ_ONCE(deferred->last_level) == gauge->level);
	KUNIT_EXPECT_EQ(test, kobjrt_unobserve(deferred, gauge, "level"), 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(nested_set_is_notified_in_order),
	KUNIT_CASE(sets_by_two_observers_are_notified_in_order),
	KUNIT_CASE(set_through_another_object_is_notified_in_order),
	KUNIT_CASE(observer_can_unobserve_and_then_set),
	KUNIT_CASE(cycle_ends_in_every_context),
	KUNIT_CASE(cycle_of_many_observers_ends_quickly),
	KUNIT_CASE(deferred_observer_gets_the_last_value_of_a_cycle),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-observe-nesting", .test_cases = cases };
kunit_test_suite(suite);
