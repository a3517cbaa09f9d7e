// SPDX-License-Identifier: GPL-2.0-only
/* A second class called sensor. */

#include "refused.h"

struct sensor {
	struct bystander bystander;
};

KOBJRT_DECLARE_CLASS(sensor, bystander);
KOBJRT_DEFINE_CLASS(sensor);
KOBJRT_MODULE_CLASSES(bystander, sensor);
