// SPDX-License-Identifier: GPL-2.0-only
/* A category without a method that its protocol inherits. */

#include "chargeable.h"

KOBJRT_DEFINE_CATEGORY(NSObject, boastful, KOBJRT_PROTOCOLS(chargeable));
KOBJRT_MODULE_CATEGORIES(boastful);
