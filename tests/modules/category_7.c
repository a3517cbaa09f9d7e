// SPDX-License-Identifier: GPL-2.0-only
/* The category, beside classes and a second category that have +load. */

#define DIGIT 7

#include "category.h"

struct load_parent { struct host_base base; };
struct load_child { struct load_parent parent; };

KOBJRT_DECLARE_CLASS(load_parent, host_base);
KOBJRT_DECLARE_CLASS(load_child, load_parent);

static char order[32];
module_param_string(order, order, sizeof(order), 0400);

KOBJRT_CLASS_METHOD(load_parent, load)
{
	strlcat(order, "parent ", sizeof(order));
}

KOBJRT_CLASS_METHOD(load_child, load)
{
	strlcat(order, "child ", sizeof(order));
}

KOBJRT_CLASS_METHOD(host_heir, load)
{
	strlcat(order, class_getName(self), sizeof(order));
}

KOBJRT_DEFINE_CLASS(load_parent, KOBJRT_CLASS_METHODS(load));
KOBJRT_DEFINE_CLASS(load_child, KOBJRT_CLASS_METHODS(load));
KOBJRT_DEFINE_CATEGORY(host_heir, loader, KOBJRT_CLASS_METHODS(load));
KOBJRT_MODULE_CATEGORIES(loader, overrides);
KOBJRT_MODULE_CLASSES(load_child, load_parent);
