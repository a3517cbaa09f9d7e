// SPDX-License-Identifier: GPL-2.0-only
/* Built against a version of the protocol that requires one more method. */

#define CHARGEABLE_CHANGED
#include "chargeable.h"

CHARGEABLE_CLASS(flywheel);

KOBJRT_METHOD(flywheel, charge_stop)
{
	return 0;
}

KOBJRT_DEFINE_CATEGORY(flywheel, braking, KOBJRT_METHODS(charge_stop),
		       KOBJRT_PROTOCOLS(chargeable));
KOBJRT_MODULE_CATEGORIES(braking);
