// SPDX-License-Identifier: GPL-2.0-only
/* The signature that a proxy gets for a name that unrelated classes declare differently. */

#include "gauge.h"

struct narrow_receiver { struct kobjrt_object obj; };
struct wide_receiver { struct kobjrt_object obj; };
struct signature_proxy { struct kobjrt_object obj; id target; };
struct overriding_proxy { struct signature_proxy proxy; };

KOBJRT_DECLARE_CLASS(narrow_receiver, NSObject);
KOBJRT_DECLARE_CLASS(wide_receiver, NSObject);
KOBJRT_DECLARE_CLASS(signature_proxy, NSProxy);
KOBJRT_DECLARE_CLASS(overriding_proxy, signature_proxy);

KOBJRT_SELECTOR_NAMED(narrow_receiver, narrow_add, "sharedAdd:", KOBJRT_ATOMIC, u8, 0, u8, value);
KOBJRT_SELECTOR_NAMED(wide_receiver, wide_add, "sharedAdd:", KOBJRT_ATOMIC, u64, 0, u64, value);

KOBJRT_METHOD(narrow_receiver, narrow_add, u8, value)
{
	return value + 1;
}

KOBJRT_METHOD(wide_receiver, wide_add, u64, value)
{
	return value + 2;
}

KOBJRT_METHOD(signature_proxy, kobjrt_forward_invocation, struct kobjrt_invocation *, invocation)
{
	kobjrt_invocation_invoke(invocation, self->target);
}

KOBJRT_METHOD(overriding_proxy, kobjrt_method_signature, SEL, sel)
{
	return kobjrt_super(kobjrt_method_signature, sel);
}

KOBJRT_DEFINE_CLASS(narrow_receiver, KOBJRT_METHODS(narrow_add));
KOBJRT_DEFINE_CLASS(wide_receiver, KOBJRT_METHODS(wide_add));
KOBJRT_DEFINE_CLASS(signature_proxy, KOBJRT_METHODS(kobjrt_forward_invocation));
KOBJRT_DEFINE_CLASS(overriding_proxy, KOBJRT_METHODS(kobjrt_method_signature));
KOBJRT_MODULE_CLASSES(narrow_receiver, wide_receiver, signature_proxy, overriding_proxy);

static void expect_both_results(struct kunit *test, struct signature_proxy *proxy)
{
	proxy->target = kobjrt_id(test_new(test, narrow_receiver));
	KUNIT_EXPECT_EQ(test, narrow_add((void *)proxy, 7), 8);
	proxy->target = kobjrt_id(test_new(test, wide_receiver));
	KUNIT_EXPECT_EQ(test, wide_add((void *)proxy, BIT_ULL(40)), BIT_ULL(40) + 2);
}

static void proxy_gets_the_senders_signature(struct kunit *test)
{
	expect_both_results(test, test_new(test, signature_proxy));
}

static void super_call_gets_the_senders_signature(struct kunit *test)
{
	expect_both_results(test, &test_new(test, overriding_proxy)->proxy);
}

static void second_proxy_gets_the_senders_signature(struct kunit *test)
{
	struct signature_proxy *first = test_new(test, signature_proxy);
	struct signature_proxy *second = test_new(test, signature_proxy);

	first->target = kobjrt_id(second);
	second->target = kobjrt_id(test_new(test, narrow_receiver));
	KUNIT_EXPECT_EQ(test, narrow_add((void *)first, 7), 8);
	second->target = kobjrt_id(test_new(test, wide_receiver));
	KUNIT_EXPECT_EQ(test, wide_add((void *)first, BIT_ULL(40)), BIT_ULL(40) + 2);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(proxy_gets_the_senders_signature),
	KUNIT_CASE(super_call_gets_the_senders_signature),
	KUNIT_CASE(second_proxy_gets_the_senders_signature),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-proxy-signature", .test_cases = cases };
kunit_test_suite(suite);
