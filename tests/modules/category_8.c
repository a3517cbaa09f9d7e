// SPDX-License-Identifier: GPL-2.0-only

#define DIGIT 8

#include "category.h"

KOBJRT_MODULE_CATEGORIES(overrides);
