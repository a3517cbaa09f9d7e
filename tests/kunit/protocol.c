// SPDX-License-Identifier: GPL-2.0-only
/* Protocols: declared in C, and made at run time. */

#include "support.h"

KOBJRT_SELECTOR_VALUE(NSObject, proto_power, KOBJRT_ATOMIC, int, 0);
KOBJRT_SELECTOR_ERRNO(NSObject, proto_suspend, KOBJRT_ATOMIC, u32, state);
KOBJRT_SELECTOR_VALUE(NSObject, proto_latency, KOBJRT_OPTIONAL, int, 42);
KOBJRT_SELECTOR_VALUE(KOBJRT_META(NSObject), proto_states, KOBJRT_ATOMIC, int, 0);
KOBJRT_SELECTOR_VOID(KOBJRT_META(NSObject), proto_quirk, KOBJRT_OPTIONAL);

KOBJRT_DECLARE_PROTOCOL(proto_powered, KOBJRT_SELECTORS(proto_power));
KOBJRT_DECLARE_PROTOCOL(proto_sleepy, KOBJRT_PROTOCOLS(proto_powered),
			KOBJRT_SELECTORS(proto_suspend, proto_latency),
			KOBJRT_CLASS_SELECTORS(proto_states, proto_quirk));
KOBJRT_DECLARE_PROTOCOL(proto_marker);
KOBJRT_DECLARE_PROTOCOL(proto_unused, KOBJRT_SELECTORS(proto_power));

struct proto_device {
	struct kobjrt_object obj;
};

struct proto_card {
	struct proto_device device;
};

KOBJRT_DECLARE_CLASS(proto_device, NSObject);
KOBJRT_DECLARE_CLASS(proto_card, proto_device);

KOBJRT_METHOD(proto_device, proto_power)
{
	return 5;
}

KOBJRT_METHOD(proto_device, proto_suspend, u32, state)
{
	return 0;
}

KOBJRT_CLASS_METHOD(proto_device, proto_states)
{
	return 3;
}

/* One of the required methods comes from a category. */
KOBJRT_DEFINE_CLASS(proto_device, KOBJRT_METHODS(proto_suspend),
		    KOBJRT_CLASS_METHODS(proto_states), KOBJRT_PROTOCOLS(proto_sleepy));
KOBJRT_DEFINE_CATEGORY(proto_device, proto_supply, KOBJRT_METHODS(proto_power));
KOBJRT_DEFINE_CLASS(proto_card);
KOBJRT_DEFINE_CATEGORY(proto_card, proto_marked, KOBJRT_PROTOCOLS(proto_marker));
KOBJRT_MODULE_CLASSES(proto_device, proto_card);
KOBJRT_MODULE_CATEGORIES(proto_supply, proto_marked);

static Protocol *start(struct kunit *test, const char *name)
{
	Protocol *protocol = objc_allocateProtocol(name);

	KUNIT_ASSERT_NOT_NULL(test, protocol);
	return protocol;
}

static void a_declared_protocol_is_registered_if_used(struct kunit *test)
{
	Protocol *sleepy = kobjrt_protocol(proto_sleepy);

	KUNIT_EXPECT_STREQ(test, protocol_getName(sleepy), "proto_sleepy");
	KUNIT_EXPECT_TRUE(test, protocol_isEqual(objc_getProtocol("proto_sleepy"), sleepy));
	KUNIT_EXPECT_FALSE(test, protocol_isEqual(objc_getProtocol("proto_powered"), sleepy));
	KUNIT_EXPECT_NULL(test, objc_getProtocol("proto_unused"));
	KUNIT_EXPECT_NULL(test, objc_allocateProtocol("proto_sleepy"));

	objc_release(objc_retain((id)sleepy));
	objc_release((id)sleepy);
	KUNIT_EXPECT_STREQ(test, object_getClassName((id)sleepy), "Protocol");
}

static void only_the_message_follows_superclasses(struct kunit *test)
{
	Class device = kobjrt_class(proto_device), card = kobjrt_class(proto_card);
	Protocol *powered = kobjrt_protocol(proto_powered);
	SEL conforms = S("conformsToProtocol:");
	id obj = test_instance(test, card);

	KUNIT_EXPECT_TRUE(test, class_conformsToProtocol(device, kobjrt_protocol(proto_sleepy)));
	KUNIT_EXPECT_TRUE(test, class_conformsToProtocol(device, powered));
	KUNIT_EXPECT_FALSE(test, class_conformsToProtocol(card, powered));
	KUNIT_EXPECT_TRUE(test, class_conformsToProtocol(card, kobjrt_protocol(proto_marker)));

	KUNIT_EXPECT_TRUE(test, send_ask(obj, conforms, powered));
	KUNIT_EXPECT_TRUE(test, send_ask((id)card, conforms, powered));
	KUNIT_EXPECT_FALSE(test, send_ask((id)device, conforms, kobjrt_protocol(proto_marker)));
	KUNIT_EXPECT_TRUE(test, kobjrt_conforms(obj, proto_powered));
	KUNIT_EXPECT_FALSE(test, kobjrt_conforms(test_instance(test, device), proto_marker));
}

static void optional_methods_give_their_default(struct kunit *test)
{
	struct proto_card *card = (void *)test_instance(test, kobjrt_class(proto_card));

	KUNIT_EXPECT_EQ(test, proto_power(&card->device.obj), 5);
	KUNIT_EXPECT_EQ(test, proto_latency(&card->device.obj), 42);
}

static void lists_hold_direct_adoptions_only(struct kunit *test)
{
	unsigned int count;
	Protocol **list;

	list = test_keep(test, class_copyProtocolList(kobjrt_class(proto_device), &count));
	KUNIT_EXPECT_EQ(test, count, 1);
	KUNIT_EXPECT_PTR_EQ(test, list[0], kobjrt_protocol(proto_sleepy));
	KUNIT_EXPECT_NULL(test, list[1]);

	list = test_keep(test, protocol_copyProtocolList(list[0], &count));
	KUNIT_EXPECT_EQ(test, count, 1);
	KUNIT_EXPECT_PTR_EQ(test, list[0], kobjrt_protocol(proto_powered));
	KUNIT_EXPECT_NULL(test, protocol_copyProtocolList(list[0], &count));
	KUNIT_EXPECT_EQ(test, count, 0);
}

static void methods_fall_into_four_lists(struct kunit *test)
{
	Protocol *sleepy = kobjrt_protocol(proto_sleepy);
	struct objc_method_description *list, one;
	const SEL sels[] = {
		kobjrt_sel(proto_quirk), kobjrt_sel(proto_latency),
		kobjrt_sel(proto_states), kobjrt_sel(proto_suspend),
	};
	unsigned int i, j, count;

	for (i = 0; i < 4; i++) {
		list = test_keep(test, protocol_copyMethodDescriptionList(sleepy, i & 2, i & 1,
									  &count));
		KUNIT_EXPECT_EQ(test, count, 1);
		KUNIT_EXPECT_PTR_EQ(test, list[0].name, sels[i]);
		KUNIT_EXPECT_NULL(test, list[1].name);
		for (j = 0; j < 4; j++) {
			one = protocol_getMethodDescription(sleepy, sels[j], i & 2, i & 1);
			KUNIT_EXPECT_PTR_EQ(test, one.name, i == j ? sels[j] : NULL);
		}
	}
	KUNIT_EXPECT_STREQ(test, list[0].types, "i@:I");
	one = protocol_getMethodDescription(sleepy, kobjrt_sel(proto_power), YES, YES);
	KUNIT_ASSERT_NOT_NULL(test, one.types);
	KUNIT_EXPECT_STREQ(test, one.types, "i@:");
}

static bool is_listed(struct kunit *test, Protocol *protocol)
{
	Protocol **list = test_keep(test, objc_copyProtocolList(NULL));

	while (*list && *list != protocol)
		list++;
	return *list;
}

static void registration_freezes_and_reveals(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "proto_adopter");
	Protocol *protocol = start(test, "proto_made");
	Protocol *other = start(test, "proto_unfinished");

	KUNIT_EXPECT_EQ(test, protocol_addMethodDescription(protocol, S("a"), "q@:", YES, YES), 0);
	KUNIT_EXPECT_EQ(test, protocol_addProtocol(protocol, kobjrt_protocol(proto_sleepy)), 0);
	KUNIT_EXPECT_EQ(test, protocol_addProtocol(protocol, other), -EINVAL);
	KUNIT_EXPECT_EQ(test, protocol_addMethodDescription(protocol, S("b"), "{", YES, YES),
			-EINVAL);
	KUNIT_EXPECT_EQ(test, protocol_addMethodDescription(protocol, S("b"), NULL, YES, YES),
			-EINVAL);
	KUNIT_EXPECT_NULL(test, objc_allocateProtocol("proto_made"));
	KUNIT_EXPECT_NULL(test, objc_getProtocol("proto_made"));
	KUNIT_EXPECT_FALSE(test, is_listed(test, protocol));
	KUNIT_EXPECT_FALSE(test, class_addProtocol(cls, protocol));

	objc_registerProtocol(protocol);
	KUNIT_EXPECT_PTR_EQ(test, objc_getProtocol("proto_made"), protocol);
	KUNIT_EXPECT_TRUE(test, is_listed(test, protocol));
	KUNIT_EXPECT_EQ(test, protocol_addMethodDescription(protocol, S("b"), "q@:", YES, YES),
			-EPERM);
	KUNIT_EXPECT_EQ(test, protocol_addProtocol(protocol, kobjrt_protocol(proto_marker)),
			-EPERM);
	KUNIT_EXPECT_EQ(test, protocol_addProperty(protocol, "b", NULL, 0, YES, YES), -EPERM);
	KUNIT_EXPECT_NOT_NULL(test, protocol_getMethodDescription(protocol, S("a"), YES, YES).name);
	KUNIT_EXPECT_NULL(test, protocol_getMethodDescription(protocol, S("b"), YES, YES).name);

	KUNIT_EXPECT_TRUE(test, class_addProtocol(cls, protocol));
	KUNIT_EXPECT_FALSE(test, class_addProtocol(cls, protocol));
	KUNIT_EXPECT_FALSE(test, class_addProtocol(cls, kobjrt_protocol(proto_powered)));
	KUNIT_EXPECT_TRUE(test, class_conformsToProtocol(cls, kobjrt_protocol(proto_powered)));
}

static void properties_are_inherited_but_not_listed(struct kunit *test)
{
	Protocol *parent = start(test, "proto_propertied"), *child = start(test, "proto_child");
	const objc_property_attribute_t type = { "T", "i" };
	objc_property_t *list;

	KUNIT_EXPECT_EQ(test, protocol_addProperty(parent, "level", &type, 1, YES, YES), 0);
	KUNIT_EXPECT_EQ(test, protocol_addProperty(parent, "shared", &type, 1, NO, NO), 0);
	objc_registerProtocol(parent);
	KUNIT_EXPECT_EQ(test, protocol_addProtocol(child, parent), 0);

	list = test_keep(test, protocol_copyPropertyList(parent, NULL));
	KUNIT_EXPECT_STREQ(test, property_getAttributes(list[0]), "Ti");
	KUNIT_EXPECT_NULL(test, list[1]);
	KUNIT_EXPECT_PTR_EQ(test, protocol_getProperty(child, "level", YES, YES), list[0]);
	KUNIT_EXPECT_NULL(test, protocol_getProperty(child, "level", YES, NO));
	KUNIT_EXPECT_NULL(test, protocol_copyPropertyList(child, NULL));
	list = test_keep(test, protocol_copyPropertyList2(parent, NULL, NO, NO));
	KUNIT_EXPECT_STREQ(test, property_getName(list[0]), "shared");
}

/* Each inherits the two before it, so the paths to the first are beyond counting. */
static void inheritance_is_cheap_up_to_its_limit(struct kunit *test)
{
	Protocol *first = kobjrt_protocol(proto_marker), *older = first, *old = first, *new;
	char name[32];
	int i;

	for (i = 0; i < KOBJRT_MAX_INHERITED_PROTOCOLS; i++) {
		snprintf(name, sizeof(name), "proto_ladder_%d", i);
		new = start(test, name);
		KUNIT_ASSERT_EQ(test, protocol_addProtocol(new, old), 0);
		KUNIT_ASSERT_EQ(test, protocol_addProtocol(new, older), 0);
		objc_registerProtocol(new);
		older = old;
		old = new;
	}
	KUNIT_EXPECT_TRUE(test, protocol_conformsToProtocol(old, first));
	KUNIT_EXPECT_FALSE(test, protocol_conformsToProtocol(first, old));
	KUNIT_EXPECT_NULL(test, protocol_getMethodDescription(old, S("a"), YES, YES).name);

	new = start(test, "proto_ladder_top");
	KUNIT_EXPECT_EQ(test, protocol_addProtocol(new, old), -E2BIG);
	KUNIT_EXPECT_FALSE(test, protocol_conformsToProtocol(new, first));
}

static bool try_adopting(struct kunit *test, void *unused)
{
	Class cls = test_allocate_class(test, kobjrt_class(NSObject), "proto_no_memory", 0);
	bool added;

	objc_registerClassPair(cls);
	test_start_failing();
	added = class_addProtocol(cls, kobjrt_protocol(proto_sleepy));
	test_stop_failing();
	KUNIT_EXPECT_EQ(test, class_conformsToProtocol(cls, kobjrt_protocol(proto_sleepy)), added);
	KUNIT_EXPECT_EQ(test, class_conformsToProtocol(cls, kobjrt_protocol(proto_powered)), added);
	if (!added)
		KUNIT_EXPECT_TRUE(test, class_addProtocol(cls, kobjrt_protocol(proto_sleepy)));
	KUNIT_EXPECT_EQ(test, objc_disposeClassPair(cls), 0);
	return added;
}

static bool try_making(struct kunit *test, void *unused)
{
	static int attempts;
	Protocol *protocol;
	char name[32];
	int err;

	snprintf(name, sizeof(name), "proto_scarce_%d", attempts++);
	test_start_failing();
	protocol = objc_allocateProtocol(name);
	err = protocol_addMethodDescription(protocol, S("init"), "@@:", YES, YES);
	test_stop_failing();

	KUNIT_EXPECT_EQ(test, !protocol_getMethodDescription(protocol, S("init"), YES, YES).name,
			!!err);
	/* A failure leaves the name free. */
	KUNIT_EXPECT_EQ(test, !objc_allocateProtocol(name), !!protocol);
	return !err;
}

static void allocations_fail_cleanly(struct kunit *test)
{
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_adopting, NULL), 3);
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_making, NULL), 4);
}

static void null_is_tolerated(struct kunit *test)
{
	Protocol *marker = kobjrt_protocol(proto_marker);

	KUNIT_EXPECT_NULL(test, objc_getProtocol(NULL));
	KUNIT_EXPECT_NULL(test, objc_allocateProtocol(NULL));
	objc_registerProtocol(NULL);
	KUNIT_EXPECT_STREQ(test, protocol_getName(NULL), "nil");
	KUNIT_EXPECT_FALSE(test, protocol_conformsToProtocol(NULL, NULL));
	KUNIT_EXPECT_FALSE(test, protocol_conformsToProtocol(marker, NULL));
	KUNIT_EXPECT_NULL(test, protocol_copyProtocolList(NULL, NULL));
	KUNIT_EXPECT_NULL(test, protocol_copyPropertyList(NULL, NULL));
	KUNIT_EXPECT_NULL(test, protocol_copyMethodDescriptionList(NULL, YES, YES, NULL));
	KUNIT_EXPECT_NULL(test, protocol_getMethodDescription(NULL, NULL, YES, YES).types);
	KUNIT_EXPECT_NULL(test, protocol_getProperty(marker, NULL, YES, YES));
	KUNIT_EXPECT_EQ(test, protocol_addProtocol(NULL, marker), -EINVAL);
	KUNIT_EXPECT_EQ(test, protocol_addProperty(NULL, NULL, NULL, 1, YES, YES), -EINVAL);
	KUNIT_EXPECT_FALSE(test, class_addProtocol(Nil, marker));
	KUNIT_EXPECT_FALSE(test, class_addProtocol(kobjrt_class(proto_card), NULL));
	KUNIT_EXPECT_FALSE(test, class_conformsToProtocol(Nil, marker));
	KUNIT_EXPECT_FALSE(test, kobjrt_class_conforms(kobjrt_class(proto_card), NULL));
	KUNIT_EXPECT_FALSE(test, kobjrt_conforms((id)nil, proto_marker));
	KUNIT_EXPECT_NULL(test, class_copyProtocolList(Nil, NULL));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_declared_protocol_is_registered_if_used),
	KUNIT_CASE(only_the_message_follows_superclasses),
	KUNIT_CASE(optional_methods_give_their_default),
	KUNIT_CASE(lists_hold_direct_adoptions_only),
	KUNIT_CASE(methods_fall_into_four_lists),
	KUNIT_CASE(registration_freezes_and_reveals),
	KUNIT_CASE(properties_are_inherited_but_not_listed),
	KUNIT_CASE(inheritance_is_cheap_up_to_its_limit),
	KUNIT_CASE(allocations_fail_cleanly),
	KUNIT_CASE(null_is_tolerated),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-protocol", .test_cases = cases };
kunit_test_suite(suite);
