// SPDX-License-Identifier: GPL-2.0-only
/* From a field to a value, for properties and for what a class asks for by key. */

#include "decode.h"

static int wrong_kind(struct kobjrt_decoder *decoder, const struct archive_field *field)
{
	return archive_refuse(decoder, field, -EINVAL,
			      archive_is_reference(field) ? "the archive has an object there" :
			      field->type == ARCHIVE_BYTES ? "the archive has bytes there" :
			      "the archive has a number there");
}

int archive_read_number(struct kobjrt_decoder *decoder, const struct archive_field *field,
			const struct kobjrt_property_info *type, union kobjrt_datum *value)
{
	if (field->type != ARCHIVE_UNSIGNED && field->type != ARCHIVE_SIGNED)
		return wrong_kind(decoder, field);
	if (kobjrt_datum_set_number(value, type, le64_to_cpu(archive_word(field->value)->le64),
				    field->type == ARCHIVE_SIGNED))
		return archive_refuse(decoder, field, -ERANGE, "the number does not fit");
	return 0;
}

/* Whether @field->value is @size bytes. */
int archive_read_bytes(struct kobjrt_decoder *decoder, const struct archive_field *field,
		       size_t size)
{
	if (field->type != ARCHIVE_BYTES)
		return wrong_kind(decoder, field);
	if (field->length != size)
		return archive_refuse(decoder, field, -ERANGE, "the archive has another size");
	return 0;
}

/* Lends the target, or nil if it is not there and the caller does not mean to own it. */
int archive_read_object(struct kobjrt_decoder *decoder, struct archive_field *field, bool owns,
			id *obj)
{
	struct archive *archive = &decoder->archive;
	u32 target;

	*obj = nil;
	if (!archive_is_reference(field))
		return wrong_kind(decoder, field);
	target = archive_target(field);
	if (target == ARCHIVE_NIL || target == ARCHIVE_OUTSIDE)
		return 0;

	*obj = decoder->nodes[target].obj;
	if (!owns)
		return 0;
	field->marks |= FIELD_OWNS;
	if (*obj)
		return 0;
	if (!(field->marks & FIELD_FOLLOW))
		return archive_refuse(decoder, field, -EINVAL, "the archive has it as weak");
	decoder->coder.class_name = archive->names[archive->objects[target].class_name].text;
	return archive_fail(&decoder->coder, -EPERM, NULL, "its class is not allowed");
}

/* The field; NULL if there is none; or an ERR_PTR(), as after any error. */
static struct archive_field *find(struct kobjrt_decoder *decoder, const char *key, bool has_place)
{
	struct archive_field *field;

	might_sleep();
	if (!decoder)
		return ERR_PTR(-EINVAL);
	if (!key || !has_place)
		archive_fail(&decoder->coder, -EINVAL, key, "its method passed NULL");
	if (decoder->coder.err)
		return ERR_PTR(decoder->coder.err);

	field = archive_find_field(&decoder->archive, archive_find_name(&decoder->archive, key));
	if (field)
		field->marks |= FIELD_READ;
	return field;
}

/* Only a member of the object in hand is sure to outlive the method. */
static int preserve_member(struct kobjrt_decoder *decoder, void *address, size_t size)
{
	size_t offset = (unsigned long)address - (unsigned long)decoder->node->obj;

	if (offset >= class_getInstanceSize(decoder->node->layout->cls))
		return 0;
	return kobjrt_decoder_preserve(decoder, address, size);
}

int __kobjrt_decode_number(struct kobjrt_decoder *decoder, const char *key, void *variable,
			   size_t size, enum kobjrt_type_kind kind)
{
	const struct kobjrt_property_info type = { .kind = kind, .size = size };
	struct archive_field *field = find(decoder, key, variable);
	union kobjrt_datum value;
	int err;

	if (IS_ERR_OR_NULL(field))
		return PTR_ERR_OR_ZERO(field);
	err = archive_read_number(decoder, field, &type, &value) ?:
	      preserve_member(decoder, variable, size);
	if (!err)
		memcpy(variable, &value, size);
	return err;
}
EXPORT_SYMBOL_GPL(__kobjrt_decode_number);

/**
 * kobjrt_decode_bytes() - decode what kobjrt_encode_bytes() wrote
 * @decoder: the argument of kobjrt_decode()
 * @key: its name
 * @bytes: where to put it; this stays as it is if there is no @key
 * @size: the size that it must have; see kobjrt_decoder_size()
 *
 * A member of "self" gets its old value back if the archive fails.
 *
 * Context: In kobjrt_decode(). May sleep.
 * Return: 0, -ERANGE for another size, or another errno.
 */
int kobjrt_decode_bytes(struct kobjrt_decoder *decoder, const char *key, void *bytes, size_t size)
{
	struct archive_field *field = find(decoder, key, bytes || !size);
	int err;

	if (IS_ERR_OR_NULL(field))
		return PTR_ERR_OR_ZERO(field);
	err = archive_read_bytes(decoder, field, size) ?: preserve_member(decoder, bytes, size);
	if (!err && size)
		memcpy(bytes, field->value, size);
	return err;
}
EXPORT_SYMBOL_GPL(kobjrt_decode_bytes);

/**
 * kobjrt_decode_string() - decode what kobjrt_encode_string() wrote
 * @decoder: the argument of kobjrt_decode()
 * @key: its name
 * @buffer: where to put it, padded with NULs; this stays as it is if there is no @key
 * @size: the size of @buffer
 *
 * A member of "self" gets its old value back if the archive fails.
 *
 * Context: In kobjrt_decode(). May sleep.
 * Return: 0, -ERANGE if it does not fit with its NUL, or another errno.
 */
int kobjrt_decode_string(struct kobjrt_decoder *decoder, const char *key, char *buffer, size_t size)
{
	struct archive_field *field = find(decoder, key, buffer);
	int err;

	if (IS_ERR_OR_NULL(field))
		return PTR_ERR_OR_ZERO(field);
	if (field->type != ARCHIVE_BYTES)
		return wrong_kind(decoder, field);
	if (memchr(field->value, '\0', field->length))
		return archive_refuse(decoder, field, -EINVAL, "the string has a NUL in it");
	if (field->length >= size)
		return archive_refuse(decoder, field, -ERANGE, "the string does not fit");
	err = preserve_member(decoder, buffer, size);
	if (!err)
		memcpy_and_pad(buffer, size, field->value, field->length, '\0');
	return err;
}
EXPORT_SYMBOL_GPL(kobjrt_decode_string);

static id read_kind_of(struct kobjrt_decoder *decoder, struct archive_field *field, Class cls,
		       bool owns)
{
	id obj;
	int err = archive_read_object(decoder, field, owns, &obj);

	if (!err && obj && !kobjrt_is_kind_of(obj, cls))
		err = archive_refuse(decoder, field, -EINVAL, "the object is of another class");
	return err ? ERR_PTR(err) : obj;
}

id __kobjrt_decode_object(struct kobjrt_decoder *decoder, const char *key, Class cls, bool owns)
{
	struct archive_field *field = find(decoder, key, cls);

	if (IS_ERR_OR_NULL(field))
		return ERR_CAST(field);
	return read_kind_of(decoder, field, cls, owns);
}
EXPORT_SYMBOL_GPL(__kobjrt_decode_object);

int __kobjrt_decode_strong(struct kobjrt_decoder *decoder, const char *key, Class cls, id *slot)
{
	struct archive_field *field = find(decoder, key, cls && slot);
	id obj;

	if (IS_ERR_OR_NULL(field))
		return PTR_ERR_OR_ZERO(field);
	if (archive_is_outside(field))
		return 0;
	obj = read_kind_of(decoder, field, cls, true);
	return PTR_ERR_OR_ZERO(obj) ?: archive_log_slot(decoder, slot) ?:
	       kobjrt_strong_store(slot, obj, true);
}
EXPORT_SYMBOL_GPL(__kobjrt_decode_strong);

/**
 * kobjrt_decoder_size() - tell whether the object has a key, and how large its value is
 * @decoder: the argument of kobjrt_decode()
 * @key: the key
 *
 * Context: In kobjrt_decode(). May sleep.
 * Return: The number of bytes, for a string without its NUL; -ENOENT, which does not
 * fail the archive, if there is no @key; or another errno.
 */
ssize_t kobjrt_decoder_size(struct kobjrt_decoder *decoder, const char *key)
{
	struct archive_field *field = find(decoder, key, true);

	if (IS_ERR(field))
		return PTR_ERR(field);
	return field ? (ssize_t)field->length : -ENOENT;
}
EXPORT_SYMBOL_GPL(kobjrt_decoder_size);

/**
 * kobjrt_decoder_version() - tell which version of a class wrote the archive
 * @decoder: the argument of kobjrt_decode()
 * @cls: the class that the method belongs to
 *
 * Context: In kobjrt_decode().
 * Return: What class_getVersion() gave for the class of that name, or 0.
 */
int kobjrt_decoder_version(struct kobjrt_decoder *decoder, Class cls)
{
	struct archive_name *name;

	if (!decoder || !cls)
		return 0;
	name = archive_find_name(&decoder->archive, class_getName(cls));
	return name ? name->version : 0;
}
EXPORT_SYMBOL_GPL(kobjrt_decoder_version);
