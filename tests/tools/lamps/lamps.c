// SPDX-License-Identifier: GPL-2.0-only
/* A device for the driver in docs/guide.md. */

#include <linux/module.h>
#include <linux/platform_device.h>

static char *chip = "lp100";
module_param(chip, charp, 0);

static struct platform_device *lamp;

static int __init lamps_init(void)
{
	lamp = platform_device_register_simple(chip, PLATFORM_DEVID_NONE, NULL, 0);
	return PTR_ERR_OR_ZERO(lamp);
}
module_init(lamps_init);

static void __exit lamps_exit(void)
{
	platform_device_unregister(lamp);
}
module_exit(lamps_exit);

MODULE_DESCRIPTION("kobjrt test: a device for the guide's driver");
MODULE_LICENSE("GPL");
