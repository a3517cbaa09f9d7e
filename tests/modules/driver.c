// SPDX-License-Identifier: GPL-2.0-only
/* Makes an object on init, offers it to the host and releases it on exit. */

#include "guest.h"

static bool defer;
module_param(defer, bool, 0);

struct driver { struct host_base base; };

KOBJRT_DECLARE_CLASS(driver, host_base);

static struct driver *device;

KOBJRT_METHOD(driver, host_voice, bool, stall)
{
	return kobjrt_super(host_voice, stall) * 10 + 4;
}

KOBJRT_METHOD(driver, host_close)
{
	kobjrt_release_sync(self);
	/* Stay in this module for longer than the rest of rmmod takes. */
	mdelay(1000);
}

KOBJRT_DEALLOC(driver)
{
	msleep(50);
	pr_info("driver: dealloc %s\n", current_work() ? "deferred" : "at once");
}

KOBJRT_DEFINE_CLASS(driver, KOBJRT_METHODS(host_voice, host_close, dealloc));
KOBJRT_MODULE_CLASSES(driver);

static void guest_start(void)
{
	device = kobjrt_new(driver, GFP_KERNEL);
	host_offer(&device->base);
}

static void guest_stop(void)
{
	if (!defer) {
		kobjrt_release_sync(device);
		return;
	}
	preempt_disable();
	kobjrt_release(device);
	preempt_enable();
}
