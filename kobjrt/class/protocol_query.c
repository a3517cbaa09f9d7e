// SPDX-License-Identifier: GPL-2.0-only
/* The public functions that ask about a protocol. */

#include "class/protocol.h"
#include "class/signature.h"

/**
 * protocol_getName() - get the name of a protocol
 * @protocol: the protocol
 *
 * Context: Any context.
 * Return: The name, or "nil".
 */
const char *protocol_getName(Protocol *protocol)
{
	return kobjrt_is_nil(protocol) ? "nil" : sel_getName(protocol->name);
}
EXPORT_SYMBOL_GPL(protocol_getName);

/**
 * protocol_isEqual() - compare two protocols
 * @protocol: one protocol
 * @other: the other
 *
 * Context: Any context.
 * Return: YES if they have the same name, and so are the same.
 */
BOOL protocol_isEqual(Protocol *protocol, Protocol *other)
{
	return protocol == other;
}
EXPORT_SYMBOL_GPL(protocol_isEqual);

/**
 * protocol_conformsToProtocol() - tell whether a protocol includes another
 * @protocol: the protocol
 * @other: the other
 *
 * Context: Any context.
 * Return: YES if @protocol is @other or inherits it, directly or not.
 */
BOOL protocol_conformsToProtocol(Protocol *protocol, Protocol *other)
{
	if (kobjrt_is_nil(protocol))
		return NO;
	return protocol == other ||
	       kobjrt_member_get(&protocol->members, KOBJRT_MEMBER_CONFORMS, other);
}
EXPORT_SYMBOL_GPL(protocol_conformsToProtocol);

/**
 * protocol_copyProtocolList() - list the protocols that a protocol inherits directly
 * @protocol: the protocol
 * @count: where to store their number; may be NULL
 *
 * Context: Process context. May sleep.
 * Return: The protocols, then NULL; NULL if there are none, or without memory.
 */
Protocol **protocol_copyProtocolList(Protocol *protocol, unsigned int *count)
{
	return kobjrt_members_copy(kobjrt_protocol_members(protocol), KOBJRT_MEMBER_ADOPTED, count);
}
EXPORT_SYMBOL_GPL(protocol_copyProtocolList);

/* What @protocol has, or else inherits. */
static void *search(Protocol *protocol, int kind, SEL key)
{
	struct hlist_head *members = kobjrt_protocol_members(protocol);
	void *value = kobjrt_member_get(members, kind, key);
	struct kobjrt_member *inherited;

	if (value || !members)
		return value;

	rcu_read_lock();
	kobjrt_for_each_member(inherited, members, KOBJRT_MEMBER_CONFORMS) {
		value = kobjrt_member_get(kobjrt_protocol_members(inherited->value), kind, key);
		if (value)
			break;
	}
	rcu_read_unlock();
	return value;
}

/**
 * protocol_getMethodDescription() - find a method that a protocol has or inherits
 * @protocol: the protocol
 * @sel: the selector
 * @required: NO for an optional method
 * @instance: NO for a class method
 *
 * Context: Any context.
 * Return: The description, with both members NULL if there is no such method.
 */
struct objc_method_description protocol_getMethodDescription(Protocol *protocol, SEL sel,
							     BOOL required, BOOL instance)
{
	struct kobjrt_signature *sig;

	sig = search(protocol, kobjrt_protocol_kind(KOBJRT_MEMBER_METHOD, required, instance), sel);
	return (struct objc_method_description){ sig ? sel : NULL, sig ? sig->types : NULL };
}
EXPORT_SYMBOL_GPL(protocol_getMethodDescription);

/**
 * protocol_copyMethodDescriptionList() - list methods that a protocol itself has
 * @protocol: the protocol
 * @required: NO for the optional methods
 * @instance: NO for the class methods
 * @count: where to store their number; may be NULL
 *
 * Context: Process context. May sleep.
 * Return: The descriptions, then a zeroed one; NULL if there are none, or without
 * memory.
 */
struct objc_method_description *
protocol_copyMethodDescriptionList(Protocol *protocol, BOOL required, BOOL instance,
				   unsigned int *count)
{
	return kobjrt_members_copy(kobjrt_protocol_members(protocol),
				   kobjrt_protocol_kind(KOBJRT_MEMBER_METHOD, required, instance),
				   count);
}
EXPORT_SYMBOL_GPL(protocol_copyMethodDescriptionList);

/**
 * protocol_getProperty() - find a property that a protocol has or inherits
 * @protocol: the protocol
 * @name: the property's name
 * @required: NO for an optional property
 * @instance: NO for a class property
 *
 * Context: Any context.
 * Return: The property, or NULL.
 */
objc_property_t protocol_getProperty(Protocol *protocol, const char *name,
				     BOOL required, BOOL instance)
{
	return search(protocol, kobjrt_protocol_kind(KOBJRT_MEMBER_PROPERTY, required, instance),
		      kobjrt_member_key(name));
}
EXPORT_SYMBOL_GPL(protocol_getProperty);

/**
 * protocol_copyPropertyList2() - list properties that a protocol itself has
 * @protocol: the protocol
 * @count: where to store their number; may be NULL
 * @required: NO for the optional properties
 * @instance: NO for the class properties
 *
 * Context: Process context. May sleep.
 * Return: The properties, then NULL; NULL if there are none, or without memory.
 */
objc_property_t *protocol_copyPropertyList2(Protocol *protocol, unsigned int *count,
					    BOOL required, BOOL instance)
{
	return kobjrt_members_copy(kobjrt_protocol_members(protocol),
				   kobjrt_protocol_kind(KOBJRT_MEMBER_PROPERTY, required, instance),
				   count);
}
EXPORT_SYMBOL_GPL(protocol_copyPropertyList2);

/**
 * protocol_copyPropertyList() - list a protocol's required instance properties
 * @protocol: the protocol
 * @count: where to store their number; may be NULL
 *
 * Context: Process context. May sleep.
 * Return: As protocol_copyPropertyList2().
 */
objc_property_t *protocol_copyPropertyList(Protocol *protocol, unsigned int *count)
{
	return protocol_copyPropertyList2(protocol, count, YES, YES);
}
EXPORT_SYMBOL_GPL(protocol_copyPropertyList);
