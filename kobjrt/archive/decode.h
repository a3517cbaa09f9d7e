/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_ARCHIVE_DECODE_H
#define _KOBJRT_ARCHIVE_DECODE_H

#include "layout.h"
#include "parse.h"

/* The marks of a field. */
#define FIELD_FOLLOW	BIT(0)	/* its object may want to own the target */
#define FIELD_OWNS	BIT(1)	/* it does */
#define FIELD_READ	BIT(2)	/* kobjrt_decode() has asked for it */

/* What has become of an object of the archive. They count from 1, too. */
struct archive_node {
	id obj;				/* retained; nil if it has not been made */
	struct archive_layout *layout;
	struct archive_field *cursor;	/* the next field to follow */
	u32 link;			/* the node below it on a stack */
	u32 successor;			/* the node that is filled after it */
	bool kept;			/* the root owns it, however indirectly */
};

struct kobjrt_decoder {
	struct archive_coder coder;
	struct archive archive;
	struct archive_node *nodes;
	struct archive_node *node;	/* in hand */
	struct archive_node *existing;	/* the root, if it is the caller's */
	struct archive_undo *undo;	/* the latest */
};

static inline const char *archive_key(struct kobjrt_decoder *decoder,
				      const struct archive_field *field)
{
	return decoder->archive.names[field->name].text;
}

static inline int archive_refuse(struct kobjrt_decoder *decoder, const struct archive_field *field,
				 int err, const char *why)
{
	return archive_fail(&decoder->coder, err, archive_key(decoder, field), why);
}

/* It was weak, and what it referred to stayed behind. */
static inline bool archive_is_outside(const struct archive_field *field)
{
	return archive_is_reference(field) && archive_target(field) == ARCHIVE_OUTSIDE;
}

/* keyed.c */
int archive_read_number(struct kobjrt_decoder *decoder, const struct archive_field *field,
			const struct kobjrt_property_info *type, union kobjrt_datum *value);
int archive_read_bytes(struct kobjrt_decoder *decoder, const struct archive_field *field,
		       size_t size);
int archive_read_object(struct kobjrt_decoder *decoder, struct archive_field *field, bool owns,
			id *obj);

/* undo.c */
int archive_log_member(struct kobjrt_decoder *decoder, struct archive_member *member,
		       const union kobjrt_datum *old);
int archive_log_slot(struct kobjrt_decoder *decoder, id *slot);
void archive_log_finish(struct kobjrt_decoder *decoder);

#endif /* _KOBJRT_ARCHIVE_DECODE_H */
