// SPDX-License-Identifier: GPL-2.0-only
/* The class of protocols, which are objects that never die. */

#include "class/protocol.h"
#include "object/method_list.h"

static const struct method_list_t methods =
	METHOD_LIST(METHOD("retain", "@@:", kobjrt_root_self),
		    METHOD("release", "v@:", kobjrt_root_nothing));

__KOBJRT_DEFINE_CLASS(Protocol, kobjrt_class(NSObject), sizeof(struct kobjrt_object),
		      WITH(instance.methods, &methods));
KOBJRT_MODULE_CLASSES(Protocol);
