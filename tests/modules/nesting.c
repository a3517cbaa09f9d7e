// SPDX-License-Identifier: GPL-2.0-only
/* Reading the parameter "depth" makes nested sends, and gives how deep they went. */

#include <kobjrt/kobjrt.h>

/* Harmless by itself, and more than the stack holds if each send is traced. */
#define DEPTH 32

struct nesting {
	struct kobjrt_object obj;
};

KOBJRT_DECLARE_CLASS(nesting, NSObject);
KOBJRT_SELECTOR_ERRNO(nesting, nesting_descend, KOBJRT_ATOMIC, int, remaining);

KOBJRT_METHOD(nesting, nesting_descend, int, remaining)
{
	int depth = remaining ? nesting_descend(self, remaining - 1) : -1;

	return depth < -1 ? depth : depth + 1;
}

KOBJRT_DEFINE_CLASS(nesting, KOBJRT_METHODS(nesting_descend));
KOBJRT_MODULE_CLASSES(nesting);

static int get_depth(char *buffer, const struct kernel_param *kp)
{
	KOBJRT_AUTO(nesting, nesting, kobjrt_new(nesting, GFP_KERNEL));

	return sysfs_emit(buffer, "%d\n", nesting_descend(nesting, DEPTH));
}
module_param_call(depth, NULL, get_depth, NULL, 0400);

MODULE_DESCRIPTION("kobjrt test: deeply nested sends");
MODULE_LICENSE("GPL");
