/* SPDX-License-Identifier: GPL-2.0-only */
/* What the fuzzed parsers take from the kernel, for a little-endian host. */
#ifndef _KOBJRT_FUZZ_KERNEL_H
#define _KOBJRT_FUZZ_KERNEL_H

#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef u16 __le16;
typedef u32 __le32;
typedef u64 __le64;

#define __packed		__attribute__((__packed__))
#define __nonstring
#define le16_to_cpu(value)	(value)
#define le32_to_cpu(value)	(value)
#define kvzalloc(size, gfp)	calloc(1, size)
#define kvfree(memory)		free(memory)
#define sort(base, count, size, compare, swap) qsort(base, count, size, compare)

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define DIV_ROUND_UP(n, d)	(((n) + (d) - 1) / (d))
#define round_up(n, d)		(DIV_ROUND_UP(n, d) * (d))
#define max(a, b)		((a) > (b) ? (a) : (b))

static inline bool isdigit(unsigned char c)
{
	return c >= '0' && c <= '9';
}

/* The kernel's is for Latin-1. */
static inline bool isspace(unsigned char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r') || c == 0xa0;
}

static inline u32 crc32_le(u32 crc, const u8 *data, size_t size)
{
	size_t bit;

	for (bit = 0; bit < 8 * size; bit++)
		crc = crc >> 1 ^ (0xedb88320 & -((crc ^ data[bit / 8] >> bit % 8) & 1));
	return crc;
}

#endif /* _KOBJRT_FUZZ_KERNEL_H */
