/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_ENCODING_H
#define _KOBJRT_ENCODING_H

#include <kobjrt/type_encoding.h>

struct kobjrt_type {
	u32 size;
	u16 start;		/* where in the encoding the type is spelled */
	u16 length;
	u8 align;
	u8 kind;		/* enum kobjrt_type_kind */
	bool has_float;		/* itself, or in a member */
	bool in_memory;		/* a call does not pass it in registers */
};

struct kobjrt_parser {
	const char *text;
	unsigned int position;
	const char *error;	/* what is wrong at @position */
};

int kobjrt_parse_start(struct kobjrt_parser *parser, const char *text);
int kobjrt_parse_type(struct kobjrt_parser *parser, struct kobjrt_type *type);
bool kobjrt_parse_done(struct kobjrt_parser *parser);
int kobjrt_parse_whole(struct kobjrt_parser *parser, const char *text, struct kobjrt_type *type);
char *kobjrt_drop_blanks(char *to, const char *from);

static inline bool kobjrt_type_is_address(const struct kobjrt_type *type)
{
	return type->kind >= KOBJRT_TYPE_OBJECT && type->kind <= KOBJRT_TYPE_POINTER;
}

#endif /* _KOBJRT_ENCODING_H */
