// SPDX-License-Identifier: GPL-2.0-only
/* A driver for one chip: a subclass, in a module of its own. */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "sensor.h"

static ushort adc = 360;
module_param(adc, ushort, 0644);
MODULE_PARM_DESC(adc, "What the imaginary chip measures");

struct thermistor {
	struct sensor sensor;
	int self_heating;
};

KOBJRT_DECLARE_CLASS(thermistor, sensor);

KOBJRT_INIT(thermistor)
{
	if (adc >> sensor_bits(kobjrt_class(thermistor)))
		return -ERANGE;
	self->self_heating = 250;
	return 0;
}

KOBJRT_DEALLOC(thermistor)
{
	pr_info("dealloc after %u reading(s)\n", self->sensor.readings);
}

KOBJRT_METHOD(thermistor, sensor_read_raw, u16 *, raw)
{
	*raw = READ_ONCE(adc);
	return 0;
}

KOBJRT_METHOD(thermistor, sensor_to_millicelsius, u16, raw)
{
	return kobjrt_super(sensor_to_millicelsius, raw) - self->self_heating;
}

KOBJRT_DEFINE_CLASS(thermistor,
		    KOBJRT_METHODS(init, dealloc, sensor_read_raw, sensor_to_millicelsius));
KOBJRT_MODULE_CLASSES(thermistor);

static struct thermistor *chip;

static int __init thermistor_probe(void)
{
	int millicelsius = 0;
	int err;

	chip = kobjrt_new(thermistor, GFP_KERNEL);
	if (IS_ERR(chip))
		return PTR_ERR(chip);

	err = sensor_read(&chip->sensor, &millicelsius);
	pr_info("sensor_read() = %d, %d millicelsius\n", err, millicelsius);
	pr_info("sensor_calibrate() = %pe\n", ERR_PTR(sensor_calibrate(&chip->sensor)));
	pr_info("sensor_read(NULL) = %pe\n", ERR_PTR(sensor_read(NULL, &millicelsius)));
	return 0;
}
module_init(thermistor_probe);

static void __exit thermistor_remove(void)
{
	kobjrt_release_sync(chip);
}
module_exit(thermistor_remove);

MODULE_DESCRIPTION("kobjrt sample: a subclass from another module");
MODULE_LICENSE("GPL");
