/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_ARCHIVE_PARSE_H
#define _KOBJRT_ARCHIVE_PARSE_H

#include "format.h"

struct archive_field {
	const void *value;
	u32 length;
	u16 name;
	u8 type;
	u8 marks;			/* for the decoder */
};

struct archive_object {
	struct archive_field *fields, *end;
	u32 depth;
	u16 class_name;
};

struct archive_name {
	const char *text;
	struct archive_field *field;	/* the last of this name to be selected */
	struct archive_layout *layout;	/* for the decoder */
	int version;
};

/* An index of an archive. Names and objects count from 1. */
struct archive {
	struct archive_name *names, **sorted_names;
	struct archive_object *objects, *selected;
	struct archive_field *fields;
	u32 name_count, object_count, field_count;
	const char *error;
};

int archive_parse(struct archive *archive, const void *data, size_t size, u32 max_size,
		  u32 max_depth);
void archive_free(struct archive *archive);
struct archive_name *archive_find_name(const struct archive *archive, const char *text);
void archive_select(struct archive *archive, u32 object);

/* The selected object's field of this @name, which may be NULL. */
static inline struct archive_field *archive_find_field(const struct archive *archive,
						       const struct archive_name *name)
{
	struct archive_field *field = name ? name->field : NULL;

	return field && field >= archive->selected->fields && field < archive->selected->end ?
	       field : NULL;
}

static inline bool archive_is_reference(const struct archive_field *field)
{
	return field->type == ARCHIVE_STRONG || field->type == ARCHIVE_WEAK;
}

static inline u32 archive_target(const struct archive_field *field)
{
	return le32_to_cpu(archive_word(field->value)->le32);
}

#endif /* _KOBJRT_ARCHIVE_PARSE_H */
