// SPDX-License-Identifier: GPL-2.0-only
/* A subclass whose instance is still in senders' hands when its module exits. */

#include "guest.h"

struct stress_visitor { struct stress_middle middle; };

KOBJRT_DECLARE_CLASS(stress_visitor, stress_middle);

KOBJRT_METHOD(stress_visitor, stress_depth)
{
	return kobjrt_super(stress_depth) + 1;
}

KOBJRT_METHOD(stress_visitor, stress_hot)
{
	return STRESS_ANSWERS;
}

KOBJRT_METHOD(stress_visitor, stress_nap, unsigned int, overstay_ms)
{
	stress_linger(STRESS_SUBCLASS, overstay_ms);
	return 0;
}

KOBJRT_DEALLOC(stress_visitor)
{
	might_sleep();
}

KOBJRT_DEFINE_CLASS(stress_visitor, KOBJRT_METHODS(stress_depth, stress_hot, stress_nap, dealloc));
KOBJRT_MODULE_CLASSES(stress_visitor);

static int __init subclass_init(void)
{
	struct stress_visitor *visitor = kobjrt_new(stress_visitor, GFP_KERNEL);

	if (IS_ERR(visitor))
		return PTR_ERR(visitor);
	stress_offer(kobjrt_upcast(NSObject, visitor));
	kobjrt_release(visitor);
	return 0;
}

static void __exit subclass_exit(void)
{
	stress_offer(NULL);
	stress_leaving(STRESS_SUBCLASS);
}

module_init(subclass_init);
module_exit(subclass_exit);
MODULE_DESCRIPTION("A subclass for kobjrt's stress test");
MODULE_LICENSE("GPL");
