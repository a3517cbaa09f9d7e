// SPDX-License-Identifier: GPL-2.0-only
/*
 * Constant strings. Objective-C takes them for immortal, but a module's memory is not.
 * So as with selectors there is one copy of each, which stays until this module goes.
 */

#include <linux/rbtree.h>

#include "objc.h"

struct NSString {
	struct kobjrt_object obj;
	struct rb_node node;
	bool shared;		/* and not from +alloc */
	atomic_t holders;
	u32 length;
	char text[8];		/* and more, as extra bytes */
};

struct text {
	const char *bytes;
	u32 length;
};

KOBJRT_DECLARE_CLASS(NSString, NSObject);
KOBJRT_SELECTOR_NAMED(NSString, string_text, "UTF8String", KOBJRT_ATOMIC, const char *, NULL);
KOBJRT_SELECTOR_NAMED(NSString, string_length, "length", KOBJRT_ATOMIC, unsigned long, 0);
KOBJRT_SELECTOR_NAMED(NSString, string_equals, "isEqualToString:", KOBJRT_ATOMIC, bool, false,
		      id, other);
KOBJRT_SELECTOR_NAMED(NSString, string_retain, "retain", KOBJRT_ATOMIC, id, nil);
KOBJRT_SELECTOR_NAMED_VOID(NSString, string_release, "release", KOBJRT_ATOMIC);

static DEFINE_MUTEX(strings_mutex);
static struct rb_root strings;

static const char *text_of(const struct NSString *string)
{
	return (const void *)string + offsetof(struct NSString, text);
}

KOBJRT_METHOD(NSString, string_text)
{
	return text_of(self);
}

KOBJRT_METHOD(NSString, string_length)
{
	return self->length;
}

KOBJRT_METHOD(NSString, string_equals, id, other)
{
	struct NSString *string = kobjrt_cast(NSString, other);

	return string == self || (string && !string->length && !self->length);
}

/* All holders share one real reference, so a release too many does no harm. */
KOBJRT_METHOD(NSString, string_retain)
{
	if (!self->shared || atomic_inc_return(&self->holders) == 1)
		kobjrt_super(string_retain);
	return kobjrt_id(self);
}

KOBJRT_METHOD(NSString, string_release)
{
	if (!self->shared || !atomic_dec_if_positive(&self->holders))
		kobjrt_super(string_release);
}

static id NSString__copy(id self, SEL _cmd, struct kobjrt_zone *zone)
{
	return objc_retain(self);
}

KOBJRT_DEFINE_CLASS(NSString, KOBJRT_METHODS(copy, string_text, string_length, string_equals,
					     string_retain, string_release));
KOBJRT_EXPORT_CLASS(NSString);
KOBJRT_MODULE_CLASSES(NSString);

static int compare_text(const void *key, const struct rb_node *node)
{
	const struct NSString *string = rb_entry(node, struct NSString, node);
	const struct text *text = key;

	if (text->length != string->length)
		return text->length < string->length ? -1 : 1;
	return memcmp(text->bytes, text_of(string), text->length);
}

static bool is_less(struct rb_node *a, const struct rb_node *b)
{
	const struct NSString *string = rb_entry(a, struct NSString, node);

	return compare_text(&(struct text){ text_of(string), string->length }, b) < 0;
}

/* The one object for these bytes, or nil without memory. */
id kobjrt_string_share(const char *text, u32 length)
{
	struct NSString *string;
	struct rb_node *node;

	guard(mutex)(&strings_mutex);
	node = rb_find(&(struct text){ text, length }, &strings, compare_text);
	if (node)
		return kobjrt_id(rb_entry(node, struct NSString, node));

	string = (void *)class_createInstance(kobjrt_class(NSString), length);
	if (!string)
		return nil;
	string->shared = true;
	string->length = length;
	memcpy((void *)text_of(string), text, length);
	rb_add(&string->node, &strings, is_less);
	return kobjrt_id(string);
}

bool kobjrt_string_is_shared(id obj)
{
	struct NSString *string = kobjrt_cast(NSString, obj);

	return string && string->shared;
}

/* Unloading then waits for whoever still holds one. */
void kobjrt_strings_exit(void)
{
	struct NSString *string, *next;

	rbtree_postorder_for_each_entry_safe(string, next, &strings, node)
		__kobjrt_object_put(kobjrt_id(string), true);
}
