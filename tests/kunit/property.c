// SPDX-License-Identifier: GPL-2.0-only
/* Typed properties: their records, their accessors and what they own. */

#include "gauge.h"

KOBJRT_COPIER(gauge_label)
{
	copy->number = self->number;
	return 0;
}

KOBJRT_METHOD(gauge, gauge_double_level)
{
	return 2 * gauge_level(self);
}

/* In place of the synthesised setter. */
KOBJRT_METHOD(gauge, gauge_set_percent, u8, value)
{
	self->percent = min(value, 100);
}

KOBJRT_METHOD(gauge_offset, gauge_level)
{
	return kobjrt_super(gauge_level) + 1;
}

KOBJRT_METHOD(gauge_offset, gauge_set_level, s16, value)
{
	kobjrt_super(gauge_set_level, 10 * value);
}

KOBJRT_DEFINE_CLASS(gauge_label, KOBJRT_METHODS(copy));
KOBJRT_DEFINE_CLASS(gauge, KOBJRT_IVARS(anything),
		    KOBJRT_METHODS(gauge_double_level, gauge_set_percent),
		    KOBJRT_PROPERTIES(level, percent, enabled, total, serial, unit, raw, pair,
				      table, label, title, owner, lent, anything, double_level));
KOBJRT_DEFINE_CLASS(gauge_offset, KOBJRT_METHODS(gauge_level, gauge_set_level),
		    KOBJRT_PROPERTIES(spare));

struct gauge_two {
	struct kobjrt_object obj;
	int first, second, third, fourth;
};

KOBJRT_DECLARE_CLASS(gauge_two, NSObject);
KOBJRT_PROPERTY(gauge_two, third, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(gauge_two, fourth, KOBJRT_ASSIGN);
KOBJRT_SELECTOR_VOID(KOBJRT_META(gauge_two), gauge_two_reset, KOBJRT_ATOMIC);

KOBJRT_CLASS_METHOD(gauge_two, gauge_two_reset)
{
}

KOBJRT_DEFINE_CLASS(gauge_two, KOBJRT_IVARS(first, second), KOBJRT_PROPERTIES(third, fourth),
		    KOBJRT_CLASS_METHODS(gauge_two_reset));

KOBJRT_PROPERTY(gauge_label, number, KOBJRT_ASSIGN);
KOBJRT_DEFINE_CATEGORY(gauge_label, gauge_numbered, KOBJRT_PROPERTIES(number));

/* As clang lays out a class under ARC: skip one word and mark one, or skip two. */
struct gauge_arc {
	struct kobjrt_object obj;
	id unretained, strong, weak;
};

#define ARC_LAYOUT(owner, name, ...)					\
	.instance.flags = RO_ARC, .instance.ivar_layout = "\x11",	\
	.instance.weak_ivar_layout = "\x21",

KOBJRT_DECLARE_CLASS(gauge_arc, NSObject);
KOBJRT_DEFINE_CLASS(gauge_arc, KOBJRT_IVARS(unretained, strong, weak), (ARC_LAYOUT, 0));

KOBJRT_MODULE_CLASSES(gauge_label, gauge, gauge_offset, gauge_two, gauge_arc);
KOBJRT_MODULE_CATEGORIES(gauge_numbered);

static long references(struct gauge_label *label)
{
	return send_long(kobjrt_id(label), S("retainCount"));
}

static void properties_bring_their_ivars(struct kunit *test)
{
	Class cls = kobjrt_class(gauge_two), meta = object_getClass((id)cls);
	unsigned int count;

	test_keep(test, class_copyIvarList(cls, &count));
	KUNIT_EXPECT_EQ(test, count, 4);
	test_keep(test, class_copyPropertyList(cls, &count));
	KUNIT_EXPECT_EQ(test, count, 2);
	/* Nothing is owned, so there is no destructor among them. */
	test_keep(test, class_copyMethodList(cls, &count));
	KUNIT_EXPECT_EQ(test, count, 4);
	KUNIT_EXPECT_EQ(test, ivar_getOffset(class_getInstanceVariable(cls, "fourth")),
			offsetof(struct gauge_two, fourth));

	KUNIT_EXPECT_NULL(test, class_copyIvarList(meta, NULL));
	KUNIT_EXPECT_NULL(test, class_copyPropertyList(meta, NULL));
	test_keep(test, class_copyMethodList(meta, &count));
	KUNIT_EXPECT_EQ(test, count, 1);
}

static void attributes_are_in_the_usual_format(struct kunit *test)
{
	static const char *const expected[][2] = {
		{ "level", "Ts,Ggauge_level,Sgauge_set_level:,Vlevel" },
		{ "serial", "TI,R,Ggauge_serial,Vserial" },
		{ "pair", "T{?=[3I]},N,Ggauge_pair,Sgauge_set_pair:,Vpair" },
		{ "label", "T@\"gauge_label\",&,Ggauge_label,Sgauge_set_label:,Vlabel" },
		{ "title", "T@\"gauge_label\",C,N,Ggauge_title,Sgauge_set_title:,Vtitle" },
		{ "owner", "T@\"gauge_label\",W,Ggauge_owner,Sgauge_set_owner:,Vowner" },
		{ "anything", "T@,&,N,Ggauge_anything,Sgauge_set_anything:,Vanything" },
		{ "double_level", "Ti,R,D,Ggauge_double_level" },
	};
	Class cls = kobjrt_class(gauge_offset);
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(expected); i++) {
		objc_property_t property = class_getProperty(cls, expected[i][0]);

		KUNIT_EXPECT_STREQ(test, property_getAttributes(property) ?: "", expected[i][1]);
	}
	KUNIT_EXPECT_STREQ(test, ivar_getTypeEncoding(class_getInstanceVariable(cls, "owner")),
			   "@\"gauge_label\"");
	KUNIT_EXPECT_NULL(test, class_getInstanceVariable(cls, "double_level"));
}

static void accessors_use_the_member(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge);

	gauge_set_level(gauge, -300);
	gauge_set_percent(gauge, 250);
	gauge_set_total(gauge, U64_MAX);
	gauge_set_pair(gauge, (struct gauge_pair){ 1, 2, 3 });
	gauge_set_table(gauge, (struct gauge_table){ .rows[4] = 9 });
	gauge->serial = 77;

	KUNIT_EXPECT_EQ(test, gauge->level, -300);
	KUNIT_EXPECT_EQ(test, gauge_double_level(gauge), -600);
	KUNIT_EXPECT_EQ(test, gauge_percent(gauge), 100);
	KUNIT_EXPECT_FALSE(test, gauge_enabled(gauge));
	KUNIT_EXPECT_EQ(test, gauge_total(gauge), U64_MAX);
	KUNIT_EXPECT_EQ(test, gauge_serial(gauge), 77);
	KUNIT_EXPECT_EQ(test, gauge_pair(gauge).step, 3);
	KUNIT_EXPECT_EQ(test, gauge->table.rows[4], 9);
	KUNIT_EXPECT_EQ(test, gauge_table(gauge).rows[4], 9);
	KUNIT_EXPECT_EQ(test, gauge_table(NULL).rows[4], 0);
	KUNIT_EXPECT_NULL(test, gauge_label(NULL));
}

static void subclasses_override_accessors(struct kunit *test)
{
	struct gauge *gauge = &test_new(test, gauge_offset)->gauge;

	gauge_set_level(gauge, 4);
	KUNIT_EXPECT_EQ(test, gauge->level, 40);
	KUNIT_EXPECT_EQ(test, gauge_level(gauge), 41);
}

static void a_category_adds_accessors_but_no_ivar(struct kunit *test)
{
	struct gauge_label *label = test_new(test, gauge_label);

	gauge_label_set_number(label, 8);
	KUNIT_EXPECT_EQ(test, gauge_label_number(label), 8);
	KUNIT_EXPECT_NOT_NULL(test, class_getProperty(kobjrt_class(gauge_label), "number"));
	KUNIT_EXPECT_NULL(test, class_copyIvarList(kobjrt_class(gauge_label), NULL));
}

static void only_strong_and_copy_properties_own(struct kunit *test)
{
	struct gauge_label *label = test_new(test, gauge_label);
	struct gauge *gauge = test_new(test, gauge);

	label->number = 5;
	gauge_set_lent(gauge, label);
	gauge_set_owner(gauge, label);
	gauge_set_title(gauge, label);
	KUNIT_EXPECT_EQ(test, references(label), 1);
	KUNIT_EXPECT_PTR_EQ(test, gauge_lent(gauge), label);
	KUNIT_EXPECT_PTR_NE(test, gauge_title(gauge), label);
	KUNIT_EXPECT_EQ(test, gauge_label_number(gauge_title(gauge)), 5);

	gauge_set_label(gauge, label);
	gauge_set_label(gauge, label);
	KUNIT_EXPECT_EQ(test, references(label), 2);
	gauge_set_label(gauge, NULL);
	KUNIT_EXPECT_EQ(test, references(label), 1);
}

static void a_pool_keeps_what_a_getter_returns(struct kunit *test)
{
	struct gauge_label *label = make(test, gauge_label);
	struct gauge *gauge = test_new(test, gauge);

	gauge_set_label(gauge, label);
	gauge_set_owner(gauge, label);
	kobjrt_release(label);
	KUNIT_EXPECT_PTR_EQ(test, gauge_owner(gauge), label);
	KUNIT_EXPECT_EQ(test, references(gauge_label(gauge)), 1);

	scoped_guard(kobjrt_pool) {
		KUNIT_EXPECT_PTR_EQ(test, gauge_label(gauge), gauge_owner(gauge));
		gauge_set_label(gauge, NULL);
		KUNIT_EXPECT_EQ(test, references(label), 2);
	}
	KUNIT_EXPECT_NULL(test, gauge_owner(gauge));
}

/* KASAN reports a weak member that was left registered when @label dies. */
static void death_releases_what_each_class_owns(struct kunit *test)
{
	struct gauge_offset *heir = make(test, gauge_offset);
	struct gauge_label *label = test_new(test, gauge_label), *title;

	gauge_offset_set_spare(heir, label);
	gauge_set_label(&heir->gauge, label);
	gauge_set_anything(&heir->gauge, kobjrt_id(label));
	gauge_set_owner(&heir->gauge, label);
	gauge_set_lent(&heir->gauge, label);
	gauge_set_title(&heir->gauge, label);
	title = kobjrt_retain(gauge_title(&heir->gauge));
	KUNIT_EXPECT_EQ(test, references(label), 4);

	kobjrt_release_sync(heir);
	KUNIT_EXPECT_EQ(test, references(label), 1);
	KUNIT_EXPECT_EQ(test, references(title), 1);
	kobjrt_release(title);
}

/* How many references to @label storing it in the ivar adds; it is left nil. */
static long gain(struct kunit *test, id obj, const char *name, bool strong_default)
{
	struct gauge_label *label = test_new(test, gauge_label);
	Ivar ivar = strong_default ? object_setInstanceVariableWithStrongDefault(obj, name, label) :
				     object_setInstanceVariable(obj, name, label);
	long gained = references(label) - 1;
	void *value;

	KUNIT_EXPECT_PTR_EQ(test, object_getInstanceVariable(obj, name, &value), ivar);
	KUNIT_EXPECT_PTR_EQ(test, value, (void *)label);
	if (strong_default)
		object_setIvarWithStrongDefault(obj, ivar, nil);
	else
		object_setIvar(obj, ivar, nil);
	KUNIT_EXPECT_EQ(test, references(label), 1);
	return gained;
}

static void expect_weak(struct kunit *test, id obj, const char *name)
{
	struct gauge_label *label = make(test, gauge_label);
	Ivar ivar = object_setInstanceVariable(obj, name, label);

	KUNIT_EXPECT_PTR_EQ(test, object_getIvar(obj, ivar), kobjrt_id(label));
	kobjrt_release_sync(label);
	KUNIT_EXPECT_NULL(test, object_getIvar(obj, ivar));
}

static void ivars_are_stored_as_they_are_owned(struct kunit *test)
{
	Class cls = test_unregistered_class(test, kobjrt_class(gauge), "gauge_extended");
	id obj, arc = test_instance(test, kobjrt_class(gauge_arc));

	KUNIT_ASSERT_TRUE(test, class_addIvar(cls, "unknown", sizeof(id), 3, "@"));
	objc_registerClassPair(cls);
	obj = test_instance(test, cls);

	KUNIT_EXPECT_EQ(test, gain(test, obj, "unknown", false), 0);
	KUNIT_EXPECT_EQ(test, gain(test, obj, "unknown", true), 1);
	KUNIT_EXPECT_EQ(test, gain(test, obj, "lent", true), 0);
	KUNIT_EXPECT_EQ(test, gain(test, obj, "label", false), 1);
	KUNIT_EXPECT_EQ(test, gain(test, obj, "anything", false), 1);
	expect_weak(test, obj, "owner");

	KUNIT_EXPECT_EQ(test, gain(test, arc, "unretained", true), 0);
	KUNIT_EXPECT_EQ(test, gain(test, arc, "strong", false), 1);
	expect_weak(test, arc, "weak");
}

static void foreign_and_narrow_ivars_are_refused(struct kunit *test)
{
	Ivar foreign = class_getInstanceVariable(kobjrt_class(gauge_arc), "unretained");
	struct gauge *gauge = test_new(test, gauge);
	id obj = kobjrt_id(gauge);
	void *value = gauge;

	gauge->level = 3;
	object_setIvar(obj, foreign, obj);
	KUNIT_EXPECT_NULL(test, object_setInstanceVariable(obj, "level", obj));
	KUNIT_EXPECT_EQ(test, gauge->level, 3);
	KUNIT_EXPECT_NULL(test, object_getIvar(obj, foreign));
	KUNIT_EXPECT_NULL(test, object_getInstanceVariable(obj, "level", &value));
	KUNIT_EXPECT_NULL(test, value);

	object_setIvar(nil, foreign, obj);
	KUNIT_EXPECT_NULL(test, object_getIvar(obj, NULL));
	KUNIT_EXPECT_NULL(test, object_setInstanceVariable(obj, NULL, obj));
	KUNIT_EXPECT_NULL(test, object_getInstanceVariable(nil, "lent", NULL));
}

/* KASAN checks that the extra bytes are there in full. */
static void indexed_ivars_follow_the_others(struct kunit *test)
{
	Class cls = test_allocate_class(test, kobjrt_class(NSObject), "gauge_indexed", 16);
	id obj;

	KUNIT_ASSERT_TRUE(test, class_addIvar(cls, "odd", 1, 0, "c"));
	objc_registerClassPair(cls);
	obj = test_made(test, class_createInstance(cls, 7));
	KUNIT_EXPECT_PTR_EQ(test, object_getIndexedIvars(obj), (void *)obj + 24);
	KUNIT_EXPECT_NULL(test, memchr_inv(object_getIndexedIvars(obj), 0, 7));
	KUNIT_EXPECT_NULL(test, memchr_inv(object_getIndexedIvars((id)cls), 0, 16));
	KUNIT_EXPECT_NULL(test, object_getIndexedIvars(nil));
	objc_release(obj);
	KUNIT_EXPECT_EQ(test, objc_disposeClassPair(cls), 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(properties_bring_their_ivars),
	KUNIT_CASE(attributes_are_in_the_usual_format),
	KUNIT_CASE(accessors_use_the_member),
	KUNIT_CASE(subclasses_override_accessors),
	KUNIT_CASE(a_category_adds_accessors_but_no_ivar),
	KUNIT_CASE(only_strong_and_copy_properties_own),
	KUNIT_CASE(a_pool_keeps_what_a_getter_returns),
	KUNIT_CASE(death_releases_what_each_class_owns),
	KUNIT_CASE(ivars_are_stored_as_they_are_owned),
	KUNIT_CASE(foreign_and_narrow_ivars_are_refused),
	KUNIT_CASE(indexed_ivars_follow_the_others),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-property", .test_cases = cases };
kunit_test_suite(suite);
