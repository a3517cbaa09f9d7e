// SPDX-License-Identifier: GPL-2.0-only

#include <linux/module.h>

MODULE_DESCRIPTION("kobjrt test: a module that knows nothing of the runtime");
MODULE_LICENSE("GPL");
