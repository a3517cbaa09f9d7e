/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_VALUE_H
#define _KOBJRT_VALUE_H

#include <linux/string.h>

/* memcpy() for what is usually a scalar. With a variable @size that would be a call. */
static __always_inline void kobjrt_copy_value(void *to, const void *from, size_t size)
{
	if (size == sizeof(u64))
		memcpy(to, from, sizeof(u64));
	else if (size == sizeof(u32))
		memcpy(to, from, sizeof(u32));
	else if (size == sizeof(u16))
		memcpy(to, from, sizeof(u16));
	else if (size == sizeof(u8))
		memcpy(to, from, sizeof(u8));
	else
		memcpy(to, from, size);
}

#endif /* _KOBJRT_VALUE_H */
