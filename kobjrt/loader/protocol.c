// SPDX-License-Identifier: GPL-2.0-only
/* Compiled protocols, and holding the classes that adopt them to their word. */

#include "class/method.h"
#include "class/property.h"
#include "class/protocol.h"
#include "loader/loader.h"

static int add_methods(Protocol *protocol, const struct method_list_t *list,
		       bool required, bool instance)
{
	int kind = kobjrt_protocol_kind(KOBJRT_MEMBER_METHOD, required, instance);
	int err = 0;
	u32 i;

	for (i = 0; list && i < list->header.count && !err; i++) {
		const struct method_t *method = &list->entries[i];
		SEL sel;

		if (!method->name)
			continue;
		sel = kobjrt_member_new_key(method->name, "selector");
		err = PTR_ERR_OR_ZERO(sel) ?:
		      kobjrt_protocol_add_method(protocol, kind, sel, method->types);
	}
	return err;
}

static int add_properties(Protocol *protocol, const struct property_list_t *list, bool instance)
{
	return kobjrt_properties_load(&protocol->members,
				      kobjrt_protocol_kind(KOBJRT_MEMBER_PROPERTY, true, instance),
				      list, NULL);
}

static int fill(Protocol *protocol, const struct protocol_t *record)
{
	const struct protocol_list_t *parents = record->instance_protocols;
	unsigned long i;
	int err = 0;

	for (i = 0; parents && i < parents->count && !err; i++)
		err = kobjrt_protocol_inherit(protocol, parents->entries[i]->loaded);
	return err ?: add_methods(protocol, record->instance_methods, true, true) ?:
	       add_methods(protocol, record->meta_methods, true, false) ?:
	       add_methods(protocol, record->optional_instance_methods, false, true) ?:
	       add_methods(protocol, record->optional_meta_methods, false, false) ?:
	       add_properties(protocol, record->instance_properties, true) ?:
	       add_properties(protocol, record->meta_properties, false);
}

/* The name of something that @a has and @b lacks, or has with another signature. */
static SEL difference(Protocol *a, Protocol *b)
{
	struct kobjrt_member *member;

	hlist_for_each_entry(member, &a->members, link) {
		int kind = member->id.kind;
		void *other = kobjrt_member_get(&b->members, kind, member->id.key);

		if (!other && kind < KOBJRT_MEMBER_PROPERTY)
			return ((Protocol *)member->value)->name;
		if (!other || (kind >= KOBJRT_MEMBER_METHOD &&
			       !kobjrt_signatures_agree(member->value, other)))
			return (SEL)member->id.key;
	}
	return NULL;
}

/* One module's classes must not conform to less than another module expects. */
static int check_copy(Protocol *protocol, const struct protocol_t *record,
		      struct kobjrt_image *image)
{
	Protocol copy = { .name = protocol->name };
	int err = fill(&copy, record);
	SEL culprit = difference(&copy, protocol) ?: difference(protocol, &copy);

	kobjrt_members_remove(&copy.members, NULL);
	if (err || (!culprit && protocol->state == KOBJRT_PROTOCOL_REGISTERED))
		return err;
	pr_err("%s: protocol %s differs from the one in %s, in %s\n",
	       kobjrt_image_name(image), kobjrt_protocol_label(protocol),
	       kobjrt_image_name(kobjrt_protocol_definer(protocol)),
	       culprit ? kobjrt_selector_label(culprit) : "being complete");
	return -EINVAL;
}

static int load_one(struct protocol_t *record, struct kobjrt_image *image)
{
	Protocol *protocol = kobjrt_protocol_get(record->name);
	int err;

	if (IS_ERR(protocol))
		return PTR_ERR(protocol);
	if (protocol->definers) {
		err = check_copy(protocol, record, image) ?: kobjrt_protocol_join(protocol, image);
	} else {
		err = kobjrt_protocol_join(protocol, image) ?: fill(protocol, record);
		if (!err)
			kobjrt_protocol_register(protocol);
	}
	if (!err)
		record->loaded = protocol;
	return err;
}

static struct protocol_t *unloaded_parent(const struct protocol_t *record)
{
	const struct protocol_list_t *parents = record->instance_protocols;
	unsigned long i;

	for (i = 0; parents && i < parents->count; i++)
		if (!parents->entries[i]->loaded)
			return parents->entries[i];
	return NULL;
}

/* Load @record and all that it inherits, and point each to the runtime's own copy. */
int kobjrt_protocol_load(struct protocol_t *record, struct kobjrt_image *image)
{
	int err = 0;

	while (!err && !record->loaded) {
		struct protocol_t *parent, *top = record;
		int depth = 0;

		while ((parent = unloaded_parent(top))) {
			if (++depth > KOBJRT_MAX_INHERITED_PROTOCOLS) {
				pr_err("%s: protocol %s inherits itself, or too many others\n",
				       kobjrt_image_name(image), record->name);
				return -E2BIG;
			}
			top = parent;
		}
		err = load_one(top, image);
	}
	return err;
}

int kobjrt_protocols_attach(Class cls, const struct protocol_list_t *list,
			    struct kobjrt_image *image)
{
	unsigned long i;
	int err = 0;

	for (i = 0; list && i < list->count && !err; i++)
		err = kobjrt_protocol_load(list->entries[i], image) ?:
		      kobjrt_class_adopt(cls, list->entries[i]->loaded, image);
	return err;
}

static int check_methods(Class cls, Protocol *protocol, bool required, struct kobjrt_image *image)
{
	int kind = kobjrt_protocol_kind(KOBJRT_MEMBER_METHOD, required, !kobjrt_is_meta(cls));
	struct kobjrt_member *member;

	kobjrt_for_each_member(member, &protocol->members, kind) {
		SEL sel = (SEL)member->id.key;
		Method method = kobjrt_method_find(cls, sel);

		if (method ? kobjrt_signatures_agree(READ_ONCE(method->signature), member->value) :
			     !required)
			continue;
		pr_err("%s: class %s adopts protocol %s, but " KOBJRT_METHOD_FMT " %s\n",
		       kobjrt_image_name(image), kobjrt_class_label(cls),
		       kobjrt_protocol_label(protocol), KOBJRT_METHOD_ARGS(cls, sel),
		       method ? "has another signature" : "is missing");
		return -EINVAL;
	}
	return 0;
}

static int check_adoption(struct kobjrt_member *member, struct kobjrt_image *image)
{
	Class cls = container_of(member->id.owner, struct class_rw_t, members)->cls;
	Class meta = __kobjrt_class_of(cls);
	Protocol *protocol = member->value;

	return check_methods(cls, protocol, true, image) ?:
	       check_methods(cls, protocol, false, image) ?:
	       check_methods(meta, protocol, true, image) ?:
	       check_methods(meta, protocol, false, image);
}

/* Once the module's categories are attached, since they may bring the methods. */
int kobjrt_conformance_check(struct kobjrt_image *image)
{
	struct kobjrt_class_pair *pair;
	struct kobjrt_member *member;
	int err = 0;

	list_for_each_entry(pair, &image->classes, image_link)
		kobjrt_for_each_member(member, &pair->rw.members, KOBJRT_MEMBER_CONFORMS)
			err = err ?: check_adoption(member, image);
	hlist_for_each_entry(member, &image->guests, guest_link)
		if (member->id.kind == KOBJRT_MEMBER_CONFORMS)
			err = err ?: check_adoption(member, image);
	return err;
}
