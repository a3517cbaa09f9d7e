// SPDX-License-Identifier: GPL-2.0-only
/* Categories within one module, +load and +initialize. */

#include "support.h"

struct cat_base { struct kobjrt_object obj; };
struct cat_middle { struct cat_base base; };
struct cat_leaf { struct cat_middle middle; };

KOBJRT_DECLARE_CLASS(cat_base, NSObject);
KOBJRT_DECLARE_CLASS(cat_middle, cat_base);
KOBJRT_DECLARE_CLASS(cat_leaf, cat_middle);

KOBJRT_SELECTOR_VALUE(cat_base, cat_rank, KOBJRT_ATOMIC, long, 0);
KOBJRT_SELECTOR_VALUE(KOBJRT_META(cat_base), cat_class_rank, KOBJRT_ATOMIC, long, 0);
KOBJRT_SELECTOR_VALUE(NSObject, cat_everywhere, KOBJRT_ATOMIC, long, 0);

static char loads[64], initializes[64];

static void note(char *log, const char *word)
{
	strlcat(log, word, sizeof(loads));
	strlcat(log, " ", sizeof(loads));
}

KOBJRT_CLASS_METHOD(cat_base, load)
{
	note(loads, "base");
}

KOBJRT_CLASS_METHOD(cat_leaf, load)
{
	note(loads, "leaf");
}

KOBJRT_CLASS_METHOD(cat_base, initialize)
{
	kobjrt_super(initialize);
	note(initializes, class_getName(self));
}

KOBJRT_METHOD(cat_base, cat_rank)
{
	return 10;
}

KOBJRT_METHOD(cat_middle, cat_rank)
{
	return kobjrt_super(cat_rank) + 5;
}

KOBJRT_DEFINE_CLASS(cat_base, KOBJRT_METHODS(cat_rank), KOBJRT_CLASS_METHODS(load, initialize));
KOBJRT_DEFINE_CLASS(cat_middle);
KOBJRT_DEFINE_CLASS(cat_leaf, KOBJRT_CLASS_METHODS(load));
KOBJRT_MODULE_CLASSES(cat_leaf, cat_middle, cat_base);

KOBJRT_CLASS_METHOD(cat_middle, load)
{
	note(loads, "category");
}

KOBJRT_CLASS_METHOD(cat_middle, cat_class_rank)
{
	return 20;
}

KOBJRT_METHOD(NSObject, cat_everywhere)
{
	return 30;
}

KOBJRT_DEFINE_CATEGORY(cat_middle, cat_extras, KOBJRT_METHODS(cat_rank),
		       KOBJRT_CLASS_METHODS(load, cat_class_rank));
KOBJRT_DEFINE_CATEGORY(NSObject, cat_root, KOBJRT_METHODS(cat_everywhere));
KOBJRT_MODULE_CATEGORIES(cat_extras, cat_root);

static void load_goes_superclasses_first_then_categories(struct kunit *test)
{
	KUNIT_EXPECT_STREQ(test, loads, "base leaf category ");
}

static void initialize_runs_per_subclass(struct kunit *test)
{
	KUNIT_EXPECT_STREQ(test, initializes, "cat_base cat_middle cat_leaf ");
	test_class(test, kobjrt_class(cat_leaf), "cat_late");
	KUNIT_EXPECT_STREQ(test, initializes, "cat_base cat_middle cat_leaf cat_late ");
	KUNIT_EXPECT_STREQ(test, loads, "base leaf category ");
}

static void categories_add_methods(struct kunit *test)
{
	struct cat_base *leaf = (void *)test_instance(test, kobjrt_class(cat_leaf));

	KUNIT_EXPECT_EQ(test, cat_rank(leaf), 15);
	KUNIT_EXPECT_EQ(test, cat_class_rank(kobjrt_class(cat_leaf)), 20);
	KUNIT_EXPECT_EQ(test, cat_everywhere(&leaf->obj), 30);
	KUNIT_EXPECT_EQ(test, cat_everywhere((void *)kobjrt_class(cat_leaf)), 30);
}

static void category_methods_are_the_classs_own(struct kunit *test)
{
	KUNIT_EXPECT_FALSE(test, class_addMethod(kobjrt_class(cat_middle), kobjrt_sel(cat_rank),
						 return_1, NULL));
	KUNIT_EXPECT_PTR_EQ(test, class_getMethodImplementation(kobjrt_class(cat_leaf),
								kobjrt_sel(cat_everywhere)),
			    (IMP)NSObject__cat_everywhere);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(load_goes_superclasses_first_then_categories),
	KUNIT_CASE(initialize_runs_per_subclass),
	KUNIT_CASE(categories_add_methods),
	KUNIT_CASE(category_methods_are_the_classs_own),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-category", .test_cases = cases };
kunit_test_suite(suite);
