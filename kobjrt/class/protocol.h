/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_CLASS_PROTOCOL_H
#define _KOBJRT_CLASS_PROTOCOL_H

#include "class/member.h"

enum kobjrt_protocol_state {
	KOBJRT_PROTOCOL_UNDEFINED,	/* by any module that is loaded now */
	KOBJRT_PROTOCOL_UNREGISTERED,
	KOBJRT_PROTOCOL_REGISTERED,
};

struct objc_protocol {
	struct kobjrt_object obj;
	SEL name;
	struct hlist_head members;
	enum kobjrt_protocol_state state;
	unsigned int definers;
};

__KOBJRT_DECLARE_OPAQUE(Protocol, struct objc_protocol, NSObject);

/* @base is KOBJRT_MEMBER_METHOD or KOBJRT_MEMBER_PROPERTY. */
static inline int kobjrt_protocol_kind(int base, bool required, bool instance)
{
	return base + 2 * !required + !instance;
}

static inline struct hlist_head *kobjrt_protocol_members(Protocol *protocol)
{
	return kobjrt_is_nil(protocol) ? NULL : &protocol->members;
}

static inline const char *kobjrt_protocol_label(Protocol *protocol)
{
	return kobjrt_selector_label(protocol->name);
}

static inline void kobjrt_protocol_register(Protocol *protocol)
{
	/* The members before the state; pairs with objc_getProtocol(). */
	smp_store_release(&protocol->state, KOBJRT_PROTOCOL_REGISTERED);
}

/* All under kobjrt_mutex. */
Protocol *kobjrt_protocol_get(const char *name);
int kobjrt_protocol_join(Protocol *protocol, struct kobjrt_image *image);
struct kobjrt_image *kobjrt_protocol_definer(Protocol *protocol);
int kobjrt_protocol_add_method(Protocol *protocol, int kind, SEL sel, const char *types);
int kobjrt_protocol_inherit(Protocol *protocol, Protocol *parent);
void kobjrt_protocols_release(struct kobjrt_image *image);
int kobjrt_adopt(struct hlist_head *owner, Protocol *protocol, struct kobjrt_image *guest);
int kobjrt_class_adopt(Class cls, Protocol *protocol, struct kobjrt_image *image);

void kobjrt_protocol_exit(void);

#endif /* _KOBJRT_CLASS_PROTOCOL_H */
