// SPDX-License-Identifier: GPL-2.0-only
/* A class lists its superclass as an ivar of its own. */

#include "refused.h"

struct claimant {
	struct bystander base;
};

KOBJRT_DECLARE_CLASS(claimant, bystander);
KOBJRT_DEFINE_CLASS(claimant, KOBJRT_IVARS(base));
KOBJRT_MODULE_CLASSES(bystander, claimant);
