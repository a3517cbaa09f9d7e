// SPDX-License-Identifier: GPL-2.0-only
/* Making, asking about and disposing of classes. */

#include "support.h"

#define NSOBJECT kobjrt_class(NSObject)

struct class_compiled {
	struct kobjrt_object obj;
	u8 byte;
};

KOBJRT_DECLARE_CLASS(class_compiled, NSObject);
KOBJRT_DEFINE_CLASS(class_compiled);
KOBJRT_MODULE_CLASSES(class_compiled);

static Class meta(Class cls)
{
	return object_getClass((id)cls);
}

static void expect_isa_chain(struct kunit *test, Class root, Class cls)
{
	id obj = test_instance(test, cls);

	KUNIT_EXPECT_PTR_EQ(test, object_getClass(obj), cls);
	KUNIT_EXPECT_PTR_EQ(test, meta(meta(cls)), meta(root));
	KUNIT_EXPECT_PTR_EQ(test, meta(meta(root)), meta(root));
	KUNIT_EXPECT_PTR_EQ(test, class_getSuperclass(cls), root);
	KUNIT_EXPECT_PTR_EQ(test, class_getSuperclass(meta(cls)), meta(root));
	KUNIT_EXPECT_PTR_EQ(test, class_getSuperclass(meta(root)), root);
	KUNIT_EXPECT_NULL(test, class_getSuperclass(root));

	KUNIT_EXPECT_FALSE(test, class_isMetaClass(cls));
	KUNIT_EXPECT_TRUE(test, class_isMetaClass(meta(cls)));
	KUNIT_EXPECT_FALSE(test, object_isClass(obj));
	KUNIT_EXPECT_TRUE(test, object_isClass((id)cls));
	KUNIT_EXPECT_TRUE(test, object_isClass((id)meta(cls)));
	KUNIT_EXPECT_STREQ(test, class_getName(meta(cls)), class_getName(cls));
	KUNIT_EXPECT_STREQ(test, object_getClassName(obj), class_getName(cls));
}

static void compiled_class(struct kunit *test)
{
	Class cls = kobjrt_class(class_compiled);

	expect_isa_chain(test, NSOBJECT, cls);
	KUNIT_EXPECT_STREQ(test, class_getName(cls), "class_compiled");
	KUNIT_EXPECT_PTR_EQ(test, objc_getClass("class_compiled"), cls);
	KUNIT_EXPECT_EQ(test, class_getInstanceSize(cls), sizeof(struct class_compiled));
	KUNIT_EXPECT_EQ(test, objc_disposeClassPair(cls), -EINVAL);
}

static void new_root_class(struct kunit *test)
{
	Class root = test_class(test, Nil, "class_root");
	Class cls = test_class(test, root, "class_leaf");

	expect_isa_chain(test, root, cls);
	KUNIT_EXPECT_EQ(test, class_getInstanceSize(root), sizeof(void *));
	KUNIT_EXPECT_FALSE(test, class_respondsToSelector(cls, S("hash")));

	test_add_method(test, root, S("class_value"), return_1, "q@:");
	KUNIT_EXPECT_EQ(test, send_long((id)cls, S("class_value")), 1);
}

static void class_is_usable_once_registered(struct kunit *test)
{
	char name[] = "class_late";
	Class cls = test_unregistered_class(test, NSOBJECT, name);

	name[0] = '?';
	KUNIT_EXPECT_NULL(test, objc_getClass("class_late"));
	KUNIT_EXPECT_NULL(test, class_createInstance(cls, 0));
	KUNIT_EXPECT_NULL(test, objc_allocateClassPair(cls, "class_early", 0));
	KUNIT_EXPECT_NULL(test, objc_allocateClassPair(NSOBJECT, "class_late", 0));
	KUNIT_EXPECT_TRUE(test, class_addMethod(cls, S("class_value"), return_1, "q@:"));

	objc_registerClassPair(meta(cls));
	KUNIT_EXPECT_NULL(test, objc_getClass("class_late"));
	objc_registerClassPair(cls);
	objc_registerClassPair(cls);
	KUNIT_EXPECT_PTR_EQ(test, objc_getClass("class_late"), cls);
	KUNIT_EXPECT_EQ(test, send_long(test_instance(test, cls), S("class_value")), 1);
	expect_isa_chain(test, NSOBJECT, cls);
}

static void bad_pairs_are_refused(struct kunit *test)
{
	KUNIT_EXPECT_NULL(test, objc_allocateClassPair(Nil, "NSObject", 0));
	KUNIT_EXPECT_PTR_EQ(test, objc_getClass("NSObject"), NSOBJECT);
	KUNIT_EXPECT_NULL(test, objc_allocateClassPair(NSOBJECT, "", 0));
	KUNIT_EXPECT_NULL(test, objc_allocateClassPair(meta(NSOBJECT), "class_bad", 0));
	KUNIT_EXPECT_NULL(test, objc_allocateClassPair(ERR_PTR(-EIO), "class_bad", 0));
	KUNIT_EXPECT_NULL(test, objc_allocateClassPair(NSOBJECT, "class_bad", SIZE_MAX));
	KUNIT_EXPECT_NULL(test, objc_getClass("class_bad"));
}

static void class_in_use_survives_disposal(struct kunit *test)
{
	Class base = test_allocate_class(test, NSOBJECT, "class_base", 0), heir;
	id obj;

	objc_registerClassPair(base);
	test_add_method(test, base, S("class_value"), return_2, "q@:");
	heir = test_allocate_class(test, base, "class_heir", 0);
	KUNIT_ASSERT_EQ(test, objc_disposeClassPair(base), -EBUSY);
	objc_registerClassPair(heir);
	obj = test_made(test, class_createInstance(heir, 0));
	KUNIT_ASSERT_EQ(test, objc_disposeClassPair(heir), -EBUSY);
	KUNIT_ASSERT_EQ(test, objc_disposeClassPair(meta(heir)), -EINVAL);
	KUNIT_EXPECT_EQ(test, send_long(obj, S("class_value")), 2);
	KUNIT_EXPECT_PTR_EQ(test, objc_getClass("class_heir"), heir);

	KUNIT_EXPECT_NULL(test, object_dispose(obj));
	KUNIT_EXPECT_EQ(test, objc_disposeClassPair(heir), 0);
	KUNIT_EXPECT_EQ(test, objc_disposeClassPair(base), 0);
	KUNIT_EXPECT_NULL(test, objc_getClass("class_base"));
	base = test_class(test, NSOBJECT, "class_base");
	KUNIT_EXPECT_FALSE(test, class_respondsToSelector(base, S("class_value")));
}

static void extra_bytes_are_zeroed(struct kunit *test)
{
	Class cls = objc_allocateClassPair(NSOBJECT, "class_roomy", 100);
	id obj;

	KUNIT_ASSERT_NOT_NULL(test, cls);
	KUNIT_EXPECT_NULL(test, memchr_inv(cls + 1, 0, 100));
	KUNIT_EXPECT_NULL(test, memchr_inv(meta(cls) + 1, 0, 100));
	objc_registerClassPair(cls);
	obj = class_createInstance(cls, 1000);
	KUNIT_ASSERT_NOT_NULL(test, obj);
	KUNIT_EXPECT_NULL(test, memchr_inv((void *)obj + class_getInstanceSize(cls), 0, 1000));
	object_dispose(obj);

	KUNIT_EXPECT_NULL(test, class_createInstance(cls, KOBJRT_MAX_INSTANCE + 1));
	KUNIT_EXPECT_NULL(test, class_createInstance(cls, SIZE_MAX));
	KUNIT_EXPECT_NULL(test, class_createInstance(meta(cls), 0));
	KUNIT_EXPECT_EQ(test, objc_disposeClassPair(cls), 0);
}

static void name_has_a_limit(struct kunit *test)
{
	char *name = kunit_kzalloc(test, KOBJRT_MAX_NAME + 2, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, name);
	memset(name, 'c', KOBJRT_MAX_NAME);
	KUNIT_EXPECT_STREQ(test, class_getName(test_class(test, NSOBJECT, name)), name);
	name[KOBJRT_MAX_NAME] = 'c';
	KUNIT_EXPECT_NULL(test, objc_allocateClassPair(NSOBJECT, name, 0));
	KUNIT_EXPECT_NULL(test, objc_getClass(name));
}

static void depth_has_a_limit(struct kunit *test)
{
	Class top = test_class(test, NSOBJECT, "class_depth_1"), cls = top;
	char name[32];
	id obj;

	for (int depth = 2; depth <= KOBJRT_MAX_CLASS_DEPTH; depth++) {
		snprintf(name, sizeof(name), "class_depth_%d", depth);
		cls = test_class(test, cls, name);
	}
	KUNIT_EXPECT_NULL(test, objc_allocateClassPair(cls, "class_too_deep", 0));

	obj = test_instance(test, cls);
	KUNIT_EXPECT_TRUE(test, kobjrt_is_kind_of(obj, top));
	KUNIT_EXPECT_FALSE(test, kobjrt_is_kind_of(test_instance(test, top), cls));
	test_add_method(test, top, S("class_value"), return_1, "q@:");
	KUNIT_EXPECT_EQ(test, send_long(obj, S("class_value")), 1);
	test_replace_method(test, top, S("class_value"), return_2, NULL);
	KUNIT_EXPECT_EQ(test, send_long(obj, S("class_value")), 2);
}

/* The hash of a name must depend on its last characters wherever they fall in a word. */
static void similar_names(struct kunit *test)
{
	char name[32];
	Class cls;

	for (int length = 1; length <= 8; length++) {
		for (int i = 0; i < 40; i++) {
			snprintf(name, sizeof(name), "similar_%0*d%c", length, 0, 'A' + i);
			cls = test_class(test, NSOBJECT, name);
			KUNIT_EXPECT_PTR_EQ(test, objc_getClass(name), cls);
		}
	}
}

static void set_class_changes_what_answers(struct kunit *test)
{
	Class first = test_class(test, NSOBJECT, "class_first");
	Class second = test_class(test, NSOBJECT, "class_second");
	id obj = test_instance(test, first);
	SEL sel = S("class_value");

	test_add_method(test, first, sel, return_1, "q@:");
	test_add_method(test, second, sel, return_2, "q@:");
	for (int round = 0; round < 2; round++) {
		KUNIT_EXPECT_EQ(test, send_long(obj, sel), 1);
		KUNIT_EXPECT_PTR_EQ(test, object_setClass(obj, second), first);
		KUNIT_EXPECT_EQ(test, send_long(obj, sel), 2);
		KUNIT_EXPECT_FALSE(test, kobjrt_is_kind_of(obj, first));
		KUNIT_ASSERT_EQ(test, objc_disposeClassPair(second), -EBUSY);
		KUNIT_EXPECT_PTR_EQ(test, object_setClass(obj, first), second);
	}
	KUNIT_EXPECT_PTR_EQ(test, object_setClass(obj, first), first);
	KUNIT_EXPECT_EQ(test, send_long(obj, S("retainCount")), 1);
}

static void set_class_refuses_what_does_not_fit(struct kunit *test)
{
	const Class unfit[] = {
		kobjrt_class(class_compiled), meta(NSOBJECT), test_class(test, Nil, "class_root"),
		test_unregistered_class(test, NSOBJECT, "class_late"),
	};
	id obj = test_instance(test, NSOBJECT);
	id roomy = class_createInstance(NSOBJECT, sizeof(long));

	test_release_later(test, roomy);
	for (int i = 0; i < ARRAY_SIZE(unfit); i++)
		KUNIT_EXPECT_NULL(test, object_setClass(obj, unfit[i]));
	KUNIT_EXPECT_PTR_EQ(test, object_getClass(obj), NSOBJECT);
	KUNIT_EXPECT_NULL(test, object_setClass((id)unfit[0], NSOBJECT));
	KUNIT_EXPECT_PTR_EQ(test, object_setClass(roomy, unfit[0]), NSOBJECT);
}

static void nil_is_tolerated(struct kunit *test)
{
	id obj = test_instance(test, NSOBJECT);
	void *const nobodies[] = { NULL, ERR_PTR(-ENOMEM) };

	for (int i = 0; i < ARRAY_SIZE(nobodies); i++) {
		void *nobody = nobodies[i];

		KUNIT_EXPECT_STREQ(test, class_getName(nobody), "nil");
		KUNIT_EXPECT_STREQ(test, object_getClassName(nobody), "nil");
		KUNIT_EXPECT_NULL(test, class_getSuperclass(nobody));
		KUNIT_EXPECT_EQ(test, class_getInstanceSize(nobody), 0);
		KUNIT_EXPECT_FALSE(test, class_isMetaClass(nobody));
		KUNIT_EXPECT_NULL(test, class_createInstance(nobody, 0));
		KUNIT_EXPECT_NULL(test, object_dispose(nobody));
		KUNIT_EXPECT_NULL(test, object_getClass(nobody));
		KUNIT_EXPECT_FALSE(test, object_isClass(nobody));
		KUNIT_EXPECT_NULL(test, object_setClass(nobody, NSOBJECT));
		KUNIT_EXPECT_NULL(test, object_setClass(obj, nobody));
		KUNIT_EXPECT_FALSE(test, kobjrt_is_kind_of(nobody, NSOBJECT));
		KUNIT_EXPECT_FALSE(test, kobjrt_is_kind_of(obj, nobody));
		KUNIT_EXPECT_EQ(test, objc_disposeClassPair(nobody), -EINVAL);
		objc_registerClassPair(nobody);
		kobjrt_class_put(nobody);
	}
	KUNIT_EXPECT_NULL(test, objc_getClass(NULL));
	KUNIT_EXPECT_NULL(test, objc_allocateClassPair(NSOBJECT, NULL, 0));
}

static bool try_class(struct kunit *test, void *unused)
{
	Class cls;
	id obj;

	test_start_failing();
	cls = objc_allocateClassPair(NSOBJECT, "class_starved", 0);
	objc_registerClassPair(cls);
	obj = class_createInstance(cls, 0);
	test_stop_failing();

	KUNIT_EXPECT_PTR_EQ(test, objc_getClass("class_starved"), cls);
	KUNIT_EXPECT_PTR_EQ(test, send_id(obj, S("self")), obj);
	object_dispose(obj);
	if (cls)
		KUNIT_EXPECT_EQ(test, objc_disposeClassPair(cls), 0);
	return obj;
}

static bool try_set_class(struct kunit *test, void *cls)
{
	id obj = test_instance(test, cls);
	Class old;

	test_start_failing();
	old = object_setClass(obj, NSOBJECT);
	test_stop_failing();
	KUNIT_EXPECT_PTR_EQ(test, object_getClass(obj), old ? NSOBJECT : (Class)cls);
	return old;
}

static void out_of_memory(struct kunit *test)
{
	Class cls = test_class(test, NSOBJECT, "class_former");

	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_class, NULL), 4);
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_set_class, cls), 1);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(compiled_class),
	KUNIT_CASE(new_root_class),
	KUNIT_CASE(class_is_usable_once_registered),
	KUNIT_CASE(bad_pairs_are_refused),
	KUNIT_CASE(class_in_use_survives_disposal),
	KUNIT_CASE(extra_bytes_are_zeroed),
	KUNIT_CASE(name_has_a_limit),
	KUNIT_CASE_SLOW(depth_has_a_limit),
	KUNIT_CASE_SLOW(similar_names),
	KUNIT_CASE(set_class_changes_what_answers),
	KUNIT_CASE(set_class_refuses_what_does_not_fit),
	KUNIT_CASE(nil_is_tolerated),
	KUNIT_CASE(out_of_memory),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-class", .test_cases = cases };
kunit_test_suite(suite);
