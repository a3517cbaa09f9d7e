// SPDX-License-Identifier: GPL-2.0-only
/*
 * Adopting protocols. A registered protocol inherits no more, so whoever adopts
 * it notes all that it inherits, and no question about conformance needs a search.
 */

#include "class/protocol.h"

static int note(struct hlist_head *owner, int kind, Protocol *protocol, struct kobjrt_image *guest)
{
	/* Each module has a note of its own, since any of them may go first. */
	if (kobjrt_member_is_set(owner, kind, protocol, guest))
		return 0;
	return kobjrt_member_set(owner, kind, protocol, protocol, guest);
}

/* @owner is a class's or a protocol's members. On failure it stays as it was. */
int kobjrt_adopt(struct hlist_head *owner, Protocol *protocol, struct kobjrt_image *guest)
{
	struct hlist_node *before = owner->first;
	struct kobjrt_member *inherited;
	int err = 0;

	kobjrt_for_each_member(inherited, &protocol->members, KOBJRT_MEMBER_CONFORMS)
		err = err ?: note(owner, KOBJRT_MEMBER_CONFORMS, inherited->value, guest);
	err = err ?: note(owner, KOBJRT_MEMBER_CONFORMS, protocol, guest) ?:
	      note(owner, KOBJRT_MEMBER_ADOPTED, protocol, guest);
	if (err)
		kobjrt_members_remove(owner, before);
	return err;
}

/* A class and its metaclass have the same protocols. */
static struct hlist_head *adopter(Class cls)
{
	return kobjrt_class_is_loaded(cls) ? &kobjrt_pair(cls)->rw.members : NULL;
}

int kobjrt_class_adopt(Class cls, Protocol *protocol, struct kobjrt_image *image)
{
	return kobjrt_adopt(adopter(cls), protocol, kobjrt_guest(image, cls));
}

BOOL __class_addProtocol(Class cls, Protocol *protocol, struct module *caller)
{
	bool added = false;

	might_sleep();
	if (!kobjrt_class_is_loaded(cls) || kobjrt_is_nil(protocol))
		return NO;

	mutex_lock(&kobjrt_mutex);
	if (protocol->state != KOBJRT_PROTOCOL_REGISTERED)
		pr_err_ratelimited("%s: class %s cannot adopt protocol %s, which is not registered\n",
				   caller->name, kobjrt_class_label(cls),
				   kobjrt_protocol_label(protocol));
	else if (!class_conformsToProtocol(cls, protocol))
		added = !kobjrt_class_adopt(cls, protocol, kobjrt_image_of(caller));
	mutex_unlock(&kobjrt_mutex);
	return added;
}
EXPORT_SYMBOL_GPL(__class_addProtocol);

/**
 * class_conformsToProtocol() - tell whether a class itself adopts a protocol
 * @cls: the class; its superclasses do not count
 * @protocol: the protocol
 *
 * Context: Any context.
 * Return: YES if it does, directly or through another protocol.
 */
BOOL class_conformsToProtocol(Class cls, Protocol *protocol)
{
	return kobjrt_member_get(adopter(cls), KOBJRT_MEMBER_CONFORMS, protocol);
}
EXPORT_SYMBOL_GPL(class_conformsToProtocol);

/**
 * kobjrt_class_conforms() - tell whether a class or a superclass adopts a protocol
 * @cls: the class
 * @protocol: the protocol
 *
 * Context: Any context.
 * Return: What -conformsToProtocol: answers unless it is overridden.
 */
bool kobjrt_class_conforms(Class cls, Protocol *protocol)
{
	return kobjrt_class_is_loaded(cls) &&
	       kobjrt_member_inherited(kobjrt_pair(cls)->rw.cls, KOBJRT_MEMBER_CONFORMS,
				       protocol, NULL);
}
EXPORT_SYMBOL_GPL(kobjrt_class_conforms);

/**
 * class_copyProtocolList() - list the protocols that a class itself adopts directly
 * @cls: the class
 * @count: where to store their number; may be NULL
 *
 * Context: Process context. May sleep.
 * Return: The protocols, then NULL; NULL if there are none, or without memory.
 */
Protocol **class_copyProtocolList(Class cls, unsigned int *count)
{
	return kobjrt_members_copy(adopter(cls), KOBJRT_MEMBER_ADOPTED, count);
}
EXPORT_SYMBOL_GPL(class_copyProtocolList);
