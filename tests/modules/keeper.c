// SPDX-License-Identifier: GPL-2.0-only
/* Has an object that outlives "forgetful". */

#include "keeper.h"

id keeper_object;
EXPORT_SYMBOL_GPL(keeper_object);

static int __init keeper_init(void)
{
	keeper_object = class_createInstance(kobjrt_class(NSObject), 0);
	return keeper_object ? 0 : -ENOMEM;
}
module_init(keeper_init);

static void __exit keeper_exit(void)
{
	id weak;

	objc_initWeak(&weak, keeper_object);
	kobjrt_flush_deallocs();
	kobjrt_release_sync(keeper_object);
	pr_info("keeper: the object is %s\n", weak ? "still alive" : "gone");
	objc_destroyWeak(&weak);
}
module_exit(keeper_exit);

MODULE_DESCRIPTION("Owns an object for another module to refer to");
MODULE_LICENSE("GPL");
