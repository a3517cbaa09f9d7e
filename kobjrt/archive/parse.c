// SPDX-License-Identifier: GPL-2.0-only
/*
 * From untrusted bytes to an index in which every length, name and reference is sound.
 * It knows nothing of the runtime, so that it can also be fuzzed on the host.
 */

#include <linux/bsearch.h>
#include <linux/errno.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/string.h>

#include "parse.h"

static int fail(struct archive *archive, int err, const char *why)
{
	archive->error = why;
	return err;
}

static int damaged(struct archive *archive, const char *why)
{
	return fail(archive, -EBADMSG, why);
}

static int check_envelope(struct archive *archive, const u8 *data, size_t size, u32 max_size)
{
	const struct archive_header *header = (const void *)data;

	if (!data || size < sizeof(*header) + sizeof(__le32))
		return damaged(archive, "it is too short to be an archive");
	if (memcmp(header->magic, ARCHIVE_MAGIC, sizeof(header->magic)) || !header->format)
		return damaged(archive, "it does not start like an archive");
	/* Before the rest, which a later format may do differently. */
	if (le32_to_cpu(header->format) > ARCHIVE_FORMAT)
		return fail(archive, -EPROTONOSUPPORT, "its format is later than version 1");
	if (size < le32_to_cpu(header->size))
		return damaged(archive, "it is truncated");
	if (size > le32_to_cpu(header->size))
		return damaged(archive, "there are bytes after its end");
	if (size > max_size)
		return fail(archive, -E2BIG, "it is larger than max_size");

	size -= sizeof(__le32);
	if (archive_checksum(data, size) != le32_to_cpu(archive_word(data + size)->le32))
		return damaged(archive, "its checksum is wrong");
	return 0;
}

static const struct archive_record *next_record(const struct archive_record *record)
{
	return (const void *)(record->value + le32_to_cpu(record->length));
}

static bool has_right_length(u16 type, u32 length)
{
	switch (type) {
	case ARCHIVE_NAME:
		return length > 1 && length <= ARCHIVE_MAX_NAME + 1;
	case ARCHIVE_OBJECT:
		return !length;
	case ARCHIVE_UNSIGNED:
	case ARCHIVE_SIGNED:
		return length == sizeof(__le64);
	case ARCHIVE_BYTES:
		return true;
	default:
		return length == sizeof(__le32);
	}
}

/* The first pass: do the records fill the space, and how many are there? */
static int count_records(struct archive *archive, const struct archive_record *record,
			 const u8 *end)
{
	for (; (const u8 *)record < end; record = next_record(record)) {
		size_t room = end - (const u8 *)record;
		u16 type;

		if (room < sizeof(*record) || le32_to_cpu(record->length) > room - sizeof(*record))
			return damaged(archive, "a record runs past the end");
		type = le16_to_cpu(record->type);
		if (type >= ARCHIVE_OPTIONAL)
			continue;
		if (!type)
			return damaged(archive, "a record has no type");
		if (type > ARCHIVE_WEAK)
			return fail(archive, -EPROTONOSUPPORT, "it needs a later kind of record");
		if (!has_right_length(type, le32_to_cpu(record->length)))
			return damaged(archive, "a record has the wrong length for its type");

		archive->name_count += type == ARCHIVE_NAME;
		archive->object_count += type == ARCHIVE_OBJECT;
		archive->field_count += type > ARCHIVE_OBJECT;
	}
	if (archive->name_count > ARCHIVE_MAX_NAMES)
		return damaged(archive, "it has too many names");
	return archive->object_count ? 0 : damaged(archive, "it has no root");
}

static int allocate(struct archive *archive)
{
	size_t names = archive->name_count + 1, objects = archive->object_count + 1;
	size_t size = names * (sizeof(*archive->names) + sizeof(*archive->sorted_names)) +
		      objects * sizeof(*archive->objects) +
		      archive->field_count * sizeof(*archive->fields);

	archive->names = kvzalloc(size, GFP_KERNEL | __GFP_NOWARN);
	if (!archive->names)
		return -ENOMEM;
	archive->sorted_names = (void *)(archive->names + names);
	archive->objects = (void *)(archive->sorted_names + names);
	archive->fields = (void *)(archive->objects + objects);

	/* Object 0 stands for "none yet". */
	archive->selected = archive->objects;
	archive->selected->fields = archive->fields;
	archive->selected->end = archive->fields;
	archive->objects[ARCHIVE_ROOT].depth = 1;
	return 0;
}

static int add_name(struct archive *archive, const struct archive_record *record, u32 number)
{
	const char *text = (const char *)record->value;
	u32 length = le32_to_cpu(record->length);

	if (le16_to_cpu(record->name) != number)
		return damaged(archive, "a name is out of sequence");
	if (strnlen(text, length) != length - 1)
		return damaged(archive, "a name does not end with its only NUL");
	archive->names[number].text = text;
	archive->sorted_names[number - 1] = &archive->names[number];
	return 0;
}

static int add_object(struct archive *archive, u16 name, u32 max_depth)
{
	struct archive_object *object = ++archive->selected;

	if (!object->depth)
		return damaged(archive, "an object has no owner before it");
	if (object->depth > max_depth)
		return fail(archive, -E2BIG, "it is deeper than max_depth");
	object->class_name = name;
	object->fields = object[-1].end;
	object->end = object->fields;
	return 0;
}

static int add_reference(struct archive *archive, const struct archive_field *field)
{
	u32 target = archive_target(field);

	if (target == ARCHIVE_NIL || (target == ARCHIVE_OUTSIDE && field->type == ARCHIVE_WEAK))
		return 0;
	if (target > archive->object_count)
		return damaged(archive, "a reference leads to no object");
	if (field->type == ARCHIVE_STRONG && !archive->objects[target].depth)
		archive->objects[target].depth = archive->selected->depth + 1;
	return 0;
}

static int add_field(struct archive *archive, const struct archive_record *record, u16 name)
{
	struct archive_field *field = archive->selected->end;

	if (archive->selected == archive->objects)
		return damaged(archive, "a field comes before the first object");
	if (archive_find_field(archive, &archive->names[name]))
		return damaged(archive, "an object has two fields of one name");

	field->value = record->value;
	field->length = le32_to_cpu(record->length);
	field->name = name;
	field->type = le16_to_cpu(record->type);
	archive->names[name].field = field;
	archive->selected->end++;
	return archive_is_reference(field) ? add_reference(archive, field) : 0;
}

/* The second pass. */
static int index_records(struct archive *archive, const struct archive_record *record,
			 const u8 *end, u32 max_depth)
{
	u32 names = 0;
	int err = 0;

	for (; !err && (const u8 *)record < end; record = next_record(record)) {
		u16 type = le16_to_cpu(record->type), name = le16_to_cpu(record->name);

		if (type >= ARCHIVE_OPTIONAL)
			continue;
		if (type == ARCHIVE_NAME)
			err = add_name(archive, record, ++names);
		else if (!name || name > names)
			err = damaged(archive, "a record uses a name that has not been defined");
		else if (type == ARCHIVE_VERSION)
			archive->names[name].version =
				le32_to_cpu(archive_word(record->value)->le32);
		else if (type == ARCHIVE_OBJECT)
			err = add_object(archive, name, max_depth);
		else
			err = add_field(archive, record, name);
	}
	return err;
}

static int compare_text(const void *text, const void *entry)
{
	return strcmp(text, (*(struct archive_name *const *)entry)->text);
}

static int compare_names(const void *a, const void *b)
{
	return compare_text((*(struct archive_name *const *)a)->text, b);
}

/* Unlike a hash table, this has no worst case for an archive to aim at. */
static int sort_names(struct archive *archive)
{
	struct archive_name **sorted = archive->sorted_names;
	u32 i;

	sort(sorted, archive->name_count, sizeof(*sorted), compare_names, NULL);
	for (i = 1; i < archive->name_count; i++)
		if (!compare_names(&sorted[i - 1], &sorted[i]))
			return damaged(archive, "a name is defined twice");
	return 0;
}

/*
 * The index points into @data, and needs archive_free() whatever the result. With any
 * errno but -ENOMEM, @archive->error says why.
 */
int archive_parse(struct archive *archive, const void *data, size_t size, u32 max_size,
		  u32 max_depth)
{
	const struct archive_record *first;
	const u8 *end;
	int err;

	*archive = (struct archive){};
	err = check_envelope(archive, data, size, max_size);
	if (err)
		return err;

	first = data + sizeof(struct archive_header);
	end = data + size - sizeof(__le32);
	return count_records(archive, first, end) ?: allocate(archive) ?:
	       index_records(archive, first, end, max_depth) ?: sort_names(archive);
}

void archive_free(struct archive *archive)
{
	kvfree(archive->names);
}

struct archive_name *archive_find_name(const struct archive *archive, const char *text)
{
	struct archive_name **found = bsearch(text, archive->sorted_names, archive->name_count,
					      sizeof(*found), compare_text);

	return found ? *found : NULL;
}

/* Make @object the one that archive_find_field() looks at. */
void archive_select(struct archive *archive, u32 object)
{
	struct archive_field *field;

	archive->selected = &archive->objects[object];
	for (field = archive->selected->fields; field < archive->selected->end; field++)
		archive->names[field->name].field = field;
}
