// SPDX-License-Identifier: GPL-2.0-only
/* Filling, growing and invalidating method caches. */

#include <linux/delay.h>
#include <kobjrt/hook.h>

#include "buckets.h"

static void result_is_cached_in_the_receivers_class(struct kunit *test)
{
	Class base = test_class(test, kobjrt_class(NSObject), "cache_base");
	Class heir = test_class(test, base, "cache_heir");
	SEL sel = S("cache_value");

	test_add_method(test, base, sel, return_1, "q@:");
	KUNIT_EXPECT_EQ(test, test_probes(heir, sel), 0);
	KUNIT_EXPECT_EQ(test, send_long(test_instance(test, heir), sel), 1);
	KUNIT_EXPECT_EQ(test, test_probes(heir, sel), 1);
	KUNIT_EXPECT_PTR_EQ(test, kobjrt_cache_get(heir, sel), (IMP)return_1);
	KUNIT_EXPECT_EQ(test, test_probes(base, sel), 0);
}

/* The second is behind the first, in the bucket at the other end of the table. */
static void probing_wraps_and_passes_invalidated_buckets(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "cache_ring");
	SEL last = (SEL)(unsigned long)cls->cache.mask;
	SEL first = test_rival(test, cls, last, 0), second = test_rival(test, cls, last, 1);
	id obj = test_instance(test, cls);

	test_add_method(test, cls, first, return_1, "q@:");
	test_add_method(test, cls, second, return_2, "q@:");
	for (int warm = 0; warm < 2; warm++) {
		KUNIT_EXPECT_EQ(test, send_long(obj, first), 1);
		KUNIT_EXPECT_EQ(test, send_long(obj, second), 2);
	}
	KUNIT_EXPECT_PTR_EQ(test, cls->cache.buckets[0].sel, second);

	test_replace_method(test, cls, first, return_3, NULL);
	KUNIT_EXPECT_EQ(test, test_probes(cls, first), 0);
	KUNIT_EXPECT_EQ(test, test_probes(cls, second), 2);
	KUNIT_EXPECT_EQ(test, send_long(obj, second), 2);
	KUNIT_EXPECT_EQ(test, send_long(obj, first), 3);
}

#define MANY 300

struct crowd {
	id obj;
	SEL sels[MANY];
	int wrong, missed;
};

static const IMP imps[] = { return_1, return_2, return_3 };

static void send_to_crowd(void *arg)
{
	struct crowd *crowd = arg;

	crowd->missed = 0;
	for (int i = 0; i < MANY; i++) {
		crowd->missed += kobjrt_cache_get(object_getClass(crowd->obj), crowd->sels[i]) !=
				 imps[i % 3];
		crowd->wrong += send_long(crowd->obj, crowd->sels[i]) != i % 3 + 1;
	}
}

static void grow_from(struct kunit *test, enum test_context context)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "cache_growing");
	struct crowd *crowd = kunit_kzalloc(test, sizeof(*crowd), GFP_KERNEL);
	unsigned long deadline = jiffies + 30 * HZ;

	KUNIT_ASSERT_NOT_NULL(test, crowd);
	crowd->obj = test_instance(test, cls);
	for (int i = 0; i < MANY; i++) {
		crowd->sels[i] = test_numbered_selector(test, "cache_many", i);
		test_add_method(test, cls, crowd->sels[i], imps[i % 3], "q@:");
	}
	KUNIT_ASSERT_LT(test, test_capacity(cls), MANY);

	do {
		test_run_in(test, context, send_to_crowd, crowd);
		usleep_range(1000, 2000);
	} while (crowd->missed && time_before(jiffies, deadline));

	KUNIT_EXPECT_EQ(test, crowd->wrong, 0);
	KUNIT_EXPECT_EQ(test, crowd->missed, 0);
	KUNIT_EXPECT_TRUE(test, is_power_of_2(test_capacity(cls)));
	KUNIT_EXPECT_GT(test, test_capacity(cls), MANY);
	KUNIT_EXPECT_LT(test, test_capacity(cls), 8 * MANY);
}

static void grows_until_everything_hits(struct kunit *test)
{
	grow_from(test, TEST_TASK);
}

static void grows_for_a_hard_interrupt(struct kunit *test)
{
	grow_from(test, TEST_HARDIRQ);
}

static void class_can_go_while_its_cache_grows(struct kunit *test)
{
	for (int round = 0; round < 20; round++) {
		Class cls = test_allocate_class(test, kobjrt_class(NSObject), "cache_brief", 0);

		objc_registerClassPair(cls);
		for (int i = 0; i < 10 + round; i++)
			class_respondsToSelector(cls, test_numbered_selector(test, "rival", i));
		KUNIT_ASSERT_EQ(test, objc_disposeClassPair(cls), 0);
	}
}

/* Class objects are heirs too: their metaclasses descend from the root class. */
static void change_reaches_every_heir(struct kunit *test)
{
	Class root = test_class(test, Nil, "cache_root");
	Class child = test_class(test, root, "cache_child");
	Class sibling = test_class(test, root, "cache_sibling");
	Class grandchild = test_class(test, child, "cache_grandchild");
	const id heirs[] = {
		test_instance(test, root), test_instance(test, sibling),
		test_instance(test, grandchild), (id)root, (id)sibling, (id)grandchild,
		(id)object_getClass((id)grandchild),
	};
	SEL sel = S("cache_value");
	const struct {
		Class cls;
		IMP imp;
		long results[ARRAY_SIZE(heirs)];
	} steps[] = {
		{ Nil, NULL,				 { 0, 0, 0, 0, 0, 0, 0 } },
		{ root, return_1,			 { 1, 1, 1, 1, 1, 1, 1 } },
		{ root, return_2,			 { 2, 2, 2, 2, 2, 2, 2 } },
		{ child, return_3,			 { 2, 2, 3, 2, 2, 2, 2 } },
		{ object_getClass((id)root), return_1,	 { 2, 2, 3, 1, 1, 1, 1 } },
		{ object_getClass((id)child), return_3,	 { 2, 2, 3, 1, 1, 3, 1 } },
		{ object_getClass((id)root), return_2,	 { 2, 2, 3, 2, 2, 3, 2 } },
	};

	for (int step = 0; step < ARRAY_SIZE(steps); step++) {
		if (steps[step].cls)
			test_replace_method(test, steps[step].cls, sel, steps[step].imp, "q@:");
		for (int i = 0; i < ARRAY_SIZE(heirs); i++) {
			Class cls = object_getClass(heirs[i]);

			KUNIT_EXPECT_EQ_MSG(test, send_long(heirs[i], sel), steps[step].results[i],
					    "step %d, receiver %d", step, i);
			/* Or the next step would have nothing to invalidate. */
			KUNIT_EXPECT_TRUE(test, !step || test_probes(cls, sel));
		}
	}
}

static void miss_is_cached_until_a_method_comes(struct kunit *test)
{
	Class base = test_class(test, kobjrt_class(NSObject), "cache_base");
	Class heir = test_class(test, base, "cache_heir");
	SEL sel = S("cache_late");

	KUNIT_EXPECT_FALSE(test, class_respondsToSelector(heir, sel));
	KUNIT_EXPECT_NE(test, test_probes(heir, sel), 0);
	test_add_method(test, base, sel, return_1, "q@:");
	KUNIT_EXPECT_TRUE(test, class_respondsToSelector(heir, sel));
	KUNIT_EXPECT_EQ(test, send_long(test_instance(test, heir), sel), 1);
}

static void change_spares_other_selectors_and_classes(struct kunit *test)
{
	Class base = test_class(test, kobjrt_class(NSObject), "cache_base");
	Class heir = test_class(test, base, "cache_heir");
	SEL sel = S("cache_value");

	test_add_method(test, base, sel, return_1, "q@:");
	class_respondsToSelector(base, sel);
	class_respondsToSelector(heir, S("hash"));
	test_add_method(test, heir, sel, return_2, NULL);
	KUNIT_EXPECT_NE(test, test_probes(base, sel), 0);
	KUNIT_EXPECT_NE(test, test_probes(heir, S("hash")), 0);
}

static struct {
	struct kunit *test;
	bool replace_pending;
	int hook_calls;
} race;

static void count_hook_call(void *data, struct kobjrt_invocation *send)
{
	race.hook_calls++;
	kobjrt_hook_next(send);
}

static BOOL add_hooked_method(Class self, SEL _cmd, SEL sel)
{
	struct kobjrt_hook_spec spec = { .cls = self, .sel = sel, .handler = count_hook_call };

	test_hook(race.test, kobjrt_hook_add(&spec));
	return class_addMethod(self, sel, return_1, "q@:");
}

/*
 * The resolver adds a hook after the lookup has found none. If the lookup
 * cached its stale result, later sends would bypass the hook.
 */
static void overtaken_search_is_not_cached(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "cache_overtaken");
	id obj = test_instance(test, cls);
	SEL sel = S("cache_value");

	race.test = test;
	race.hook_calls = 0;
	test_add_method(test, object_getClass((id)cls), S("resolveInstanceMethod:"),
			add_hooked_method, "B@::");
	KUNIT_ASSERT_TRUE(test, class_respondsToSelector(cls, sel));
	KUNIT_EXPECT_EQ(test, test_probes(cls, sel), 0);
	KUNIT_EXPECT_EQ(test, send_long(obj, sel), 1);
	KUNIT_EXPECT_EQ(test, race.hook_calls, 1);
}

static bool replace_method_once(void *data, Class cls, SEL sel)
{
	if (race.replace_pending) {
		race.replace_pending = false;
		class_replaceMethod(cls, sel, return_2, NULL);
	}
	return false;
}

/* A hook's filter runs inside the lookup, after the cache generation has been read. */
static void method_change_during_lookup_cancels_the_fill(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "cache_overtaken");
	struct kobjrt_hook_spec spec = {
		.cls = cls, .sel = S("cache_value"),
		.wants = replace_method_once, .handler = count_hook_call,
	};

	test_add_method(test, cls, spec.sel, return_1, "q@:");
	test_hook(test, kobjrt_hook_add(&spec));
	race.replace_pending = true;
	KUNIT_EXPECT_TRUE(test, class_respondsToSelector(cls, spec.sel));
	KUNIT_ASSERT_FALSE(test, race.replace_pending);
	KUNIT_EXPECT_EQ(test, test_probes(cls, spec.sel), 0);

	KUNIT_EXPECT_EQ(test, send_long(test_instance(test, cls), spec.sel), 2);
	KUNIT_EXPECT_EQ(test, test_probes(cls, spec.sel), 1);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(result_is_cached_in_the_receivers_class),
	KUNIT_CASE(probing_wraps_and_passes_invalidated_buckets),
	KUNIT_CASE(grows_until_everything_hits),
	KUNIT_CASE(grows_for_a_hard_interrupt),
	KUNIT_CASE(class_can_go_while_its_cache_grows),
	KUNIT_CASE(change_reaches_every_heir),
	KUNIT_CASE(miss_is_cached_until_a_method_comes),
	KUNIT_CASE(change_spares_other_selectors_and_classes),
	KUNIT_CASE(overtaken_search_is_not_cached),
	KUNIT_CASE(method_change_during_lookup_cancels_the_fill),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-cache", .test_cases = cases };
kunit_test_suite(suite);
