// SPDX-License-Identifier: GPL-2.0-only
/* A protocol inherits itself. */

#include "refused.h"

struct narcissist {
	struct kobjrt_object obj;
};

KOBJRT_DECLARE_PROTOCOL(circular, KOBJRT_PROTOCOLS(circular));
KOBJRT_DECLARE_CLASS(narcissist, NSObject);
KOBJRT_DEFINE_CLASS(narcissist, KOBJRT_PROTOCOLS(circular));
KOBJRT_MODULE_CLASSES(bystander, narcissist);
