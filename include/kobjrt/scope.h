/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Scopes: how code finds out what it has been called from inside of. They do for a
 * module what a member of task_struct does for the kernel, and work in interrupts too.
 */
#ifndef _KOBJRT_SCOPE_H
#define _KOBJRT_SCOPE_H

#include <linux/list.h>

/**
 * struct kobjrt_scope - something that a task, or the interrupt on top of it, is inside
 * @outer: the next scope of the same kind and context, or NULL
 * @depth: 1 for the outermost
 */
struct kobjrt_scope {
	struct kobjrt_scope *outer;
	unsigned int depth;
	/* private: */
	struct hlist_node link;
	unsigned long context;
	const void *kind;
};

void kobjrt_scope_enter(struct kobjrt_scope *scope, const void *kind);
void kobjrt_scope_leave(struct kobjrt_scope *scope);
struct kobjrt_scope *kobjrt_scope_innermost(const void *kind);

#endif /* _KOBJRT_SCOPE_H */
