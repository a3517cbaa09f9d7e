// SPDX-License-Identifier: GPL-2.0-only
/* Gives another module's class protocols and properties, in every way there is. */

#include "chargeable.h"

KOBJRT_DYNAMIC_PROPERTY_RO(NSObject, charge, int, KOBJRT_ATOMIC);

KOBJRT_METHOD(NSObject, charge_level)
{
	return 7;
}

KOBJRT_METHOD(NSObject, NSObject_charge)
{
	return charge_level(self);
}

KOBJRT_DEFINE_CATEGORY(NSObject, charging, KOBJRT_METHODS(charge_level, NSObject_charge),
		       KOBJRT_PROTOCOLS(chargeable), KOBJRT_PROPERTIES(charge));
KOBJRT_MODULE_CATEGORIES(charging);

static int __init guest_init(void)
{
	static const objc_property_attribute_t type = { "T", "q" };
	Protocol *protocol = objc_allocateProtocol("improvised");

	objc_registerProtocol(protocol);
	if (!class_addProtocol(kobjrt_class(NSObject), protocol))
		return -EINVAL;
	return class_replaceProperty(kobjrt_class(NSObject), "original", &type, 1);
}
module_init(guest_init);

static void __exit guest_exit(void)
{
}
module_exit(guest_exit);
