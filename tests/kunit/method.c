// SPDX-License-Identifier: GPL-2.0-only
/* Finding, adding and changing methods. */

#include "buckets.h"

struct family {
	Class base, heir, base_meta;
	id obj;		/* an heir */
	SEL a, b;	/* -a gives 1 and +b gives 2, both from the base */
};

static int create_family(struct kunit *test)
{
	struct family *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, f);
	f->base = test_class(test, kobjrt_class(NSObject), "method_base");
	f->base_meta = object_getClass((id)f->base);
	f->heir = test_class(test, f->base, "method_heir");
	f->obj = test_instance(test, f->heir);
	f->a = S("method_a");
	f->b = S("method_b");
	KUNIT_ASSERT_TRUE(test, class_addMethod(f->base, f->a, return_1, "q@:"));
	KUNIT_ASSERT_TRUE(test, class_addMethod(f->base_meta, f->b, return_2, "q16@0:8"));
	test->priv = f;
	return 0;
}

static void instance_and_class_methods_are_apart(struct kunit *test)
{
	struct family *f = test->priv;
	Method a = class_getInstanceMethod(f->base, f->a);
	Method b = class_getInstanceMethod(f->base_meta, f->b);

	KUNIT_EXPECT_PTR_EQ(test, method_getName(a), f->a);
	KUNIT_EXPECT_PTR_EQ(test, method_getImplementation(a), (IMP)return_1);
	KUNIT_EXPECT_STREQ(test, method_getTypeEncoding(b), "q16@0:8");
	KUNIT_EXPECT_NULL(test, class_getInstanceMethod(f->base_meta, f->a));
	KUNIT_EXPECT_NULL(test, class_getInstanceMethod(f->base, f->b));

	KUNIT_EXPECT_NULL(test, class_getClassMethod(f->base, f->a));
	KUNIT_EXPECT_NULL(test, class_getClassMethod(f->base_meta, f->a));
	KUNIT_EXPECT_PTR_EQ(test, class_getClassMethod(f->base, f->b), b);
	KUNIT_EXPECT_PTR_EQ(test, class_getClassMethod(f->base_meta, f->b), b);

	KUNIT_EXPECT_PTR_EQ(test, class_getInstanceMethod(f->heir, f->a), a);
	KUNIT_EXPECT_PTR_EQ(test, class_getClassMethod(f->heir, f->b), b);
}

static void add_fails_only_over_an_own_method(struct kunit *test)
{
	struct family *f = test->priv;

	KUNIT_EXPECT_FALSE(test, class_addMethod(f->base, f->a, return_3, "q@:"));
	KUNIT_EXPECT_FALSE(test, class_addMethod(kobjrt_class(NSObject), S("hash"), return_3,
						 NULL));
	KUNIT_EXPECT_EQ(test, send_long(f->obj, f->a), 1);
	KUNIT_EXPECT_TRUE(test, class_addMethod(f->heir, f->a, return_3, NULL));
	KUNIT_EXPECT_EQ(test, send_long(f->obj, f->a), 3);
	KUNIT_EXPECT_EQ(test, send_long(test_instance(test, f->base), f->a), 1);
	KUNIT_EXPECT_STREQ(test, method_getTypeEncoding(class_getInstanceMethod(f->heir, f->a)),
			   "q@:");
}

static void add_refuses_bad_signatures(struct kunit *test)
{
	static const char *const disagreeing[] = { "i@:", "v@:", "@@:", "q@:i" };
	static const char *const impassable[] = { "d@:", "v@:f", "q", "qii", "v@:{x=", "v@:v" };
	struct family *f = test->priv;

	for (int i = 0; i < ARRAY_SIZE(disagreeing); i++)
		KUNIT_EXPECT_FALSE(test, class_addMethod(f->heir, f->a, return_3, disagreeing[i]));
	for (int i = 0; i < ARRAY_SIZE(impassable); i++)
		KUNIT_EXPECT_FALSE(test, class_addMethod(f->heir, f->b, return_3, impassable[i]));
	KUNIT_EXPECT_EQ(test, send_long(f->obj, f->a), 1);
	KUNIT_EXPECT_FALSE(test, class_respondsToSelector(f->heir, f->b));
	KUNIT_EXPECT_TRUE(test, class_addMethod(f->heir, f->a, return_3, "Q16@0:8"));
}

static void replace_adds_or_returns_the_old_imp(struct kunit *test)
{
	struct family *f = test->priv;

	KUNIT_EXPECT_NULL(test, class_replaceMethod(f->heir, f->a, return_2, "q@:"));
	KUNIT_EXPECT_EQ(test, send_long(f->obj, f->a), 2);
	KUNIT_EXPECT_PTR_EQ(test, class_replaceMethod(f->heir, f->a, return_3, NULL),
			    (IMP)return_2);
	KUNIT_EXPECT_EQ(test, send_long(f->obj, f->a), 3);
	KUNIT_EXPECT_PTR_EQ(test, class_getMethodImplementation(f->base, f->a), (IMP)return_1);
}

static void set_changes_the_ancestor(struct kunit *test)
{
	struct family *f = test->priv;
	Method a = class_getInstanceMethod(f->heir, f->a);

	KUNIT_EXPECT_EQ(test, send_long(f->obj, f->a), 1);
	KUNIT_EXPECT_PTR_EQ(test, method_setImplementation(a, return_3), (IMP)return_1);
	KUNIT_EXPECT_EQ(test, send_long(f->obj, f->a), 3);
	KUNIT_EXPECT_EQ(test, send_long(test_instance(test, f->base), f->a), 3);
}

static void exchange_moves_only_imps(struct kunit *test)
{
	struct family *f = test->priv;
	Method a = class_getInstanceMethod(f->heir, f->a), b = class_getClassMethod(f->heir, f->b);

	for (int round = 0; round < 3; round++) {
		method_exchangeImplementations(a, b);
		method_exchangeImplementations(a, a);
		KUNIT_EXPECT_EQ(test, send_long(f->obj, f->a), 2 - round % 2);
		KUNIT_EXPECT_EQ(test, send_long((id)f->heir, f->b), 1 + round % 2);
		KUNIT_EXPECT_EQ(test, send_long((id)f->base, f->b), 1 + round % 2);
	}
	KUNIT_EXPECT_PTR_EQ(test, method_getName(a), f->a);
	KUNIT_EXPECT_STREQ(test, method_getTypeEncoding(a), "q@:");
}

static void unknown_selector_gives_the_forwarder(struct kunit *test)
{
	struct family *f = test->priv;

	KUNIT_EXPECT_PTR_EQ(test, class_getMethodImplementation(f->heir, f->b),
			    (IMP)_objc_msgForward);
	KUNIT_EXPECT_TRUE(test, class_addMethod(f->heir, f->a, _objc_msgForward, NULL));
	KUNIT_EXPECT_EQ(test, send_long(f->obj, f->a), 0);
}

/* A stub in the cache must not leak out in place of the IMP. */
static void gated_method_gives_its_imp(struct kunit *test)
{
	struct family *f = test->priv;
	SEL sel = S("method_gated");

	test_replace_method(test, kobjrt_class(NSObject), sel, return_3, "q@:");
	KUNIT_EXPECT_EQ(test, send_long(f->obj, sel), 3);
	KUNIT_EXPECT_TRUE(test, kobjrt_is_stub(kobjrt_cache_get(f->heir, sel)));
	KUNIT_EXPECT_TRUE(test, class_respondsToSelector(f->heir, sel));
	KUNIT_EXPECT_PTR_EQ(test, class_getMethodImplementation(f->heir, sel), (IMP)return_3);
}

static void null_is_tolerated(struct kunit *test)
{
	struct family *f = test->priv;
	Method a = class_getInstanceMethod(f->base, f->a);

	for (int i = 0; i < 2; i++) {
		Class cls = i ? f->heir : Nil;
		SEL sel = i ? NULL : f->a;

		KUNIT_EXPECT_NULL(test, class_getInstanceMethod(cls, sel));
		KUNIT_EXPECT_NULL(test, class_getClassMethod(cls, sel));
		KUNIT_EXPECT_NULL(test, class_getMethodImplementation(cls, sel));
		KUNIT_EXPECT_FALSE(test, class_respondsToSelector(cls, sel));
		KUNIT_EXPECT_FALSE(test, class_addMethod(cls, sel, return_3, "q@:"));
		KUNIT_EXPECT_NULL(test, class_replaceMethod(cls, sel, return_3, "q@:"));
	}
	KUNIT_EXPECT_FALSE(test, class_addMethod(f->heir, f->a, NULL, "q@:"));
	KUNIT_EXPECT_NULL(test, class_replaceMethod(f->base, f->a, NULL, "q@:"));
	KUNIT_EXPECT_NULL(test, method_getName(NULL));
	KUNIT_EXPECT_NULL(test, method_getTypeEncoding(NULL));
	KUNIT_EXPECT_NULL(test, method_getImplementation(NULL));
	KUNIT_EXPECT_NULL(test, method_setImplementation(NULL, return_3));
	KUNIT_EXPECT_NULL(test, method_setImplementation(a, NULL));
	method_exchangeImplementations(a, NULL);
	method_exchangeImplementations(NULL, a);
	kobjrt_imp_put(NULL);
	KUNIT_EXPECT_EQ(test, send_long(f->obj, f->a), 1);
}

static bool try_add(struct kunit *test, void *cls)
{
	struct family *f = test->priv;
	static int attempts;
	SEL sel = test_numbered_selector(test, "method_starved", ++attempts);
	char types[32];
	bool added;

	/* An encoding that the runtime has not seen needs memory too. */
	snprintf(types, sizeof(types), "q%d@0:8", 1000 + attempts);
	test_start_failing();
	added = class_addMethod(cls, sel, return_3, types);
	test_stop_failing();
	KUNIT_EXPECT_EQ(test, class_respondsToSelector(f->heir, sel), added);
	return added;
}

static bool try_set(struct kunit *test, void *method)
{
	struct family *f = test->priv;
	IMP old;

	KUNIT_ASSERT_NOT_NULL(test, method_setImplementation(method, return_2));
	test_start_failing();
	old = method_setImplementation(method, return_3);
	test_stop_failing();
	KUNIT_EXPECT_EQ(test, send_long(f->obj, method_getName(method)), old ? 3 : 2);
	return old;
}

static bool try_exchange(struct kunit *test, void *method)
{
	struct family *f = test->priv;
	Method a = class_getInstanceMethod(f->base, f->a);
	long result;

	KUNIT_ASSERT_NOT_NULL(test, method_setImplementation(a, return_1));
	KUNIT_ASSERT_NOT_NULL(test, method_setImplementation(method, return_3));
	test_start_failing();
	method_exchangeImplementations(a, method);
	test_stop_failing();
	result = send_long(f->obj, f->a);
	KUNIT_EXPECT_EQ(test, send_long(f->obj, method_getName(method)), 4 - result);
	return result == 3;
}

static void out_of_memory(struct kunit *test)
{
	Class root = kobjrt_class(NSObject);
	struct family *f = test->priv;
	Method gated;

	test_replace_method(test, root, S("method_gated"), return_3, "q@:");
	gated = class_getInstanceMethod(root, S("method_gated"));
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_add, f->base), 2);
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_add, root), 3);
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_set, gated), 1);
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_exchange, gated), 1);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(instance_and_class_methods_are_apart),
	KUNIT_CASE(add_fails_only_over_an_own_method),
	KUNIT_CASE(add_refuses_bad_signatures),
	KUNIT_CASE(replace_adds_or_returns_the_old_imp),
	KUNIT_CASE(set_changes_the_ancestor),
	KUNIT_CASE(exchange_moves_only_imps),
	KUNIT_CASE(unknown_selector_gives_the_forwarder),
	KUNIT_CASE(gated_method_gives_its_imp),
	KUNIT_CASE(null_is_tolerated),
	KUNIT_CASE(out_of_memory),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-method",
	.init = create_family,
	.test_cases = cases,
};

kunit_test_suite(suite);
