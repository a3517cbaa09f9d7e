// SPDX-License-Identifier: GPL-2.0-only
/* The protocols that <objc/NSObject.h> says the runtime's classes adopt. */

#include "objc.h"

/* A module whose copy differs is refused, so these cannot drift from the header. */
static const struct method_list_t object_methods = {
	{ sizeof(struct method_t), 17 }, {
		{ "class", "#@:" },
		{ "superclass", "#@:" },
		{ "self", "@@:" },
		{ "isEqual:", "B@:@" },
		{ "hash", "Q@:" },
		{ "isProxy", "B@:" },
		{ "isKindOfClass:", "B@:#" },
		{ "isMemberOfClass:", "B@:#" },
		{ "conformsToProtocol:", "B@:@" },
		{ "respondsToSelector:", "B@::" },
		{ "performSelector:", "@@::" },
		{ "performSelector:withObject:", "@@::@" },
		{ "performSelector:withObject:withObject:", "@@::@@" },
		{ "retain", "@@:" },
		{ "release", "v@:" },
		{ "autorelease", "@@:" },
		{ "retainCount", "Q@:" },
	}
};

static const struct method_list_t copying_methods = {
	{ sizeof(struct method_t), 1 }, { { "copyWithZone:", "@@:^v" } }
};

#define METHODS(list) (__METHODS, list)
#define __METHODS(owner, name, list) .protocol.instance_methods = &(list),

KOBJRT_DECLARE_PROTOCOL(NSObject, METHODS(object_methods));
KOBJRT_DECLARE_PROTOCOL(NSCopying, METHODS(copying_methods));

int __init kobjrt_protocols_init(void)
{
	/* A proxy answers some of these by forwarding, which a category could not promise. */
	return class_addProtocol(kobjrt_class(NSObject), kobjrt_protocol(NSObject)) &&
	       class_addProtocol(kobjrt_class(NSProxy), kobjrt_protocol(NSObject)) &&
	       class_addProtocol(objc_getClass("NSString"), kobjrt_protocol(NSCopying)) ?
	       0 : -ENOMEM;
}
