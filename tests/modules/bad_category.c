// SPDX-License-Identifier: GPL-2.0-only
/* A category is on a class that the module does not list. */

#include "refused.h"

KOBJRT_DEFINE_CATEGORY(bystander, homeless);
KOBJRT_MODULE_CATEGORIES(homeless);
