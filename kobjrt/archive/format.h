/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The bytes of an archive, as docs/archives.md describes them: a header, records and a
 * checksum. Stored archives depend on every number here.
 *
 * The records are not netlink attributes, whose headers are in host order and whose
 * values end at 64 KiB.
 */
#ifndef _KOBJRT_ARCHIVE_FORMAT_H
#define _KOBJRT_ARCHIVE_FORMAT_H

#include <linux/crc32.h>
#include <linux/types.h>

#define ARCHIVE_MAGIC		"KOBJARCH"
#define ARCHIVE_FORMAT		1
#define ARCHIVE_MAX_NAMES	0xffff
#define ARCHIVE_MAX_NAME	1024

/* Objects count from 1, which leaves these for references. */
#define ARCHIVE_NIL		0
#define ARCHIVE_ROOT		1
#define ARCHIVE_OUTSIDE		0xffffffff

struct archive_header {
	char magic[8] __nonstring;
	__le32 format;
	__le32 size;
} __packed;

enum archive_type {
	ARCHIVE_NAME = 1,
	ARCHIVE_VERSION,
	ARCHIVE_OBJECT,
	/* The fields of the last object. */
	ARCHIVE_UNSIGNED,
	ARCHIVE_SIGNED,
	ARCHIVE_BYTES,
	ARCHIVE_STRONG,
	ARCHIVE_WEAK,
	/* From here on, a reader skips what it does not know. */
	ARCHIVE_OPTIONAL = 0x8000,
};

struct archive_record {
	__le16 type;
	__le16 name;
	__le32 length;
	u8 value[];
} __packed;

/* Nothing in an archive is aligned. */
union archive_word {
	__le32 le32;
	__le64 le64;
} __packed;

#define archive_word(address) ((union archive_word *)(address))

/* The CRC-32 of zlib and Ethernet. */
static inline u32 archive_checksum(const void *data, size_t size)
{
	return ~crc32_le(~0U, data, size);
}

#endif /* _KOBJRT_ARCHIVE_FORMAT_H */
