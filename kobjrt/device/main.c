// SPDX-License-Identifier: GPL-2.0-only
/* kobjrt-device: what joins objects to the driver model. */

#include <linux/module.h>

#include "sysfs.h"

KOBJRT_MODULE_CLASSES(kobjrt_sysfs_file);

static int __init kobjrt_device_init(void)
{
	return kobjrt_sysfs_init();
}
module_init(kobjrt_device_init);

static void __exit kobjrt_device_exit(void)
{
	kobjrt_sysfs_exit();
}
module_exit(kobjrt_device_exit);

MODULE_DESCRIPTION("kobjrt objects in the driver model");
MODULE_LICENSE("GPL");
