// SPDX-License-Identifier: GPL-2.0-only
/*
 * The parser of Objective-C type encodings. It allocates nothing and takes no
 * lock, so that it runs in any context and, for fuzzing, on the host.
 */

#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "encoding.h"

static const struct {
	char code;
	u8 kind;
	u8 size;
} scalars[] = {
	{ '@', KOBJRT_TYPE_OBJECT, 8 },		{ ':', KOBJRT_TYPE_SELECTOR, 8 },
	{ 'v', KOBJRT_TYPE_VOID, 0 },		{ 'B', KOBJRT_TYPE_BOOL, 1 },
	{ 'i', KOBJRT_TYPE_SIGNED, 4 },		{ 'I', KOBJRT_TYPE_UNSIGNED, 4 },
	{ 'q', KOBJRT_TYPE_SIGNED, 8 },		{ 'Q', KOBJRT_TYPE_UNSIGNED, 8 },
	{ 'c', KOBJRT_TYPE_SIGNED, 1 },		{ 'C', KOBJRT_TYPE_UNSIGNED, 1 },
	{ 's', KOBJRT_TYPE_SIGNED, 2 },		{ 'S', KOBJRT_TYPE_UNSIGNED, 2 },
	/* Always 32 bits: a 64-bit long is 'q'. */
	{ 'l', KOBJRT_TYPE_SIGNED, 4 },		{ 'L', KOBJRT_TYPE_UNSIGNED, 4 },
	{ 't', KOBJRT_TYPE_SIGNED, 16 },	{ 'T', KOBJRT_TYPE_UNSIGNED, 16 },
	{ '#', KOBJRT_TYPE_CLASS, 8 },		{ '*', KOBJRT_TYPE_STRING, 8 },
	{ 'f', KOBJRT_TYPE_FLOAT, 4 },		{ 'd', KOBJRT_TYPE_FLOAT, 8 },
	{ 'D', KOBJRT_TYPE_FLOAT, 16 },		{ '?', KOBJRT_TYPE_OPAQUE, 0 },
};

static int parse(struct kobjrt_parser *p, struct kobjrt_type *type, int depth);

static int fail(struct kobjrt_parser *p, int err, const char *why)
{
	p->error = why;
	return err;
}

static char peek(struct kobjrt_parser *p)
{
	while (isspace(p->text[p->position]))
		p->position++;
	return p->text[p->position];
}

static bool accept(struct kobjrt_parser *p, char c)
{
	if (peek(p) != c)
		return false;
	p->position++;
	return true;
}

static int parse_count(struct kobjrt_parser *p, u32 *count)
{
	if (!isdigit(peek(p)))
		return fail(p, -EINVAL, "expected a number");
	for (*count = 0; isdigit(peek(p)); p->position++) {
		*count = *count * 10 + peek(p) - '0';
		if (*count > KOBJRT_MAX_TYPE_SIZE)
			return fail(p, -E2BIG, "a number is too large");
	}
	return 0;
}

/* The name of a member, or of an object's class. */
static int skip_quoted(struct kobjrt_parser *p)
{
	if (!accept(p, '"'))
		return 0;
	p->position += strcspn(p->text + p->position, "\"");
	return accept(p, '"') ? 0 : fail(p, -EINVAL, "a quote is not closed");
}

static int set_size(struct kobjrt_parser *p, struct kobjrt_type *type, u64 size)
{
	if (size > KOBJRT_MAX_TYPE_SIZE)
		return fail(p, -E2BIG, "a type is too large");
	type->size = type->kind == KOBJRT_TYPE_OPAQUE ? 0 : size;
	return 0;
}

/* What an aggregate takes over from a member; it has no size if that has none. */
static int absorb(struct kobjrt_parser *p, struct kobjrt_type *whole,
		  const struct kobjrt_type *member)
{
	if (member->kind == KOBJRT_TYPE_VOID)
		return fail(p, -EINVAL, "a member is void");
	if (member->kind == KOBJRT_TYPE_OPAQUE)
		whole->kind = KOBJRT_TYPE_OPAQUE;
	whole->align = max(whole->align, member->align);
	whole->has_float |= member->has_float;
	return 0;
}

static int parse_array(struct kobjrt_parser *p, struct kobjrt_type *type, int depth)
{
	struct kobjrt_type element;
	u32 count;
	int err;

	type->kind = KOBJRT_TYPE_ARRAY;
	err = parse_count(p, &count) ?: parse(p, &element, depth) ?:
	      absorb(p, type, &element);
	if (err)
		return err;
	if (element.kind == KOBJRT_TYPE_BITFIELD)
		return fail(p, -EINVAL, "an array holds bitfields");
	if (!accept(p, ']'))
		return fail(p, -EINVAL, "expected ']'");
	return set_size(p, type, (u64)count * element.size);
}

/* The bit after @member, which follows the bit @start. */
static u64 member_end(const struct kobjrt_type *member, u64 start)
{
	u64 unit = member->align * 8;

	if (member->kind != KOBJRT_TYPE_BITFIELD)
		return round_up(start, unit) + member->size * 8ULL;
	if (!member->size || start % unit + member->size > unit)
		start = round_up(start, unit);
	return start + member->size;
}

/*
 * Members do not show that a struct is packed, so its tag may end in "!" if it is passed in
 * memory, and then in "/" and its size. @size is left alone without that.
 */
static int parse_tag(struct kobjrt_parser *p, struct kobjrt_type *type, u32 *size)
{
	p->position += strcspn(p->text + p->position, "={}()!/");
	type->in_memory = accept(p, '!');
	return accept(p, '/') ? parse_count(p, size) : 0;
}

static int parse_struct(struct kobjrt_parser *p, struct kobjrt_type *type,
			char close, int depth)
{
	u32 size = 0;
	u64 bits = 0;
	int err = parse_tag(p, type, &size);

	if (err)
		return err;
	if (accept(p, close)) {
		type->kind = KOBJRT_TYPE_OPAQUE;
		return 0;
	}
	if (!accept(p, '='))
		return fail(p, -EINVAL, "expected '=' or the end of a struct");

	type->kind = KOBJRT_TYPE_STRUCT;
	for (;;) {
		struct kobjrt_type member;

		err = skip_quoted(p);
		if (!err && accept(p, close))
			break;
		err = err ?: parse(p, &member, depth) ?: absorb(p, type, &member);
		if (err)
			return err;
		bits = max(bits, member_end(&member, close == '}' ? bits : 0));
	}
	if (size) {
		while (size % type->align)
			type->align /= 2;
		return set_size(p, type, size);
	}
	return set_size(p, type, round_up(DIV_ROUND_UP(bits, 8), type->align));
}

/* The encoding omits the declared type, so this assumes the usual: an int. */
static int parse_bitfield(struct kobjrt_parser *p, struct kobjrt_type *type)
{
	int err = parse_count(p, &type->size);

	if (!err && type->size > 64)
		return fail(p, -EINVAL, "a bitfield is wider than 64 bits");
	type->kind = KOBJRT_TYPE_BITFIELD;
	type->align = type->size > 32 ? 8 : 4;
	return err;
}

static int parse_scalar(struct kobjrt_parser *p, struct kobjrt_type *type)
{
	char code = peek(p);
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(scalars); i++) {
		if (scalars[i].code != code)
			continue;
		p->position++;
		type->kind = scalars[i].kind;
		type->size = scalars[i].size;
		type->align = scalars[i].size ?: 1;
		type->has_float = type->kind == KOBJRT_TYPE_FLOAT;
		if (type->kind != KOBJRT_TYPE_OBJECT)
			return 0;
		/* A block, or an object with its class. */
		return accept(p, '?') ? 0 : skip_quoted(p);
	}
	return fail(p, -EINVAL, peek(p) ? "unknown type code" : "a type is missing");
}

/* A bitfield's size is left in bits, for parse_struct(). */
static int parse(struct kobjrt_parser *p, struct kobjrt_type *type, int depth)
{
	bool pointer = false;
	int err;

	if (depth++ > KOBJRT_MAX_NESTING)
		return fail(p, -E2BIG, "types are nested too deeply");

	/* Qualifiers, _Atomic and pointers need no recursion. */
	for (; peek(p) && strchr("rnNoORVA^", peek(p)); p->position++)
		pointer |= peek(p) == '^';

	*type = (struct kobjrt_type){ .align = 1 };
	if (accept(p, '{')) {
		err = parse_struct(p, type, '}', depth);
	} else if (accept(p, '(')) {
		err = parse_struct(p, type, ')', depth);
	} else if (accept(p, '[')) {
		err = parse_array(p, type, depth);
	} else if (depth > 1 && !pointer && accept(p, 'b')) {
		err = parse_bitfield(p, type);
	} else {
		bool complex = accept(p, 'j');

		err = parse_scalar(p, type);
		type->size <<= complex;
	}

	if (pointer)
		*type = (struct kobjrt_type){
			.kind = KOBJRT_TYPE_POINTER, .size = 8, .align = 8
		};
	return err;
}

int kobjrt_parse_start(struct kobjrt_parser *parser, const char *text)
{
	*parser = (struct kobjrt_parser){ .text = text };
	if (strnlen(text, KOBJRT_MAX_ENCODING + 1) > KOBJRT_MAX_ENCODING)
		return fail(parser, -E2BIG, "it is too long");
	return 0;
}

/* Parse the next type, and skip the frame offset that may follow it. */
int kobjrt_parse_type(struct kobjrt_parser *parser, struct kobjrt_type *type)
{
	unsigned int start, end;
	int err;

	peek(parser);
	start = parser->position;
	err = parse(parser, type, 0);
	if (err)
		return err;

	for (end = parser->position; isspace(parser->text[end - 1]); end--)
		;
	type->start = start;
	type->length = end - start;

	if (!accept(parser, '+'))
		accept(parser, '-');
	while (isdigit(peek(parser)))
		parser->position++;
	return 0;
}

bool kobjrt_parse_done(struct kobjrt_parser *parser)
{
	return !peek(parser);
}

/* For an encoding of exactly one type. */
int kobjrt_parse_whole(struct kobjrt_parser *parser, const char *text, struct kobjrt_type *type)
{
	int err = kobjrt_parse_start(parser, text) ?: kobjrt_parse_type(parser, type);

	if (!err && !kobjrt_parse_done(parser))
		return fail(parser, -EINVAL, "there is more than one type");
	return err;
}

/* Like stpcpy(), but without the blanks that <kobjrt/encode.h> has to leave. */
char *kobjrt_drop_blanks(char *to, const char *from)
{
	for (; *from; from++)
		if (!isspace(*from))
			*to++ = *from;
	*to = '\0';
	return to;
}
