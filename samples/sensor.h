/* SPDX-License-Identifier: GPL-2.0-only */
/* A family of temperature sensors: what a driver for one chip builds on. */
#ifndef _SENSOR_H
#define _SENSOR_H

#include <kobjrt/kobjrt.h>

struct sensor {
	struct kobjrt_object obj;
	unsigned int readings;
};

KOBJRT_DECLARE_CLASS(sensor, NSObject);

/* Every chip provides this. */
KOBJRT_SELECTOR_ERRNO(sensor, sensor_read_raw, KOBJRT_SLEEPS, u16 *, raw);
/* A chip overrides this if it is not linear. */
KOBJRT_SELECTOR_VALUE(sensor, sensor_to_millicelsius, KOBJRT_ATOMIC, int, 0, u16, raw);
/* Only some chips can do this. */
KOBJRT_SELECTOR_ERRNO(sensor, sensor_calibrate, KOBJRT_SLEEPS | KOBJRT_OPTIONAL);
/* The base class does this with the two above. */
KOBJRT_SELECTOR_ERRNO(sensor, sensor_read, KOBJRT_SLEEPS, int *, millicelsius);
/* A class message. */
KOBJRT_SELECTOR_VALUE(KOBJRT_META(sensor), sensor_bits, KOBJRT_ATOMIC, int, 0);

#endif /* _SENSOR_H */
