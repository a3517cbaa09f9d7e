// SPDX-License-Identifier: GPL-2.0-only
/* Puts raw IMPs into the stress module's classes, and leaves them there. */

#include "guest.h"

static long (*original)(id self, SEL _cmd);

static long swizzled(id self, SEL _cmd)
{
	return original(self, _cmd) + 1;
}

static long added(id self, SEL _cmd)
{
	return 2;
}

static int nap(id self, SEL _cmd, unsigned int overstay_ms)
{
	stress_linger(STRESS_SWIZZLE, overstay_ms);
	return 0;
}

static int __init swizzle_init(void)
{
	Class middle = kobjrt_class(stress_middle);
	Method method = class_getInstanceMethod(middle, kobjrt_sel(stress_swizzled));

	original = method_getImplementation(method);
	if (!original || !method_setImplementation(method, swizzled) ||
	    !class_addMethod(middle, kobjrt_sel(stress_added), added, NULL) ||
	    !class_addMethod(kobjrt_class(stress_leaf), kobjrt_sel(stress_nap), nap, NULL))
		return -EINVAL;
	return 0;
}

static void __exit swizzle_exit(void)
{
	stress_leaving(STRESS_SWIZZLE);
}

module_init(swizzle_init);
module_exit(swizzle_exit);
MODULE_DESCRIPTION("Swizzles for kobjrt's stress test");
MODULE_LICENSE("GPL");
