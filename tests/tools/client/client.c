// SPDX-License-Identifier: GPL-2.0-only
/* A user's module: it needs kobjrt and the module directory named before it. */
#include <kobjrt/runtime.h>
#include <linux/module.h>

#include "answer.h"

static int __init client_init(void)
{
	pr_info("client: %s %d\n", class_getName(objc_getClass("NSObject")), splat_answer());
	return 0;
}
module_init(client_init);

MODULE_DESCRIPTION("A client of kobjrt for the runner's tests");
MODULE_LICENSE("GPL");
