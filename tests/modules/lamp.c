// SPDX-License-Identifier: GPL-2.0-only
/* A platform driver with properties in sysfs, and a device for it with firmware values. */

#include <linux/platform_device.h>
#include <kobjrt/compat.h>
#include <kobjrt/device.h>
#include <kobjrt/firmware.h>
#include <kobjrt/sysfs.h>

#include "lamp.h"

static enum hrtimer_restart toggle(struct hrtimer *timer)
{
	struct fixture *fixture = &container_of(timer, struct lamp, timer)->fixture;

	fixture_set_lit(fixture, !fixture_lit(fixture));
	return HRTIMER_NORESTART;
}

KOBJRT_INIT(lamp)
{
	hrtimer_setup(&self->timer, toggle, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
	return 0;
}

KOBJRT_DEALLOC(lamp)
{
	hrtimer_cancel(&self->timer);
}

KOBJRT_METHOD(lamp, lamp_set_toggle_ms, u32, value)
{
	hrtimer_start(&self->timer, ms_to_ktime(value), HRTIMER_MODE_REL_HARD);
}

KOBJRT_METHOD(lamp, kobjrt_validate_value, const struct kobjrt_property_info *, property,
	      const union kobjrt_datum *, value)
{
	if (property->setter == kobjrt_sel(lamp_set_level) && value->number > 100)
		return -ERANGE;
	return kobjrt_super(kobjrt_validate_value, property, value);
}

KOBJRT_DEFINE_CLASS(fixture, KOBJRT_PROPERTIES(lit));
KOBJRT_DEFINE_CLASS(lamp, KOBJRT_METHODS(init, dealloc, lamp_set_toggle_ms, kobjrt_validate_value),
		    KOBJRT_PROPERTIES(level, toggle_ms, address));
KOBJRT_EXPORT_CLASS(lamp);
KOBJRT_MODULE_CLASSES(fixture, lamp);

static int lamp_probe(struct platform_device *pdev)
{
	struct lamp *lamp = devm_kobjrt_new(&pdev->dev, lamp);

	return PTR_ERR_OR_ZERO(lamp) ?:
	       kobjrt_firmware_fill(lamp, dev_fwnode(&pdev->dev), "acme,level") ?:
	       devm_kobjrt_sysfs_add(&pdev->dev, lamp, "lamp", .bytes = KOBJRT_KEYS("address"),
				     .writable = KOBJRT_KEYS("lit", "level", "toggle_ms",
							     "address"));
}

static struct platform_driver lamp_driver = { .probe = lamp_probe, .driver.name = "lamp" };
static struct platform_device *lamp_device;

static int __init lamp_module_init(void)
{
	const struct property_entry entries[] = { PROPERTY_ENTRY_U32("acme,level", 50), {} };
	int err = platform_driver_register(&lamp_driver);

	if (err)
		return err;
	lamp_device = platform_device_register_full(&(struct platform_device_info){
		.name = "lamp", .id = PLATFORM_DEVID_NONE, .properties = entries,
	});
	if (IS_ERR(lamp_device))
		platform_driver_unregister(&lamp_driver);
	return PTR_ERR_OR_ZERO(lamp_device);
}
module_init(lamp_module_init);

static void __exit lamp_module_exit(void)
{
	platform_device_unregister(lamp_device);
	platform_driver_unregister(&lamp_driver);
}
module_exit(lamp_module_exit);

MODULE_DESCRIPTION("A kobjrt test driver with sysfs files");
MODULE_LICENSE("GPL");
