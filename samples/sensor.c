// SPDX-License-Identifier: GPL-2.0-only
/* The base class: what all temperature sensors have in common. */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "sensor.h"

KOBJRT_CLASS_METHOD(sensor, sensor_bits)
{
	return 12;
}

/* Sixteenths of a degree. */
KOBJRT_METHOD(sensor, sensor_to_millicelsius, u16, raw)
{
	return raw * 1000 / 16;
}

KOBJRT_METHOD(sensor, sensor_read, int *, millicelsius)
{
	u16 raw;
	int err;

	err = sensor_read_raw(self, &raw);
	if (err)
		return err;

	self->readings++;
	*millicelsius = sensor_to_millicelsius(self, raw);
	pr_info("a %s read the raw value %u\n", object_getClassName(kobjrt_id(self)), raw);
	return 0;
}

KOBJRT_DEFINE_CLASS(sensor,
		    KOBJRT_METHODS(sensor_read, sensor_to_millicelsius),
		    KOBJRT_CLASS_METHODS(sensor_bits));
KOBJRT_EXPORT_CLASS(sensor);
KOBJRT_MODULE_CLASSES(sensor);

MODULE_DESCRIPTION("kobjrt sample: a base class for temperature sensors");
MODULE_LICENSE("GPL");
