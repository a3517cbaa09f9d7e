// SPDX-License-Identifier: GPL-2.0-only
/* Properties that are added at run time, and their attributes. */

#include <linux/sizes.h>

#include "support.h"

static const objc_property_attribute_t integer[] = { { "T", "i" } };
static const objc_property_attribute_t rich[] = {
	{ "T", "@\"NSObject<proto_marker>\"" }, { "C", "" }, { "N", "" }, { "R", NULL },
	{ "unit", "per minute" }, { "V", "_label" },
};

static Class new_class(struct kunit *test)
{
	return test_class(test, kobjrt_class(NSObject), test->name);
}

static const char *attributes_of(Class cls, const char *name)
{
	return property_getAttributes(class_getProperty(cls, name)) ?: "(none)";
}

static void attributes_survive_the_string(struct kunit *test)
{
	objc_property_attribute_t *list;
	Class cls = new_class(test);
	objc_property_t property;
	unsigned int i, count;
	const char *value;

	KUNIT_ASSERT_TRUE(test, class_addProperty(cls, "label", rich, ARRAY_SIZE(rich)));
	KUNIT_EXPECT_STREQ(test, attributes_of(cls, "label"),
			   "T@\"NSObject<proto_marker>\",C,N,\"unit\"per minute,V_label");

	property = class_getProperty(cls, "label");
	list = test_keep(test, property_copyAttributeList(property, &count));
	KUNIT_ASSERT_EQ(test, count, ARRAY_SIZE(rich) - 1);
	for (i = 0; i < ARRAY_SIZE(rich); i++) {
		if (!rich[i].value)
			continue;
		value = test_keep(test, property_copyAttributeValue(property, rich[i].name));
		KUNIT_EXPECT_STREQ(test, value, rich[i].value);
		KUNIT_EXPECT_STREQ(test, list->name, rich[i].name);
		KUNIT_EXPECT_STREQ(test, list->value, rich[i].value);
		list++;
	}
	KUNIT_EXPECT_NULL(test, list->name);
	KUNIT_EXPECT_NULL(test, property_copyAttributeValue(property, "R"));
	KUNIT_EXPECT_NULL(test, property_copyAttributeValue(property, "u"));
}

static void the_info_says_what_they_mean(struct kunit *test)
{
	static const objc_property_attribute_t named[] = {
		{ "T", "{five=iiiii}" }, { "R", "" }, { "G", "attr_fetch" },
	};
	const struct kobjrt_property_info *info;
	Class cls = new_class(test);

	test_add_property(test, cls, "label", rich, ARRAY_SIZE(rich));
	info = kobjrt_property_info(class_getProperty(cls, "label"));
	KUNIT_ASSERT_NOT_NULL(test, info);
	KUNIT_EXPECT_EQ(test, info->kind, KOBJRT_TYPE_OBJECT);
	KUNIT_EXPECT_STREQ(test, info->class_name, "NSObject");
	KUNIT_EXPECT_EQ(test, info->flags, KOBJRT_COPY | KOBJRT_NONATOMIC);
	KUNIT_EXPECT_PTR_EQ(test, info->getter, S("label"));
	KUNIT_EXPECT_PTR_EQ(test, info->setter, S("setLabel:"));
	KUNIT_EXPECT_FALSE(test, class_respondsToSelector(cls, info->getter));

	test_add_property(test, cls, "five", named, ARRAY_SIZE(named));
	info = kobjrt_property_info(class_getProperty(cls, "five"));
	KUNIT_ASSERT_NOT_NULL(test, info);
	KUNIT_EXPECT_EQ(test, info->size, 20);
	KUNIT_EXPECT_PTR_EQ(test, info->getter, S("attr_fetch"));
	KUNIT_EXPECT_NULL(test, info->setter);
}

static void adding_and_replacing_see_superclasses(struct kunit *test)
{
	Class base = new_class(test), heir = test_class(test, base, "attr_heir");
	objc_property_t old, *list;
	unsigned int count;

	KUNIT_EXPECT_TRUE(test, class_addProperty(base, "first", integer, 1));
	KUNIT_EXPECT_TRUE(test, class_addProperty(base, "second", integer, 1));
	KUNIT_EXPECT_FALSE(test, class_addProperty(base, "first", NULL, 0));
	KUNIT_EXPECT_FALSE(test, class_addProperty(heir, "first", NULL, 0));
	old = class_getProperty(heir, "first");

	KUNIT_EXPECT_EQ(test, class_replaceProperty(heir, "first", NULL, 0), 0);
	KUNIT_EXPECT_STREQ(test, attributes_of(base, "first"), "");
	KUNIT_EXPECT_STREQ(test, property_getAttributes(old), "Ti");
	KUNIT_EXPECT_NULL(test, class_copyPropertyList(heir, NULL));
	list = test_keep(test, class_copyPropertyList(base, &count));
	KUNIT_ASSERT_EQ(test, count, 2);
	KUNIT_EXPECT_STREQ(test, property_getName(list[0]), "first");
	KUNIT_EXPECT_NULL(test, property_copyAttributeList(list[0], NULL));

	KUNIT_EXPECT_EQ(test, class_replaceProperty(heir, "third", integer, 1), 0);
	KUNIT_EXPECT_STREQ(test, attributes_of(heir, "third"), "Ti");
	KUNIT_EXPECT_NULL(test, class_getProperty(base, "third"));
	KUNIT_EXPECT_NULL(test, class_getProperty(object_getClass((id)heir), "third"));
}

static void bad_attributes_change_nothing(struct kunit *test)
{
	objc_property_attribute_t bad[] = {
		{ "T", "{open=i" }, { "T", "ii" }, { "V", "a,b" }, { "", "i" }, { NULL, "i" },
		{ "a\"b", "" }, { "G", "" },
		{ "X", test_made(test, kunit_kzalloc(test, SZ_256K, GFP_KERNEL)) },
	};
	Class cls = new_class(test);
	unsigned int i;

	memset((char *)bad[ARRAY_SIZE(bad) - 1].value, 'x', SZ_256K - 1);
	test_add_property(test, cls, "kept", integer, 1);
	for (i = 0; i < ARRAY_SIZE(bad); i++) {
		KUNIT_EXPECT_FALSE_MSG(test, class_addProperty(cls, "new", &bad[i], 1), "%u", i);
		KUNIT_EXPECT_LT(test, class_replaceProperty(cls, "kept", &bad[i], 1), 0);
	}
	KUNIT_EXPECT_FALSE(test, class_addProperty(cls, "", integer, 1));
	KUNIT_EXPECT_NULL(test, class_getProperty(cls, "new"));
	KUNIT_EXPECT_STREQ(test, attributes_of(cls, "kept"), "Ti");
}

static bool try_adding(struct kunit *test, void *cls)
{
	static int attempts;
	char name[32];
	bool added;

	snprintf(name, sizeof(name), "attr_scarce_%d", attempts++);
	test_start_failing();
	added = class_addProperty(cls, name, rich, ARRAY_SIZE(rich));
	test_stop_failing();
	KUNIT_EXPECT_EQ(test, !class_getProperty(cls, name), !added);
	return added;
}

static void adding_properties_fails_cleanly(struct kunit *test)
{
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_adding, new_class(test)), 8);
}

static void null_is_tolerated(struct kunit *test)
{
	KUNIT_EXPECT_FALSE(test, class_addProperty(Nil, "a", integer, 1));
	KUNIT_EXPECT_FALSE(test, class_addProperty(kobjrt_class(NSObject), NULL, integer, 1));
	KUNIT_EXPECT_NULL(test, class_getProperty(Nil, "a"));
	KUNIT_EXPECT_NULL(test, class_getProperty(kobjrt_class(NSObject), NULL));
	KUNIT_EXPECT_NULL(test, class_copyPropertyList(Nil, NULL));
	KUNIT_EXPECT_NULL(test, property_getName(NULL));
	KUNIT_EXPECT_NULL(test, property_getAttributes(NULL));
	KUNIT_EXPECT_NULL(test, property_copyAttributeList(NULL, NULL));
	KUNIT_EXPECT_NULL(test, property_copyAttributeValue(NULL, "T"));
	KUNIT_EXPECT_NULL(test, kobjrt_property_info(NULL));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(attributes_survive_the_string),
	KUNIT_CASE(the_info_says_what_they_mean),
	KUNIT_CASE(adding_and_replacing_see_superclasses),
	KUNIT_CASE(bad_attributes_change_nothing),
	KUNIT_CASE(adding_properties_fails_cleanly),
	KUNIT_CASE(null_is_tolerated),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-attributes", .test_cases = cases };
kunit_test_suite(suite);
