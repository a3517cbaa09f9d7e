// SPDX-License-Identifier: GPL-2.0-only
/* Its records are those of another ABI version. */

#include <kobjrt/abi.h>

#undef KOBJRT_ABI_VERSION
#define KOBJRT_ABI_VERSION 0

#include "refused.h"

KOBJRT_MODULE_CLASSES(bystander);
