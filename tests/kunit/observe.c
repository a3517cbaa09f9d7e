// SPDX-License-Identifier: GPL-2.0-only
/* Key-value observing. */

#include <linux/delay.h>
#include <linux/kthread.h>
#include <kobjrt/hook.h>
#include <kobjrt/observe.h>

#include "gauge.h"

struct onlooker {
	struct kobjrt_object obj;
	int calls;
	union kobjrt_datum old, new;
	struct kobjrt_value_change last;
	bool could_sleep, busy;
	void (*then)(struct onlooker *self, const struct kobjrt_value_change *change);
	struct completion told, go_on;
};

KOBJRT_DECLARE_CLASS(onlooker, NSObject);

KOBJRT_INIT(onlooker)
{
	init_completion(&self->told);
	init_completion(&self->go_on);
	return 0;
}

KOBJRT_METHOD(onlooker, kobjrt_value_changed, const struct kobjrt_value_change *, change)
{
	size_t size = max(sizeof(u64), change->property->size);

	WRITE_ONCE(self->calls, self->calls + 1);
	memcpy(&self->old, change->old, size);
	memcpy(&self->new, change->new, size);
	self->last = *change;
	self->could_sleep = in_task() && !preempt_count() && !irqs_disabled();
	if (self->then)
		self->then(self, change);
	complete(&self->told);
}

KOBJRT_DEFINE_CLASS(onlooker, KOBJRT_METHODS(init, kobjrt_value_changed));
KOBJRT_MODULE_CLASSES(onlooker);

static struct onlooker *watch(struct kunit *test, struct gauge *gauge, const char *key,
			      unsigned int flags, void *context)
{
	struct onlooker *onlooker = kobjrt_new(onlooker, GFP_KERNEL);

	test_release_later(test, kobjrt_id(onlooker));
	KUNIT_ASSERT_EQ(test, kobjrt_observe(onlooker, gauge, key, flags, context), 0);
	return onlooker;
}

static void old_and_new_values_are_told(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge), *other = test_new(test, gauge);
	struct onlooker *onlooker;

	gauge->level = 3;
	onlooker = watch(test, gauge, "level", 0, test);
	gauge_set_level(gauge, -4);
	KUNIT_EXPECT_EQ(test, onlooker->old.signed_number, 3);
	KUNIT_EXPECT_EQ(test, onlooker->new.signed_number, -4);
	KUNIT_EXPECT_PTR_EQ(test, onlooker->last.object, kobjrt_id(gauge));
	KUNIT_EXPECT_PTR_EQ(test, onlooker->last.context, (void *)test);
	KUNIT_EXPECT_STREQ(test, onlooker->last.property->name, "level");
	KUNIT_EXPECT_PTR_EQ(test, (Class)send_id(kobjrt_id(gauge), S("class")),
			    kobjrt_class(gauge));

	gauge_set_level(other, 1);
	gauge_set_percent(gauge, 1);
	KUNIT_EXPECT_EQ(test, onlooker->calls, 1);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "level", 9), 0);
	KUNIT_EXPECT_EQ(test, onlooker->new.signed_number, 9);

	KUNIT_EXPECT_EQ(test, kobjrt_unobserve(onlooker, gauge, "level"), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_unobserve(onlooker, gauge, "level"), -ENOENT);
	gauge_set_level(gauge, 10);
	KUNIT_EXPECT_EQ(test, onlooker->calls, 2);
	KUNIT_EXPECT_EQ(test, gauge->level, 10);
}

static void structs_are_told(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge);
	struct onlooker *onlooker = watch(test, gauge, "table", KOBJRT_OBSERVE_CHANGES, NULL);
	struct gauge_table first = { { 1, 2, 3, 4, 5 } }, second = { { 1, 2, 3, 4, 6 } };

	gauge_set_table(gauge, first);
	gauge_set_table(gauge, first);
	gauge_set_table(gauge, second);
	KUNIT_EXPECT_EQ(test, onlooker->calls, 2);
	KUNIT_EXPECT_MEMEQ(test, onlooker->old.bytes, &first, sizeof(first));
	KUNIT_EXPECT_MEMEQ(test, onlooker->new.bytes, &second, sizeof(second));
}

static void read_old_label(struct onlooker *self, const struct kobjrt_value_change *change)
{
	*(int *)change->context = kobjrt_cast(gauge_label, change->old->object)->number;
}

static void old_object_outlives_the_setter(struct kunit *test)
{
	for (int flags = 0; flags <= KOBJRT_OBSERVE_DEFERRED; flags++) {
		struct gauge *gauge = test_new(test, gauge);
		struct onlooker *onlooker;
		int number = 0;
		id weak;

		gauge->label = make(test, gauge_label);
		gauge->label->number = 42;
		test_init_weak(test, &weak, kobjrt_id(gauge->label));
		onlooker = watch(test, gauge, "label", flags, &number);
		onlooker->then = read_old_label;
		gauge_set_label(gauge, NULL);
		wait_for_completion(&onlooker->told);
		KUNIT_EXPECT_EQ(test, kobjrt_unobserve(onlooker, gauge, "label"), 0);
		KUNIT_EXPECT_EQ(test, number, 42);
		test_wait_until(test, !READ_ONCE(weak));
		objc_destroyWeak(&weak);
	}
}

static void raise_level(void *gauge)
{
	gauge_set_level(gauge, gauge_level(gauge) + 1);
}

static void observer_runs_in_the_setters_context_or_a_worker(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge);
	struct onlooker *now = watch(test, gauge, "level", 0, NULL);
	struct onlooker *later = watch(test, gauge, "level", KOBJRT_OBSERVE_DEFERRED, NULL);

	for (int context = 0; context < TEST_CONTEXTS; context++) {
		test_run_in(test, context, raise_level, gauge);
		KUNIT_EXPECT_EQ(test, now->calls, context + 1);
		wait_for_completion(&later->told);
		KUNIT_EXPECT_TRUE(test, later->could_sleep);
		KUNIT_EXPECT_EQ(test, later->old.number, context);
		KUNIT_EXPECT_EQ(test, later->new.number, context + 1);
	}
	KUNIT_EXPECT_FALSE(test, now->could_sleep);
}

static void wait_for_test(struct onlooker *self, const struct kobjrt_value_change *change)
{
	complete(change->context);
	wait_for_completion(&self->go_on);
}

static void deferred_sets_become_one(struct kunit *test)
{
	DECLARE_COMPLETION_ONSTACK(entered);
	struct gauge *gauge = test_new(test, gauge);
	struct onlooker *slow = watch(test, gauge, "level", KOBJRT_OBSERVE_DEFERRED, &entered);

	slow->then = wait_for_test;
	gauge_set_level(gauge, 1);
	wait_for_completion(&entered);
	for (int level = 2; level <= 9; level++)
		gauge_set_level(gauge, level);
	complete_all(&slow->go_on);
	wait_for_completion(&entered);
	KUNIT_EXPECT_EQ(test, kobjrt_unobserve(slow, gauge, "level"), 0);
	KUNIT_EXPECT_EQ(test, slow->calls, 2);
	KUNIT_EXPECT_EQ(test, slow->old.number, 1);
	KUNIT_EXPECT_EQ(test, slow->new.number, 9);
}

static void remove_self_and_other(struct onlooker *self, const struct kobjrt_value_change *change)
{
	struct onlooker **other = change->context;

	kobjrt_unobserve(self, change->object, "level");
	kobjrt_unobserve(*other, change->object, "level");
}

/* Each observation holds a reference to kobjrt-observe.ko until its cleanup has run. */
static int get_observe_module_refcount(void)
{
	struct module *module = THIS_MODULE;

	/* The list has the newest module first, so a dependency follows this one. */
	guard(rcu)();
	while (strcmp(module->name, "kobjrt_observe"))
		module = list_entry_rcu(module->list.next, struct module, list);
	return module_refcount(module);
}

static void observer_removes_itself_and_another(struct kunit *test)
{
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		struct gauge *gauge = test_new(test, gauge);
		struct onlooker *second, *third, *first = watch(test, gauge, "level", 0, &second);
		int refcount;

		second = watch(test, gauge, "level", 0, NULL);
		third = watch(test, gauge, "level", 0, NULL);
		first->then = remove_self_and_other;
		refcount = get_observe_module_refcount();
		test_run_in(test, context, raise_level, gauge);
		raise_level(gauge);
		KUNIT_EXPECT_EQ(test, first->calls, 1);
		KUNIT_EXPECT_EQ(test, second->calls, 0);
		KUNIT_EXPECT_EQ(test, third->calls, 2);

		/* At once, while the old observation may be waiting for the worker. */
		KUNIT_EXPECT_EQ(test, kobjrt_observe(second, gauge, "level", 0, NULL), 0);
		/* Two observations have ended and one has begun. */
		test_wait_until(test, get_observe_module_refcount() < refcount);
		raise_level(gauge);
		KUNIT_EXPECT_EQ(test, second->calls, 1);
	}
}

static void dawdle(struct onlooker *self, const struct kobjrt_value_change *change)
{
	WRITE_ONCE(self->busy, true);
	complete(&self->go_on);
	usleep_range(200, 400);
	WRITE_ONCE(self->busy, false);
}

static atomic_t set_count;

static int keep_setting(void *gauge)
{
	while (!kthread_should_stop()) {
		raise_level(gauge);
		atomic_inc(&set_count);
		cond_resched();
	}
	return 0;
}

static void no_call_runs_after_removal(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge);
	struct onlooker *onlooker = watch(test, gauge, "percent", 0, NULL);
	struct task_struct *thread = test_thread(test, keep_setting, gauge);

	onlooker->then = dawdle;
	for (int round = 0; round < 40; round++) {
		int calls, err;

		reinit_completion(&onlooker->go_on);
		err = kobjrt_observe(onlooker, gauge, "level", round % 2, NULL);
		KUNIT_EXPECT_EQ(test, err, 0);
		if (err)
			break;
		wait_for_completion(&onlooker->go_on);
		KUNIT_EXPECT_EQ(test, kobjrt_unobserve(onlooker, gauge, "level"), 0);
		KUNIT_EXPECT_FALSE(test, READ_ONCE(onlooker->busy));
		calls = READ_ONCE(onlooker->calls);
		/* The first set may have begun before the removal. */
		atomic_set(&set_count, 0);
		test_wait_until(test, atomic_read(&set_count) >= 2);
		KUNIT_EXPECT_EQ(test, READ_ONCE(onlooker->calls), calls);
	}
	kthread_stop(thread);
	KUNIT_EXPECT_GE(test, onlooker->calls, 40);
}

static void release_object(void *obj)
{
	objc_release(obj);
}

static bool is_hooked(struct gauge *gauge)
{
	gauge_set_level(gauge, 0);
	return kobjrt_is_stub(kobjrt_cache_get(__kobjrt_class_of(gauge),
					       kobjrt_sel(gauge_set_level)));
}

static void observation_ends_with_the_observer(struct kunit *test)
{
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		struct onlooker *onlooker = make(test, onlooker);
		struct gauge *gauge = test_new(test, gauge);

		KUNIT_EXPECT_EQ(test, kobjrt_observe(onlooker, gauge, "level", 0, NULL), 0);
		KUNIT_EXPECT_TRUE(test, is_hooked(gauge));
		test_run_in(test, context, release_object, onlooker);
		raise_level(gauge);
		kobjrt_flush_deallocs();
		KUNIT_EXPECT_FALSE(test, is_hooked(gauge));
	}
}

static void let_go(struct onlooker *self, const struct kobjrt_value_change *change)
{
	objc_release(change->object);
}

static void observation_ends_with_the_object(struct kunit *test)
{
	Class cls = test_allocate_class(test, kobjrt_class(gauge), "observe_fleeting", 0);
	struct onlooker *first, *second;
	struct gauge *gauge;

	objc_registerClassPair(cls);
	gauge = test_made(test, kobjrt_new_subclass(gauge, cls, GFP_KERNEL));
	first = watch(test, gauge, "level", 0, NULL);
	second = watch(test, gauge, "level", 0, NULL);
	first->then = let_go;
	gauge_set_level(gauge, 5);
	KUNIT_EXPECT_EQ(test, second->new.number, 5);
	KUNIT_EXPECT_EQ(test, objc_disposeClassPair(cls), 0);
}

KOBJRT_HOOK(clamp_level, gauge, gauge_set_level, s16, value)
{
	kobjrt_next(min_t(s16, value, 100));
}

static void observers_hooks_and_classes_mix(struct kunit *test)
{
	struct gauge *gauge = &test_new(test, gauge_offset)->gauge;
	struct kobjrt_hook *hook = test_hook(test, kobjrt_hook_object(gauge, clamp_level, NULL));
	struct onlooker *onlooker = watch(test, gauge, "level", 0, NULL);

	KUNIT_EXPECT_EQ(test, kobjrt_observe(onlooker, gauge, "spare", 0, NULL), 0);
	test_set_class(test, kobjrt_id(gauge), kobjrt_class(gauge));
	gauge_set_level(gauge, 500);
	KUNIT_EXPECT_EQ(test, onlooker->new.number, 100);
	test_unhook(test, hook);
	gauge_set_level(gauge, 500);
	KUNIT_EXPECT_EQ(test, onlooker->new.number, 500);
	KUNIT_EXPECT_EQ(test, kobjrt_unobserve(onlooker, gauge, "spare"), 0);
}

static void many_observers_are_all_told(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge);
	struct onlooker *onlookers[100];

	for (int i = 0; i < ARRAY_SIZE(onlookers); i++)
		onlookers[i] = watch(test, gauge, "level", 0, NULL);
	raise_level(gauge);
	for (int i = 0; i < ARRAY_SIZE(onlookers); i++)
		KUNIT_EXPECT_EQ(test, onlookers[i]->calls, 1);
}

static void bad_requests_are_refused(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge), *none = NULL;
	struct onlooker *onlooker = watch(test, gauge, "level", 0, NULL);

	KUNIT_EXPECT_EQ(test, kobjrt_observe(onlooker, gauge, "level", 0, NULL), -EEXIST);
	KUNIT_EXPECT_EQ(test, kobjrt_observe(onlooker, gauge, "lev\nel", 0, NULL), -ENOENT);
	KUNIT_EXPECT_EQ(test, kobjrt_observe(onlooker, gauge, "serial", 0, NULL), -EPERM);
	KUNIT_EXPECT_EQ(test, kobjrt_observe(onlooker, gauge, "percent", 8, NULL), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_observe(onlooker, gauge, NULL, 0, NULL), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_observe(gauge, gauge, "percent", 0, NULL), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, kobjrt_observe(onlooker, none, "percent", 0, NULL), -ENODEV);
	KUNIT_EXPECT_EQ(test, kobjrt_unobserve(onlooker, none, "level"), -ENOENT);
	KUNIT_EXPECT_EQ(test, kobjrt_unobserve(onlooker, gauge, NULL), -ENOENT);
	raise_level(gauge);
	KUNIT_EXPECT_EQ(test, onlooker->calls, 1);
}

static bool try_to_observe(struct kunit *test, void *unused)
{
	KOBJRT_AUTO(onlooker, onlooker, make(test, onlooker));
	struct gauge *gauge = test_new(test, gauge);
	int err;

	test_start_failing();
	err = kobjrt_observe(onlooker, gauge, "level", KOBJRT_OBSERVE_DEFERRED, NULL);
	test_stop_failing();
	if (err)
		KUNIT_EXPECT_EQ(test, err, -ENOMEM);
	KUNIT_EXPECT_EQ(test, kobjrt_unobserve(onlooker, gauge, "level"), err ? -ENOENT : 0);
	return !err;
}

static void allocation_failures_change_nothing(struct kunit *test)
{
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_to_observe, NULL), 8);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(old_and_new_values_are_told),
	KUNIT_CASE(structs_are_told),
	KUNIT_CASE(old_object_outlives_the_setter),
	KUNIT_CASE(observer_runs_in_the_setters_context_or_a_worker),
	KUNIT_CASE(deferred_sets_become_one),
	KUNIT_CASE(observer_removes_itself_and_another),
	KUNIT_CASE(no_call_runs_after_removal),
	KUNIT_CASE(observation_ends_with_the_observer),
	KUNIT_CASE(observation_ends_with_the_object),
	KUNIT_CASE(observers_hooks_and_classes_mix),
	KUNIT_CASE(many_observers_are_all_told),
	KUNIT_CASE(bad_requests_are_refused),
	KUNIT_CASE(allocation_failures_change_nothing),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-observe", .test_cases = cases };
kunit_test_suite(suite);
