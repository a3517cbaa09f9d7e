// SPDX-License-Identifier: GPL-2.0-only
/* Raw sends: to nil, to nobody, to super and from every context. */

#include "buckets.h"

struct two_words { long a, b; };
struct three_words { long a, b, c; };

struct two_words send_two(id self, SEL sel, long a, long b) KOBJRT_ALIAS(objc_msgSend);
long send_super(struct objc_super *start, SEL sel) KOBJRT_ALIAS(objc_msgSendSuper);
long send_super2(struct objc_super *start, SEL sel) KOBJRT_ALIAS(objc_msgSendSuper2);
/* What a function with a large result is to x86_64. */
void *send_into(void *result, id self, SEL sel) KOBJRT_ALIAS(objc_msgSend_stret);

KOBJRT_SELECTOR_ERRNO(NSObject, send_errno, KOBJRT_ATOMIC);
KOBJRT_SELECTOR_VALUE(NSObject, send_value, KOBJRT_ATOMIC, long, 7);
KOBJRT_SELECTOR_POINTER(NSObject, send_pointer, KOBJRT_ATOMIC, void *);

static void nil_returns_zero(struct kunit *test)
{
	const id nobodies[] = { nil, ERR_PTR(-1), ERR_PTR(-MAX_ERRNO) };

	for (int i = 0; i < ARRAY_SIZE(nobodies); i++) {
		struct objc_super start = { nobodies[i], kobjrt_class(NSObject) };
		struct two_words two = send_two(nobodies[i], S("hash"), -1, -1);

		KUNIT_EXPECT_EQ(test, two.a, 0);
		KUNIT_EXPECT_EQ(test, two.b, 0);
		KUNIT_EXPECT_EQ(test, send_int(nobodies[i], kobjrt_sel(send_errno)), 0);
		KUNIT_EXPECT_EQ(test, send_super(&start, S("retainCount")), 0);
		KUNIT_EXPECT_EQ(test, send_super2(&start, S("retainCount")), 0);
	}
}

static void unhandled_returns_zero_or_errno(struct kunit *test)
{
	id obj = test_instance(test, test_class(test, kobjrt_class(NSObject), "send_deaf"));

	for (int warm = 0; warm < 2; warm++) {
		struct two_words two = send_two(obj, S("send_unknown::"), -1, -1);

		KUNIT_EXPECT_EQ(test, two.a, 0);
		KUNIT_EXPECT_EQ(test, two.b, 0);
		KUNIT_EXPECT_EQ(test, send_int(obj, kobjrt_sel(send_errno)), -EOPNOTSUPP);
		KUNIT_EXPECT_EQ(test, send_long(obj, kobjrt_sel(send_value)), 0);
		KUNIT_EXPECT_NULL(test, send_id(obj, kobjrt_sel(send_pointer)));
	}
}

/* The caller may go on to use the returned address instead of its own copy. */
static void large_result_returns_its_address(struct kunit *test)
{
	id obj = test_instance(test, kobjrt_class(NSObject));
	struct three_words result;

	if (!IS_ENABLED(CONFIG_X86_64))
		kunit_skip(test, "only x86_64 returns the address");
	KUNIT_EXPECT_PTR_EQ(test, send_into(&result, nil, S("send_large")), (void *)&result);
	KUNIT_EXPECT_PTR_EQ(test, send_into(&result, obj, S("send_large")), (void *)&result);
}

static void what_is_not_a_selector_is_unhandled(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "send_picky");
	const SEL bogus[] = { NULL, (SEL)1, (SEL)(1UL << 30), (void *)S("hash") + BIT(32) };
	id obj = test_instance(test, cls);

	KUNIT_EXPECT_NE(test, send_long(obj, S("hash")), 0);
	for (int i = 0; i < ARRAY_SIZE(bogus); i++) {
		KUNIT_EXPECT_EQ(test, send_long(obj, bogus[i]), 0);
		KUNIT_EXPECT_EQ(test, test_probes(cls, bogus[i]), 0);
	}
}

static void super_starts_where_it_is_told(struct kunit *test)
{
	Class top = test_class(test, kobjrt_class(NSObject), "send_top");
	Class middle = test_class(test, top, "send_middle");
	Class bottom = test_class(test, middle, "send_bottom");
	struct objc_super start = { test_instance(test, bottom), middle };
	SEL sel = S("send_level");

	test_add_method(test, top, sel, return_1, "q@:");
	test_add_method(test, middle, sel, return_2, "q@:");
	test_add_method(test, bottom, sel, return_3, "q@:");
	for (int warm = 0; warm < 2; warm++) {
		KUNIT_EXPECT_EQ(test, send_super(&start, sel), 2);
		KUNIT_EXPECT_EQ(test, send_super2(&start, sel), 1);
		KUNIT_EXPECT_EQ(test, send_long(start.receiver, sel), 3);
		KUNIT_EXPECT_EQ(test, send_super2(&start, S("class")), (long)bottom);
	}

	start.super_class = top;
	KUNIT_EXPECT_EQ(test, send_super2(&start, sel), 0);
	start.super_class = kobjrt_class(NSObject);
	KUNIT_EXPECT_EQ(test, send_super2(&start, S("class")), 0);
	start.super_class = Nil;
	KUNIT_EXPECT_EQ(test, send_super(&start, S("class")), 0);
}

struct visit {
	struct kobjrt_object *obj;
	SEL own, gated, unknown;
	long results[2][5];
	bool changed;
};

static void send_each_kind(void *arg)
{
	struct visit *visit = arg;
	id obj = kobjrt_id(visit->obj);

	for (int warm = 0; warm < 2; warm++) {
		visit->results[warm][0] = send_long(obj, visit->own);
		visit->results[warm][1] = send_value(visit->obj);
		visit->results[warm][2] = send_long(obj, visit->gated);
		visit->results[warm][3] = send_long(obj, visit->unknown);
		visit->results[warm][4] = send_errno(visit->obj);
	}
}

static void change_methods(void *arg)
{
	struct visit *visit = arg;
	Class cls = object_getClass(kobjrt_id(visit->obj));

	visit->changed = class_addMethod(cls, visit->unknown, return_1, "q@:") &&
			 class_replaceMethod(cls, visit->own, return_3, NULL) == return_1;
	method_exchangeImplementations(class_getInstanceMethod(cls, visit->own),
				       class_getInstanceMethod(cls, kobjrt_sel(send_value)));
	send_each_kind(visit);
}

static const struct context {
	enum test_context context;
	const char *name;
} contexts[] = {
	{ TEST_TASK, "task" }, { TEST_SPINLOCK, "spinlock" },
	{ TEST_SOFTIRQ, "softirq" }, { TEST_HARDIRQ, "hardirq" },
};

KUNIT_ARRAY_PARAM_DESC(context, contexts, name);

static void in_every_context(struct kunit *test)
{
	static const long before[] = { 1, 2, 3, 0, -EOPNOTSUPP };
	static const long after[] = { 2, 3, 3, 1, -EOPNOTSUPP };
	const struct context *where = test->param_value;
	Class cls = test_class(test, kobjrt_class(NSObject), "send_anywhere");
	struct visit visit = {
		.obj = kobjrt_cast(NSObject, test_instance(test, cls)),
		.own = S("send_own"), .gated = S("send_gated"), .unknown = S("send_unknown"),
	};

	test_add_method(test, cls, visit.own, return_1, "q@:");
	test_add_method(test, cls, kobjrt_sel(send_value), return_2, NULL);
	test_replace_method(test, kobjrt_class(NSObject), visit.gated, return_3, "q@:");

	test_run_in(test, where->context, send_each_kind, &visit);
	KUNIT_EXPECT_MEMEQ(test, visit.results[0], before, sizeof(before));
	KUNIT_EXPECT_MEMEQ(test, visit.results[1], before, sizeof(before));
	KUNIT_EXPECT_PTR_EQ(test, kobjrt_cache_get(cls, visit.own), (IMP)return_1);

	test_run_in(test, where->context, change_methods, &visit);
	KUNIT_EXPECT_TRUE(test, visit.changed);
	KUNIT_EXPECT_MEMEQ(test, visit.results[0], after, sizeof(after));
	KUNIT_EXPECT_MEMEQ(test, visit.results[1], after, sizeof(after));
}

static bool send_to_cold_class(struct kunit *test, void *obj)
{
	SEL sels[32];
	long sum = 0;

	for (int i = 0; i < ARRAY_SIZE(sels); i++) {
		sels[i] = test_numbered_selector(test, "send_frugal", i);
		test_replace_method(test, object_getClass(obj), sels[i], return_1, "q@:");
	}
	test_start_failing();
	for (int i = 0; i < ARRAY_SIZE(sels); i++)
		sum += send_long(obj, sels[i]);
	test_stop_failing();
	KUNIT_EXPECT_EQ(test, sum, ARRAY_SIZE(sels));
	return true;
}

static void misses_do_not_allocate(struct kunit *test)
{
	id obj = test_instance(test, test_class(test, kobjrt_class(NSObject), "send_frugal"));

	test_expect_no_allocation(test, send_to_cold_class, obj);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(nil_returns_zero),
	KUNIT_CASE(unhandled_returns_zero_or_errno),
	KUNIT_CASE(large_result_returns_its_address),
	KUNIT_CASE(what_is_not_a_selector_is_unhandled),
	KUNIT_CASE(super_starts_where_it_is_told),
	KUNIT_CASE_PARAM(in_every_context, context_gen_params),
	KUNIT_CASE(misses_do_not_allocate),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-send", .test_cases = cases };
kunit_test_suite(suite);
