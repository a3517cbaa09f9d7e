// SPDX-License-Identifier: GPL-2.0-only
/* A class with a selector is left out of the module's list. */

#include "refused.h"

struct forgotten {
	struct kobjrt_object obj;
};

KOBJRT_DECLARE_CLASS(forgotten, NSObject);
KOBJRT_SELECTOR_VOID(forgotten, forgotten_poke, KOBJRT_ATOMIC);

KOBJRT_METHOD(forgotten, forgotten_poke)
{
}

KOBJRT_DEFINE_CLASS(forgotten, KOBJRT_METHODS(forgotten_poke));
KOBJRT_MODULE_CLASSES(bystander);
