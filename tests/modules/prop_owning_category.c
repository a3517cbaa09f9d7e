// SPDX-License-Identifier: GPL-2.0-only
/* A category with a property that the class would have to destroy. */

#include "refused.h"

struct holder {
	struct bystander bystander;
	id held;
};

KOBJRT_DECLARE_CLASS(holder, bystander);
KOBJRT_PROPERTY(holder, held, KOBJRT_STRONG);
KOBJRT_DEFINE_CLASS(holder);
KOBJRT_DEFINE_CATEGORY(holder, grasping, KOBJRT_PROPERTIES(held));
KOBJRT_MODULE_CLASSES(bystander, holder);
KOBJRT_MODULE_CATEGORIES(grasping);
