/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_CURSOR_H
#define _KOBJRT_CURSOR_H

#include "class/class.h"

/* A place in a walk over all classes, superclasses first. All under kobjrt_mutex. */
struct kobjrt_cursor {
	struct kobjrt_class_pair *pair;		/* NULL at the end */
	struct hlist_node link;
};

void kobjrt_cursor_rewind(struct kobjrt_cursor *cursor);
void kobjrt_cursor_advance(struct kobjrt_cursor *cursor);
void kobjrt_cursor_close(struct kobjrt_cursor *cursor);
void kobjrt_cursors_evict(struct kobjrt_class_pair *pair);

#endif /* _KOBJRT_CURSOR_H */
