// SPDX-License-Identifier: GPL-2.0-only
/* The override takes a number where senders pass a pointer. */

#define SENSOR_WORDS	1
#define READING		int

#include "stale_sensor.h"
