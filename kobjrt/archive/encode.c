// SPDX-License-Identifier: GPL-2.0-only
/*
 * The encoder. An object is numbered when its first owner is written, and waits in a
 * queue for its turn: so the walk is breadth first, and needs no stack.
 */

#include <linux/rbtree.h>
#include <linux/sched.h>

#include "format.h"
#include "layout.h"

struct name {
	struct rb_node node;
	struct archive_layout *layout;	/* if a class of this name has been written */
	u32 last_user;			/* the last object with a field of this name */
	u16 number;
	bool has_version;
	char text[];
};

struct object {
	struct rb_node node;
	struct list_head link;
	id obj;				/* retained */
	u32 number, depth;
};

/* A weak reference to an object that may yet turn out to have an owner in the archive. */
struct fixup {
	struct list_head link;
	id target;			/* only compared */
	u32 offset;
};

struct kobjrt_encoder {
	struct archive_coder coder;
	u8 *data;
	size_t size, room;
	struct rb_root names, objects;
	struct list_head queue, fixups;
	struct object *object;		/* in hand */
	u32 name_count, object_count;
};

static int fail(struct kobjrt_encoder *encoder, int err, const char *key, const char *why)
{
	return archive_fail(&encoder->coder, err, key, why);
}

static int grow(struct kobjrt_encoder *encoder, size_t more)
{
	size_t limit = encoder->coder.options.max_size, room;
	u8 *data;

	if (more > limit - encoder->size)
		return fail(encoder, -E2BIG, NULL, "the archive is larger than max_size");
	room = min(max(2 * (encoder->size + more), (size_t)SZ_1K), limit);
	data = kvmalloc(room, GFP_KERNEL);
	if (!data)
		return archive_no_memory(&encoder->coder);
	if (encoder->data)
		memcpy(data, encoder->data, encoder->size);
	kvfree(encoder->data);
	encoder->data = data;
	encoder->room = room;
	return 0;
}

/* Room for @size more bytes, or NULL after any error. */
static void *reserve(struct kobjrt_encoder *encoder, size_t size)
{
	if (encoder->coder.err || (size > encoder->room - encoder->size && grow(encoder, size)))
		return NULL;
	encoder->size += size;
	return encoder->data + encoder->size - size;
}

static __always_inline int put_record(struct kobjrt_encoder *encoder, enum archive_type type,
				      const struct name *name, const void *value, size_t length)
{
	struct archive_record *record = reserve(encoder, struct_size(record, value, length));

	if (!record)
		return encoder->coder.err;
	record->type = cpu_to_le16(type);
	record->name = cpu_to_le16(name->number);
	record->length = cpu_to_le32(length);
	if (length)
		memcpy(record->value, value, length);
	return 0;
}

static int compare_name(const void *text, const struct rb_node *node)
{
	return strcmp(text, rb_entry(node, struct name, node)->text);
}

static bool name_less(struct rb_node *a, const struct rb_node *b)
{
	return compare_name(rb_entry(a, struct name, node)->text, b) < 0;
}

static struct name *find_name(struct kobjrt_encoder *encoder, const char *text)
{
	return rb_entry_safe(rb_find(text, &encoder->names, compare_name), struct name, node);
}

/* Defines the name if it is new. Returns NULL after an error. */
static struct name *get_name(struct kobjrt_encoder *encoder, const char *text)
{
	struct name *name = text ? find_name(encoder, text) : NULL;
	size_t length;

	if (name)
		return name;

	length = text ? strnlen(text, ARCHIVE_MAX_NAME + 1) : 0;
	if (!length || length > ARCHIVE_MAX_NAME)
		fail(encoder, -EINVAL, text, "a key must have 1 to 1024 bytes");
	else if (encoder->name_count == ARCHIVE_MAX_NAMES)
		fail(encoder, -E2BIG, text, "the archive has 65535 names already");
	else
		name = kzalloc(struct_size(name, text, length + 1), GFP_KERNEL);
	if (!name) {
		archive_no_memory(&encoder->coder);
		return NULL;
	}
	memcpy(name->text, text, length);
	name->number = ++encoder->name_count;
	rb_add(&name->node, &encoder->names, name_less);
	return put_record(encoder, ARCHIVE_NAME, name, name->text, length + 1) ? NULL : name;
}

/* This and its callers take a @key that is NULL after an error. */
static __always_inline int put_field(struct kobjrt_encoder *encoder, enum archive_type type,
				     struct name *key, const void *value, size_t length)
{
	if (!key)
		return encoder->coder.err;
	if (key->last_user == encoder->object->number)
		return fail(encoder, -EEXIST, key->text, "the key has been used already");
	key->last_user = encoder->object->number;
	return put_record(encoder, type, key, value, length);
}

static int put_number(struct kobjrt_encoder *encoder, struct name *key, u64 number, bool is_signed)
{
	__le64 value = cpu_to_le64(number);

	return put_field(encoder, is_signed && (s64)number < 0 ? ARCHIVE_SIGNED : ARCHIVE_UNSIGNED,
			 key, &value, sizeof(value));
}

static int put_target(struct kobjrt_encoder *encoder, enum archive_type type, struct name *key,
		      u32 target)
{
	__le32 value = cpu_to_le32(target);

	return put_field(encoder, type, key, &value, sizeof(value));
}

static int compare_object(const void *obj, const struct rb_node *node)
{
	const void *other = rb_entry(node, struct object, node)->obj;

	return obj < other ? -1 : obj > other;
}

static bool object_less(struct rb_node *a, const struct rb_node *b)
{
	return compare_object(rb_entry(a, struct object, node)->obj, b) < 0;
}

/* The number of @obj, or ARCHIVE_OUTSIDE. */
static u32 number_of(struct kobjrt_encoder *encoder, id obj)
{
	struct rb_node *node = rb_find(obj, &encoder->objects, compare_object);

	return node ? rb_entry(node, struct object, node)->number : ARCHIVE_OUTSIDE;
}

/* The number of @obj, which joins the queue if it is new. */
static u32 enqueue(struct kobjrt_encoder *encoder, id obj, u32 depth)
{
	u32 number = number_of(encoder, obj);
	struct object *object;

	if (number != ARCHIVE_OUTSIDE)
		return number;
	object = kmalloc(sizeof(*object), GFP_KERNEL);
	if (!object) {
		archive_no_memory(&encoder->coder);
		return ARCHIVE_NIL;
	}
	object->obj = objc_retain(obj);
	object->number = ++encoder->object_count;
	object->depth = depth;
	rb_add(&object->node, &encoder->objects, object_less);
	list_add_tail(&object->link, &encoder->queue);
	return object->number;
}

static int put_strong(struct kobjrt_encoder *encoder, struct name *key, id obj)
{
	if (key && IS_ERR(obj))
		return fail(encoder, -EINVAL, key->text, "it holds an error, not an object");
	return put_target(encoder, ARCHIVE_STRONG, key,
			  key && obj ? enqueue(encoder, obj, encoder->object->depth + 1) :
				       ARCHIVE_NIL);
}

/* Never looks at @obj: what an assign property points to may be long gone. */
static int put_weak(struct kobjrt_encoder *encoder, struct name *key, id obj)
{
	u32 target = obj ? number_of(encoder, obj) : ARCHIVE_NIL;
	int err = put_target(encoder, ARCHIVE_WEAK, key, target);
	struct fixup *fixup;

	if (err || target != ARCHIVE_OUTSIDE)
		return err;
	fixup = kmalloc(sizeof(*fixup), GFP_KERNEL);
	if (!fixup)
		return archive_no_memory(&encoder->coder);
	fixup->target = obj;
	fixup->offset = encoder->size - sizeof(__le32);
	list_add(&fixup->link, &encoder->fixups);
	return 0;
}

static int put_member(struct kobjrt_encoder *encoder, struct archive_member *member)
{
	const struct kobjrt_property_info *property = member->property;
	union kobjrt_datum value;
	int err;

	err = archive_member_get(encoder->object->obj, member, &value);
	if (err)
		return fail(encoder, err, property->name, "it has no getter of its type");

	if (!member->key)
		member->key = get_name(encoder, property->name);
	if (member->role == ROLE_NUMBER)
		return put_number(encoder, member->key, value.number,
				  property->kind == KOBJRT_TYPE_SIGNED);
	if (member->role == ROLE_BYTES)
		return put_field(encoder, ARCHIVE_BYTES, member->key, &value, property->size);

	if (member->role == ROLE_OWNER)
		err = put_strong(encoder, member->key, value.object);
	else
		err = put_weak(encoder, member->key, value.object);
	archive_member_put(member, &value);
	return err;
}

/* Once the class has had its chance to write it. */
static int check_manual(struct kobjrt_encoder *encoder, const struct archive_member *member)
{
	const struct name *key = find_name(encoder, member->property->name);

	if (key && key->last_user == encoder->object->number)
		return 0;
	return fail(encoder, -EOPNOTSUPP, member->property->name,
		    member->property->kind == KOBJRT_TYPE_OBJECT ?
		    "a dynamic copy property needs kobjrt_archive_rule or kobjrt_encode" :
		    "it may hold pointers or padding, so it needs kobjrt_archive_rule or kobjrt_encode");
}

static void put_versions(struct kobjrt_encoder *encoder, Class cls)
{
	for (; cls; cls = class_getSuperclass(cls)) {
		__le32 version = cpu_to_le32(class_getVersion(cls));
		struct name *name = version ? get_name(encoder, class_getName(cls)) : NULL;

		if (!name || name->has_version)
			continue;
		name->has_version = true;
		put_record(encoder, ARCHIVE_VERSION, name, &version, sizeof(version));
	}
}

/* Refuse now what the decoder would. */
static int check_limits(struct kobjrt_encoder *encoder, Class cls)
{
	struct archive_coder *coder = &encoder->coder;

	if (encoder->object->number == ARCHIVE_ROOT)
		return 0;
	if (encoder->object->depth > coder->options.max_depth)
		return fail(encoder, -E2BIG, NULL, "it is deeper than max_depth");
	if (coder->options.classes && archive_allowed_class(coder, coder->class_name) != cls)
		return fail(encoder, -EPERM, NULL, "its class is not allowed");
	return archive_charge(coder, cls);
}

/* Write the record of the object in hand. Returns NULL after an error. */
static struct archive_layout *start_object(struct kobjrt_encoder *encoder)
{
	Class cls = object_getClass(encoder->object->obj);
	struct name *name;

	encoder->coder.class_name = class_getName(cls);
	name = get_name(encoder, encoder->coder.class_name);
	if (!name || check_limits(encoder, cls))
		return NULL;

	if (!name->layout) {
		name->layout = archive_layout_new(&encoder->coder, cls);
		put_versions(encoder, cls);
	} else if (name->layout->cls != cls) {
		fail(encoder, -EINVAL, NULL, "it is a class, or another class has the same name");
	}
	return put_record(encoder, ARCHIVE_OBJECT, name, NULL, 0) ? NULL : name->layout;
}

static int put_object(struct kobjrt_encoder *encoder)
{
	struct archive_layout *layout = start_object(encoder);
	struct kobjrt_object *obj = (void *)encoder->object->obj;
	struct archive_member *member;

	if (!layout)
		return encoder->coder.err;
	for_each_member(member, layout)
		if (member->role < ROLE_POINTER && put_member(encoder, member))
			return encoder->coder.err;

	archive_method_returned(&encoder->coder, kobjrt_encode(obj, encoder));
	for_each_member(member, layout)
		if (member->role == ROLE_MANUAL)
			check_manual(encoder, member);
	return encoder->coder.err;
}

static void seal(struct kobjrt_encoder *encoder)
{
	void *checksum = reserve(encoder, sizeof(__le32));
	struct archive_header *header = (void *)encoder->data;
	struct fixup *fixup;

	if (!checksum)
		return;
	list_for_each_entry(fixup, &encoder->fixups, link)
		archive_word(encoder->data + fixup->offset)->le32 =
			cpu_to_le32(number_of(encoder, fixup->target));

	memcpy(header->magic, ARCHIVE_MAGIC, sizeof(header->magic));
	header->format = cpu_to_le32(ARCHIVE_FORMAT);
	header->size = cpu_to_le32(encoder->size);
	archive_word(checksum)->le32 =
		cpu_to_le32(archive_checksum(header, encoder->size - sizeof(__le32)));
}

static void free_tables(struct kobjrt_encoder *encoder)
{
	struct object *object, *next_object;
	struct fixup *fixup, *next_fixup;
	struct name *name, *next_name;

	list_for_each_entry_safe(fixup, next_fixup, &encoder->fixups, link)
		kfree(fixup);
	list_for_each_entry_safe(object, next_object, &encoder->queue, link) {
		objc_release(object->obj);
		kfree(object);
	}
	rbtree_postorder_for_each_entry_safe(name, next_name, &encoder->names, node) {
		kvfree(name->layout);
		kfree(name);
	}
}

static void *encode(id root, size_t *size, const struct kobjrt_archive_options *options)
{
	struct kobjrt_encoder encoder = {
		.queue = LIST_HEAD_INIT(encoder.queue),
		.fixups = LIST_HEAD_INIT(encoder.fixups),
	};

	archive_coder_init(&encoder.coder, "encode", options);
	if (!size)
		return ERR_PTR(fail(&encoder, -EINVAL, NULL, "there is nowhere to put its size"));

	reserve(&encoder, sizeof(struct archive_header));
	enqueue(&encoder, root, 1);
	list_for_each_entry(encoder.object, &encoder.queue, link) {
		if (put_object(&encoder))
			break;
		cond_resched();
	}
	seal(&encoder);
	free_tables(&encoder);

	if (encoder.coder.err) {
		kvfree(encoder.data);
		return ERR_PTR(encoder.coder.err);
	}
	*size = encoder.size;
	return encoder.data;
}

void *__kobjrt_archive(id root, size_t *size, const struct kobjrt_archive_options *options)
{
	struct kobjrt_visit visit;
	void *data;

	might_sleep();
	/* Members are read directly, so a device's root must not be revoked meanwhile. */
	if (!kobjrt_enter(root, &visit))
		return ERR_PTR(-ENODEV);
	data = encode(root, size, options);
	kobjrt_leave(&visit);
	return data;
}
EXPORT_SYMBOL_GPL(__kobjrt_archive);

int __kobjrt_encode_number(struct kobjrt_encoder *encoder, const char *key, u64 number,
			   bool is_signed)
{
	might_sleep();
	return encoder ? put_number(encoder, get_name(encoder, key), number, is_signed) : -EINVAL;
}
EXPORT_SYMBOL_GPL(__kobjrt_encode_number);

int __kobjrt_encode_object(struct kobjrt_encoder *encoder, const char *key, id obj, bool owns)
{
	might_sleep();
	if (!encoder)
		return -EINVAL;
	return owns ? put_strong(encoder, get_name(encoder, key), obj) :
		      put_weak(encoder, get_name(encoder, key), obj);
}
EXPORT_SYMBOL_GPL(__kobjrt_encode_object);

/**
 * kobjrt_encode_bytes() - encode memory as it is
 * @encoder: the argument of kobjrt_encode()
 * @key: a name that the object uses for nothing else
 * @bytes: the memory, which should hold no pointer and no padding
 * @size: its size
 *
 * Context: In kobjrt_encode(). May sleep.
 * Return: 0 or an errno.
 */
int kobjrt_encode_bytes(struct kobjrt_encoder *encoder, const char *key, const void *bytes,
			size_t size)
{
	might_sleep();
	if (!encoder)
		return -EINVAL;
	if (size && !bytes)
		return fail(encoder, -EINVAL, key, "its bytes are NULL");
	return put_field(encoder, ARCHIVE_BYTES, get_name(encoder, key), bytes, size);
}
EXPORT_SYMBOL_GPL(kobjrt_encode_bytes);

/**
 * kobjrt_encode_string() - encode the characters of a string
 * @encoder: the argument of kobjrt_encode()
 * @key: a name that the object uses for nothing else
 * @string: the string; NULL counts as an empty one
 *
 * Context: In kobjrt_encode(). May sleep.
 * Return: 0 or an errno.
 */
int kobjrt_encode_string(struct kobjrt_encoder *encoder, const char *key, const char *string)
{
	return kobjrt_encode_bytes(encoder, key, string, string ? strlen(string) : 0);
}
EXPORT_SYMBOL_GPL(kobjrt_encode_string);
