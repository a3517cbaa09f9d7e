/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_TENANCY_H
#define _KOBJRT_TENANCY_H

#include <kobjrt/embed.h>

#include "dispatch/revocation.h"
#include "object/object.h"

/* What an embedded object has no room for. It lasts until the memory is given back. */
struct kobjrt_tenancy {
	struct kobjrt_trailer trailer;
	u32 room;
	bool rcu;			/* as its class, which a husk no longer has */
	/* The isa that it had before it became a husk, while senders may still use that. */
	Class former;

	/* Once it has been disowned. */
	void (*free)(const void *data);
	const void *data;
	struct kobjrt_image *image;
	struct kobjrt_chore chore;

	/* If it is revocable; see revoke.c. */
	struct kobjrt_hook *guard;
	raw_spinlock_t lock;
	struct kobjrt_revocation revocation;
	struct task_struct *revoker;
	struct list_head visits;	/* of tasks but that caller, the newest first */
	atomic_t interrupts;		/* the other visits */
};

/* From here on weak loads give nil, but references are still counted. */
static inline void kobjrt_mark_dying(id obj)
{
	atomic_fetch_add(REFS_DYING, &kobjrt_counted(obj)->refs.refs);
}

static inline void kobjrt_unmark_dying(id obj)
{
	atomic_fetch_sub(REFS_DYING, &kobjrt_counted(obj)->refs.refs);
}

/* How many references a marked object has beside its owner's. */
static inline int kobjrt_other_refs(id obj)
{
	/* After all that their holders did; pairs with __kobjrt_object_put(). */
	return max(atomic_read_acquire(&kobjrt_counted(obj)->refs.refs) - REFS_DYING - 1, 0);
}

struct kobjrt_tenancy *kobjrt_tenancy(id obj);
struct kobjrt_tenancy *kobjrt_tenancy_of_owner(id obj, const char *verb);
void kobjrt_tenancy_wait(struct kobjrt_tenancy *tenancy,
			 bool (*busy)(struct kobjrt_tenancy *tenancy, bool report));
void kobjrt_tenancy_dealloc(struct kobjrt_tenancy *tenancy);
void kobjrt_tenancy_forget_class(struct kobjrt_tenancy *tenancy);
int kobjrt_tenancy_guard(struct kobjrt_tenancy *tenancy);

#endif /* _KOBJRT_TENANCY_H */
