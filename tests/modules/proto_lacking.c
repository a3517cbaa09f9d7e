// SPDX-License-Identifier: GPL-2.0-only
/* A class without a method that its protocol requires. */

#define CHARGEABLE_CHANGED
#include "chargeable.h"

CHARGEABLE_CLASS(runaway, KOBJRT_PROTOCOLS(chargeable));
