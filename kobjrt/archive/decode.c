// SPDX-License-Identifier: GPL-2.0-only
/*
 * The decoder. Once the whole archive has been parsed, it
 *
 * 1. makes the objects, depth first from the root;
 * 2. fills each after those that it owns, so that the root is touched last;
 * 3. finds out which objects were kept, since a method may have ignored a key;
 * 4. sets the weak and assign properties, which therefore lead only to those;
 * 5. plays or drops the log of undo.c, and wakes the objects.
 *
 * The stacks of both walks are threaded through the nodes.
 */

#include <linux/sched.h>

#include "decode.h"

static struct archive_name *class_name_of(struct kobjrt_decoder *decoder, u32 number)
{
	return &decoder->archive.names[decoder->archive.objects[number].class_name];
}

static void take_in_hand(struct kobjrt_decoder *decoder, u32 number)
{
	decoder->node = &decoder->nodes[number];
	decoder->coder.class_name = class_name_of(decoder, number)->text;
	archive_select(&decoder->archive, number);
}

static struct archive_field *field_of(struct kobjrt_decoder *decoder,
				      const struct archive_member *member)
{
	return archive_find_field(&decoder->archive, member->key);
}

static struct archive_layout *new_layout(struct kobjrt_decoder *decoder, Class cls)
{
	struct archive_layout *layout = archive_layout_new(&decoder->coder, cls);
	struct archive_member *member;

	if (layout)
		for_each_member(member, layout)
			member->key = archive_find_name(&decoder->archive, member->property->name);
	return layout;
}

/* The object that a field leads to, if that is one of the archive's; or 0. */
static u32 target_of(const struct archive_field *field)
{
	u32 target = archive_is_reference(field) ? archive_target(field) : ARCHIVE_NIL;

	return target == ARCHIVE_OUTSIDE ? ARCHIVE_NIL : target;
}

/* What only a lost property owned is not made, so its class need not exist any more. */
static void choose_fields(struct kobjrt_decoder *decoder)
{
	const struct archive_object *object = decoder->archive.selected;
	struct archive_node *node = decoder->node;
	struct archive_member *member;
	struct archive_field *field;

	if (kobjrt_responds(node->obj, kobjrt_decode))
		for (field = object->fields; field < object->end; field++)
			if (field->type == ARCHIVE_STRONG)
				field->marks = FIELD_FOLLOW;

	for_each_member(member, node->layout) {
		if (member->role != ROLE_OWNER && member->role != ROLE_REFERENCE)
			continue;
		field = field_of(decoder, member);
		if (field)
			field->marks = member->role == ROLE_OWNER ? FIELD_FOLLOW : 0;
	}
	node->cursor = object->fields;
}

static int instantiate(struct kobjrt_decoder *decoder)
{
	id obj = __kobjrt_new(decoder->node->layout->cls, GFP_KERNEL);

	if (IS_ERR(obj))
		return archive_fail(&decoder->coder, PTR_ERR(obj), NULL, "its init failed");
	decoder->node->obj = obj;
	return 0;
}

/* A class that is not allowed becomes an error only if something asks for the object. */
static bool make(struct kobjrt_decoder *decoder, u32 number)
{
	struct archive_name *name = class_name_of(decoder, number);
	Class cls = name->layout ? name->layout->cls :
				   archive_allowed_class(&decoder->coder, name->text);

	if (!cls)
		return false;
	take_in_hand(decoder, number);
	if (!name->layout)
		name->layout = new_layout(decoder, cls);
	decoder->node->layout = name->layout;
	if (!name->layout || archive_charge(&decoder->coder, cls) || instantiate(decoder))
		return false;
	choose_fields(decoder);
	return true;
}

static bool has_ancestor_named(Class cls, const char *name)
{
	while (cls && strcmp(class_getName(cls), name))
		cls = class_getSuperclass(cls);
	return cls;
}

/* The root has a layout of its own, so that its class is not allowed for the others. */
static int make_root(struct kobjrt_decoder *decoder, Class wanted, id existing)
{
	struct archive_coder *coder = &decoder->coder;
	Class cls = wanted;

	take_in_hand(decoder, ARCHIVE_ROOT);
	if (existing) {
		if (!has_ancestor_named(cls, coder->class_name))
			return archive_fail(coder, -EINVAL, NULL, "the root is of another class");
		decoder->existing = decoder->node;
		decoder->node->obj = objc_retain(existing);
	} else if (strcmp(class_getName(cls), coder->class_name)) {
		cls = archive_allowed_class(coder, coder->class_name);
		if (!cls)
			return archive_fail(coder, -EPERM, NULL, "its class is not allowed");
		if (!__kobjrt_descends(cls, wanted))
			return archive_fail(coder, -EINVAL, NULL, "the root is of another class");
	}

	decoder->node->layout = new_layout(decoder, cls);
	if (!decoder->node->layout || (!existing && instantiate(decoder)))
		return coder->err;
	choose_fields(decoder);
	return 0;
}

static int read_member(struct kobjrt_decoder *decoder, const struct archive_member *member,
		       struct archive_field *field, union kobjrt_datum *value)
{
	int err;

	if (member->role == ROLE_NUMBER)
		return archive_read_number(decoder, field, member->property, value);
	if (member->role != ROLE_BYTES)
		return archive_read_object(decoder, field, member->role == ROLE_OWNER,
					   &value->object);
	err = archive_read_bytes(decoder, field, member->property->size);
	if (!err)
		memcpy(value, field->value, field->length);
	return err;
}

/*
 * A setter cannot report that it has no memory for a weak reference. And an object that
 * its owner did not keep would leave assign properties dangling.
 */
static int check_kept(struct kobjrt_decoder *decoder, struct archive_member *member,
		      const struct archive_field *field, id obj)
{
	union kobjrt_datum now;
	int err = archive_member_get(decoder->node->obj, member, &now);

	if (err)
		return err;
	archive_member_put(member, &now);
	if (now.object == obj)
		return 0;
	if (member->property->flags & KOBJRT_WEAK && !now.object)
		return archive_no_memory(&decoder->coder);
	return archive_refuse(decoder, field, -EINVAL, "its setter did not keep the object");
}

static int set_member(struct kobjrt_decoder *decoder, struct archive_member *member,
		      const struct archive_field *field, const union kobjrt_datum *value)
{
	bool is_object = member->property->kind == KOBJRT_TYPE_OBJECT;
	id obj = decoder->node->obj;
	union kobjrt_datum old;
	int err;

	err = archive_member_get(obj, member, &old);
	if (err)
		return archive_refuse(decoder, field, err, "it has no getter of its type");
	/* What init left may be a value that the class would not accept from outside. */
	if (member->role == ROLE_BYTES ? !memcmp(&old, value, member->property->size) :
					 old.number == value->number) {
		archive_member_put(member, &old);
		return 0;
	}

	err = kobjrt_property_validate(obj, member->property, value);
	if (!err && (is_object || decoder->node == decoder->existing))
		err = archive_log_member(decoder, member, &old);
	if (err) {
		archive_member_put(member, &old);
		return archive_refuse(decoder, field, err, "the class does not take the value");
	}

	err = archive_member_set(obj, member, value);
	if (!err && is_object)
		err = check_kept(decoder, member, field, value->object);
	return err ? archive_refuse(decoder, field, err, "it has no setter of its type") : 0;
}

/* Only for comparing: there is no reference to it. */
static id current_object(struct kobjrt_decoder *decoder, struct archive_member *member)
{
	union kobjrt_datum value;

	if (archive_member_get(decoder->node->obj, member, &value))
		return nil;
	archive_member_put(member, &value);
	return value.object;
}

/* An assign property that leads to the object being replaced would be left dangling. */
static int set_owner(struct kobjrt_decoder *decoder, struct archive_member *owner,
		     const struct archive_field *field, const union kobjrt_datum *value)
{
	id replaced = current_object(decoder, owner);
	struct archive_member *member;

	if (set_member(decoder, owner, field, value) || !replaced)
		return decoder->coder.err;
	for_each_member(member, decoder->node->layout)
		if (member->role == ROLE_REFERENCE && !(member->property->flags & KOBJRT_WEAK) &&
		    current_object(decoder, member) == replaced &&
		    set_member(decoder, member, field, value))
			break;
	return decoder->coder.err;
}

/* With @set false, only check the kinds and the ranges. */
static int read_members(struct kobjrt_decoder *decoder, bool set)
{
	struct archive_member *member;
	union kobjrt_datum value;

	for_each_member(member, decoder->node->layout) {
		struct archive_field *field = field_of(decoder, member);

		if (!field || member->role >= ROLE_POINTER)
			continue;
		if (read_member(decoder, member, field, &value))
			break;
		if (!set || member->role == ROLE_REFERENCE || archive_is_outside(field))
			continue;
		if (member->role == ROLE_OWNER ? set_owner(decoder, member, field, &value) :
						 set_member(decoder, member, field, &value))
			break;
	}
	return decoder->coder.err;
}

/* The fields of properties that only kobjrt_decode() could have seen to. */
static int check_unread(struct kobjrt_decoder *decoder)
{
	struct archive_member *member;

	for_each_member(member, decoder->node->layout) {
		struct archive_field *field;

		field = member->role >= ROLE_POINTER ? field_of(decoder, member) : NULL;
		if (field && !(field->marks & FIELD_READ))
			archive_refuse(decoder, field, -EINVAL,
				       "the property has a type that is not restored");
	}
	return decoder->coder.err;
}

/* What can be told before any setter of the caller's root runs. */
static int check_existing(struct kobjrt_decoder *decoder)
{
	return read_members(decoder, false) ?:
	       kobjrt_responds(decoder->node->obj, kobjrt_decode) ? 0 : check_unread(decoder);
}

static void fill(struct kobjrt_decoder *decoder, u32 number)
{
	struct archive_node *node = &decoder->nodes[number];

	take_in_hand(decoder, number);
	if ((node == decoder->existing && check_existing(decoder)) || read_members(decoder, true))
		return;
	if (!archive_method_returned(&decoder->coder, kobjrt_decode((void *)node->obj, decoder)))
		check_unread(decoder);
}

/* Lists the nodes in the order for filling them, after node 0. */
static void make_objects(struct kobjrt_decoder *decoder)
{
	struct archive_node *nodes = decoder->nodes;
	u32 top = ARCHIVE_ROOT, last = 0;

	while (top && !decoder->coder.err) {
		struct archive_field *field = nodes[top].cursor;
		u32 target;

		if (field == decoder->archive.objects[top].end) {
			nodes[last].successor = top;
			last = top;
			top = nodes[top].link;
			continue;
		}

		nodes[top].cursor++;
		target = field->marks & FIELD_FOLLOW ? target_of(field) : ARCHIVE_NIL;
		if (target && !nodes[target].obj && make(decoder, target)) {
			nodes[target].link = top;
			top = target;
			cond_resched();
		}
	}
}

static void mark_kept(struct kobjrt_decoder *decoder)
{
	struct archive_node *nodes = decoder->nodes;
	u32 top = ARCHIVE_ROOT;

	nodes[top].kept = true;
	while (top) {
		const struct archive_object *object = &decoder->archive.objects[top];
		const struct archive_field *field;

		top = nodes[top].link;
		for (field = object->fields; field < object->end; field++) {
			u32 target = field->marks & FIELD_OWNS ? archive_target(field) : 0;

			if (!target || nodes[target].kept)
				continue;
			nodes[target].kept = true;
			nodes[target].link = top;
			top = target;
		}
	}
}

static void set_references(struct kobjrt_decoder *decoder, u32 number)
{
	struct archive_member *member;
	union kobjrt_datum value;

	if (!decoder->nodes[number].kept)
		return;
	take_in_hand(decoder, number);
	for_each_member(member, decoder->node->layout) {
		struct archive_field *field;
		u32 target;

		field = member->role == ROLE_REFERENCE ? field_of(decoder, member) : NULL;
		if (!field)
			continue;
		/* If the target has not come back, keep what init or the caller put there. */
		target = archive_target(field);
		if (target == ARCHIVE_OUTSIDE || (target && !decoder->nodes[target].kept))
			continue;
		value.object = decoder->nodes[target].obj;
		if (set_member(decoder, member, field, &value))
			return;
	}
}

static void wake(struct kobjrt_decoder *decoder, u32 number)
{
	if (decoder->nodes[number].kept)
		kobjrt_awake((void *)decoder->nodes[number].obj);
}

/* Stops at an error. */
static __always_inline void visit_objects(struct kobjrt_decoder *decoder,
					  void (*step)(struct kobjrt_decoder *, u32))
{
	u32 number = 0;

	while (!decoder->coder.err && (number = decoder->nodes[number].successor)) {
		step(decoder, number);
		cond_resched();
	}
}

/* Returns the root, retained, or nil. */
static id build(struct kobjrt_decoder *decoder, Class cls, id existing)
{
	struct archive_node *nodes = decoder->nodes;
	id root;
	u32 i;

	if (!make_root(decoder, cls, existing))
		make_objects(decoder);
	visit_objects(decoder, fill);
	if (!decoder->coder.err)
		mark_kept(decoder);
	visit_objects(decoder, set_references);
	archive_log_finish(decoder);
	visit_objects(decoder, wake);

	root = decoder->coder.err ? nil : objc_retain(nodes[ARCHIVE_ROOT].obj);
	for (i = ARCHIVE_ROOT; i <= decoder->archive.object_count; i++) {
		objc_release(nodes[i].obj);
		cond_resched();
	}
	kvfree(nodes[ARCHIVE_ROOT].layout);
	for (i = 1; i <= decoder->archive.name_count; i++)
		kvfree(decoder->archive.names[i].layout);
	return root;
}

static id decode(Class cls, id existing, const void *data, size_t size,
		 const struct kobjrt_archive_options *options)
{
	struct kobjrt_decoder decoder = {};
	struct archive_coder *coder = &decoder.coder;
	id root = nil;
	int err;

	might_sleep();
	if (kobjrt_is_nil(cls))
		return ERR_PTR(-ENODEV);

	archive_coder_init(coder, "decode", options);
	err = archive_parse(&decoder.archive, data, size, coder->options.max_size,
			    coder->options.max_depth);
	if (!err)
		decoder.nodes = kvcalloc(decoder.archive.object_count + 1, sizeof(*decoder.nodes),
					 GFP_KERNEL | __GFP_NOWARN);
	if (decoder.nodes)
		root = build(&decoder, cls, existing);
	else
		archive_fail(coder, err ?: -ENOMEM, NULL, decoder.archive.error);

	kvfree(decoder.nodes);
	archive_free(&decoder.archive);
	return root ?: ERR_PTR(coder->err);
}

id __kobjrt_unarchive(Class cls, const void *data, size_t size,
		      const struct kobjrt_archive_options *options)
{
	return decode(cls, nil, data, size, options);
}
EXPORT_SYMBOL_GPL(__kobjrt_unarchive);

int __kobjrt_restore(id root, const void *data, size_t size,
		     const struct kobjrt_archive_options *options)
{
	struct kobjrt_visit visit;
	id result;

	if (!kobjrt_enter(root, &visit))
		return -ENODEV;
	result = decode(object_getClass(root), root, data, size, options);
	objc_release(result);
	kobjrt_leave(&visit);
	return PTR_ERR_OR_ZERO(result);
}
EXPORT_SYMBOL_GPL(__kobjrt_restore);
