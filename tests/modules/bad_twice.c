// SPDX-License-Identifier: GPL-2.0-only
/* A method is in its class's list twice. */

#include "refused.h"

struct stutterer {
	struct kobjrt_object obj;
};

KOBJRT_DECLARE_CLASS(stutterer, NSObject);
KOBJRT_SELECTOR_VOID(stutterer, stutter, KOBJRT_ATOMIC);

KOBJRT_METHOD(stutterer, stutter)
{
}

KOBJRT_DEFINE_CLASS(stutterer, KOBJRT_METHODS(stutter, stutter));
KOBJRT_MODULE_CLASSES(bystander, stutterer);
