/* SPDX-License-Identifier: GPL-2.0-only */
/* For the runtime's own classes, whose selectors have no typed declarations. */
#ifndef _KOBJRT_METHOD_LIST_H
#define _KOBJRT_METHOD_LIST_H

#include <kobjrt/class.h>

#define METHOD(name, types, function) { name, types, function }

#define METHOD_LIST(...) {						\
	.header = {							\
		.entsize = sizeof(struct method_t),			\
		.count = sizeof((struct method_t[]){ __VA_ARGS__ }) /	\
			 sizeof(struct method_t),			\
	},								\
	.entries = { __VA_ARGS__ },					\
}

/* A part of a class that sets one field of its two class_ro_t. */
#define WITH(field, value) (__WITH, field, value)
#define __WITH(owner, name, field, value) .field = (value),

id kobjrt_root_self(id self, SEL _cmd);
void kobjrt_root_nothing(id self, SEL _cmd);

#endif /* _KOBJRT_METHOD_LIST_H */
