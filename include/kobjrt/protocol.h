/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Typed protocols. A header declares the selectors and names them as a set:
 *
 *	KOBJRT_SELECTOR_ERRNO(NSObject, pm_suspend, KOBJRT_SLEEPS);
 *	KOBJRT_SELECTOR_ERRNO(NSObject, pm_prepare, KOBJRT_SLEEPS | KOBJRT_OPTIONAL);
 *	KOBJRT_DECLARE_PROTOCOL(suspendable, KOBJRT_SELECTORS(pm_suspend, pm_prepare));
 *
 * A class or a category adopts it, and does not load without pm_suspend:
 *
 *	KOBJRT_DEFINE_CLASS(em, KOBJRT_METHODS(pm_suspend), KOBJRT_PROTOCOLS(suspendable));
 *
 * No module owns a protocol. Each file that uses one carries a copy.
 */
#ifndef _KOBJRT_PROTOCOL_H
#define _KOBJRT_PROTOCOL_H

#include <kobjrt/object.h>

struct kobjrt_protocol_declaration {
	struct protocol_t protocol;
	/* Keeps the record in the object file if, and only if, this is. */
	const struct kernel_param *record;
};

/**
 * KOBJRT_DECLARE_PROTOCOL() - declare a protocol, after its selectors
 * @proto: its name
 * @...: its parts, in any order: KOBJRT_SELECTORS(), KOBJRT_CLASS_SELECTORS() and,
 *	for those that it inherits, KOBJRT_PROTOCOLS()
 */
#define KOBJRT_DECLARE_PROTOCOL(proto, ...)				\
	static struct kobjrt_protocol_declaration kobjrt_protocol__##proto; \
	static __KOBJRT_RECORD(kobjrt_protocol_record__##proto, KOBJRT_RECORD_PROTOCOL, \
			       &kobjrt_protocol__##proto.protocol);	\
	static struct kobjrt_protocol_declaration kobjrt_protocol__##proto = { \
		.record = &kobjrt_protocol_record__##proto,		\
		.protocol.name = #proto,				\
		.protocol.size = sizeof(struct protocol_t),		\
		__KOBJRT_PARTS((PROTOCOL, proto), ##__VA_ARGS__)	\
	}

/**
 * KOBJRT_SELECTORS() - the instance methods of a protocol
 * @...: up to 256 selectors; all are required but the %KOBJRT_OPTIONAL ones
 */
#define KOBJRT_SELECTORS(...) (__KOBJRT_SELECTORS, instance, __VA_ARGS__)

/**
 * KOBJRT_CLASS_SELECTORS() - the class methods of a protocol
 * @...: as for KOBJRT_SELECTORS(), but declared with KOBJRT_META()
 */
#define KOBJRT_CLASS_SELECTORS(...) (__KOBJRT_SELECTORS, meta, __VA_ARGS__)

/**
 * KOBJRT_PROTOCOLS() - the protocols that a class, category or protocol adopts
 * @...: up to 256 declared protocols
 */
#define KOBJRT_PROTOCOLS(...) (__KOBJRT_PROTOCOLS, __VA_ARGS__)

/**
 * kobjrt_protocol() - the Protocol pointer of a declared protocol
 * @proto: the protocol
 *
 * Context: Any context.
 */
#define kobjrt_protocol(proto) ((Protocol *)kobjrt_protocol__##proto.protocol.loaded)

/**
 * kobjrt_conforms() - tell whether an object's class or a superclass adopts a protocol
 * @obj: the object
 * @proto: a declared protocol
 *
 * Context: Any context. It sends no message.
 * Return: true if so, directly or through another protocol.
 */
#define kobjrt_conforms(obj, proto)					\
	kobjrt_class_conforms(object_getClass(kobjrt_id(obj)), kobjrt_protocol(proto))

#define __KOBJRT_PROTOCOL_FIELD(side, list) .protocol.side##_##list

#define __KOBJRT_SELECTORS(owner, name, side, ...)			\
	__KOBJRT_##owner##_FIELD(optional_##side, methods) =		\
		__KOBJRT_LIST(method, __KOBJRT_DESCRIPTION, KOBJRT_OPTIONAL, __VA_ARGS__), \
	__KOBJRT_##owner##_FIELD(side, methods) =			\
		__KOBJRT_LIST(method, __KOBJRT_DESCRIPTION, 0, __VA_ARGS__),

/* The preprocessor cannot see the flags, so each list has a gap for the other's. */
#define __KOBJRT_DESCRIPTION(optional, sender)				\
	{ (kobjrt_flags__##sender & KOBJRT_OPTIONAL) == (optional) ?	\
	  kobjrt_name__##sender : NULL, kobjrt_selector__##sender.types },

#define __KOBJRT_PROTOCOLS(owner, name, ...)				\
	__KOBJRT_##owner##_FIELD(instance, protocols) =			\
	(const struct protocol_list_t *)&(const struct {		\
		unsigned long count;					\
		struct protocol_t *entries[__KOBJRT_COUNT(__VA_ARGS__) + 1]; \
	}) {								\
		__KOBJRT_COUNT(__VA_ARGS__),				\
		{ __KOBJRT_EACH(__KOBJRT_PROTOCOL_ENTRY, name, __VA_ARGS__) } \
	},
#define __KOBJRT_PROTOCOL_ENTRY(context, proto) &kobjrt_protocol__##proto.protocol,

#endif /* _KOBJRT_PROTOCOL_H */
