// SPDX-License-Identifier: GPL-2.0-only
/* A sender for a method that the root class has with other types. */

#include "refused.h"

KOBJRT_SELECTOR_NAMED_VOID(bystander, bystander_check, "isKindOfClass:", KOBJRT_ATOMIC, u8, byte);
KOBJRT_MODULE_CLASSES(bystander);

void bystander_ask(struct bystander *bystander);
void bystander_ask(struct bystander *bystander)
{
	bystander_check(bystander, 1);
}
