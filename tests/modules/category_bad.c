// SPDX-License-Identifier: GPL-2.0-only
/* A good category, which is attached by the time that a bad one is refused. */

#define DIGIT 9

#include "category.h"

static const struct method_list_t methods = {
	.header = { sizeof(struct method_t), 1 },
	.entries = { { "host_voice:", "v@:", host_base__host_extra } },
};

KOBJRT_MODULE_CATEGORIES(overrides, mistyped);

const struct category_t kobjrt_category__mistyped = {
	.name = "mistyped",
	.cls = kobjrt_class(host_heir),
	.instance_methods = &methods,
	.size = sizeof(struct category_t),
};
