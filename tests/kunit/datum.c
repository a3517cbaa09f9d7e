// SPDX-License-Identifier: GPL-2.0-only
/* The typed view of a property, validation, and values as text. */

#include <linux/prandom.h>

#include "board.h"

KOBJRT_METHOD(board, kobjrt_validate_value, const struct kobjrt_property_info *, property,
	      const union kobjrt_datum *, value)
{
	if (property->setter == kobjrt_sel(board_set_low) && value->number > self->high)
		return -EDOM;
	if (property->setter == kobjrt_sel(board_set_count) && value->number == 13)
		return 1;
	return kobjrt_super(kobjrt_validate_value, property, value);
}

KOBJRT_DEFINE_CLASS(board, KOBJRT_METHODS(kobjrt_validate_value),
		    KOBJRT_PROPERTIES(fast_mode, lanes, trim, ring_size, offset, count, rate,
				      drift, low, high, serial, label, buffer, mac, key, span,
				      regs, peer));
KOBJRT_MODULE_CLASSES(board);

#define P(name) kobjrt_property_find(kobjrt_class(board), name)
#define NUMBER(n) (value.number = (n), &value)

static void integers_fill_all_bits(struct kunit *test)
{
	struct board *board = test_board(test);
	union kobjrt_datum value = { .number = U64_MAX };

	board->lanes = 200;
	board->trim = -3;
	KUNIT_EXPECT_EQ(test, kobjrt_property_read(kobjrt_id(board), P("lanes"), &value), 0);
	KUNIT_EXPECT_EQ(test, value.number, 200);
	KUNIT_EXPECT_EQ(test, kobjrt_property_read(kobjrt_id(board), P("trim"), &value), 0);
	KUNIT_EXPECT_EQ(test, value.signed_number, -3);

	KUNIT_EXPECT_EQ(test, kobjrt_datum_set_number(&value, P("rate"), -1, true), -ERANGE);
	KUNIT_EXPECT_EQ(test, kobjrt_datum_set_number(&value, P("drift"), -1, false), -ERANGE);
	KUNIT_EXPECT_EQ(test, kobjrt_datum_set_number(&value, P("regs"), 1, false), -EINVAL);
	KUNIT_EXPECT_EQ(test, value.signed_number, -3);
}

static void structs_of_each_size_go_both_ways(struct kunit *test)
{
	static const char *const names[] = { "mac", "span", "key" };
	struct board *board = test_board(test);
	union kobjrt_datum in, out;

	for (size_t i = 0; i < sizeof(in); i++)
		in.bytes[i] = i + 1;
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		KUNIT_EXPECT_EQ(test, kobjrt_property_write(kobjrt_id(board), P(names[i]), &in), 0);
		KUNIT_EXPECT_EQ(test, kobjrt_property_read(kobjrt_id(board), P(names[i]), &out), 0);
		KUNIT_EXPECT_MEMEQ(test, &in, &out, P(names[i])->size);
	}
	KUNIT_EXPECT_MEMEQ(test, &board->span, &in, sizeof(board->span));
	KUNIT_EXPECT_MEMEQ(test, &board->key, &in, sizeof(board->key));
}

static void refused_values_change_nothing(struct kunit *test)
{
	struct board *board = test_board(test);
	id obj = kobjrt_id(board);
	union kobjrt_datum value;

	board->high = 5;
	KUNIT_EXPECT_EQ(test, kobjrt_property_check(obj, P("low"), NUMBER(5)), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_property_check(obj, P("low"), NUMBER(6)), -EDOM);
	KUNIT_EXPECT_EQ(test, kobjrt_property_write(obj, P("low"), NUMBER(6)), -EDOM);
	KUNIT_EXPECT_EQ(test, kobjrt_set(board, "low", 6), -EDOM);
	KUNIT_EXPECT_EQ(test, kobjrt_property_write(obj, P("count"), NUMBER(13)), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_property_write(obj, P("lanes"), NUMBER(257)), -ERANGE);
	KUNIT_EXPECT_EQ(test, kobjrt_property_write(obj, P("fast_mode"), NUMBER(2)), -ERANGE);
	KUNIT_EXPECT_EQ(test, kobjrt_property_write(obj, P("serial"), NUMBER(1)), -EPERM);
	KUNIT_EXPECT_EQ(test, kobjrt_property_write(obj, P("peer"), NUMBER(-EIO)), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_property_write(nil, P("low"), NUMBER(1)), -ENODEV);
	KUNIT_EXPECT_EQ(test, kobjrt_property_write(obj, NULL, NUMBER(1)), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_property_write(obj, P("low"), NULL), -EINVAL);
	KUNIT_EXPECT_EQ(test, board->low | board->count | board->lanes | board->fast_mode, 0);

	KUNIT_EXPECT_EQ(test, kobjrt_property_write_checked(obj, P("low"), NUMBER(6)), 0);
	KUNIT_EXPECT_EQ(test, board->low, 6);
}

static void inherited_properties_are_listed_once(struct kunit *test)
{
	static const objc_property_attribute_t narrow = { "T", "C" }, wide = { "T", "Q" };
	Class parent = test_class(test, kobjrt_class(board), "listed_board");
	Class cls = test_class(test, parent, "listed_heir");
	const struct kobjrt_property_info **list;
	unsigned int inherited, count;

	kvfree(kobjrt_copy_properties(kobjrt_class(board), &inherited));
	KUNIT_ASSERT_TRUE(test, class_addProperty(cls, "novelty", &narrow, 1));
	KUNIT_ASSERT_TRUE(test, class_addProperty(parent, "novelty", &wide, 1));
	list = kobjrt_copy_properties(cls, &count);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, list);
	KUNIT_EXPECT_EQ(test, count, inherited + 1);
	KUNIT_EXPECT_STREQ(test, list[count - 1]->name, "novelty");
	KUNIT_EXPECT_NULL(test, list[count]);
	for (unsigned int i = 0; i < count; i++)
		KUNIT_EXPECT_PTR_EQ(test, list[i], kobjrt_property_find(cls, list[i]->name));
	kvfree(list);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_copy_properties(Nil, NULL)), -EINVAL);
}

static __always_inline int get_inlined(struct board *board, const char *key)
{
	int value;

	return kobjrt_get(board, key, &value) ?: value;
}

static void call_sites_remember_only_literal_keys(struct kunit *test)
{
	struct board *board = test_board(test);

	board->low = 1;
	board->high = 2;
	KUNIT_EXPECT_EQ(test, get_inlined(board, "low"), 1);
	KUNIT_EXPECT_EQ(test, get_inlined(board, "high"), 2);
	KUNIT_EXPECT_EQ(test, get_inlined(board, "low"), 1);
}

static const struct typed {
	const char *key;
	const char *text;
	int err;
	s64 number;
} typed[] = {
	{ "count", "42", 0, 42 },		{ "count", " \t42 \r\n", 0, 42 },
	{ "count", "0x2A\n", 0, 42 },		{ "count", "+0X2a", 0, 42 },
	{ "count", "042", 0, 42 },		{ "count", "-0", 0, 0 },
	{ "count", "4294967295", 0, U32_MAX },	{ "count", "4294967296", -ERANGE },
	{ "count", "-1", -ERANGE },		{ "count", "", -EINVAL },
	{ "count", "\n", -EINVAL },		{ "count", "4 2", -EINVAL },
	{ "count", "4\n2", -EINVAL },		{ "count", "0x", -EINVAL },
	{ "count", "1.5", -EINVAL },		{ "count", "on", -EINVAL },
	{ "trim", "-128", 0, -128 },		{ "trim", "-0x10", 0, -16 },
	{ "trim", "128", -ERANGE },		{ "trim", "-129", -ERANGE },
	{ "rate", "0xffffffffffffffff", 0, -1 }, { "rate", "18446744073709551616", -ERANGE },
	{ "drift", "-9223372036854775808", 0, S64_MIN },
	{ "drift", "9223372036854775808", -ERANGE },
	{ "fast_mode", "Y\r\n", 0, 1 },		{ "fast_mode", "no", 0, 0 },
	{ "fast_mode", " oN ", 0, 1 },		{ "fast_mode", "OFF", 0, 0 },
	{ "fast_mode", "True", 0, 1 },		{ "fast_mode", "false\n", 0, 0 },
	{ "fast_mode", "0x1", 0, 1 },		{ "fast_mode", "10", -ERANGE },
	{ "fast_mode", "nonsense", -EINVAL },	{ "fast_mode", "o", -EINVAL },
	{ "mac", "01:02:03:0A:0b:0c\n", 0, 0x0c0b0a030201 },
	{ "mac", "01-02-03-0a-0b-0c", 0, 0x0c0b0a030201 },
	{ "mac", "0102030a0b0c", 0, 0x0c0b0a030201 },
	{ "mac", "01:02:03:0a:0b", -EINVAL },	{ "mac", "01:02:03:0a:0b:0c:", -EINVAL },
	{ "mac", "01:02:03:0a:0b:0", -EINVAL },	{ "mac", "01:02:03:0a:0b:0g", -EINVAL },
	{ "regs", "0x1000", -EOPNOTSUPP },	{ "label", "text", -EOPNOTSUPP },
};

static void text_is_taken_as_people_type_it(struct kunit *test)
{
	union kobjrt_datum value;

	for (const struct typed *row = typed; row < typed + ARRAY_SIZE(typed); row++) {
		value.number = 0;
		KUNIT_EXPECT_EQ_MSG(test, kobjrt_datum_parse(row->text, strlen(row->text),
							     P(row->key)->kind, P(row->key)->size,
							     &value), row->err, "%s", row->text);
		if (!row->err)
			KUNIT_EXPECT_EQ_MSG(test, value.signed_number, row->number,
					    "%s", row->text);
	}
	KUNIT_EXPECT_EQ(test, kobjrt_datum_parse("7\0", 2, KOBJRT_TYPE_SIGNED, 4, &value), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_datum_parse("7\0x", 3, KOBJRT_TYPE_SIGNED, 4, &value),
			-EINVAL);
}

#define EXPECT_TEXT(kind, size, member, room, result, wanted) do {	\
	value member;							\
	KUNIT_EXPECT_EQ(test, kobjrt_datum_format(text, room, KOBJRT_TYPE_##kind, size, \
						  &value), result);	\
	KUNIT_EXPECT_STREQ(test, text, wanted);				\
} while (0)

static void text_is_one_line_and_stays_in_its_buffer(struct kunit *test)
{
	union kobjrt_datum value;
	char text[32];

	EXPECT_TEXT(SIGNED, 1, .number = 0x12ff, 32, 2, "-1");
	EXPECT_TEXT(UNSIGNED, 4, .number = 12345, 6, 5, "12345");
	EXPECT_TEXT(UNSIGNED, 4, .number = 12345, 5, -E2BIG, "1234");
	EXPECT_TEXT(STRING, 8, .pointer = "a b\n\\", 32, 11, "a b\\x0a\\x5c");
	EXPECT_TEXT(STRING, 8, .pointer = "abcdef", 4, -E2BIG, "abc");
	EXPECT_TEXT(STRING, 8, .pointer = NULL, 32, 0, "");
	EXPECT_TEXT(SELECTOR, 8, .pointer = (void *)S("init"), 32, 4, "init");
	EXPECT_TEXT(POINTER, 8, .pointer = NULL, 32, 1, "0");
	EXPECT_TEXT(STRUCT, 2, .number = 0xab01, 32, 5, "01:ab");
	EXPECT_TEXT(VOID, 0, .number = 0, 32, -EINVAL, "");
}

static void any_value_survives_being_text(struct kunit *test)
{
	static const char *const names[] = { "lanes", "trim", "offset", "rate", "drift", "key" };
	union kobjrt_datum in, out;
	struct rnd_state random;
	char text[256];

	prandom_seed_state(&random, 1);
	for (int i = 0; i < 300; i++) {
		const struct kobjrt_property_info *p = P(names[i % ARRAY_SIZE(names)]);
		ssize_t length;

		prandom_bytes_state(&random, &in, p->size);
		length = kobjrt_datum_format(text, sizeof(text), p->kind, p->size, &in);
		KUNIT_ASSERT_GT(test, length, 0);
		KUNIT_ASSERT_EQ(test, kobjrt_datum_parse(text, length, p->kind, p->size, &out), 0);
		KUNIT_ASSERT_MEMEQ(test, &in, &out, p->size);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(integers_fill_all_bits),
	KUNIT_CASE(structs_of_each_size_go_both_ways),
	KUNIT_CASE(refused_values_change_nothing),
	KUNIT_CASE(inherited_properties_are_listed_once),
	KUNIT_CASE(call_sites_remember_only_literal_keys),
	KUNIT_CASE(text_is_taken_as_people_type_it),
	KUNIT_CASE(text_is_one_line_and_stays_in_its_buffer),
	KUNIT_CASE(any_value_survives_being_text),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-datum",
	.test_cases = cases,
};
kunit_test_suite(suite);
