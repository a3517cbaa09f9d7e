// SPDX-License-Identifier: GPL-2.0-only
/* Instances would be larger than the limit. */

#include "refused.h"

struct giant {
	struct kobjrt_object obj;
	u8 bulk[SZ_1M];
};

KOBJRT_DECLARE_CLASS(giant, NSObject);
KOBJRT_DEFINE_CLASS(giant);
KOBJRT_MODULE_CLASSES(bystander, giant);
