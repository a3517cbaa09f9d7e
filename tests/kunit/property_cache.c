// SPDX-License-Identifier: GPL-2.0-only
/* A cached lookup of a property follows every change. */

#include "gauge.h"

static const objc_property_attribute_t int_type = { "T", "i" }, long_type = { "T", "q" };

static size_t get_property_size(Class cls)
{
	const struct kobjrt_property_info *info = kobjrt_property_find(cls, "cached");

	return info && kobjrt_class_has_property(cls, info) ? info->size : 0;
}

static void replacement_in_a_superclass_is_found(struct kunit *test)
{
	Class base = test_class(test, kobjrt_class(NSObject), "property_cache_base");
	Class subclass = test_class(test, base, "property_cache_subclass");
	const struct kobjrt_property_info *old;

	KUNIT_EXPECT_EQ(test, get_property_size(subclass), 0);
	KUNIT_ASSERT_TRUE(test, class_addProperty(base, "cached", &int_type, 1));
	KUNIT_EXPECT_EQ(test, get_property_size(subclass), 4);
	old = kobjrt_property_find(subclass, "cached");
	class_replaceProperty(base, "cached", &long_type, 1);
	KUNIT_EXPECT_FALSE(test, kobjrt_class_has_property(subclass, old));
	KUNIT_EXPECT_EQ(test, get_property_size(subclass), 8);
	KUNIT_EXPECT_FALSE(test, kobjrt_class_has_property(subclass, NULL));
	KUNIT_EXPECT_FALSE(test, kobjrt_class_has_property(Nil, old));
}

static void own_property_hides_an_inherited_one(struct kunit *test)
{
	Class base = test_class(test, kobjrt_class(NSObject), "property_cache_base");
	Class subclass = test_class(test, base, "property_cache_subclass");

	KUNIT_ASSERT_TRUE(test, class_addProperty(subclass, "cached", &int_type, 1));
	KUNIT_EXPECT_EQ(test, get_property_size(subclass), 4);
	KUNIT_EXPECT_EQ(test, get_property_size(base), 0);
	KUNIT_ASSERT_TRUE(test, class_addProperty(base, "cached", &long_type, 1));
	KUNIT_EXPECT_EQ(test, get_property_size(subclass), 4);
	KUNIT_EXPECT_EQ(test, get_property_size(base), 8);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(replacement_in_a_superclass_is_found),
	KUNIT_CASE(own_property_hides_an_inherited_one),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-property-cache", .test_cases = cases };
kunit_test_suite(suite);
