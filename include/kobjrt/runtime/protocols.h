/* SPDX-License-Identifier: GPL-2.0-only */
/* Part of <kobjrt/runtime.h>: protocols. */
#ifndef _KOBJRT_RUNTIME_PROTOCOLS_H
#define _KOBJRT_RUNTIME_PROTOCOLS_H

#include <kobjrt/runtime/introspection.h>
#include <kobjrt/runtime/properties.h>

/* How many protocols one can inherit, directly or not. */
#define KOBJRT_MAX_INHERITED_PROTOCOLS 256

Protocol *objc_getProtocol(const char *name);
Protocol *__kobjrt_unretained *objc_copyProtocolList(unsigned int *count);

const char *protocol_getName(Protocol *protocol);
BOOL protocol_isEqual(Protocol *protocol, Protocol *other);
BOOL protocol_conformsToProtocol(Protocol *protocol, Protocol *other);
Protocol *__kobjrt_unretained *protocol_copyProtocolList(Protocol *protocol, unsigned int *count);
struct objc_method_description protocol_getMethodDescription(Protocol *protocol, SEL sel,
							     BOOL required, BOOL instance);
struct objc_method_description *
protocol_copyMethodDescriptionList(Protocol *protocol, BOOL required, BOOL instance,
				   unsigned int *count);
objc_property_t protocol_getProperty(Protocol *protocol, const char *name,
				     BOOL required, BOOL instance);
objc_property_t *protocol_copyPropertyList(Protocol *protocol, unsigned int *count);
objc_property_t *protocol_copyPropertyList2(Protocol *protocol, unsigned int *count,
					    BOOL required, BOOL instance);

int protocol_addMethodDescription(Protocol *protocol, SEL sel, const char *types,
				  BOOL required, BOOL instance);
int protocol_addProtocol(Protocol *protocol, Protocol *parent);
int protocol_addProperty(Protocol *protocol, const char *name,
			 const objc_property_attribute_t *attributes, unsigned int count,
			 BOOL required, BOOL instance);
void objc_registerProtocol(Protocol *protocol);

BOOL class_conformsToProtocol(Class cls, Protocol *protocol);
Protocol *__kobjrt_unretained *class_copyProtocolList(Class cls, unsigned int *count);
bool kobjrt_class_conforms(Class cls, Protocol *protocol);

Protocol *__objc_allocateProtocol(const char *name, struct module *caller);
BOOL __class_addProtocol(Class cls, Protocol *protocol, struct module *caller);

/**
 * objc_allocateProtocol() - start a new protocol
 * @name: its name
 *
 * The name is free again when the calling module has gone.
 *
 * Context: Process context. May sleep.
 * Return: The protocol, for objc_registerProtocol(); NULL without memory, or if
 * the log says why.
 */
static inline Protocol *objc_allocateProtocol(const char *name)
{
	return __objc_allocateProtocol(name, THIS_MODULE);
}

/**
 * class_addProtocol() - say that a class conforms to a protocol
 * @cls: the class, whose methods are not checked
 * @protocol: a registered protocol
 *
 * The class loses the protocol when the calling module goes.
 *
 * Context: Process context. May sleep.
 * Return: YES; NO if @cls conforms already, without memory, or if the log says why.
 */
static inline BOOL class_addProtocol(Class cls, Protocol *protocol)
{
	return __class_addProtocol(cls, protocol, THIS_MODULE);
}

#endif /* _KOBJRT_RUNTIME_PROTOCOLS_H */
