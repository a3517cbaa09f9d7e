// SPDX-License-Identifier: GPL-2.0-only
/* Values as traces and failed tests show them, also when a pointer is no good. */

#include <kobjrt/describe.h>

#include "support.h"

#define TEXT_SIZE 128

static const char *describe(struct kunit *test, enum kobjrt_type_kind kind, const char *type,
			    const void *value, size_t size)
{
	char *buffer = kunit_kzalloc(test, TEXT_SIZE, GFP_KERNEL);
	struct seq_buf text;

	KUNIT_ASSERT_NOT_NULL(test, buffer);
	seq_buf_init(&text, buffer, TEXT_SIZE - 1);
	kobjrt_describe_value(&text, kind, type, value, size);
	return buffer;
}

#define DESCRIBE(kind, encoding, type, value) \
	describe(test, KOBJRT_TYPE_##kind, encoding, &(type) { value }, sizeof(type))
#define EXPECT_TEXT(text, ...) KUNIT_EXPECT_STREQ(test, DESCRIBE(__VA_ARGS__), text)

static void numbers_keep_their_sign_and_width(struct kunit *test)
{
	EXPECT_TEXT("-2", SIGNED, "c", s8, -2);
	EXPECT_TEXT("9", UNSIGNED, "S", u16, 9);
	EXPECT_TEXT("0xfffe", UNSIGNED, "S", u16, 0xfffe);
	EXPECT_TEXT("true", BOOL, "B", bool, true);
	EXPECT_TEXT("{4 bytes}", STRUCT, "{?=i}", atomic_t, 1);
}

static void strings_stay_inside_their_quotes(struct kunit *test)
{
	EXPECT_TEXT("\"eth0\"", STRING, "r*", const char *, "eth0");
	EXPECT_TEXT("\"\\x22\\x29\\x5d\"", STRING, "r*", const char *, "\")]");
	EXPECT_TEXT("\"0123456789abcdef0123456789abcdef\"...", STRING, "r*", const char *,
		    "0123456789abcdef0123456789abcdef and more");
	/* It may be a buffer that has yet to be filled. */
	KUNIT_EXPECT_NULL(test, strchr(DESCRIBE(STRING, "*", const char *, "eth0"), '"'));
}

static void objects_show_their_class(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "described");
	id obj = test_instance(test, cls);

	KUNIT_EXPECT_TRUE(test, strstarts(DESCRIBE(OBJECT, "@", id, obj), "<described "));
	EXPECT_TEXT("described", CLASS, "#", Class, cls);
	EXPECT_TEXT("@selector(init)", SELECTOR, ":", SEL, S("init"));
	EXPECT_TEXT("nil", OBJECT, "@", id, nil);
	EXPECT_TEXT("NULL", POINTER, "^v", void *, NULL);
}

static void bad_pointers_are_not_followed(struct kunit *test)
{
	void *unmapped = (void *)PAGE_SIZE;
	/* Every word leads to readable memory, and none to a class. */
	void *maze[32];

	for (int i = 0; i < ARRAY_SIZE(maze); i++)
		maze[i] = maze;
	KUNIT_EXPECT_TRUE(test, strstarts(DESCRIBE(OBJECT, "@", void *, maze), "<? "));
	KUNIT_EXPECT_TRUE(test, strstarts(DESCRIBE(OBJECT, "@", void *, unmapped), "<? "));
	KUNIT_EXPECT_NULL(test, strchr(DESCRIBE(STRING, "r*", void *, unmapped), '"'));
	KUNIT_EXPECT_STREQ(test, describe(test, KOBJRT_TYPE_OBJECT, "@", NULL, sizeof(id)), "");
}

static struct kunit_case cases[] = {
	KUNIT_CASE(numbers_keep_their_sign_and_width),
	KUNIT_CASE(strings_stay_inside_their_quotes),
	KUNIT_CASE(objects_show_their_class),
	KUNIT_CASE(bad_pointers_are_not_followed),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-describe", .test_cases = cases };

kunit_test_suite(suite);
