// SPDX-License-Identifier: GPL-2.0-only
/* A category whose property is a string in this module. */

#include "lamp.h"

KOBJRT_DYNAMIC_PROPERTY_RO(lamp, mood, const char *, KOBJRT_ATOMIC);

KOBJRT_METHOD(lamp, lamp_mood)
{
	return "cosy";
}

KOBJRT_DEFINE_CATEGORY(lamp, moody, KOBJRT_METHODS(lamp_mood), KOBJRT_PROPERTIES(mood));
KOBJRT_MODULE_CATEGORIES(moody);

MODULE_DESCRIPTION("A kobjrt test category with a sysfs file");
MODULE_LICENSE("GPL");
