// SPDX-License-Identifier: GPL-2.0-only
/* The superclass is another module's, which has not registered it. */

#include "refused.h"
#include "unlisted.h"

struct orphan {
	struct unlisted base;
};

KOBJRT_DECLARE_CLASS(orphan, unlisted);
KOBJRT_DEFINE_CLASS(orphan);
KOBJRT_MODULE_CLASSES(bystander, orphan);
