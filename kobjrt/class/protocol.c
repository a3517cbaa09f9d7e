// SPDX-License-Identifier: GPL-2.0-only
/*
 * Protocols and their making. There is one for each name, which is never freed,
 * and nothing in it points into a module. It is registered for as long as any
 * module that defines it is loaded. After that it stays as it was for those who
 * kept it, until a module defines it anew.
 */

#include "class/property.h"
#include "class/protocol.h"
#include "class/signature.h"
#include "lib/copy.h"

static HLIST_HEAD(protocols);

static Protocol *find(SEL name)
{
	return kobjrt_member_get(&protocols, KOBJRT_MEMBER_DEFINED, name);
}

/* The protocol of that name, in any state, or an ERR_PTR(). */
Protocol *kobjrt_protocol_get(const char *name)
{
	SEL key = kobjrt_member_new_key(name, "protocol");
	Protocol *protocol = IS_ERR(key) ? ERR_CAST(key) : find(key);
	int err;

	if (protocol)
		return protocol;

	protocol = kzalloc(sizeof(*protocol), GFP_KERNEL);
	if (!protocol)
		return ERR_PTR(-ENOMEM);
	protocol->obj.base.isa = (unsigned long)kobjrt_class(Protocol);
	refcount_set(&protocol->obj.refs, REFCOUNT_SATURATED);
	protocol->name = key;
	err = kobjrt_member_set(&protocols, KOBJRT_MEMBER_DEFINED, key, protocol, NULL);
	if (err)
		kfree(protocol);
	return err ? ERR_PTR(err) : protocol;
}

static bool defines(struct kobjrt_image *image, Protocol *protocol)
{
	return kobjrt_member_get(&image->protocols, KOBJRT_MEMBER_DEFINED, protocol->name);
}

/* Count @image among those that define @protocol. The first finds it empty. */
int kobjrt_protocol_join(Protocol *protocol, struct kobjrt_image *image)
{
	int err;

	if (defines(image, protocol))
		return 0;
	err = kobjrt_member_set(&image->protocols, KOBJRT_MEMBER_DEFINED, protocol->name,
				protocol, NULL);
	if (err || protocol->definers++)
		return err;
	WRITE_ONCE(protocol->state, KOBJRT_PROTOCOL_UNREGISTERED);
	kobjrt_members_remove(&protocol->members, NULL);
	return 0;
}

/* The oldest of those that define @protocol; there must be one. */
struct kobjrt_image *kobjrt_protocol_definer(Protocol *protocol)
{
	struct kobjrt_image *image;

	kobjrt_for_each_image(image)
		if (defines(image, protocol))
			return image;
	return NULL;
}

void kobjrt_protocols_release(struct kobjrt_image *image)
{
	struct kobjrt_member *member;

	kobjrt_for_each_member(member, &image->protocols, KOBJRT_MEMBER_DEFINED) {
		Protocol *protocol = member->value;

		if (!--protocol->definers)
			WRITE_ONCE(protocol->state, KOBJRT_PROTOCOL_UNDEFINED);
	}
	kobjrt_members_remove(&image->protocols, NULL);
}

static int start(Protocol *protocol, struct module *caller)
{
	if (protocol->definers) {
		pr_err_ratelimited("%s: protocol %s is already defined by %s\n",
				   caller->name, kobjrt_protocol_label(protocol),
				   kobjrt_image_name(kobjrt_protocol_definer(protocol)));
		return -EEXIST;
	}
	return kobjrt_protocol_join(protocol, kobjrt_image_of(caller));
}

Protocol *__objc_allocateProtocol(const char *name, struct module *caller)
{
	Protocol *protocol;
	int err;

	mutex_lock(&kobjrt_mutex);
	protocol = kobjrt_protocol_get(name);
	err = PTR_ERR_OR_ZERO(protocol) ?: start(protocol, caller);
	mutex_unlock(&kobjrt_mutex);
	return err ? NULL : protocol;
}
EXPORT_SYMBOL_GPL(__objc_allocateProtocol);

static int refuse(Protocol *protocol, int err, const char *why)
{
	pr_err_ratelimited("cannot change protocol %s: %s\n", kobjrt_protocol_label(protocol), why);
	return err;
}

static int check_open(Protocol *protocol)
{
	if (kobjrt_is_nil(protocol))
		return -EINVAL;
	if (protocol->state != KOBJRT_PROTOCOL_UNREGISTERED)
		return refuse(protocol, -EPERM, "it does not wait to be registered");
	return 0;
}

int kobjrt_protocol_add_method(Protocol *protocol, int kind, SEL sel, const char *types)
{
	struct kobjrt_signature *sig;

	if (!sel_isMapped(sel) || !types)
		return refuse(protocol, -EINVAL, "a method needs a selector and types");
	sig = kobjrt_signature_get(types);
	return PTR_ERR_OR_ZERO(sig) ?: kobjrt_member_set(&protocol->members, kind, sel, sig, NULL);
}

/**
 * protocol_addMethodDescription() - add a method to a protocol
 * @protocol: a protocol from objc_allocateProtocol() that is not registered yet
 * @sel: the selector
 * @types: the type encoding
 * @required: NO for an optional method
 * @instance: NO for a class method
 *
 * Context: Process context. May sleep.
 * Return: 0, -ENOMEM, or another errno whose cause is in the log.
 */
int protocol_addMethodDescription(Protocol *protocol, SEL sel, const char *types,
				  BOOL required, BOOL instance)
{
	int err, kind = kobjrt_protocol_kind(KOBJRT_MEMBER_METHOD, required, instance);

	mutex_lock(&kobjrt_mutex);
	err = check_open(protocol) ?: kobjrt_protocol_add_method(protocol, kind, sel, types);
	mutex_unlock(&kobjrt_mutex);
	return err;
}
EXPORT_SYMBOL_GPL(protocol_addMethodDescription);

static unsigned int count_inherited(Protocol *protocol)
{
	struct kobjrt_member *member;
	unsigned int count = 0;

	kobjrt_for_each_member(member, &protocol->members, KOBJRT_MEMBER_CONFORMS)
		count++;
	return count;
}

int kobjrt_protocol_inherit(Protocol *protocol, Protocol *parent)
{
	struct hlist_node *before = protocol->members.first;
	int err;

	if (kobjrt_is_nil(parent) || parent->state != KOBJRT_PROTOCOL_REGISTERED)
		return refuse(protocol, -EINVAL, "what it is to inherit is not registered");
	if (protocol_conformsToProtocol(parent, find(protocol->name)))
		return refuse(protocol, -ELOOP, "it would inherit itself");

	err = kobjrt_adopt(&protocol->members, parent, NULL);
	if (err || count_inherited(protocol) <= KOBJRT_MAX_INHERITED_PROTOCOLS)
		return err;
	kobjrt_members_remove(&protocol->members, before);
	return refuse(protocol, -E2BIG, "it would inherit too many others");
}

/**
 * protocol_addProtocol() - make a protocol inherit another
 * @protocol: a protocol from objc_allocateProtocol() that is not registered yet
 * @parent: a registered protocol
 *
 * Context: Process context. May sleep.
 * Return: 0, -ENOMEM, or another errno whose cause is in the log.
 */
int protocol_addProtocol(Protocol *protocol, Protocol *parent)
{
	int err;

	mutex_lock(&kobjrt_mutex);
	err = check_open(protocol) ?: kobjrt_protocol_inherit(protocol, parent);
	mutex_unlock(&kobjrt_mutex);
	return err;
}
EXPORT_SYMBOL_GPL(protocol_addProtocol);

/**
 * protocol_addProperty() - add a property, but not its accessors, to a protocol
 * @protocol: a protocol from objc_allocateProtocol() that is not registered yet
 * @name: the property's name
 * @attributes: as for class_addProperty()
 * @count: their number
 * @required: NO for an optional property
 * @instance: NO for a class property
 *
 * Context: Process context. May sleep.
 * Return: 0, -ENOMEM, or another errno whose cause is in the log.
 */
int protocol_addProperty(Protocol *protocol, const char *name,
			 const objc_property_attribute_t *attributes, unsigned int count,
			 BOOL required, BOOL instance)
{
	int err, kind = kobjrt_protocol_kind(KOBJRT_MEMBER_PROPERTY, required, instance);

	mutex_lock(&kobjrt_mutex);
	err = check_open(protocol) ?:
	      kobjrt_property_add(&protocol->members, kind,
				  kobjrt_property_build(name, attributes, count), NULL);
	mutex_unlock(&kobjrt_mutex);
	return err;
}
EXPORT_SYMBOL_GPL(protocol_addProperty);

/**
 * objc_registerProtocol() - freeze a protocol, so that it can be found and adopted
 * @protocol: what objc_allocateProtocol() returned
 *
 * Context: Process context. May sleep.
 */
void objc_registerProtocol(Protocol *protocol)
{
	mutex_lock(&kobjrt_mutex);
	if (!check_open(protocol))
		kobjrt_protocol_register(protocol);
	mutex_unlock(&kobjrt_mutex);
}
EXPORT_SYMBOL_GPL(objc_registerProtocol);

/**
 * objc_getProtocol() - find a registered protocol by name
 * @name: the name
 *
 * Context: Any context.
 * Return: The protocol, or NULL if no loaded module defines it.
 */
Protocol *objc_getProtocol(const char *name)
{
	Protocol *protocol = find(kobjrt_member_key(name));

	/* Pairs with the release in kobjrt_protocol_register(). */
	if (!protocol || smp_load_acquire(&protocol->state) != KOBJRT_PROTOCOL_REGISTERED)
		return NULL;
	return protocol;
}
EXPORT_SYMBOL_GPL(objc_getProtocol);

static void list_registered(struct kobjrt_copy *copy, const void *unused)
{
	struct kobjrt_member *member;

	mutex_lock(&kobjrt_mutex);
	kobjrt_for_each_member(member, &protocols, KOBJRT_MEMBER_DEFINED)
		if (((Protocol *)member->value)->state == KOBJRT_PROTOCOL_REGISTERED)
			kobjrt_copy_item(copy, &member->value);
	mutex_unlock(&kobjrt_mutex);
}

/**
 * objc_copyProtocolList() - list the registered protocols
 * @count: where to store their number; may be NULL
 *
 * Context: Process context. May sleep.
 * Return: The protocols, then NULL; NULL if there are none, or without memory.
 */
Protocol **objc_copyProtocolList(unsigned int *count)
{
	return kobjrt_copy(list_registered, &protocols, sizeof(Protocol *), count);
}
EXPORT_SYMBOL_GPL(objc_copyProtocolList);

void kobjrt_protocol_exit(void)
{
	struct kobjrt_member *member;

	mutex_lock(&kobjrt_mutex);
	kobjrt_for_each_member(member, &protocols, KOBJRT_MEMBER_DEFINED) {
		kobjrt_members_remove(kobjrt_protocol_members(member->value), NULL);
		kfree(member->value);
	}
	kobjrt_members_remove(&protocols, NULL);
	mutex_unlock(&kobjrt_mutex);
}
