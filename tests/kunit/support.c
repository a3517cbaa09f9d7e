// SPDX-License-Identifier: GPL-2.0-only

#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/kthread.h>
#include <linux/sched.h>
#include <kobjrt/compat.h>
#include <kobjrt/hook.h>

#include "support.h"

long return_1(id self, SEL sel)
{
	return 1;
}

long return_2(id self, SEL sel)
{
	return 2;
}

long return_3(id self, SEL sel)
{
	return 3;
}

static void dispose_class(void *cls)
{
	WARN_ON(objc_disposeClassPair(cls));
}

Class test_allocate_class(struct kunit *test, Class superclass, const char *name,
			  size_t extra_bytes)
{
	Class cls = objc_allocateClassPair(superclass, name, extra_bytes);

	KUNIT_ASSERT_NOT_NULL_MSG(test, cls, "class %s", name);
	return cls;
}

Class test_unregistered_class(struct kunit *test, Class superclass, const char *name)
{
	Class cls = test_allocate_class(test, superclass, name, 0);

	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, dispose_class, cls), 0);
	return cls;
}

Class test_class(struct kunit *test, Class superclass, const char *name)
{
	Class cls = test_unregistered_class(test, superclass, name);

	objc_registerClassPair(cls);
	return cls;
}

static void release(void *obj)
{
	if (kobjrt_is_kind_of(obj, kobjrt_class(NSObject)) ||
	    kobjrt_is_kind_of(obj, kobjrt_class(NSProxy)))
		kobjrt_release_sync((id)obj);
	else
		object_dispose(obj);
}

void *test_made(struct kunit *test, void *obj)
{
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, obj);
	return obj;
}

void test_release_later(struct kunit *test, id obj)
{
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, release, test_made(test, obj)), 0);
}

static void free_copy(void *copy)
{
	kvfree(copy);
}

void *test_keep(struct kunit *test, void *copy)
{
	KUNIT_ASSERT_NOT_NULL(test, copy);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, free_copy, copy), 0);
	return copy;
}

id test_instance(struct kunit *test, Class cls)
{
	id obj = class_createInstance(cls, 0);

	test_release_later(test, obj);
	return obj;
}

void test_add_method(struct kunit *test, Class cls, SEL sel, IMP imp, const char *types)
{
	KUNIT_ASSERT_TRUE_MSG(test, class_addMethod(cls, sel, imp, types),
			      "class %s, selector %s", class_getName(cls), sel_getName(sel));
}

/* class_replaceMethod() returns NULL both when it adds the method and when it fails. */
void test_replace_method(struct kunit *test, Class cls, SEL sel, IMP imp, const char *types)
{
	class_replaceMethod(cls, sel, imp, types);
	KUNIT_ASSERT_PTR_EQ_MSG(test, method_getImplementation(class_getInstanceMethod(cls, sel)),
				imp, "class %s, selector %s", class_getName(cls), sel_getName(sel));
}

void test_add_property(struct kunit *test, Class cls, const char *name,
		       const objc_property_attribute_t *attributes, unsigned int count)
{
	KUNIT_ASSERT_TRUE_MSG(test, class_addProperty(cls, name, attributes, count),
			      "class %s, property %s", class_getName(cls), name);
}

void test_set_class(struct kunit *test, id obj, Class cls)
{
	KUNIT_ASSERT_NOT_NULL_MSG(test, object_setClass(obj, cls), "class %s", class_getName(cls));
}

void test_init_weak(struct kunit *test, id *slot, id obj)
{
	KUNIT_ASSERT_NOT_NULL(test, objc_initWeak(slot, obj));
}

void test_associate(struct kunit *test, id obj, const void *key, id value,
		    objc_AssociationPolicy policy)
{
	KUNIT_ASSERT_EQ(test, kobjrt_associate(obj, key, value, policy, GFP_KERNEL), 0);
}

static void remove_hook(void *hook)
{
	kobjrt_hook_remove(hook);
}

struct kobjrt_hook *test_hook(struct kunit *test, struct kobjrt_hook *hook)
{
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, hook);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, remove_hook, hook), 0);
	return hook;
}

void test_unhook(struct kunit *test, struct kobjrt_hook *hook)
{
	kunit_release_action(test, remove_hook, hook);
}

struct task_struct *test_thread(struct kunit *test, int (*function)(void *arg), void *arg)
{
	unsigned int here = cpumask_first(cpu_online_mask);
	unsigned int there = cpumask_next(here, cpu_online_mask);
	struct task_struct *thread;

	if (there >= nr_cpu_ids)
		kunit_skip(test, "needs two CPUs");
	KUNIT_ASSERT_EQ(test, set_cpus_allowed_ptr(current, cpumask_of(here)), 0);
	thread = kthread_run_on_cpu(function, arg, there, "kobjrt-test/%u");
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, thread);
	return thread;
}

static bool sleeps_through_grace_periods(struct task_struct *task)
{
	unsigned long switch_count = READ_ONCE(task->nvcsw);

	if (!test_is_sleeping(task))
		return false;
	/* The first ends any grace period that @task waits for; the second covers its wakeup. */
	synchronize_rcu();
	synchronize_rcu();
	return test_is_sleeping(task) && READ_ONCE(task->nvcsw) == switch_count;
}

void test_wait_until_blocked(struct kunit *test, struct task_struct *task)
{
	test_wait_until(test, sleeps_through_grace_periods(task));
}

/* More sleeps than the locks and grace periods of a teardown that does not poll. */
#define MIN_POLL_COUNT 16

void test_wait_until_polling(struct kunit *test, struct task_struct *task)
{
	unsigned long start = READ_ONCE(task->nvcsw);

	test_wait_until(test, READ_ONCE(task->nvcsw) - start >= MIN_POLL_COUNT);
}

struct interruption {
	struct hrtimer timer;
	struct tasklet_struct tasklet;
	struct completion done;
	void (*function)(void *arg);
	void *arg;
	bool in_hardirq;
};

static enum hrtimer_restart interrupt(struct hrtimer *timer)
{
	struct interruption *call = container_of(timer, typeof(*call), timer);

	call->in_hardirq = in_hardirq();
	call->function(call->arg);
	complete(&call->done);
	return HRTIMER_NORESTART;
}

static void soft_interrupt(struct tasklet_struct *tasklet)
{
	struct interruption *call = from_tasklet(call, tasklet, tasklet);

	call->function(call->arg);
}

/* On top of this very task, even on PREEMPT_RT. */
static void run_in_softirq(struct interruption *call)
{
	tasklet_setup(&call->tasklet, soft_interrupt);
	local_bh_disable();
	tasklet_schedule(&call->tasklet);
	local_bh_enable();
	tasklet_kill(&call->tasklet);
}

void test_run_in(struct kunit *test, enum test_context context,
		 void (*function)(void *arg), void *arg)
{
	struct interruption call = { .function = function, .arg = arg };
	static DEFINE_SPINLOCK(lock);

	if (context == TEST_TASK) {
		function(arg);
		return;
	}
	if (context == TEST_SPINLOCK) {
		spin_lock(&lock);
		function(arg);
		spin_unlock(&lock);
		return;
	}
	if (context == TEST_SOFTIRQ) {
		run_in_softirq(&call);
		return;
	}

	init_completion(&call.done);
	hrtimer_setup_on_stack(&call.timer, interrupt, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
	hrtimer_start(&call.timer, 0, HRTIMER_MODE_REL_HARD);
	wait_for_completion(&call.done);
	hrtimer_cancel(&call.timer);
	destroy_hrtimer_on_stack(&call.timer);
	KUNIT_EXPECT_TRUE(test, call.in_hardirq);
}

static bool allocation_failed;

bool test_allocation_failed(void)
{
	return allocation_failed;
}

void test_require_failslab(struct kunit *test)
{
	/* Were it plain that this never returns, objtool would want that declared. */
	static bool present = IS_ENABLED(CONFIG_FAILSLAB);

	if (!READ_ONCE(present))
		kunit_skip(test, "needs CONFIG_FAILSLAB");
}

#ifdef CONFIG_FAILSLAB
static unsigned int failing_allocation;

void test_start_failing(void)
{
	WRITE_ONCE(current->fail_nth, failing_allocation);
}

void test_stop_failing(void)
{
	allocation_failed = !READ_ONCE(current->fail_nth);
	WRITE_ONCE(current->fail_nth, 0);
}

int test_fail_each_allocation(struct kunit *test,
			      bool (*attempt)(struct kunit *test, void *arg), void *arg)
{
	int failures = 0;

	for (failing_allocation = 1;; failing_allocation++) {
		bool succeeded = attempt(test, arg);

		if (!allocation_failed) {
			KUNIT_EXPECT_TRUE(test, succeeded);
			KUNIT_EXPECT_GT_MSG(test, failing_allocation, 1,
					    "no allocation failure was injected");
			return failures;
		}
		failures += !succeeded;
	}
}

void test_expect_no_allocation(struct kunit *test,
			       bool (*attempt)(struct kunit *test, void *arg), void *arg)
{
	void *block;

	/* Fault injection detects the allocations, so check first that it works. */
	failing_allocation = 1;
	test_start_failing();
	block = kmalloc(1, GFP_KERNEL | __GFP_NOWARN);
	OPTIMIZER_HIDE_VAR(block);
	test_stop_failing();
	kfree(block);
	KUNIT_ASSERT_TRUE_MSG(test, allocation_failed, "no allocation failure was injected");

	KUNIT_EXPECT_TRUE(test, attempt(test, arg));
	KUNIT_EXPECT_FALSE_MSG(test, allocation_failed, "the attempt allocated memory");
}
#else
void test_start_failing(void)
{
}

void test_stop_failing(void)
{
}

int test_fail_each_allocation(struct kunit *test,
			      bool (*attempt)(struct kunit *test, void *arg), void *arg)
{
	test_require_failslab(test);
	return 0;
}

void test_expect_no_allocation(struct kunit *test,
			       bool (*attempt)(struct kunit *test, void *arg), void *arg)
{
	test_require_failslab(test);
}
#endif

MODULE_DESCRIPTION("KUnit tests of kobjrt");
MODULE_LICENSE("GPL");
