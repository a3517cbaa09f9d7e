// SPDX-License-Identifier: GPL-2.0-only
/* Small structs with a misaligned member, which x86_64 passes in memory. */

#include <kobjrt/hook.h>

#include "gauge.h"

struct packed_6 { u8 tag; u32 value; } __packed __aligned(2);
struct packed_inner { u64 value; } __packed;
/* Not packed itself. */
struct packed_16 { u32 tag; struct packed_inner inner; u32 tail; };
/* Packed, but passed in registers. */
struct packed_aligned { u32 tag; u32 value; } __packed __aligned(4);

struct packed_holder {
	struct kobjrt_object obj;
	struct packed_6 entry;
};

struct packed_proxy {
	struct kobjrt_object obj;
	id target;
};

KOBJRT_DECLARE_CLASS(packed_holder, NSObject);
KOBJRT_DECLARE_CLASS(packed_proxy, NSProxy);
KOBJRT_PROPERTY(packed_holder, entry, KOBJRT_ASSIGN);
KOBJRT_SELECTOR_VALUE(NSObject, packed_sum, KOBJRT_ATOMIC, u64, 0, struct packed_aligned, a,
		      struct packed_6, b, long, c, struct packed_16, d, long, e);
KOBJRT_SELECTOR_VALUE(NSObject, packed_make, KOBJRT_ATOMIC, struct packed_6,
		      (struct packed_6){ .value = 77 }, u32, value);

KOBJRT_METHOD(packed_holder, packed_sum, struct packed_aligned, a, struct packed_6, b, long, c,
	      struct packed_16, d, long, e)
{
	return a.value + b.value + c + d.inner.value + d.tail + e;
}

KOBJRT_METHOD(packed_holder, packed_make, u32, value)
{
	return (struct packed_6){ 9, value };
}

KOBJRT_METHOD(packed_proxy, kobjrt_forward_invocation, struct kobjrt_invocation *, invocation)
{
	struct kobjrt_invocation *copy = kobjrt_invocation_keep(invocation, GFP_KERNEL);
	size_t size = kobjrt_signature_result_size(kobjrt_invocation_signature(invocation));

	if (!kobjrt_invocation_invoke(copy, self->target))
		kobjrt_invocation_set_result(invocation, kobjrt_invocation_result(copy), size);
	kobjrt_invocation_release(copy);
}

KOBJRT_DEFINE_CLASS(packed_holder, KOBJRT_METHODS(packed_sum, packed_make),
		    KOBJRT_PROPERTIES(entry));
KOBJRT_DEFINE_CLASS(packed_proxy, KOBJRT_METHODS(kobjrt_forward_invocation));
KOBJRT_MODULE_CLASSES(packed_holder, packed_proxy);

static void expect_intact_values(struct kunit *test, struct kobjrt_object *receiver)
{
	struct packed_aligned a = { 1, 0x1 };
	struct packed_6 b = { 2, 0x20 };
	struct packed_16 d = { 3, { 0x400000000000 }, 0x5000 };
	struct packed_6 result = packed_make(receiver, 0x12345678);

	KUNIT_EXPECT_EQ(test, (u32)result.value, 0x12345678);
	KUNIT_EXPECT_EQ(test, (u8)result.tag, 9);
	KUNIT_EXPECT_EQ(test, packed_sum(receiver, a, b, 0x300, d, 0x60000), 0x400000065321);
}

static void call_next(void *data, struct kobjrt_invocation *send)
{
	kobjrt_hook_next(send);
}

static void values_pass_a_generic_hook(struct kunit *test)
{
	struct packed_holder *holder = test_new(test, packed_holder);
	struct kobjrt_hook_spec spec = { .object = kobjrt_id(holder), .handler = call_next };

	test_hook(test, kobjrt_hook_add(&spec));
	expect_intact_values(test, &holder->obj);
}

KOBJRT_HOOK(pass_sum, packed_holder, packed_sum, struct packed_aligned, a, struct packed_6, b,
	    long, c, struct packed_16, d, long, e)
{
	return kobjrt_next(a, b, c, d, e);
}

KOBJRT_HOOK(pass_make, packed_holder, packed_make, u32, value)
{
	return kobjrt_next(value);
}

static void values_pass_typed_hooks(struct kunit *test)
{
	struct packed_holder *holder = test_new(test, packed_holder);

	test_hook(test, kobjrt_hook_object(holder, pass_sum, NULL));
	test_hook(test, kobjrt_hook_object(holder, pass_make, NULL));
	expect_intact_values(test, &holder->obj);
}

static void values_pass_an_invocation(struct kunit *test)
{
	struct packed_proxy *proxy = test_new(test, packed_proxy);

	proxy->target = kobjrt_id(test_new(test, packed_holder));
	expect_intact_values(test, &proxy->obj);
}

static void unhandled_send_returns_the_fallback(struct kunit *test)
{
	struct packed_6 result = packed_make(test_new(test, NSObject), 1);

	KUNIT_EXPECT_EQ(test, (u32)result.value, 77);
}

static void property_is_accessible_by_name(struct kunit *test)
{
	struct packed_holder *holder = test_new(test, packed_holder);
	struct packed_6 entry = { 1, 0x12345678 }, result = {};

	KUNIT_EXPECT_EQ(test, kobjrt_set(holder, "entry", entry), 0);
	KUNIT_EXPECT_EQ(test, (u32)holder->entry.value, 0x12345678);
	KUNIT_EXPECT_EQ(test, kobjrt_get(holder, "entry", &result), 0);
	KUNIT_EXPECT_EQ(test, (u32)result.value, 0x12345678);
}

static void tag_suffix_gives_the_size(struct kunit *test)
{
	size_t size, alignment;

	KUNIT_ASSERT_EQ(test, kobjrt_encoding_layout("{entry!/6=CI}", &size, &alignment), 0);
	KUNIT_EXPECT_EQ(test, size, 6);
	KUNIT_EXPECT_EQ(test, alignment, 2);
	KUNIT_EXPECT_EQ(test, kobjrt_encoding_layout("{entry/=CI}", NULL, NULL), -EINVAL);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(values_pass_a_generic_hook),
	KUNIT_CASE(values_pass_typed_hooks),
	KUNIT_CASE(values_pass_an_invocation),
	KUNIT_CASE(unhandled_send_returns_the_fallback),
	KUNIT_CASE(property_is_accessible_by_name),
	KUNIT_CASE(tag_suffix_gives_the_size),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-packed", .test_cases = cases };
kunit_test_suite(suite);
