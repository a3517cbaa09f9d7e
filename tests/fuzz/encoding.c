// SPDX-License-Identifier: GPL-2.0-only
/* A libFuzzer target for the parser of type encodings; see docs/testing.md. */

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "class/encoding.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* @format has one "%.*s", for the type's own spelling. Returns false past a limit. */
static bool parse_within(const char *format, const char *text, const struct kobjrt_type *inner,
			 struct kobjrt_type *outer)
{
	struct kobjrt_parser parser;
	char *wrapped;
	int err;

	if (asprintf(&wrapped, format, (int)inner->length, text + inner->start) < 0)
		abort();
	err = kobjrt_parse_whole(&parser, wrapped, outer);
	free(wrapped);
	assert(!err || err == -E2BIG);
	return !err;
}

static bool same_layout(const struct kobjrt_type *a, const struct kobjrt_type *b)
{
	return a->size == b->size && a->align == b->align && a->kind == b->kind &&
	       a->has_float == b->has_float;
}

static void check_type(const char *text, const struct kobjrt_type *type)
{
	struct kobjrt_type other;

	assert(type->length && type->start + type->length <= strlen(text));
	assert(type->align && !(type->align & (type->align - 1)));
	assert(type->size <= KOBJRT_MAX_TYPE_SIZE && type->size % type->align == 0);

	assert(parse_within("%.*s", text, type, &other) && same_layout(type, &other));
	if (parse_within("^%.*s", text, type, &other))
		assert(other.kind == KOBJRT_TYPE_POINTER && other.size == 8 && !other.has_float);
	if (!type->size)
		return;
	if (parse_within("[3%.*s]", text, type, &other))
		assert(other.size == 3 * type->size && other.align == type->align);
	if (parse_within("{s=c%.*s}", text, type, &other))
		assert(other.size == type->align + type->size &&
		       other.has_float == type->has_float);
}

/* Signatures are checked with their blanks and stored without, so both must agree. */
static void check_text(const char *text, const char *compact)
{
	struct kobjrt_parser parser, twin;
	struct kobjrt_type type, twin_type;
	int err = kobjrt_parse_start(&parser, text);

	kobjrt_parse_start(&twin, compact);
	while (!err && !kobjrt_parse_done(&parser)) {
		err = kobjrt_parse_type(&parser, &type);
		assert(kobjrt_parse_type(&twin, &twin_type) == err);
		if (err)
			break;
		assert(same_layout(&type, &twin_type));
		check_type(text, &type);
	}
	assert(err == 0 || err == -EINVAL || err == -E2BIG);
	assert(!err == !parser.error && parser.position <= strlen(text));
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	char *compact = strdup(text);

	kobjrt_drop_blanks(compact, text);
	check_text(text, compact);
	free(compact);
	free(text);
	return 0;
}
