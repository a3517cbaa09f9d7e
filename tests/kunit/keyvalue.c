// SPDX-License-Identifier: GPL-2.0-only
/* Getting and setting properties by name. */

#include "gauge.h"

static void keys_go_through_the_accessors(struct kunit *test)
{
	struct gauge_offset *heir = test_new(test, gauge_offset);
	int level = 0;

	KUNIT_EXPECT_EQ(test, kobjrt_set(heir, "level", -4), 0);
	KUNIT_EXPECT_EQ(test, heir->gauge.level, -40);
	KUNIT_EXPECT_EQ(test, kobjrt_get(heir, "level", &level), 0);
	KUNIT_EXPECT_EQ(test, level, -39);
	KUNIT_EXPECT_EQ(test, kobjrt_get(heir, "double_level", &level), 0);
	KUNIT_EXPECT_EQ(test, level, -78);
}

static void integers_convert_if_they_fit(struct kunit *test)
{
	static const struct {
		const char *key;
		s64 min, max;
	} ranges[] = { { "level", S16_MIN, S16_MAX }, { "enabled", 0, 1 } };
	struct gauge *gauge = test_new(test, gauge);
	s64 value, wide = 7;
	unsigned int i;
	u64 huge = 0;
	u8 narrow = 7;

	for (i = 0; i < 2 * ARRAY_SIZE(ranges); i++) {
		const char *key = ranges[i / 2].key;

		value = i % 2 ? ranges[i / 2].max : ranges[i / 2].min;
		KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, key, value), 0);
		KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, key, value + (i % 2 ? 1 : -1)), -ERANGE);
		KUNIT_EXPECT_EQ(test, kobjrt_get(gauge, key, &wide), 0);
		KUNIT_EXPECT_EQ(test, wide, value);
	}

	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "total", -1), -ERANGE);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "level", U64_MAX), -ERANGE);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "total", U64_MAX), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_get(gauge, "total", &huge), 0);
	KUNIT_EXPECT_EQ(test, huge, U64_MAX);
	KUNIT_EXPECT_EQ(test, kobjrt_get(gauge, "total", &wide), -ERANGE);
	KUNIT_EXPECT_EQ(test, kobjrt_get(gauge, "level", &narrow), -ERANGE);
	KUNIT_EXPECT_EQ(test, narrow, 7);
}

static void structs_and_pointers_pass_whole(struct kunit *test)
{
	struct gauge_table table = { { 1, 2, 3, 4, 5 } }, table_again = {};
	struct gauge_pair pair = { 6, 7, 8 }, pair_again = {};
	struct gauge *gauge = test_new(test, gauge);
	const char *unit = "";
	u16 raw;

	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "table", table), 0);
	KUNIT_EXPECT_MEMEQ(test, &gauge->table, &table, sizeof(table));
	KUNIT_EXPECT_EQ(test, kobjrt_get(gauge, "table", &table_again), 0);
	KUNIT_EXPECT_MEMEQ(test, &table_again, &table, sizeof(table));
	KUNIT_EXPECT_EQ(test, kobjrt_set_value(kobjrt_id(gauge), "pair", "{pair=III}", &pair), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_get(gauge, "pair", &pair_again), 0);
	KUNIT_EXPECT_MEMEQ(test, &pair_again, &pair, sizeof(pair));

	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "unit", "bar"), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_get(gauge, "unit", &unit), 0);
	KUNIT_EXPECT_STREQ(test, unit, "bar");
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "raw", &raw), 0);
	KUNIT_EXPECT_PTR_EQ(test, gauge->raw, &raw);
}

static void objects_must_be_of_the_declared_class(struct kunit *test)
{
	Class heir = test_class(test, kobjrt_class(gauge_label), "kv_heir");
	id value, label = test_instance(test, heir);
	struct gauge *gauge = test_new(test, gauge);

	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "label", label), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "label", kobjrt_id(gauge)), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "label", (id)kobjrt_class(gauge_label)), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "label", (id)ERR_PTR(-ENOMEM)), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_get(gauge, "label", &value), 0);
	KUNIT_EXPECT_PTR_EQ(test, value, label);
	KUNIT_EXPECT_EQ(test, send_long(label, S("retainCount")), 2);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "label", (id)nil), 0);
	KUNIT_EXPECT_NULL(test, gauge->label);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "anything", label), 0);
}

static void mistakes_change_nothing(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge);
	id obj = kobjrt_id(gauge);
	struct gauge_pair pair = { 1 };
	u32 number = 1;

	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "no such\nkey", 1), -ENOENT);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "spare", obj), -ENOENT);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "serial", 1), -EPERM);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "total", obj), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "anything", 1L), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "anything", &pair), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "raw", &number), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_set(gauge, "table", pair), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_get(gauge, "table", &pair), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_set_value(obj, "level", "{", &number), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_set_value(obj, "level", "f", &number), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_set_value(obj, NULL, "I", &number), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_set_value(obj, "level", NULL, &number), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_get_value(obj, "level", "I", NULL), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_get_value(nil, "level", "I", &number), -ENODEV);
	KUNIT_EXPECT_NULL(test, memchr_inv(&gauge->level, 0, sizeof(*gauge) - sizeof(gauge->obj)));
	KUNIT_EXPECT_EQ(test, pair.low, 1);
}

static void added_properties_need_accessors_of_their_type(struct kunit *test)
{
	static const objc_property_attribute_t number = { "T", "q" }, object = { "T", "@" };
	Class cls = test_class(test, kobjrt_class(NSObject), "kv_added");
	id value, obj = test_instance(test, cls);
	long result = 0;

	test_add_property(test, cls, "kv_count", &number, 1);
	KUNIT_EXPECT_EQ(test, kobjrt_get(obj, "kv_count", &result), -EOPNOTSUPP);
	test_add_method(test, cls, S("kv_count"), return_2, "q@:");
	test_add_method(test, cls, S("setKv_count:"), return_2, "q@:");
	KUNIT_EXPECT_EQ(test, kobjrt_get(obj, "kv_count", &result), 0);
	KUNIT_EXPECT_EQ(test, result, 2);
	KUNIT_EXPECT_EQ(test, kobjrt_set(obj, "kv_count", 1), -EINVAL);
	KUNIT_EXPECT_EQ(test, class_replaceProperty(cls, "kv_count", &object, 1), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_get(obj, "kv_count", &value), -EINVAL);

	test_add_property(test, object_getClass((id)cls), "kv_shared", &number, 1);
	test_add_method(test, object_getClass((id)cls), S("kv_shared"), return_3, "q@:");
	KUNIT_EXPECT_EQ(test, kobjrt_get((id)cls, "kv_shared", &result), 0);
	KUNIT_EXPECT_EQ(test, result, 3);
}

static void a_huge_value_is_not_read(struct kunit *test)
{
	static const objc_property_attribute_t type = { "T", "{huge=[4096C]}" };
	Class cls = test_class(test, kobjrt_class(NSObject), "kv_huge");
	id obj = test_instance(test, cls);
	u8 byte = 0;

	KUNIT_ASSERT_TRUE(test, class_addProperty(cls, "bulk", &type, 1));
	KUNIT_EXPECT_EQ(test, kobjrt_set_value(obj, "bulk", type.value, &byte), -EINVAL);
}

static void count_up(void *arg)
{
	struct gauge *gauge = arg;
	struct gauge_table table;

	if (kobjrt_get(gauge, "table", &table))
		return;
	table.rows[0]++;
	kobjrt_set(gauge, "table", table);
}

static void keys_work_in_every_context(struct kunit *test)
{
	struct gauge *gauge = test_new(test, gauge);
	enum test_context context;

	for (context = 0; context < TEST_CONTEXTS; context++)
		test_run_in(test, context, count_up, gauge);
	KUNIT_EXPECT_EQ(test, gauge->table.rows[0], TEST_CONTEXTS);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(keys_go_through_the_accessors),
	KUNIT_CASE(integers_convert_if_they_fit),
	KUNIT_CASE(structs_and_pointers_pass_whole),
	KUNIT_CASE(objects_must_be_of_the_declared_class),
	KUNIT_CASE(mistakes_change_nothing),
	KUNIT_CASE(added_properties_need_accessors_of_their_type),
	KUNIT_CASE(a_huge_value_is_not_read),
	KUNIT_CASE(keys_work_in_every_context),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-keyvalue", .test_cases = cases };
kunit_test_suite(suite);
