/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A failed KUnit assertion ends its thread where it stands. If that is inside a send, the
 * runtime has counts to give back and records on the stack to unlink. <kobjrt/mock.h> has
 * assertions do that first. In a kernel without KUnit, all this compiles to nothing.
 */
#ifndef _KOBJRT_UNWIND_H
#define _KOBJRT_UNWIND_H

#include <linux/sched.h>
#include <kobjrt/scope.h>

/**
 * struct kobjrt_undo - something for kobjrt_unwind() to do
 */
struct kobjrt_undo {
	/* private: */
#if IS_ENABLED(CONFIG_KUNIT)
	struct kobjrt_scope scope;
	void (*action)(void *data);
	void *data;
#endif
};

void kobjrt_unwind(void);

/**
 * kobjrt_undo_push() - say what to do if a test's thread ends before kobjrt_undo_pop()
 * @undo: memory for it, usually on the stack
 * @action: what to call then
 * @data: its argument
 *
 * Context: Any context. Outside a test's thread this does nothing.
 */
static inline void kobjrt_undo_push(struct kobjrt_undo *undo, void (*action)(void *), void *data)
{
#if IS_ENABLED(CONFIG_KUNIT)
	undo->action = in_task() && current->kunit_test ? action : NULL;
	undo->data = data;
	if (undo->action)
		kobjrt_scope_enter(&undo->scope, kobjrt_unwind);
#endif
}

/**
 * kobjrt_undo_pop() - take kobjrt_undo_push() back, without calling the action
 * @undo: as given to that
 *
 * Context: That of kobjrt_undo_push().
 */
static inline void kobjrt_undo_pop(struct kobjrt_undo *undo)
{
#if IS_ENABLED(CONFIG_KUNIT)
	if (undo->action)
		kobjrt_scope_leave(&undo->scope);
	undo->action = NULL;
#endif
}

#endif /* _KOBJRT_UNWIND_H */
