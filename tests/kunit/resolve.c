// SPDX-License-Identifier: GPL-2.0-only
/* +resolveInstanceMethod: and +resolveClassMethod:. */

#include "buckets.h"

static int asked;
static Class asked_class;
static BOOL answer;

static BOOL add_it(Class self, SEL _cmd, SEL sel)
{
	asked++;
	asked_class = self;
	if (_cmd == S("resolveClassMethod:"))
		self = object_getClass((id)self);
	class_addMethod(self, sel, return_2, "q@:");
	return answer;
}

static BOOL decline(Class self, SEL _cmd, SEL sel)
{
	asked++;
	return NO;
}

static BOOL ask_again(Class self, SEL _cmd, SEL sel)
{
	asked++;
	if (!class_respondsToSelector(self, sel))
		class_addMethod(self, sel, return_3, "q@:");
	return YES;
}

static Class resolving_class(struct kunit *test, Class super, const char *name,
			     const char *resolver, IMP imp)
{
	Class cls = test_class(test, super, name);
	Class meta = object_getClass((id)cls);

	KUNIT_ASSERT_TRUE(test, class_addMethod(meta, S(resolver), imp, "B@::"));
	asked = 0;
	answer = YES;
	return cls;
}

static Class instance_resolver(struct kunit *test, IMP imp)
{
	return resolving_class(test, kobjrt_class(NSObject), "Resolver",
			       "resolveInstanceMethod:", imp);
}

static void resolver_runs_once(struct kunit *test)
{
	Class cls = instance_resolver(test, add_it);
	id obj = test_instance(test, cls);

	KUNIT_EXPECT_EQ(test, send_long(obj, S("late")), 2);
	KUNIT_EXPECT_EQ(test, send_long(obj, S("late")), 2);
	KUNIT_EXPECT_EQ(test, asked, 1);
	KUNIT_EXPECT_PTR_EQ(test, asked_class, cls);
}

static void search_repeats_whatever_the_answer(struct kunit *test)
{
	id obj = test_instance(test, instance_resolver(test, add_it));

	answer = NO;
	KUNIT_EXPECT_EQ(test, send_long(obj, S("late")), 2);
}

static void class_methods_resolve(struct kunit *test)
{
	Class cls = resolving_class(test, kobjrt_class(NSObject), "Resolver",
				    "resolveClassMethod:", add_it);

	KUNIT_EXPECT_EQ(test, send_long((id)cls, S("late")), 2);
	KUNIT_EXPECT_PTR_EQ(test, asked_class, cls);
	KUNIT_EXPECT_NOT_NULL(test, class_getClassMethod(cls, S("later")));
	KUNIT_EXPECT_FALSE(test, class_respondsToSelector(cls, S("late")));
	KUNIT_EXPECT_EQ(test, asked, 2);
}

static void queries_resolve(struct kunit *test)
{
	Class cls = instance_resolver(test, add_it);

	KUNIT_EXPECT_TRUE(test, class_respondsToSelector(cls, S("late")));
	KUNIT_EXPECT_NOT_NULL(test, class_getInstanceMethod(cls, S("later")));
	KUNIT_EXPECT_PTR_EQ(test, class_getMethodImplementation(cls, S("latest")), (IMP)return_2);
	KUNIT_EXPECT_EQ(test, asked, 3);
}

static void refusal_is_cached_until_a_method_comes(struct kunit *test)
{
	Class cls = instance_resolver(test, decline);

	KUNIT_EXPECT_FALSE(test, class_respondsToSelector(cls, S("late")));
	KUNIT_EXPECT_EQ(test, send_long(test_instance(test, cls), S("late")), 0);
	KUNIT_EXPECT_EQ(test, asked, 1);
	KUNIT_EXPECT_TRUE(test, class_addMethod(cls, S("late"), return_1, "q@:"));
	KUNIT_EXPECT_EQ(test, send_long(test_instance(test, cls), S("late")), 1);
}

static void parents_miss_does_not_silence_child(struct kunit *test)
{
	Class parent = test_class(test, kobjrt_class(NSObject), "ResolverParent");
	Class child;

	KUNIT_EXPECT_FALSE(test, class_respondsToSelector(parent, S("late")));
	child = resolving_class(test, parent, "Resolver", "resolveInstanceMethod:", add_it);
	KUNIT_EXPECT_EQ(test, send_long(test_instance(test, child), S("late")), 2);
	KUNIT_EXPECT_FALSE(test, class_respondsToSelector(parent, S("late")));
}

static void new_resolver_hears_of_cached_misses(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "Resolver");

	KUNIT_EXPECT_FALSE(test, class_respondsToSelector(cls, S("late")));
	test_add_method(test, object_getClass((id)cls), S("resolveInstanceMethod:"), add_it,
			"B@::");
	KUNIT_EXPECT_TRUE(test, class_respondsToSelector(cls, S("late")));
}

static void resolver_may_ask_about_its_selector(struct kunit *test)
{
	id obj = test_instance(test, instance_resolver(test, ask_again));

	KUNIT_EXPECT_EQ(test, send_long(obj, S("late")), 3);
	KUNIT_EXPECT_EQ(test, asked, 1);
}

struct late_send {
	id obj;
	SEL sel;
	long result;
};

static void send_late(void *arg)
{
	struct late_send *send = arg;

	send->result = send_long(send->obj, send->sel);
}

/* An encoding that the runtime has not seen, so that this needs memory too. */
static BOOL add_with_new_types(Class self, SEL _cmd, SEL sel)
{
	char types[32];

	snprintf(types, sizeof(types), "q%d@0:8", 1000 + asked++);
	return class_addMethod(self, sel, return_2, types);
}

static void resolver_works_in_every_context(struct kunit *test)
{
	static const char *const names[TEST_CONTEXTS] = { "late0", "late1", "late2", "late3" };
	id obj = test_instance(test, instance_resolver(test, add_with_new_types));
	int context;

	for (context = 0; context < TEST_CONTEXTS; context++) {
		struct late_send send = { obj, S(names[context]) };

		test_run_in(test, context, send_late, &send);
		KUNIT_EXPECT_EQ_MSG(test, send.result, 2, "in context %d", context);
	}
}

static bool try_to_resolve(struct kunit *test, void *obj)
{
	static int attempts;
	SEL sel = test_numbered_selector(test, "late", attempts++);
	long result;

	test_start_failing();
	result = send_long(obj, sel);
	test_stop_failing();
	KUNIT_EXPECT_EQ(test, send_long(obj, sel), 2);
	return result == 2;
}

static void resolver_without_memory_is_asked_again(struct kunit *test)
{
	id obj = test_instance(test, instance_resolver(test, add_it));

	KUNIT_EXPECT_GT(test, test_fail_each_allocation(test, try_to_resolve, obj), 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(resolver_runs_once),
	KUNIT_CASE(search_repeats_whatever_the_answer),
	KUNIT_CASE(class_methods_resolve),
	KUNIT_CASE(queries_resolve),
	KUNIT_CASE(refusal_is_cached_until_a_method_comes),
	KUNIT_CASE(parents_miss_does_not_silence_child),
	KUNIT_CASE(new_resolver_hears_of_cached_misses),
	KUNIT_CASE(resolver_may_ask_about_its_selector),
	KUNIT_CASE(resolver_works_in_every_context),
	KUNIT_CASE(resolver_without_memory_is_asked_again),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-resolve", .test_cases = cases };
kunit_test_suite(suite);
