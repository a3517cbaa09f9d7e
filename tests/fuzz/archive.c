// SPDX-License-Identifier: GPL-2.0-only
/* A libFuzzer target for the parser of archives; see docs/testing.md. */

#include <assert.h>

#include "archive/parse.h"

#define MAX_DEPTH 3

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* All that the decoder takes on trust. */
static void check_object(struct archive *archive, u32 number, const u8 *end)
{
	const struct archive_object *object = &archive->objects[number];
	struct archive_field *field;

	assert(object->depth && object->depth <= MAX_DEPTH);
	assert(object->class_name && object->class_name <= archive->name_count);
	archive_select(archive, number);
	for (field = object->fields; field < object->end; field++) {
		assert(field < archive->fields + archive->field_count);
		assert(field->name && field->name <= archive->name_count);
		assert(archive_find_field(archive, &archive->names[field->name]) == field);
		assert((const u8 *)field->value + field->length <= end);
		if (archive_is_reference(field))
			assert(archive_target(field) <= archive->object_count ||
			       (field->type == ARCHIVE_WEAK &&
				archive_target(field) == ARCHIVE_OUTSIDE));
		else
			assert(field->type == ARCHIVE_BYTES || field->length == sizeof(u64));
	}
}

static void check(const u8 *data, size_t size)
{
	struct archive archive;
	int err = archive_parse(&archive, data, size, ~0U, MAX_DEPTH);
	u32 i;

	assert(!err == !archive.error);
	assert(!err || err == -EBADMSG || err == -E2BIG || err == -EPROTONOSUPPORT);
	for (i = 1; !err && i <= archive.name_count; i++)
		assert(archive_find_name(&archive, archive.names[i].text) == &archive.names[i]);
	for (i = 1; !err && i <= archive.object_count; i++)
		check_object(&archive, i, data + size - sizeof(__le32));
	archive_free(&archive);
}

/* The input as it is, and then as the records of an archive with a sound envelope. */
int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct archive_header header = { ARCHIVE_MAGIC, ARCHIVE_FORMAT };
	size_t covered = sizeof(header) + size;
	u8 *sealed = malloc(covered + sizeof(__le32));

	check(data, size);

	header.size = covered + sizeof(__le32);
	memcpy(sealed, &header, sizeof(header));
	memcpy(sealed + sizeof(header), data, size);
	archive_word(sealed + covered)->le32 = archive_checksum(sealed, covered);
	check(sealed, header.size);
	free(sealed);
	return 0;
}
