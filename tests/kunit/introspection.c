// SPDX-License-Identifier: GPL-2.0-only
/* Listing classes and methods, and asking what a method takes. */

#include "support.h"

#define RICH_TYPES "{pair=qq}40@0:8^{opaque}16r*24{pair=qq}32"

static bool has_name(const char **names, const char *name)
{
	while (*names && strcmp(*names, name))
		names++;
	return *names;
}

static bool is_listed(struct kunit *test, Class cls)
{
	unsigned int i, count;
	Class *classes = test_keep(test, objc_copyClassList(&count));
	bool listed = false;

	KUNIT_EXPECT_NULL(test, classes[count]);
	KUNIT_EXPECT_EQ(test, objc_getClassList(NULL, 0), count);
	for (i = 0; i < count; i++) {
		listed |= classes[i] == cls;
		kobjrt_class_put(classes[i]);
	}
	return listed;
}

static void only_registered_classes_are_listed(struct kunit *test)
{
	Class cls = test_unregistered_class(test, kobjrt_class(NSObject), "intro_listed");

	KUNIT_EXPECT_TRUE(test, is_listed(test, kobjrt_class(NSProxy)));
	KUNIT_EXPECT_FALSE(test, is_listed(test, cls));
	KUNIT_EXPECT_NULL(test, objc_lookUpClass("intro_listed"));
	KUNIT_EXPECT_NULL(test, objc_getMetaClass("intro_listed"));

	objc_registerClassPair(cls);
	KUNIT_EXPECT_TRUE(test, is_listed(test, cls));
	KUNIT_EXPECT_FALSE(test, is_listed(test, object_getClass((id)cls)));
	KUNIT_EXPECT_PTR_EQ(test, objc_lookUpClass("intro_listed"), cls);
	KUNIT_EXPECT_PTR_EQ(test, objc_getMetaClass("intro_listed"), object_getClass((id)cls));
}

static void a_short_buffer_is_not_overrun(struct kunit *test)
{
	int count = objc_getClassList(NULL, 100);
	Class buffer[2] = {};

	KUNIT_EXPECT_GT(test, count, 2);
	KUNIT_EXPECT_EQ(test, objc_getClassList(buffer, -1), count);
	KUNIT_EXPECT_NULL(test, buffer[0]);
	KUNIT_EXPECT_EQ(test, objc_getClassList(buffer, 1), count);
	KUNIT_EXPECT_NOT_NULL(test, buffer[0]);
	KUNIT_EXPECT_NULL(test, buffer[1]);
	kobjrt_class_put(buffer[0]);
}

static void classes_know_their_module(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "intro_image");
	const char **names;
	unsigned int count;

	test_unregistered_class(test, Nil, "intro_unfinished");
	KUNIT_EXPECT_STREQ(test, class_getImageName(cls), KBUILD_MODNAME);
	KUNIT_EXPECT_STREQ(test, class_getImageName(kobjrt_class(NSObject)), "kobjrt");

	names = test_keep(test, objc_copyImageNames(&count));
	KUNIT_EXPECT_NULL(test, names[count]);
	KUNIT_EXPECT_TRUE(test, has_name(names, "kobjrt") && has_name(names, KBUILD_MODNAME));

	names = test_keep(test, objc_copyClassNamesForImage(KBUILD_MODNAME, NULL));
	KUNIT_EXPECT_TRUE(test, has_name(names, "intro_image"));
	KUNIT_EXPECT_FALSE(test, has_name(names, "intro_unfinished"));
	KUNIT_EXPECT_FALSE(test, has_name(names, "NSObject"));
	KUNIT_EXPECT_NULL(test, objc_copyClassNamesForImage("no_such_module", &count));
	KUNIT_EXPECT_EQ(test, count, 0);
}

static void method_lists_leave_out_superclasses(struct kunit *test)
{
	Class base = test_class(test, kobjrt_class(NSObject), "intro_base");
	Class cls = test_class(test, base, "intro_heir");
	Class meta = object_getClass((id)cls);
	unsigned int count = 7;
	Method *methods;

	test_add_method(test, base, S("intro_inherited"), return_1, "q@:");
	KUNIT_EXPECT_NULL(test, class_copyMethodList(cls, &count));
	KUNIT_EXPECT_EQ(test, count, 0);

	test_add_method(test, cls, S("intro_a"), return_1, "q@:");
	test_add_method(test, cls, S("intro_b"), return_2, "q@:");
	test_add_method(test, meta, S("intro_c"), return_3, "q@:");
	methods = test_keep(test, class_copyMethodList(cls, &count));
	KUNIT_ASSERT_EQ(test, count, 2);
	KUNIT_EXPECT_PTR_EQ(test, methods[0], class_getInstanceMethod(cls, S("intro_b")));
	KUNIT_EXPECT_PTR_EQ(test, methods[1], class_getInstanceMethod(cls, S("intro_a")));
	KUNIT_EXPECT_NULL(test, methods[2]);

	methods = test_keep(test, class_copyMethodList(meta, NULL));
	KUNIT_EXPECT_PTR_EQ(test, methods[0], class_getClassMethod(cls, S("intro_c")));
	KUNIT_EXPECT_NULL(test, methods[1]);
}

struct intro_shadowed {
	struct kobjrt_object obj;
};

KOBJRT_DECLARE_CLASS(intro_shadowed, NSObject);
KOBJRT_SELECTOR_VALUE(intro_shadowed, intro_twice, KOBJRT_ATOMIC, int, 0);

KOBJRT_METHOD(intro_shadowed, intro_twice)
{
	return 1;
}

KOBJRT_DEFINE_CLASS(intro_shadowed, KOBJRT_METHODS(intro_twice));
KOBJRT_DEFINE_CATEGORY(intro_shadowed, intro_again, KOBJRT_METHODS(intro_twice));
KOBJRT_MODULE_CLASSES(intro_shadowed);
KOBJRT_MODULE_CATEGORIES(intro_again);

static void method_lists_keep_shadowed_methods(struct kunit *test)
{
	Class cls = kobjrt_class(intro_shadowed);
	unsigned int count;
	Method *methods = test_keep(test, class_copyMethodList(cls, &count));

	KUNIT_ASSERT_EQ(test, count, 2);
	KUNIT_EXPECT_PTR_EQ(test, methods[0],
			    class_getInstanceMethod(cls, kobjrt_sel(intro_twice)));
	KUNIT_EXPECT_PTR_NE(test, methods[1], methods[0]);
	KUNIT_EXPECT_PTR_EQ(test, method_getName(methods[1]), kobjrt_sel(intro_twice));
}

static Method rich_method(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "intro_rich");

	KUNIT_ASSERT_TRUE(test, class_addMethod(cls, S("intro_rich:::"), return_1, RICH_TYPES));
	return class_getInstanceMethod(cls, S("intro_rich:::"));
}

static void methods_give_their_types_without_offsets(struct kunit *test)
{
	static const char *const types[] = { "@", ":", "^{opaque}", "r*", "{pair=qq}" };
	Method method = rich_method(test);
	const char *type;
	char buffer[16];
	unsigned int i;

	KUNIT_EXPECT_EQ(test, method_getNumberOfArguments(method), ARRAY_SIZE(types));
	type = test_keep(test, method_copyReturnType(method));
	KUNIT_EXPECT_STREQ(test, type, "{pair=qq}");
	for (i = 0; i < ARRAY_SIZE(types); i++) {
		type = test_keep(test, method_copyArgumentType(method, i));
		KUNIT_EXPECT_STREQ(test, type, types[i]);
		method_getArgumentType(method, i, buffer, sizeof(buffer));
		KUNIT_EXPECT_STREQ(test, buffer, types[i]);
	}
	KUNIT_EXPECT_NULL(test, method_copyArgumentType(method, i));
	method_getArgumentType(method, UINT_MAX, buffer, sizeof(buffer));
	KUNIT_EXPECT_NULL(test, memchr_inv(buffer, 0, sizeof(buffer)));

	memset(buffer, 'x', sizeof(buffer));
	method_getReturnType(method, buffer, 4);
	KUNIT_EXPECT_MEMEQ(test, buffer, "{pa\0x", 5);
}

static void a_method_has_one_description(struct kunit *test)
{
	Method method = rich_method(test);
	struct objc_method_description *description = method_getDescription(method);

	KUNIT_ASSERT_NOT_NULL(test, description);
	KUNIT_EXPECT_PTR_EQ(test, description->name, S("intro_rich:::"));
	KUNIT_EXPECT_STREQ(test, description->types, RICH_TYPES);
	KUNIT_EXPECT_PTR_EQ(test, method_getDescription(method), description);
}

static void stret_lookups_forward_by_stret(struct kunit *test)
{
	Class cls = kobjrt_class(intro_shadowed);

	KUNIT_EXPECT_PTR_EQ(test, class_getMethodImplementation_stret(cls, S("intro_unknown")),
			    (IMP)_objc_msgForward_stret);
	KUNIT_EXPECT_PTR_EQ(test, class_getMethodImplementation_stret(cls, kobjrt_sel(intro_twice)),
			    (IMP)intro_shadowed__intro_twice);
}

static void selectors_are_mapped(struct kunit *test)
{
	SEL sel = sel_getUid("intro_uid");

	KUNIT_EXPECT_PTR_EQ(test, sel, S("intro_uid"));
	KUNIT_EXPECT_TRUE(test, sel_isMapped(sel));
	KUNIT_EXPECT_FALSE(test, sel_isMapped((SEL)"intro_uid"));
}

static void versions_are_not_inherited(struct kunit *test)
{
	Class base = test_class(test, kobjrt_class(NSObject), "intro_versioned");

	class_setVersion(base, -3);
	KUNIT_EXPECT_EQ(test, class_getVersion(base), -3);
	KUNIT_EXPECT_EQ(test, class_getVersion(test_class(test, base, "intro_unversioned")), 0);
}

static void null_is_tolerated(struct kunit *test)
{
	unsigned int count = 1;
	char buffer[2] = "x";

	KUNIT_EXPECT_NULL(test, class_copyMethodList(Nil, &count));
	KUNIT_EXPECT_EQ(test, count, 0);
	KUNIT_EXPECT_NULL(test, objc_copyClassNamesForImage(NULL, NULL));
	KUNIT_EXPECT_NULL(test, objc_getMetaClass(NULL));
	KUNIT_EXPECT_NULL(test, class_getImageName(Nil));
	KUNIT_EXPECT_NULL(test, class_getMethodImplementation_stret(Nil, NULL));
	class_setVersion(Nil, 1);
	KUNIT_EXPECT_EQ(test, class_getVersion(Nil), 0);
	KUNIT_EXPECT_NULL(test, sel_getUid(NULL));
	KUNIT_EXPECT_FALSE(test, sel_isMapped(NULL));
	KUNIT_EXPECT_EQ(test, method_getNumberOfArguments(NULL), 0);
	KUNIT_EXPECT_NULL(test, method_copyReturnType(NULL));
	KUNIT_EXPECT_NULL(test, method_copyArgumentType(NULL, 0));
	KUNIT_EXPECT_NULL(test, method_getDescription(NULL));
	method_getArgumentType(NULL, 0, NULL, 8);
	method_getReturnType(NULL, buffer, sizeof(buffer));
	KUNIT_EXPECT_STREQ(test, buffer, "");
}

static bool try_copies(struct kunit *test, void *method)
{
	unsigned int counts[3] = { 99, 99, 99 };
	bool complete;
	void *copies[3];
	int i;

	test_start_failing();
	complete = method_getDescription(method);
	copies[0] = objc_copyClassList(&counts[0]);
	copies[1] = objc_copyImageNames(&counts[1]);
	copies[2] = class_copyMethodList(kobjrt_class(NSObject), &counts[2]);
	test_stop_failing();

	for (i = 0; i < counts[0]; i++)
		kobjrt_class_put(((Class *)copies[0])[i]);
	for (i = 0; i < ARRAY_SIZE(copies); i++) {
		KUNIT_EXPECT_EQ(test, !copies[i], !counts[i]);
		complete &= !!copies[i];
		kvfree(copies[i]);
	}
	return complete;
}

static void copies_fail_cleanly(struct kunit *test)
{
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_copies, rich_method(test)), 3);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(only_registered_classes_are_listed),
	KUNIT_CASE(a_short_buffer_is_not_overrun),
	KUNIT_CASE(classes_know_their_module),
	KUNIT_CASE(method_lists_leave_out_superclasses),
	KUNIT_CASE(method_lists_keep_shadowed_methods),
	KUNIT_CASE(methods_give_their_types_without_offsets),
	KUNIT_CASE(a_method_has_one_description),
	KUNIT_CASE(stret_lookups_forward_by_stret),
	KUNIT_CASE(selectors_are_mapped),
	KUNIT_CASE(versions_are_not_inherited),
	KUNIT_CASE(null_is_tolerated),
	KUNIT_CASE(copies_fail_cleanly),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-introspection", .test_cases = cases };
kunit_test_suite(suite);
