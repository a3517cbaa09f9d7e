/* SPDX-License-Identifier: GPL-2.0-only */
/* Which types of property sysfs and firmware may touch. */
#ifndef _KOBJRT_DEVICE_PROPERTY_H
#define _KOBJRT_DEVICE_PROPERTY_H

#include <linux/string.h>
#include <kobjrt/keyvalue.h>
#include <kobjrt/label.h>

static inline size_t count_keys(const char *const *keys)
{
	size_t count = 0;

	while (keys && keys[count])
		count++;
	return count;
}

static inline bool is_number(const struct kobjrt_property_info *property)
{
	return kobjrt_is_number(property->kind, property->size);
}

/* A "char *" may be a buffer, which need not end in a NUL and may be written to. */
static inline bool is_text(const struct kobjrt_property_info *property)
{
	return property->kind == KOBJRT_TYPE_STRING && *property->type == 'r';
}

/* A struct that is aligned like a pointer may have one. */
static inline bool may_be_bytes(const struct kobjrt_property_info *property)
{
	size_t alignment;

	return property->kind == KOBJRT_TYPE_STRUCT && property->size <= KOBJRT_MAX_VALUE_SIZE &&
	       !kobjrt_encoding_layout(property->type, NULL, &alignment) &&
	       alignment < __alignof__(void *) && !strpbrk(property->type, "^*@#:");
}

#endif /* _KOBJRT_DEVICE_PROPERTY_H */
