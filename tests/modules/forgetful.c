// SPDX-License-Identifier: GPL-2.0-only
/* Leaves weak references and associations behind, on an object of "keeper". */

#include "keeper.h"

struct keepsake {
	struct kobjrt_object obj;
};

KOBJRT_DECLARE_CLASS(keepsake, NSObject);
KOBJRT_DEFINE_CLASS(keepsake);
KOBJRT_MODULE_CLASSES(keepsake);

static id weak;
static DEFINE_PER_CPU(id, weak_on_cpu);
static char key;

static int __init forgetful_init(void)
{
	KOBJRT_AUTO(keepsake, keepsake, kobjrt_new(keepsake, GFP_KERNEL));

	if (!objc_initWeak(&weak, keeper_object) ||
	    !objc_initWeak(raw_cpu_ptr(&weak_on_cpu), keeper_object))
		return -ENOMEM;
	return kobjrt_associate(keeper_object, &key, keeper_object, OBJC_ASSOCIATION_RETAIN,
				GFP_KERNEL) ?:
	       kobjrt_associate((struct objc_object *)kobjrt_class(keepsake), &key,
				kobjrt_id(keepsake), OBJC_ASSOCIATION_RETAIN, GFP_KERNEL);
}
module_init(forgetful_init);

static void __exit forgetful_exit(void)
{
}
module_exit(forgetful_exit);

MODULE_DESCRIPTION("Forgets its weak references and associations");
MODULE_LICENSE("GPL");
