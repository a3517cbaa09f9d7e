// SPDX-License-Identifier: GPL-2.0-only
/* The override takes another kind of pointer, which only C can tell. */

#define SENSOR_WORDS	1
#define READING		u64 *

#include "stale_sensor.h"
