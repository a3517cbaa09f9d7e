// SPDX-License-Identifier: GPL-2.0-only
/* The superclass has another size. */

#define SENSOR_WORDS	2
#define READING		int *

#include "stale_sensor.h"
