// SPDX-License-Identifier: GPL-2.0-only
/* Autorelease pools, and variables that release themselves. */

#include "mortal.h"

#define MANY 1000

static void pools_nest(struct kunit *test)
{
	void *outer = objc_autoreleasePoolPush(), *inner;

	kobjrt_autorelease(make(test, mortal));
	inner = objc_autoreleasePoolPush();
	send_id(kobjrt_id(make(test, mortal)), S("autorelease"));
	for (int i = 0; i < MANY; i++)
		kobjrt_autorelease(make(test, mortal));
	KUNIT_EXPECT_EQ(test, deaths(), 0);
	objc_autoreleasePoolPop(inner);
	KUNIT_EXPECT_EQ(test, deaths(), MANY + 1);

	objc_autoreleasePoolPush();
	kobjrt_autorelease(make(test, tallied));
	objc_autorelease((id)kobjrt_class(mortal));
	KUNIT_EXPECT_NULL(test, objc_autorelease(nil));
	objc_autoreleasePoolPop(outer);
	KUNIT_EXPECT_EQ(test, deaths(), MANY + 3);
}

static void autorelease_more(struct mortal *self)
{
	for (int i = 0; i < 100; i++)
		kobjrt_autorelease(kobjrt_new(mortal, GFP_KERNEL));
}

static void forget_a_pool(struct mortal *self)
{
	objc_autoreleasePoolPush();
	autorelease_more(self);
}

static void deallocs_may_autorelease(struct kunit *test)
{
	scoped_guard(kobjrt_pool) {
		kobjrt_autorelease(make(test, mortal))->last_words = forget_a_pool;
		kobjrt_autorelease(make(test, mortal))->last_words = autorelease_more;
	}
	KUNIT_EXPECT_EQ(test, deaths(), 202);
}

/* The releaser's pool is out of the worker's reach. */
static void deferred_deallocs_have_a_pool(struct kunit *test)
{
	struct mortal *mortal = make(test, mortal);

	mortal->last_words = autorelease_more;
	test_run_in(test, TEST_HARDIRQ, release_object, mortal);
	KUNIT_EXPECT_EQ(test, deaths(), 101);
}

static void pop_data(struct mortal *self)
{
	objc_autoreleasePoolPop(self->data);
}

static void wrong_pops_are_ignored(struct kunit *test)
{
	void *stale = objc_autoreleasePoolPush(), *outer, *inner;
	struct mortal *mortal;

	objc_autoreleasePoolPop(stale);
	outer = objc_autoreleasePoolPush();
	kobjrt_autorelease(make(test, mortal));
	objc_autoreleasePoolPop(stale);
	objc_autoreleasePoolPop(test);
	objc_autoreleasePoolPop(NULL);
	test_run_in(test, TEST_HARDIRQ, objc_autoreleasePoolPop, outer);
	KUNIT_EXPECT_EQ(test, deaths(), 0);

	inner = objc_autoreleasePoolPush();
	for (int i = 0; i < 2; i++) {
		mortal = kobjrt_autorelease(make(test, mortal));
		mortal->last_words = pop_data;
		mortal->data = i ? inner : outer;
	}
	objc_autoreleasePoolPop(inner);
	KUNIT_EXPECT_EQ(test, deaths(), 2);
	objc_autoreleasePoolPop(outer);
	KUNIT_EXPECT_EQ(test, deaths(), 3);
}

static void retain_autorelease(void *obj)
{
	objc_retainAutorelease(obj);
}

static void no_pool_leaks(struct kunit *test)
{
	KOBJRT_AUTO(mortal, mortal, make(test, mortal));

	retain_autorelease(mortal);
	/* Interrupts do not see the pool of the task. */
	scoped_guard(kobjrt_pool) {
		test_run_in(test, TEST_SOFTIRQ, retain_autorelease, mortal);
		test_run_in(test, TEST_HARDIRQ, retain_autorelease, mortal);
	}
	KUNIT_ASSERT_EQ(test, refs_of(mortal), 4);
	for (int i = 0; i < 3; i++)
		kobjrt_release(mortal);
}

static void fill_own_pool(void *arg)
{
	struct mortal *mortal = arg;

	scoped_guard(kobjrt_pool) {
		for (int i = 0; i < 200; i++)
			objc_retainAutorelease(arg);
		mortal->number = refcount_read(&mortal->obj.refs);
	}
}

static void works_in_every_context(struct kunit *test)
{
	KOBJRT_AUTO(mortal, mortal, make(test, mortal));

	guard(kobjrt_pool)();
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		test_run_in(test, context, fill_own_pool, mortal);
		KUNIT_EXPECT_EQ(test, mortal->number, 201);
		KUNIT_EXPECT_EQ(test, refs_of(mortal), 1);
	}
}

static void use_a_pool(void)
{
	guard(kobjrt_pool)();
	WARN_ON(IS_ERR(kobjrt_autorelease(kobjrt_new(NSObject, GFP_KERNEL))));
	schedule();
}

static void pools_follow_their_task(struct kunit *test)
{
	struct task_struct *rival = start_rival(test, use_a_pool);
	int cpu, count = 0;

	scoped_guard(kobjrt_pool) {
		for (int i = 0; i < 10; i++) {
			for_each_online_cpu(cpu) {
				KUNIT_EXPECT_EQ(test,
						set_cpus_allowed_ptr(current, cpumask_of(cpu)), 0);
				kobjrt_autorelease(make(test, mortal));
				count++;
			}
		}
		KUNIT_EXPECT_EQ(test, deaths(), 0);
	}
	stop_rival(rival);
	KUNIT_EXPECT_EQ(test, deaths(), count);
}

static bool try_pool(struct kunit *test, void *obj)
{
	unsigned long leaked;

	scoped_guard(kobjrt_pool) {
		test_start_failing();
		scoped_guard(kobjrt_pool)
			for (int i = 0; i < 80; i++)
				objc_retainAutorelease(obj);
		test_stop_failing();
	}
	leaked = refs_of(obj) - 1;
	KUNIT_ASSERT_LE(test, leaked, 1);
	if (leaked)
		objc_release(obj);
	return !leaked;
}

static void no_memory_leaks(struct kunit *test)
{
	test_require_failslab(test);

	KOBJRT_AUTO(mortal, mortal, make(test, mortal));

	KUNIT_EXPECT_EQ(test, test_fail_each_allocation(test, try_pool, mortal), 1);
}

static struct mortal *make_or_drop(struct kunit *test, bool keep)
{
	KOBJRT_AUTO(mortal, failed, ERR_PTR(-ENOMEM));
	KOBJRT_AUTO(mortal, mortal, make(test, mortal));

	if (!keep)
		return NULL;
	return_ptr(mortal);
}

static void variables_release_themselves(struct kunit *test)
{
	struct mortal *kept = make_or_drop(test, true);

	KUNIT_EXPECT_EQ(test, deaths(), 0);
	make_or_drop(test, false);
	KUNIT_EXPECT_EQ(test, deaths(), 1);
	kobjrt_release(kept);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(pools_nest),
	KUNIT_CASE(deallocs_may_autorelease),
	KUNIT_CASE(deferred_deallocs_have_a_pool),
	KUNIT_CASE(wrong_pops_are_ignored),
	KUNIT_CASE(no_pool_leaks),
	KUNIT_CASE(works_in_every_context),
	KUNIT_CASE(pools_follow_their_task),
	KUNIT_CASE(no_memory_leaks),
	KUNIT_CASE(variables_release_themselves),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-pool",
	.init = mortals_init,
	.exit = mortals_exit,
	.test_cases = cases,
};

kunit_test_suite(suite);
