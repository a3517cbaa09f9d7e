// SPDX-License-Identifier: GPL-2.0-only
/* Overrides methods of the stress module's classes with a category. */

#include "guest.h"

KOBJRT_METHOD(stress_middle, stress_overridden)
{
	return kobjrt_super(stress_overridden) + 1;
}

KOBJRT_METHOD(stress_base, stress_nap, unsigned int, overstay_ms)
{
	stress_linger(STRESS_CATEGORY, overstay_ms);
	return 0;
}

KOBJRT_DEFINE_CATEGORY(stress_middle, above_inherited, KOBJRT_METHODS(stress_overridden));
KOBJRT_DEFINE_CATEGORY(stress_base, above_own, KOBJRT_METHODS(stress_nap));
KOBJRT_MODULE_CATEGORIES(above_inherited, above_own);

static void __exit category_exit(void)
{
	stress_leaving(STRESS_CATEGORY);
}

module_exit(category_exit);
MODULE_DESCRIPTION("A category for kobjrt's stress test");
MODULE_LICENSE("GPL");
