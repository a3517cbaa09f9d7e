// SPDX-License-Identifier: GPL-2.0-only
/* A module with one class, to start your own from. */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "gauge.h"

static struct gauge *gauge;

KOBJRT_INIT(gauge)
{
	self->limit = 100;
	return 0;
}

KOBJRT_METHOD(gauge, gauge_read)
{
	return 42;
}

KOBJRT_METHOD(gauge, gauge_check)
{
	return gauge_read(self) > self->limit ? -ERANGE : 0;
}

KOBJRT_DEFINE_CLASS(gauge, KOBJRT_METHODS(init, gauge_read, gauge_check));
KOBJRT_EXPORT_CLASS(gauge);
KOBJRT_MODULE_CLASSES(gauge);

static int __init gauge_start(void)
{
	gauge = kobjrt_new(gauge, GFP_KERNEL);
	if (IS_ERR(gauge))
		return PTR_ERR(gauge);
	pr_info("reads %d, checks as %d\n", gauge_read(gauge), gauge_check(gauge));
	return 0;
}
module_init(gauge_start);

static void __exit gauge_stop(void)
{
	kobjrt_release(gauge);
}
module_exit(gauge_stop);

MODULE_DESCRIPTION("A gauge");
MODULE_LICENSE("GPL");
