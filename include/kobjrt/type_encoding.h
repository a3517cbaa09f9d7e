/* SPDX-License-Identifier: GPL-2.0-only */
/* What the runtime makes of an Objective-C type encoding, such as "{range=QQ}". */
#ifndef _KOBJRT_TYPE_ENCODING_H
#define _KOBJRT_TYPE_ENCODING_H

#include <linux/types.h>

/* A pointer to a kernel struct is encoded with all of that struct's members. */
#define KOBJRT_MAX_ENCODING	65535
#define KOBJRT_MAX_NESTING	32
#define KOBJRT_MAX_TYPE_SIZE	0x10000000

enum kobjrt_type_kind {
	KOBJRT_TYPE_VOID,
	KOBJRT_TYPE_BOOL,
	KOBJRT_TYPE_SIGNED,
	KOBJRT_TYPE_UNSIGNED,
	KOBJRT_TYPE_FLOAT,
	KOBJRT_TYPE_OBJECT,
	KOBJRT_TYPE_CLASS,
	KOBJRT_TYPE_SELECTOR,
	KOBJRT_TYPE_STRING,
	KOBJRT_TYPE_POINTER,
	KOBJRT_TYPE_ARRAY,
	KOBJRT_TYPE_STRUCT,	/* or a union */
	KOBJRT_TYPE_BITFIELD,
	KOBJRT_TYPE_OPAQUE,	/* a function, or a struct without its members */
};

int kobjrt_encoding_layout(const char *type, size_t *size, size_t *alignment);
enum kobjrt_type_kind kobjrt_encoding_kind(const char *type);

#endif /* _KOBJRT_TYPE_ENCODING_H */
