/* SPDX-License-Identifier: GPL-2.0-only */
/* A subclass of the sample's sensor, built against another version of its header. */
#ifndef _KOBJRT_TEST_STALE_SENSOR_H
#define _KOBJRT_TEST_STALE_SENSOR_H

#include "refused.h"

struct sensor {
	struct kobjrt_object obj;
	long members[SENSOR_WORDS];
};

struct stale {
	struct sensor sensor;
};

KOBJRT_DECLARE_CLASS(sensor, NSObject);
KOBJRT_DECLARE_CLASS(stale, sensor);
KOBJRT_SELECTOR_ERRNO(sensor, sensor_read, KOBJRT_SLEEPS, READING, reading);

KOBJRT_METHOD(stale, sensor_read, READING, reading)
{
	return 0;
}

KOBJRT_DEFINE_CLASS(stale, KOBJRT_METHODS(sensor_read));
KOBJRT_MODULE_CLASSES(bystander, stale);

#endif /* _KOBJRT_TEST_STALE_SENSOR_H */
