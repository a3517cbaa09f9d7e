// SPDX-License-Identifier: GPL-2.0-only
/* A driver that is still bound when it is unloaded. It offers its object to the host. */

#include <linux/platform_device.h>
#include <kobjrt/device.h>

#include "guest.h"

static bool own_free;
module_param(own_free, bool, 0);

struct bound { struct host_base base; };

KOBJRT_DECLARE_CLASS(bound, host_base);

KOBJRT_METHOD(bound, host_voice, bool, stall)
{
	return kobjrt_super(host_voice, stall) * 10 + 5;
}

KOBJRT_DEALLOC(bound)
{
	pr_info("bound: dealloc\n");
}

KOBJRT_DEFINE_CLASS(bound, KOBJRT_METHODS(host_voice, dealloc));
KOBJRT_MODULE_CLASSES(bound);

static void free_memory(const void *memory)
{
	pr_info("bound: free\n");
	kfree(memory);
}

static int bound_probe(struct platform_device *pdev)
{
	struct bound *memory = kmalloc(sizeof(*memory), GFP_KERNEL);
	struct host_base *obj;

	obj = devm_kobjrt_embed(&pdev->dev, host_base, kobjrt_class(bound), memory,
				sizeof(*memory), own_free ? free_memory : kfree, memory);
	if (!IS_ERR(obj))
		host_offer(obj);
	return PTR_ERR_OR_ZERO(obj);
}

static struct platform_driver bound_driver = {
	.driver.name = "bound",
	.probe = bound_probe,
};

static struct platform_device *device;

static void guest_start(void)
{
	device = platform_device_register_simple("bound", PLATFORM_DEVID_NONE, NULL, 0);
	WARN_ON(platform_driver_register(&bound_driver));
}

static void guest_stop(void)
{
	platform_driver_unregister(&bound_driver);
	platform_device_unregister(device);
}
