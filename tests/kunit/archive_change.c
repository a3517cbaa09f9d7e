// SPDX-License-Identifier: GPL-2.0-only
/* Archives of another version of a class or of the format, and what cannot be archived. */

#include <kobjrt/compat.h>
#include <kobjrt/hook.h>

#include "archive.h"

/* An archive that is written from docs/archives.md, without the encoder. */
struct forgery {
	struct blob blob;
	const char *names[16];
	unsigned int name_count;
	u8 data[512];
};

static void record(struct forgery *f, u16 type, u16 name, const void *value, size_t length)
{
	u8 *end = f->data + f->blob.size - 4;

	put_unaligned_le16(type, end);
	put_unaligned_le16(name, end + 2);
	put_unaligned_le32(length, end + 4);
	memcpy(end + 8, value, length);
	f->blob.size += 8 + length;
	reseal(f->blob);
}

static void put(struct forgery *f, u16 type, const char *name, u64 value)
{
	int index = match_string(f->names, f->name_count, name);
	__le64 bytes = cpu_to_le64(value);

	if (index < 0) {
		index = f->name_count++;
		f->names[index] = name;
		record(f, NAME, index + 1, name, strlen(name) + 1);
	}
	record(f, type, index + 1, &bytes,
	       type == OBJECT ? 0 : type == UNSIGNED || type == SIGNED ? 8 : 4);
}

static struct forgery *forge(struct kunit *test, const char *root)
{
	struct forgery *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, f);
	memcpy(f->data, "KOBJARCH\1", 9);
	f->blob = (struct blob){ f->data, 20 };
	put(f, OBJECT, root, 0);
	return f;
}

#define restore(root, f) kobjrt_restore(root, (f)->data, (f)->blob.size, &knot_options)

static void a_gained_property_keeps_its_value(struct kunit *test)
{
	struct forgery *f = forge(test, "bow");
	KOBJRT_AUTO(bow, root, make(test, bow));

	root->knot.total = 8;
	root->turns = 5;
	put(f, UNSIGNED, "level", 3);
	put(f, VERSION, "bow", 2);
	KUNIT_EXPECT_EQ(test, restore(root, f), 0);
	KUNIT_EXPECT_EQ(test, root->knot.level, 3);
	KUNIT_EXPECT_EQ(test, root->knot.total, 8);
	KUNIT_EXPECT_EQ(test, root->turns, 5);
	KUNIT_EXPECT_EQ(test, root->version_seen, 2);
}

/* A bow has a decode method, which might have wanted the key, and a knot has none. */
static void a_lost_property_takes_its_objects_along(struct kunit *test)
{
	int is_bow;

	for (is_bow = 0; is_bow < 2; is_bow++) {
		KOBJRT_AUTO(knot, root, is_bow ? &make(test, bow)->knot : make(test, knot));
		struct forgery *f = forge(test, "knot");

		put(f, UNSIGNED, "lost number", 1);
		put(f, STRONG, "lost cycle", 2);
		put(f, STRONG, "lost class", 3);
		put(f, WEAK, "parent", 2);
		put(f, UNSIGNED, "level", 3);
		put(f, OBJECT, "knot", 0);
		put(f, STRONG, "left", 2);
		put(f, STRONG, "right", 1);
		put(f, OBJECT, "no such class", 0);

		KUNIT_EXPECT_EQ(test, restore(root, f), 0);
		KUNIT_EXPECT_EQ(test, root->level, 3);
		KUNIT_EXPECT_NULL(test, root->parent);
		KUNIT_EXPECT_EQ(test, live_relics(), 1);
	}
}

static void a_value_must_suit_its_new_type(struct kunit *test)
{
	static const struct {
		const char *key;
		u16 type;
		s64 value;
		int err;
	} rows[] = {
		{ "drift", UNSIGNED, 200, 0 },		{ "total", UNSIGNED, 200, 0 },
		{ "trim", SIGNED, S16_MIN, 0 },		{ "trim", SIGNED, S16_MIN - 1, -ERANGE },
		{ "total", SIGNED, -1, -ERANGE },	{ "drift", UNSIGNED, -1, -ERANGE },
		{ "on", UNSIGNED, 2, -ERANGE },		{ "serial", UNSIGNED, BIT(32), -ERANGE },
		{ "turns", UNSIGNED, BIT(31), -ERANGE }, { "span", BYTES, 0, -ERANGE },
		{ "mac", BYTES, 0, -ERANGE },		{ "name", BYTES, 0, -EINVAL },
		{ "total", BYTES, 0, -EINVAL },		{ "total", STRONG, 0, -EINVAL },
		{ "left", UNSIGNED, 1, -EINVAL },	{ "parent", UNSIGNED, 1, -EINVAL },
		{ "span", UNSIGNED, 1, -EINVAL },	{ "spare", BYTES, 1, -EINVAL },
		{ "cookie", UNSIGNED, 8, -EINVAL },	{ "label", BYTES, 8, -EINVAL },
		{ "left", WEAK, U32_MAX, 0 },		{ "peer", STRONG, 1, 0 },
		{ "left", STRONG, 2, -EBADMSG },	{ "left", STRONG, U32_MAX, -EBADMSG },
		{ "level", UNSIGNED, 1, -EBADMSG },	{ "knot", OBJECT, 0, -EBADMSG },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(rows); i++) {
		KOBJRT_AUTO(bow, root, make(test, bow));
		struct forgery *f = forge(test, "bow");

		put(f, UNSIGNED, "level", 3);
		put(f, rows[i].type, rows[i].key, rows[i].value);
		KUNIT_EXPECT_EQ_MSG(test, restore(root, f), rows[i].err, "row %u", i);
		KUNIT_EXPECT_EQ_MSG(test, root->knot.level, rows[i].err ? 0 : 3, "row %u", i);
		KUNIT_EXPECT_TRUE(test, !root->knot.cookie && !root->knot.label);
		/* The root's own numbers are checked before any setter runs. */
		if (!strcmp(rows[i].key, "total"))
			KUNIT_EXPECT_EQ(test, root->knot.level_sets, !rows[i].err);
	}
}

static void an_object_must_suit_its_property(struct kunit *test)
{
	const struct kobjrt_archive_options relics = { KOBJRT_ARCHIVE_CLASSES(relic) };
	static const char *const keys[] = { "left", "copied", "fixed", "spare" };
	KOBJRT_AUTO(bow, root, make(test, bow));
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(keys); i++) {
		struct forgery *f = forge(test, "bow");

		put(f, STRONG, keys[i], 2);
		put(f, OBJECT, "relic", 0);
		KUNIT_EXPECT_EQ(test, kobjrt_restore(root, f->data, f->blob.size, &relics),
				-EINVAL);
		KUNIT_EXPECT_EQ(test, live_relics(), 1);
	}
}

static void an_assign_property_follows_what_is_replaced(struct kunit *test)
{
	struct forgery *f = forge(test, "knot");
	KOBJRT_AUTO(knot, root, make(test, knot));

	root->left = make(test, knot);
	root->parent = root->left;
	put(f, STRONG, "left", 2);
	put(f, OBJECT, "knot", 0);
	put(f, UNSIGNED, "level", 3);
	KUNIT_EXPECT_EQ(test, restore(root, f), 0);
	KUNIT_EXPECT_EQ(test, root->left->level, 3);
	KUNIT_EXPECT_PTR_EQ(test, root->parent, root->left);
}

static void the_class_says_what_it_owns(struct kunit *test)
{
	struct forgery *f = forge(test, "bow");
	KOBJRT_AUTO(bow, root, make(test, bow));

	root->spare = make(test, knot);
	put(f, WEAK, "spare", U32_MAX);
	put(f, STRONG, "watched", 2);
	put(f, OBJECT, "knot", 0);
	put(f, STRONG, "left", 2);
	KUNIT_EXPECT_EQ(test, restore(root, f), 0);
	KUNIT_EXPECT_NOT_NULL(test, root->spare);
	KUNIT_EXPECT_EQ(test, live_relics(), 2);
}

KOBJRT_HOOK(ignore_nil, knot, knot_set_left, struct knot *, value)
{
	if (value)
		kobjrt_next(value);
}

static void a_setter_cannot_keep_a_refused_cycle(struct kunit *test)
{
	struct forgery *f = forge(test, "knot");
	KOBJRT_AUTO(knot, root, make(test, knot));

	test_hook(test, kobjrt_hook_class(knot, ignore_nil, NULL));
	put(f, STRONG, "left", 2);
	put(f, UNSIGNED, "level", 101);
	put(f, OBJECT, "knot", 0);
	put(f, STRONG, "left", 2);
	KUNIT_EXPECT_EQ(test, restore(root, f), -EDOM);
	KUNIT_EXPECT_EQ(test, live_relics(), 1);
}

KOBJRT_HOOK(keep_nothing, knot, knot_set_left, struct knot *, value)
{
}

static void a_setter_must_keep_its_object(struct kunit *test)
{
	struct forgery *f = forge(test, "knot");
	KOBJRT_AUTO(knot, root, make(test, knot));

	test_hook(test, kobjrt_hook_class(knot, keep_nothing, NULL));
	put(f, STRONG, "left", 2);
	put(f, WEAK, "parent", 2);
	put(f, OBJECT, "knot", 0);
	KUNIT_EXPECT_EQ(test, restore(root, f), -EINVAL);
	KUNIT_EXPECT_NULL(test, root->parent);
	KUNIT_EXPECT_EQ(test, live_relics(), 1);
}

static void a_weak_reference_gives_no_ownership(struct kunit *test)
{
	struct forgery *f = forge(test, "bow");
	KOBJRT_AUTO(bow, root, make(test, bow));

	put(f, STRONG, "lost", 2);
	put(f, WEAK, "spare", 2);
	put(f, OBJECT, "no such class", 0);
	KUNIT_EXPECT_EQ(test, restore(root, f), -EINVAL);
	KUNIT_EXPECT_NULL(test, root->spare);
}

static void a_string_must_fit_with_its_nul(struct kunit *test)
{
	KOBJRT_AUTO(bow, root, make(test, bow));

	for (size_t length = sizeof(root->name) - 1; length <= sizeof(root->name); length++) {
		struct forgery *f = forge(test, "bow");

		record(f, NAME, 2, "name", 5);
		record(f, BYTES, 2, "twelve bytes", length);
		KUNIT_EXPECT_EQ(test, restore(root, f), length < sizeof(root->name) ? 0 : -ERANGE);
		KUNIT_EXPECT_STREQ(test, root->name, "twelve byte");
	}
}

static void malformed_records_are_damage(struct kunit *test)
{
	static const struct {
		u16 type, name;
		const char *value;
		size_t length;
	} rows[] = {
		{ NAME, 2, "knot", 5 }, { NAME, 2, "key", 3 }, { NAME, 2, "k\0y", 4 },
		{ NAME, 3, "key", 4 }, { NAME, 2, "", 1 }, { 0, 1, "", 0 },
		{ UNSIGNED, 1, "", 1 }, { BYTES, 0, "", 0 }, { BYTES, 2, "", 0 },
	};
	KOBJRT_AUTO(knot, root, make(test, knot));

	for (unsigned int i = 0; i < ARRAY_SIZE(rows); i++) {
		struct forgery *f = forge(test, "knot");

		record(f, rows[i].type, rows[i].name, rows[i].value, rows[i].length);
		KUNIT_EXPECT_EQ_MSG(test, restore(root, f), -EBADMSG, "row %u", i);
	}
}

static void a_lost_kind_is_found_before_any_setter(struct kunit *test)
{
	struct forgery *f = forge(test, "knot");
	KOBJRT_AUTO(knot, root, make(test, knot));

	put(f, UNSIGNED, "level", 3);
	put(f, UNSIGNED, "cookie", 8);
	KUNIT_EXPECT_EQ(test, restore(root, f), -EINVAL);
	KUNIT_EXPECT_EQ(test, root->level_sets, 0);
}

static void the_format_has_room_to_grow(struct kunit *test)
{
	struct forgery *f = forge(test, "knot");
	KOBJRT_AUTO(knot, root, make(test, knot));

	record(f, 0x8123, 999, "anything", 5);
	put(f, UNSIGNED, "level", 3);
	KUNIT_EXPECT_EQ(test, restore(root, f), 0);
	KUNIT_EXPECT_EQ(test, root->level, 3);

	f->data[8] = 2;
	KUNIT_EXPECT_EQ(test, restore(root, f), -EPROTONOSUPPORT);
	f->data[8] = 1;
	record(f, WEAK + 1, 1, "", 0);
	KUNIT_EXPECT_EQ(test, restore(root, f), -EPROTONOSUPPORT);
}

struct oddity_window {
	void *base;
	u8 size;
};

/* Its struct has a pointer and padding, and its dynamic property has no member of its name. */
struct oddity {
	struct relic relic;
	struct oddity_window window;
	id anything;
	u32 half;
	int (*encode)(struct oddity *self, struct kobjrt_encoder *encoder);
	int (*decode)(struct oddity *self, struct kobjrt_decoder *decoder);
};

KOBJRT_DECLARE_CLASS(oddity, relic);
KOBJRT_PROPERTY(oddity, window, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(oddity, anything, KOBJRT_STRONG);
KOBJRT_DYNAMIC_PROPERTY(oddity, whole, u32, KOBJRT_ASSIGN);
KOBJRT_DYNAMIC_PROPERTY_RO(oddity, computed, u32, KOBJRT_ASSIGN);

KOBJRT_METHOD(oddity, oddity_whole)
{
	return 2 * self->half;
}

KOBJRT_METHOD(oddity, oddity_set_whole, u32, value)
{
	self->half = value / 2;
}

KOBJRT_METHOD(oddity, kobjrt_encode, struct kobjrt_encoder *, encoder)
{
	return self->encode ? self->encode(self, encoder) : 0;
}

KOBJRT_METHOD(oddity, kobjrt_decode, struct kobjrt_decoder *, decoder)
{
	if (self->decode)
		return self->decode(self, decoder);
	return kobjrt_decode_number(decoder, "window", &self->window.size);
}

/* It has no getter for "computed", so asking for that would fail. */
KOBJRT_DEFINE_CLASS(oddity,
		    KOBJRT_METHODS(oddity_whole, oddity_set_whole, kobjrt_encode, kobjrt_decode),
		    KOBJRT_PROPERTIES(window, anything, whole, computed));
KOBJRT_MODULE_CLASSES(oddity);

static int encode_window(struct oddity *self, struct kobjrt_encoder *encoder)
{
	return kobjrt_encode_number(encoder, "window", self->window.size);
}

static int reuse_a_key(struct oddity *self, struct kobjrt_encoder *encoder)
{
	kobjrt_encode_number(encoder, "whole", 1);
	return 0;
}

static int use_no_key(struct oddity *self, struct kobjrt_encoder *encoder)
{
	return kobjrt_encode_number(encoder, "", 1);
}

static int encode_too_much(struct oddity *self, struct kobjrt_encoder *encoder)
{
	return kobjrt_encode_bytes(encoder, "window", self, SIZE_MAX - 2);
}

static int encode_no_bytes(struct oddity *self, struct kobjrt_encoder *encoder)
{
	return kobjrt_encode_bytes(encoder, "window", NULL, 1);
}

static int encode_an_error(struct oddity *self, struct kobjrt_encoder *encoder)
{
	return kobjrt_encode_object(encoder, "window", (id)ERR_PTR(-EIO));
}

static void what_would_not_come_back_is_refused(struct kunit *test)
{
	KOBJRT_AUTO(oddity, odd, kobjrt_new(oddity, GFP_KERNEL));
	struct blob blob;
	size_t size;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, odd);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_archive(odd, &size, NULL)), -EOPNOTSUPP);
	odd->encode = reuse_a_key;
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_archive(odd, &size, NULL)), -EEXIST);
	odd->encode = use_no_key;
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_archive(odd, &size, NULL)), -EINVAL);
	odd->encode = encode_too_much;
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_archive(odd, &size, NULL)), -E2BIG);
	odd->encode = encode_no_bytes;
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_archive(odd, &size, NULL)), -EINVAL);
	odd->encode = encode_an_error;
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_archive(odd, &size, NULL)), -EINVAL);

	odd->encode = encode_window;
	oddity_set_anything(odd, (id)kobjrt_class(knot));
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_archive(odd, &size, NULL)), -EINVAL);
	oddity_set_anything(odd, nil);

	odd->window.size = 7;
	odd->half = 21;
	blob = archived(test, kobjrt_id(odd), NULL);
	odd->window.size = 0;
	odd->half = 0;
	KUNIT_EXPECT_EQ(test, kobjrt_restore(odd, blob.data, blob.size, NULL), 0);
	KUNIT_EXPECT_EQ(test, odd->window.size, 7);
	KUNIT_EXPECT_EQ(test, odd->half, 21);
}

static int ask_for_sizes(struct oddity *self, struct kobjrt_decoder *decoder)
{
	self->window.size = kobjrt_decoder_size(decoder, "window");
	return kobjrt_decoder_size(decoder, "door") == -ENOENT ? 0 : -EDOM;
}

/* These two hide their errors, which must fail the archive all the same. */
static int decode_no_key(struct oddity *self, struct kobjrt_decoder *decoder)
{
	kobjrt_decode_number(decoder, NULL, &self->window.size);
	return 0;
}

static int preserve_nothing(struct oddity *self, struct kobjrt_decoder *decoder)
{
	kobjrt_decoder_preserve(decoder, NULL, 1);
	return 0;
}

static void a_decode_method_is_held_to_its_calls(struct kunit *test)
{
	struct forgery *f = forge(test, "oddity");
	KOBJRT_AUTO(oddity, odd, make(test, oddity));

	put(f, UNSIGNED, "whole", 6);
	put(f, UNSIGNED, "window", 1);
	odd->decode = decode_no_key;
	KUNIT_EXPECT_EQ(test, restore(odd, f), -EINVAL);
	odd->decode = preserve_nothing;
	KUNIT_EXPECT_EQ(test, restore(odd, f), -EINVAL);
	KUNIT_EXPECT_EQ(test, odd->half, 0);

	odd->decode = ask_for_sizes;
	KUNIT_EXPECT_EQ(test, restore(odd, f), 0);
	KUNIT_EXPECT_EQ(test, odd->window.size, sizeof(u64));
	KUNIT_EXPECT_EQ(test, odd->half, 3);
}

static void a_property_needs_its_getter(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "getterless");
	struct forgery *f = forge(test, "getterless");
	id obj = test_instance(test, cls);
	size_t size;

	test_add_property(test, cls, "count", &(objc_property_attribute_t){ "T", "q" }, 1);
	put(f, UNSIGNED, "count", 1);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_archive(obj, &size, NULL)), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, restore(obj, f), -EOPNOTSUPP);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_gained_property_keeps_its_value),
	KUNIT_CASE(a_lost_property_takes_its_objects_along),
	KUNIT_CASE(a_value_must_suit_its_new_type),
	KUNIT_CASE(an_object_must_suit_its_property),
	KUNIT_CASE(an_assign_property_follows_what_is_replaced),
	KUNIT_CASE(the_class_says_what_it_owns),
	KUNIT_CASE(a_setter_cannot_keep_a_refused_cycle),
	KUNIT_CASE(a_setter_must_keep_its_object),
	KUNIT_CASE(a_weak_reference_gives_no_ownership),
	KUNIT_CASE(a_string_must_fit_with_its_nul),
	KUNIT_CASE(malformed_records_are_damage),
	KUNIT_CASE(a_lost_kind_is_found_before_any_setter),
	KUNIT_CASE(the_format_has_room_to_grow),
	KUNIT_CASE(what_would_not_come_back_is_refused),
	KUNIT_CASE(a_decode_method_is_held_to_its_calls),
	KUNIT_CASE(a_property_needs_its_getter),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-archive-change",
	.exit = relics_exit,
	.test_cases = cases,
};

kunit_test_suite(suite);
