// SPDX-License-Identifier: GPL-2.0-only
/* With no list and no selector, nothing tells of the class until it is used. */

#include "refused.h"

static int __init make_one(void)
{
	struct bystander *obj = kobjrt_new(bystander, GFP_KERNEL);

	kobjrt_release_sync(obj);
	return PTR_ERR_OR_ZERO(obj);
}
module_init(make_one);
