// SPDX-License-Identifier: GPL-2.0-only
/* Which properties of a class go into an archive, and how their values get in and out. */

#include <kobjrt/property.h>

#include "layout.h"

u64 send_getter(id self, SEL sel) KOBJRT_ALIAS(objc_msgSend);
void send_setter(id self, SEL sel, u64 value) KOBJRT_ALIAS(objc_msgSend);

/* The offset of the ivar behind a property, 0 if there is none of its size, or -ENOMEM. */
static int find_ivar(Class cls, const struct kobjrt_property_info *info)
{
	objc_property_t property = class_getProperty(cls, info->name);
	const char *attribute = strstr(property_getAttributes(property) ?: "", ",V");
	size_t size;
	char *name;
	Ivar ivar;

	if (!attribute)
		return 0;
	name = kstrndup(attribute + 2, strcspn(attribute + 2, ","), GFP_KERNEL);
	if (!name)
		return -ENOMEM;

	/* A subclass may have another ivar of that name. */
	while (class_getProperty(class_getSuperclass(cls), info->name) == property)
		cls = class_getSuperclass(cls);
	ivar = class_getInstanceVariable(cls, name);
	kfree(name);
	if (!ivar || kobjrt_encoding_layout(ivar_getTypeEncoding(ivar), &size, NULL))
		return 0;
	return size == info->size ? ivar_getOffset(ivar) : 0;
}

static enum archive_role role_of(const struct archive_member *member,
				 enum kobjrt_archive_rule rule)
{
	const struct kobjrt_property_info *property = member->property;

	if (kobjrt_is_number(property->kind, property->size))
		return ROLE_NUMBER;

	switch (property->kind) {
	case KOBJRT_TYPE_OBJECT:
		/* A copier would recurse as deeply as an archive tells it to. */
		if (property->flags & KOBJRT_COPY && !member->offset)
			return ROLE_MANUAL;
		return property->flags & (KOBJRT_STRONG | KOBJRT_COPY) ? ROLE_OWNER :
									 ROLE_REFERENCE;
	case KOBJRT_TYPE_CLASS:
	case KOBJRT_TYPE_SELECTOR:
	case KOBJRT_TYPE_STRING:
	case KOBJRT_TYPE_POINTER:
		return ROLE_POINTER;
	default:
		/* Only its class knows whether a struct hides a pointer, or padding. */
		return rule == KOBJRT_ARCHIVE_BYTES && property->size <= KOBJRT_MAX_VALUE_SIZE ?
		       ROLE_BYTES : ROLE_MANUAL;
	}
}

static int add_member(struct archive_layout *layout, const struct kobjrt_property_info *property)
{
	enum kobjrt_archive_rule rule = kobjrt_archive_rule(layout->cls, property->name);
	struct archive_member *member = &layout->members[layout->count];
	int offset = 0;

	if (rule == KOBJRT_ARCHIVE_SKIP)
		return 0;
	if (!property->setter || property->flags & __KOBJRT_OWNING)
		offset = find_ivar(layout->cls, property);
	/* With neither a setter nor an ivar, it is computed from the others. */
	if (offset < 0 || (!offset && !property->setter))
		return offset;

	member->property = property;
	member->offset = offset;
	member->role = role_of(member, rule);
	layout->count++;
	return 0;
}

/* Returns a layout for kvfree(), or NULL with the error in @coder. */
struct archive_layout *archive_layout_new(struct archive_coder *coder, Class cls)
{
	const struct kobjrt_property_info **properties;
	struct archive_layout *layout;
	unsigned int i, count;
	int err;

	if (class_isMetaClass(cls) || !__kobjrt_descends(cls, kobjrt_class(NSObject))) {
		archive_fail(coder, -EINVAL, NULL, "it is a class, or no kind of NSObject");
		return NULL;
	}
	properties = kobjrt_copy_properties(cls, &count);
	if (IS_ERR(properties)) {
		archive_fail(coder, PTR_ERR(properties), NULL, "its class is not loaded");
		return NULL;
	}

	layout = kvzalloc(struct_size(layout, members, count), GFP_KERNEL);
	err = layout ? 0 : -ENOMEM;
	if (layout)
		layout->cls = cls;
	for (i = 0; i < count && !err; i++)
		err = add_member(layout, properties[i]);
	kvfree(properties);
	if (!err)
		return layout;
	kvfree(layout);
	archive_no_memory(coder);
	return NULL;
}

/*
 * Checking an accessor's type costs far more than the send, and an override cannot have
 * another type. So that is done only for the first object of each class.
 */
static int call_getter(id obj, struct archive_member *member, union kobjrt_datum *value)
{
	const struct kobjrt_property_info *property = member->property;
	int err;

	if (!member->plain_getter) {
		err = kobjrt_property_read(obj, property, value);
		member->plain_getter = !err && member->role != ROLE_BYTES;
		return err;
	}
	value->number = kobjrt_number_extend(send_getter(obj, property->getter), property->kind,
					     property->size);
	return 0;
}

static int call_setter(id obj, struct archive_member *member, const union kobjrt_datum *value)
{
	int err;

	if (!member->plain_setter) {
		err = kobjrt_property_write_checked(obj, member->property, value);
		member->plain_setter = !err && member->role != ROLE_BYTES;
		return err;
	}
	send_setter(obj, member->property->setter, value->number);
	return 0;
}

static bool is_counted(const struct kobjrt_property_info *property)
{
	return property->kind == KOBJRT_TYPE_OBJECT && property->flags & __KOBJRT_OWNING;
}

static int get_counted(id obj, struct archive_member *member, union kobjrt_datum *value)
{
	id *slot = (void *)obj + member->offset;
	int err = 0;

	/* A getter lends through a pool, which leaks when memory runs out. */
	if (member->offset) {
		value->object = member->property->flags & KOBJRT_WEAK ?
				objc_loadWeakRetained(slot) : kobjrt_strong_load(slot, true);
		return 0;
	}
	scoped_guard(kobjrt_pool) {
		err = call_getter(obj, member, value);
		if (!err)
			objc_retain(value->object);
	}
	return err;
}

/* Unless this fails, archive_member_put() must follow. */
int archive_member_get(id obj, struct archive_member *member, union kobjrt_datum *value)
{
	if (is_counted(member->property))
		return get_counted(obj, member, value);
	return call_getter(obj, member, value);
}

void archive_member_put(const struct archive_member *member, const union kobjrt_datum *value)
{
	if (is_counted(member->property))
		objc_release(value->object);
}

/* Asks the class nothing. A decoded object is a copy already, so it is not copied again. */
int archive_member_set(id obj, struct archive_member *member,
		       const union kobjrt_datum *value)
{
	const struct kobjrt_property_info *property = member->property;
	void *ivar = (void *)obj + member->offset;

	if (property->setter && !(member->role == ROLE_OWNER && property->flags & KOBJRT_COPY))
		return call_setter(obj, member, value);
	if (member->role == ROLE_OWNER)
		return kobjrt_strong_store(ivar, value->object, true);
	if (is_counted(property))
		return PTR_ERR_OR_ZERO(__kobjrt_weak_store(ivar, value->object));
	__kobjrt_property_copy(ivar, value, property->size, member->offset, property->flags);
	return 0;
}
