// SPDX-License-Identifier: GPL-2.0-only
/* Objects that end at unbind, and classes in id tables. */

#include <kunit/device.h>
#include <linux/delay.h>
#include <linux/etherdevice.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/platform_device.h>
#include <kobjrt/compat.h>
#include <kobjrt/device.h>
#include <kobjrt/hook.h>
#include <kobjrt/observe.h>

#include "unit.h"

/* Stands for the registers: written in the history as M when it is unmapped. */
static void unmap(void *data)
{
	unit_note('M');
}

static struct device *bind(struct kunit *test)
{
	struct device *dev = kunit_device_register(test, "kobjrt-unit");

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, dev);
	KUNIT_ASSERT_EQ(test, devm_add_action(dev, unmap, NULL), 0);
	return dev;
}

static struct unit *managed(struct kunit *test, struct device *dev)
{
	struct unit *unit = devm_kobjrt_new(dev, unit);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, unit);
	return unit;
}

static void objects_end_in_devres_order(struct kunit *test)
{
	struct device *dev = bind(test);

	KUNIT_EXPECT_NOT_ERR_OR_NULL(test, devm_kobjrt_new(dev, unit_a));
	KUNIT_EXPECT_EQ(test, devm_add_action(dev, unmap, NULL), 0);
	KUNIT_EXPECT_NOT_ERR_OR_NULL(test, devm_kobjrt_new(dev, unit_b));
	kunit_device_unregister(test, dev);
	EXPECT_HISTORY(test, "UAUBbuMauM");
}

static void send_kind(void *arg)
{
	void **slots = arg;

	slots[1] = ERR_PTR(unit_kind(slots[0]));
}

static void a_late_reference_keeps_a_husk(struct kunit *test)
{
	struct device *dev = bind(test);
	struct unit *unit = kobjrt_retain(managed(test, dev));
	KOBJRT_WEAK_REF(unit) weak = {};
	struct kobjrt_visit visit;

	KUNIT_EXPECT_EQ(test, kobjrt_weak_store(&weak, unit), 0);
	KUNIT_EXPECT_EQ(test, unit_kind(unit), 'U');
	KUNIT_EXPECT_EQ(test, unit_extra(unit), -EOPNOTSUPP);
	kunit_device_unregister(test, dev);
	EXPECT_HISTORY(test, "UuM");

	for (enum test_context context = 0; context < TEST_CONTEXTS; context++) {
		void *slots[2] = { unit };

		test_run_in(test, context, send_kind, slots);
		KUNIT_EXPECT_EQ(test, PTR_ERR(slots[1]), -ENODEV);
	}
	KUNIT_EXPECT_EQ(test, unit_sleep_in(unit, NULL), -ENODEV);
	KUNIT_EXPECT_EQ(test, unit_extra(unit), -ENODEV);
	KUNIT_EXPECT_EQ(test, unit_extra(unit), -ENODEV);
	KUNIT_EXPECT_EQ(test, PTR_ERR(unit_name(unit)), -ENODEV);
	KUNIT_EXPECT_EQ(test, unit_speed(unit), unit_speed(NULL));
	KUNIT_EXPECT_EQ(test, send_int(kobjrt_id(unit), kobjrt_sel(unit_kind)), -ENODEV);
	KUNIT_EXPECT_EQ(test, send_long(kobjrt_id(unit), S("unit_unheard_of")), 0);

	KUNIT_EXPECT_NULL(test, object_setClass(kobjrt_id(unit), kobjrt_class(unit)));
	KUNIT_EXPECT_NULL(test, kobjrt_weak_load(&weak));
	KUNIT_EXPECT_EQ(test, kobjrt_weak_store(&weak, unit), 0);
	KUNIT_EXPECT_NULL(test, kobjrt_weak_load(&weak));
	KUNIT_EXPECT_NULL(test, kobjrt_cast(unit, unit));
	KUNIT_EXPECT_FALSE(test, kobjrt_enter(unit, &visit));
	KUNIT_EXPECT_EQ(test, kobjrt_become(unit, unit, kobjrt_class(unit)), -ENODEV);

	kobjrt_release(kobjrt_retain(unit));
	kobjrt_release_sync(unit);
	EXPECT_HISTORY(test, "UuM");
}

/* A task that is inside the object while the test unbinds it. */
static struct {
	struct completion inside, done;
	struct kunit *test;
	struct task_struct *unbinder;
	struct unit *unit;
	KOBJRT_WEAK_REF(unit) weak;
	int (*run)(struct unit *unit);
	int result;
} visitor;

static int visitor_thread(void *data)
{
	visitor.result = visitor.run(visitor.unit);
	kobjrt_release(visitor.unit);
	kthread_complete_and_exit(&visitor.done, 0);
}

static void unbind_during(struct kunit *test, struct device *dev, struct unit *unit,
			  int (*run)(struct unit *unit))
{
	init_completion(&visitor.inside);
	init_completion(&visitor.done);
	visitor.unit = kobjrt_retain(unit);
	visitor.run = run;
	visitor.test = test;
	visitor.unbinder = current;
	KUNIT_ASSERT_EQ(test, kobjrt_weak_store(&visitor.weak, unit), 0);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, kthread_run(visitor_thread, NULL, "visitor"));

	wait_for_completion(&visitor.inside);
	kunit_device_unregister(test, dev);
	wait_for_completion(&visitor.done);
}

static bool unbind_has_begun(void)
{
	struct unit *unit = kobjrt_weak_load(&visitor.weak);

	kobjrt_release(unit);
	return !unit;
}

struct errand {
	struct work_struct work;
	long (*function)(void *arg);
	void *arg;
	long result;
};

static void run_errand(struct work_struct *work)
{
	struct errand *errand = container_of(work, struct errand, work);

	errand->result = errand->function(errand->arg);
}

/* Not work_on_cpu(), which is a plain call without SMP. */
static long in_another_task(long (*function)(void *arg), void *arg)
{
	struct errand errand = { .function = function, .arg = arg };

	INIT_WORK_ONSTACK(&errand.work, run_errand);
	queue_work(system_dfl_wq, &errand.work);
	flush_work(&errand.work);
	destroy_work_on_stack(&errand.work);
	return errand.result;
}

static long send_from_outside(void *unit)
{
	return unit_sleep_in(unit, NULL);
}

/* Returns 0 if its own sends still work, and another task's do not. */
static int linger(struct unit *unit)
{
	complete(&visitor.inside);
	test_wait_until(visitor.test, unbind_has_begun());
	test_wait_until_polling(visitor.test, visitor.unbinder);
	unit_note('L');
	if (in_another_task(send_from_outside, unit) != -ENODEV)
		return -EPROTO;
	return unit_sleep_in(unit, NULL);
}

static int linger_in_method(struct unit *unit)
{
	return unit_sleep_in(unit, linger);
}

static void unbind_waits_for_a_sleeping_method(struct kunit *test)
{
	struct device *dev = bind(test);

	unbind_during(test, dev, managed(test, dev), linger_in_method);
	EXPECT_HISTORY(test, "ULuM");
	KUNIT_EXPECT_EQ(test, visitor.result, 0);
}

static int linger_in_visit(struct unit *unit)
{
	struct kobjrt_visit visit;
	int err;

	if (!kobjrt_enter(unit, &visit))
		return -ENODEV;
	err = linger(unit);
	kobjrt_leave(&visit);
	return err;
}

static void unbind_waits_for_a_visit(struct kunit *test)
{
	struct device *dev = bind(test);

	unbind_during(test, dev, managed(test, dev), linger_in_visit);
	EXPECT_HISTORY(test, "ULuM");
	KUNIT_EXPECT_EQ(test, visitor.result, 0);
}

KOBJRT_HOOK(linger_first, unit, unit_sleep_in, void *, function)
{
	if (function)
		linger(self);
	return kobjrt_next(NULL);
}

static void unbind_waits_for_another_hook(struct kunit *test)
{
	struct device *dev = bind(test);
	struct unit *unit = managed(test, dev);
	struct kobjrt_hook_spec spec = __KOBJRT_HOOK_SPEC(linger_first, NULL,
							  .object = kobjrt_id(unit),
							  .priority = KOBJRT_HOOK_WATCHES);
	struct kobjrt_hook *hook = kobjrt_hook_add(&spec);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, hook);
	unbind_during(test, dev, unit, linger_in_method);
	EXPECT_HISTORY(test, "ULuM");
	KUNIT_EXPECT_EQ(test, visitor.result, 0);
	kobjrt_hook_remove(hook);
}

/* Counts only the time that the unbinding task spends asleep, not waiting for a CPU. */
static int spin(struct unit *unit)
{
	unsigned long deadline = jiffies + TEST_TIMEOUT;
	int blocked_ms = 0;

	complete(&visitor.inside);
	while (blocked_ms < 300) {
		if (time_after(jiffies, deadline))
			return -ETIMEDOUT;
		mdelay(1);
		blocked_ms += unbind_has_begun() && test_is_sleeping(visitor.unbinder);
	}
	unit_note('L');
	return 0;
}

static int spin_in_method(struct unit *unit)
{
	return unit_spin_in(unit, spin);
}

static void unbind_waits_for_an_atomic_method(struct kunit *test)
{
	struct device *dev = bind(test);

	if (num_online_cpus() < 2)
		kunit_skip(test, "needs two CPUs");
	unbind_during(test, dev, managed(test, dev), spin_in_method);
	EXPECT_HISTORY(test, "ULuM");
	KUNIT_EXPECT_EQ(test, visitor.result, 0);
}

static long kind_from_outside(void *unit)
{
	return unit_kind(unit);
}

static void note_who_is_answered(struct unit *unit)
{
	if (unit_kind(unit) == 'U' && !unit_sleep_in(unit, NULL))
		unit_note('I');
	if (in_another_task(kind_from_outside, unit) != -ENODEV ||
	    in_another_task(send_from_outside, unit) != -ENODEV)
		unit_note('O');
}

static void only_dealloc_is_answered_during_dealloc(struct kunit *test)
{
	struct device *dev = bind(test);
	struct unit *unit = kobjrt_retain(managed(test, dev));

	KUNIT_EXPECT_EQ(test, unit_kind(unit), 'U');
	unit_script.in_dealloc = note_who_is_answered;
	kunit_device_unregister(test, dev);
	kobjrt_release_sync(unit);
	EXPECT_HISTORY(test, "UIuM");
}

enum { ATOMIC_SENDER, SLEEPING_SENDER, INTERRUPT_SENDER, SENDER_COUNT };

/* Senders in two tasks and an interrupt, which share a reference. */
static struct {
	struct unit *unit;
	struct hrtimer timer;
	atomic_t answered[SENDER_COUNT], refused[SENDER_COUNT], wrong;
} race;

static int check_alive(struct unit *unit)
{
	udelay(20);
	return READ_ONCE(unit->serial) < 0;
}

static int nap_and_check_alive(struct unit *unit)
{
	usleep_range(100, 200);
	return check_alive(unit);
}

static void mark_dead(struct unit *unit)
{
	WRITE_ONCE(unit->serial, -1);
	usleep_range(5000, 6000);
}

static void tally(long sender, int result)
{
	if (!result)
		atomic_inc(&race.answered[sender]);
	else if (result == -ENODEV)
		atomic_inc(&race.refused[sender]);
	else
		atomic_inc(&race.wrong);
}

static int race_thread(void *arg)
{
	long sender = (long)arg;

	while (!kthread_should_stop()) {
		if (sender == SLEEPING_SENDER)
			tally(sender, unit_sleep_in(race.unit, nap_and_check_alive));
		else
			tally(sender, unit_spin_in(race.unit, check_alive));
		usleep_range(10, 20);
	}
	return 0;
}

static enum hrtimer_restart race_interrupt(struct hrtimer *timer)
{
	tally(INTERRUPT_SENDER, unit_spin_in(race.unit, check_alive));
	hrtimer_forward_now(timer, 2 * NSEC_PER_MSEC);
	return HRTIMER_RESTART;
}

/* Wait until every sender has incremented its element of @counts. */
static void wait_for_senders(struct kunit *test, atomic_t *counts)
{
	for (int sender = 0; sender < SENDER_COUNT; sender++) {
		int start = atomic_read(&counts[sender]);

		test_wait_until(test, atomic_read(&counts[sender]) != start);
	}
}

static void no_method_overlaps_dealloc(struct kunit *test)
{
	unit_script.in_dealloc = mark_dead;
	hrtimer_setup(&race.timer, race_interrupt, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);

	for (int round = 0; round < 6; round++) {
		struct device *dev = bind(test);
		struct task_struct *threads[2];

		race.unit = kobjrt_retain(managed(test, dev));
		hrtimer_start(&race.timer, 0, HRTIMER_MODE_REL_HARD);
		for (long i = 0; i < ARRAY_SIZE(threads); i++) {
			threads[i] = kthread_run(race_thread, (void *)i, "racer");
			KUNIT_EXPECT_NOT_ERR_OR_NULL(test, threads[i]);
		}
		wait_for_senders(test, race.answered);
		kunit_device_unregister(test, dev);
		wait_for_senders(test, race.refused);

		for (int i = 0; i < ARRAY_SIZE(threads); i++)
			if (!IS_ERR(threads[i]))
				kthread_stop(threads[i]);
		hrtimer_cancel(&race.timer);
		kobjrt_release_sync(race.unit);
	}
	KUNIT_EXPECT_EQ(test, atomic_read(&race.wrong), 0);
}

struct unit_dial { struct unit unit; int level; };

KOBJRT_DECLARE_CLASS(unit_dial, unit);
KOBJRT_PROPERTY(unit_dial, level, KOBJRT_ASSIGN);

KOBJRT_METHOD(unit_dial, kobjrt_value_changed, const struct kobjrt_value_change *, change)
{
	if (change->context) {
		complete(change->context);
		test_wait_until_polling(visitor.test, visitor.unbinder);
	}
	unit_note('0' + change->new->number);
}

KOBJRT_DEFINE_CLASS(unit_dial, KOBJRT_METHODS(kobjrt_value_changed), KOBJRT_PROPERTIES(level),
		    KOBJRT_CLASS_FLAGS(KOBJRT_RCU));
KOBJRT_MODULE_CLASSES(unit_dial);

static struct unit_dial *create_managed_dial(struct kunit *test, struct device *dev)
{
	return test_made(test, devm_kobjrt_new(dev, unit_dial));
}

static void observations_end_at_unbind(struct kunit *test)
{
	struct device *dev = bind(test);
	struct unit_dial *dial = kobjrt_retain(create_managed_dial(test, dev));
	struct unit_dial *other = make(test, unit_dial);

	KUNIT_EXPECT_EQ(test, kobjrt_observe(other, dial, "level", 0, NULL), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_observe(dial, other, "level", 0, NULL), 0);
	unit_dial_set_level(dial, 1);
	unit_dial_set_level(other, 2);
	kunit_device_unregister(test, dev);

	unit_dial_set_level(dial, 3);
	unit_dial_set_level(other, 4);
	KUNIT_EXPECT_EQ(test, unit_dial_level(dial), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_unobserve(dial, other, "level"), -ENOENT);
	KUNIT_EXPECT_EQ(test, kobjrt_unobserve(other, dial, "level"), -ENOENT);
	kobjrt_release_sync(dial);
	kobjrt_release_sync(other);
	EXPECT_HISTORY(test, "UU12uMu");
}

static void unbind_waits_for_a_deferred_observer(struct kunit *test)
{
	visitor.test = test;
	visitor.unbinder = current;
	for (int managed_side = 0; managed_side < 2; managed_side++) {
		struct unit_dial *sides[2], *other = make(test, unit_dial);
		struct device *dev = bind(test);
		DECLARE_COMPLETION_ONSTACK(told);

		sides[managed_side] = create_managed_dial(test, dev);
		sides[!managed_side] = other;
		KUNIT_ASSERT_EQ(test, kobjrt_observe(sides[0], sides[1], "level",
						     KOBJRT_OBSERVE_DEFERRED, &told), 0);
		unit_dial_set_level(sides[1], 1);
		wait_for_completion(&told);
		kunit_device_unregister(test, dev);
		EXPECT_HISTORY(test, "UU1uM");
		kobjrt_release_sync(other);
		unit_script_reset(test);
	}
}

static unsigned long grace_period;

static void note_grace_period(struct unit *unit)
{
	if (poll_state_synchronize_rcu(grace_period) && !kobjrt_try_retain(unit))
		unit_note('G');
}

static void an_rcu_object_gets_its_grace_period(struct kunit *test)
{
	struct device *dev = bind(test);

	create_managed_dial(test, dev);
	unit_script.in_dealloc = note_grace_period;
	grace_period = get_state_synchronize_rcu();
	kunit_device_unregister(test, dev);
	EXPECT_HISTORY(test, "UGuM");
}

static void an_rcu_husk_gets_another(struct kunit *test)
{
	struct device *dev = bind(test);
	struct unit_dial *dial = kobjrt_retain(create_managed_dial(test, dev));

	kunit_device_unregister(test, dev);
	grace_period = get_state_synchronize_rcu();
	kobjrt_release_sync(dial);
	kobjrt_flush_deallocs();
	KUNIT_EXPECT_TRUE(test, poll_state_synchronize_rcu(grace_period));
}

static struct device *own_device;

static int unbind_itself(struct unit *unit)
{
	device_release_driver(own_device);
	return unit_kind(unit);
}

static void a_method_may_unbind_its_own_device(struct kunit *test)
{
	own_device = bind(test);
	KUNIT_EXPECT_EQ(test, unit_sleep_in(managed(test, own_device), unbind_itself), -ENODEV);
	kobjrt_flush_deallocs();
	EXPECT_HISTORY(test, "UuM");
}

static void memory_goes_with_the_last_reference(struct kunit *test)
{
	struct unit *memory = test_made(test, kmalloc(sizeof(*memory), GFP_KERNEL));
	struct device *dev = bind(test);
	struct unit *unit;

	unit = devm_kobjrt_embed(dev, unit, kobjrt_class(unit), memory, sizeof(*unit),
				 unit_free, memory);
	KUNIT_ASSERT_PTR_EQ(test, kobjrt_retain(unit), memory);
	kunit_device_unregister(test, dev);
	EXPECT_HISTORY(test, "UuM");
	kobjrt_release_sync(unit);
	EXPECT_HISTORY(test, "UuMF");
}

static int outstay(struct unit *unit)
{
	complete(&visitor.inside);
	test_wait_until(visitor.test,
			unit_sleep_in(unit, NULL) == -ENODEV && !kobjrt_cast(unit, unit));
	test_wait_until_polling(visitor.test, visitor.unbinder);
	unit_note('R');
	return 0;
}

static void devm_memory_makes_unbind_wait(struct kunit *test)
{
	struct device *dev = bind(test);
	struct unit *unit = test_made(test, devm_kmalloc(dev, sizeof(*unit), GFP_KERNEL));

	unit = devm_kobjrt_embed(dev, unit, kobjrt_class(unit), unit, sizeof(*unit), NULL, NULL);
	unbind_during(test, dev, test_made(test, unit), outstay);
	EXPECT_HISTORY(test, "UuRM");
}

#ifdef CONFIG_NET
static void an_object_can_live_in_a_netdev(struct kunit *test)
{
	struct net_device *ndev = test_made(test, alloc_etherdev(sizeof(struct unit_b)));
	struct device *dev = bind(test);
	struct unit *unit = devm_kobjrt_embed_netdev(dev, unit, kobjrt_class(unit_b), ndev);

	KUNIT_ASSERT_PTR_EQ(test, (void *)kobjrt_retain(unit), netdev_priv(ndev));
	KUNIT_EXPECT_EQ(test, PTR_ERR(devm_kobjrt_embed_netdev(dev, unit, kobjrt_class(unit_a2),
							       alloc_etherdev(sizeof(*unit)))),
			-ENOSPC);
	KUNIT_EXPECT_EQ(test, PTR_ERR(devm_kobjrt_embed_netdev(dev, unit, Nil, NULL)), -ENOMEM);
	kunit_device_unregister(test, dev);
	EXPECT_HISTORY(test, "UBbuM");
	KUNIT_EXPECT_EQ(test, unit_kind(netdev_priv(ndev)), -ENODEV);
	kobjrt_release_sync(unit);
}
#endif

static bool try_to_manage(struct kunit *test, void *dev)
{
	void *group = test_made(test, devres_open_group(dev, NULL, GFP_KERNEL));
	struct unit_b *unit;

	unit_script_reset(test);
	test_start_failing();
	unit = devm_kobjrt_new(dev, unit_b);
	test_stop_failing();
	KUNIT_EXPECT_EQ(test, devres_release_group(dev, group), !IS_ERR(unit));
	EXPECT_HISTORY(test, IS_ERR(unit) ? "" : "UBbu");
	return !IS_ERR(unit);
}

static void managing_survives_each_failed_allocation(struct kunit *test)
{
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_to_manage, bind(test)), 5);
}

static const struct platform_device_id unit_ids[] = {
	{ "unit-a", KOBJRT_DRIVER_DATA(unit_a) },
	{ "unit-b", KOBJRT_DRIVER_DATA(unit_b) },
	{ "unit-stranger", KOBJRT_DRIVER_DATA(NSObject) },
	{ "unit-index", 2 },
	{}
};

/* A unit-a turns out to be of the later revision. */
static int unit_probe(struct platform_device *pdev)
{
	const struct platform_device_id *id = platform_get_device_id(pdev);
	struct unit *unit;

	unit = devm_kobjrt_new_subclass(&pdev->dev, unit, kobjrt_match_class(unit, id->driver_data),
					KOBJRT_ROOM(unit_a2));
	if (IS_ERR(unit))
		return PTR_ERR(unit);
	return unit_kind(unit) == 'A' ? kobjrt_become(unit, unit, kobjrt_class(unit_a2)) : 0;
}

static struct platform_driver unit_driver = {
	.driver.name = "kobjrt-unit-family",
	.id_table = unit_ids,
	.probe = unit_probe,
};

static const char *plug_and_unplug(struct kunit *test, const char *name, char failing_init)
{
	struct platform_device *pdev;

	unit_script = (struct unit_script){ .failing_init = failing_init };
	pdev = platform_device_register_simple(name, 0, NULL, 0);
	KUNIT_EXPECT_NOT_ERR_OR_NULL(test, pdev);
	platform_device_unregister(pdev);
	return unit_script.history;
}

static void an_id_table_chooses_the_class(struct kunit *test)
{
	static const struct of_device_id of_id = { .data = kobjrt_class(unit_b) };

	KUNIT_ASSERT_EQ(test, platform_driver_register(&unit_driver), 0);
	KUNIT_EXPECT_STREQ(test, plug_and_unplug(test, "unit-b", 0), "UBbu");
	KUNIT_EXPECT_STREQ(test, plug_and_unplug(test, "unit-a", 0), "UASsau");
	KUNIT_EXPECT_STREQ(test, plug_and_unplug(test, "unit-a", 'S'), "UASsau");
	KUNIT_EXPECT_STREQ(test, plug_and_unplug(test, "unit-a", 'A'), "UAau");
	KUNIT_EXPECT_STREQ(test, plug_and_unplug(test, "unit-stranger", 0), "");
	KUNIT_EXPECT_STREQ(test, plug_and_unplug(test, "unit-index", 0), "");
	platform_driver_unregister(&unit_driver);

	KUNIT_EXPECT_PTR_EQ(test, kobjrt_match_class(unit, of_id.data), kobjrt_class(unit_b));
	KUNIT_EXPECT_NULL(test, kobjrt_match_class(unit_a, of_id.data));
	KUNIT_EXPECT_NULL(test, kobjrt_match_class(unit, &unit_driver));
	KUNIT_EXPECT_NULL(test, kobjrt_match_class(unit, NULL));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(objects_end_in_devres_order),
	KUNIT_CASE(a_late_reference_keeps_a_husk),
	KUNIT_CASE(unbind_waits_for_a_sleeping_method),
	KUNIT_CASE(unbind_waits_for_a_visit),
	KUNIT_CASE(unbind_waits_for_another_hook),
	KUNIT_CASE_SLOW(unbind_waits_for_an_atomic_method),
	KUNIT_CASE(only_dealloc_is_answered_during_dealloc),
	KUNIT_CASE_SLOW(no_method_overlaps_dealloc),
	KUNIT_CASE(observations_end_at_unbind),
	KUNIT_CASE(unbind_waits_for_a_deferred_observer),
	KUNIT_CASE(an_rcu_object_gets_its_grace_period),
	KUNIT_CASE(an_rcu_husk_gets_another),
	KUNIT_CASE(a_method_may_unbind_its_own_device),
	KUNIT_CASE(memory_goes_with_the_last_reference),
	KUNIT_CASE(devm_memory_makes_unbind_wait),
#ifdef CONFIG_NET
	KUNIT_CASE(an_object_can_live_in_a_netdev),
#endif
	KUNIT_CASE(managing_survives_each_failed_allocation),
	KUNIT_CASE(an_id_table_chooses_the_class),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-device",
	.init = unit_script_reset,
	.test_cases = cases,
};

kunit_test_suite(suite);
