/* SPDX-License-Identifier: GPL-2.0-only */
/* What a send needs to know of a revocable object. object/revoke.c has the rest. */
#ifndef _KOBJRT_REVOCATION_H
#define _KOBJRT_REVOCATION_H

#include <kobjrt/object.h>

enum kobjrt_admission {
	KOBJRT_OPEN,
	KOBJRT_CLOSED,			/* to the sends that are counted */
	KOBJRT_SEALED,			/* to all */
};

/* In &kobjrt_revocation.caller: the task has a reference to drop when its call ends. */
#define KOBJRT_CALLER_HAS_REFERENCE 1UL

/* The data of a hook whose priority is KOBJRT_HOOK_OUTERMOST. */
struct kobjrt_revocation {
	/*
	 * One task that is inside the object, or 0. Most objects have one caller at a time,
	 * which so needs no lock to say who it is. Any others go into a list.
	 */
	unsigned long caller;
	enum kobjrt_admission admission;
	id obj;
};

static inline struct task_struct *kobjrt_revocation_get_caller(struct kobjrt_revocation *state)
{
	/* After all that the last one did inside; pairs with the xchg() that ends a call. */
	return (void *)(smp_load_acquire(&state->caller) & ~KOBJRT_CALLER_HAS_REFERENCE);
}

#endif /* _KOBJRT_REVOCATION_H */
