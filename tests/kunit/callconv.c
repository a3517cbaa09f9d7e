// SPDX-License-Identifier: GPL-2.0-only
/* Every byte of every argument and result, down every path that a send takes. */

#include <kobjrt/hook.h>

#include "buckets.h"

struct bytes8 { u32 words[2]; };
struct bytes12 { u32 words[3]; };
struct bytes16 { u64 words[2]; };
struct bytes24 { u64 words[3]; };
struct bytes256 { u64 words[32]; };

enum entry { BY_SEND, BY_SUPER, BY_SUPER2, BY_TYPED, WAYS_IN };

struct shape {
	const char *name;
	const struct kobjrt_selector *selector;
	IMP imp;
	void (*send)(enum entry entry, struct objc_super *start);
};

/* What the method saw. Only the thread of the running case touches it. */
static struct {
	id self;
	SEL sel;
	unsigned int calls, damaged;
} seen;

/* The values of one send are consecutive bytes, so none can stand in for another. */
static void fill(void *value, size_t size, u8 *next)
{
	for (u8 *byte = value; size--; byte++)
		*byte = ++*next;
}

static void verify(const void *value, size_t size, u8 *next)
{
	for (const u8 *byte = value; size--; byte++)
		seen.damaged += *byte != ++*next;
}

#define MAKE(type, name)	type name; { fill(&(name), sizeof(name), &next); }
#define VERIFY(type, name)	{ verify(&(name), sizeof(name), &next); }

/* Where the result goes decides which send functions to call. */
#define IN_REGISTERS(function)	KOBJRT_ALIAS(function)
#define IN_MEMORY(function)	KOBJRT_ALIAS(function##_stret)

#define SHAPE(name, result_type, where, ...)				\
	KOBJRT_SELECTOR_VALUE(NSObject, name, KOBJRT_ATOMIC, result_type, \
			      (result_type) {}, __VA_ARGS__);		\
	result_type name##_send(id self, SEL sel __KOBJRT_PARAMETERS(__VA_ARGS__)) \
		where(objc_msgSend);					\
	result_type name##_super(struct objc_super *start, SEL sel	\
				 __KOBJRT_PARAMETERS(__VA_ARGS__))	\
		where(objc_msgSendSuper);				\
	result_type name##_super2(struct objc_super *start, SEL sel	\
				  __KOBJRT_PARAMETERS(__VA_ARGS__))	\
		where(objc_msgSendSuper2);				\
									\
	static result_type name##_imp(id self, SEL sel __KOBJRT_PARAMETERS(__VA_ARGS__)) \
	{								\
		u8 next = 0;						\
									\
		seen.self = self;					\
		seen.sel = sel;						\
		seen.calls++;						\
		__KOBJRT_PAIRS(VERIFY, __VA_ARGS__)			\
		MAKE(result_type, result)				\
		return result;						\
	}								\
									\
	static void name##_call(enum entry entry, struct objc_super *start) \
	{								\
		struct kobjrt_object *self = (void *)start->receiver;	\
		SEL sel = kobjrt_sel(name);				\
		result_type result;					\
		u8 next = 0;						\
									\
		__KOBJRT_PAIRS(MAKE, __VA_ARGS__)			\
		if (entry == BY_SEND)					\
			result = name##_send(start->receiver, sel	\
					     __KOBJRT_ARGUMENTS(__VA_ARGS__)); \
		else if (entry == BY_SUPER)				\
			result = name##_super(start, sel __KOBJRT_ARGUMENTS(__VA_ARGS__)); \
		else if (entry == BY_SUPER2)				\
			result = name##_super2(start, sel __KOBJRT_ARGUMENTS(__VA_ARGS__)); \
		else							\
			result = name(self __KOBJRT_ARGUMENTS(__VA_ARGS__)); \
		VERIFY(result_type, result)				\
	}								\
	struct shape

#define TWELVE_LONGS long, a, long, b, long, c, long, d, long, e, long, f, \
		     long, g, long, h, long, i, long, j, long, k, long, l
#define NINE_NARROW u8, a, s16, b, u32, c, s8, d, u16, e, int, f, u8, g, u16, h, u8, i
/* On each architecture one struct finds a single register left. */
#define SPLIT long, a, long, b, long, c, struct bytes16, d, struct bytes12, e, long, f, \
	      struct bytes24, g, long, h
#define SPLIT_STRUCTS struct bytes16, a, struct bytes16, b, struct bytes8, c, \
		      struct bytes16, d, struct bytes24, e, int, f

SHAPE(abi_registers, struct bytes8, IN_REGISTERS, long, a, long, b, long, c, long, d);
SHAPE(abi_stack, struct bytes16, IN_REGISTERS, TWELVE_LONGS);
SHAPE(abi_stack_stret, struct bytes24, IN_MEMORY, TWELVE_LONGS);
SHAPE(abi_narrow, struct bytes8, IN_REGISTERS, NINE_NARROW);
SHAPE(abi_8, struct bytes8, IN_REGISTERS, struct bytes8, a);
SHAPE(abi_16, struct bytes16, IN_REGISTERS, struct bytes16, a);
SHAPE(abi_24, struct bytes24, IN_MEMORY, struct bytes24, a);
SHAPE(abi_256, struct bytes256, IN_MEMORY, u8, a, struct bytes256, b);
SHAPE(abi_split, struct bytes12, IN_REGISTERS, SPLIT);
SHAPE(abi_split_stret, struct bytes24, IN_MEMORY, SPLIT_STRUCTS);

#define ENTRY(name) { #name, &kobjrt_selector__##name.selector, name##_imp, name##_call }

static const struct shape shapes[] = {
	ENTRY(abi_registers), ENTRY(abi_stack), ENTRY(abi_stack_stret), ENTRY(abi_narrow),
	ENTRY(abi_8), ENTRY(abi_16), ENTRY(abi_24), ENTRY(abi_256),
	ENTRY(abi_split), ENTRY(abi_split_stret),
};

KUNIT_ARRAY_PARAM_DESC(shape, shapes, name);

/* A miss and then a hit, after @rivals other selectors have taken its bucket. */
static void send_twice(struct kunit *test, enum entry entry, int rivals, bool gated)
{
	const struct shape *shape = test->param_value;
	bool climbs = entry == BY_SUPER || entry == BY_SUPER2;
	SEL sel = shape->selector->sel;
	struct objc_super start;
	Class base, heir;
	char name[32];

	snprintf(name, sizeof(name), "abi_base_%d", entry);
	base = test_class(test, kobjrt_class(NSObject), name);
	snprintf(name, sizeof(name), "abi_heir_%d", entry);
	heir = test_class(test, base, name);
	test_replace_method(test, gated ? kobjrt_class(NSObject) : base, sel, shape->imp, NULL);
	KUNIT_ASSERT_TRUE(test, class_addMethod(heir, sel, return_1, NULL));
	for (int i = 0; i < rivals; i++)
		class_respondsToSelector(base, test_rival(test, base, sel, i));
	start.receiver = test_instance(test, climbs ? heir : base);
	start.super_class = entry == BY_SUPER2 ? heir : base;

	for (int hit = 0; hit < 2; hit++) {
		KUNIT_EXPECT_EQ(test, !!test_probes(base, sel), hit);
		memset(&seen, 0, sizeof(seen));
		shape->send(entry, &start);
		KUNIT_EXPECT_EQ_MSG(test, seen.calls, 1, "entry %d, hit %d", entry, hit);
		KUNIT_EXPECT_EQ_MSG(test, seen.damaged, 0, "entry %d, hit %d", entry, hit);
		KUNIT_EXPECT_PTR_EQ(test, seen.self, start.receiver);
		KUNIT_EXPECT_PTR_EQ(test, seen.sel, sel);
	}
	KUNIT_EXPECT_GT(test, test_probes(base, sel), rivals);
	KUNIT_EXPECT_EQ(test, kobjrt_is_stub(kobjrt_cache_get(base, sel)), gated);
}

static void miss_and_hit(struct kunit *test)
{
	for (int entry = 0; entry < WAYS_IN; entry++)
		send_twice(test, entry, 0, false);
}

static void collided(struct kunit *test)
{
	for (int entry = 0; entry < WAYS_IN; entry++)
		send_twice(test, entry, 1, false);
}

static void gated(struct kunit *test)
{
	for (int entry = 0; entry < WAYS_IN; entry++)
		send_twice(test, entry, 0, true);
}

static void call_twice(void *data, struct kobjrt_invocation *send)
{
	kobjrt_hook_next(send);
	kobjrt_hook_next(send);
}

static void hooked(struct kunit *test)
{
	const struct shape *shape = test->param_value;
	Class base = test_class(test, kobjrt_class(NSObject), "abi_hooked");
	Class heir = test_class(test, base, "abi_hooked_heir");
	struct kobjrt_hook_spec spec = {
		.cls = base, .sel = shape->selector->sel, .handler = call_twice
	};
	struct objc_super start = { test_instance(test, heir) };

	test_add_method(test, base, spec.sel, shape->imp, NULL);
	test_hook(test, kobjrt_hook_add(&spec));
	test_hook(test, kobjrt_hook_add(&spec));
	for (int entry = 0; entry < WAYS_IN; entry++) {
		start.super_class = entry == BY_SUPER2 ? heir : base;
		memset(&seen, 0, sizeof(seen));
		shape->send(entry, &start);
		KUNIT_EXPECT_EQ_MSG(test, seen.calls, 4, "entry %d", entry);
		KUNIT_EXPECT_EQ_MSG(test, seen.damaged, 0, "entry %d", entry);
		KUNIT_EXPECT_PTR_EQ(test, seen.self, start.receiver);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE_PARAM(miss_and_hit, shape_gen_params),
	KUNIT_CASE_PARAM(collided, shape_gen_params),
	KUNIT_CASE_PARAM(gated, shape_gen_params),
	KUNIT_CASE_PARAM(hooked, shape_gen_params),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-callconv", .test_cases = cases };
kunit_test_suite(suite);
