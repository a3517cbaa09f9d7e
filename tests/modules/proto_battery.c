// SPDX-License-Identifier: GPL-2.0-only
/* One of two modules that adopt the same protocol. */

#include "chargeable.h"

CHARGEABLE_CLASS(battery, KOBJRT_PROTOCOLS(chargeable));
