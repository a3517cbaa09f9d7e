/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_HOLD_H
#define _KOBJRT_HOLD_H

#include "class/gate.h"

enum kobjrt_hold_reason {
	KOBJRT_HOLD_CLASS,
	KOBJRT_HOLD_SUPERCLASS,
	KOBJRT_HOLD_IMP,
};

/* @holder has pointers into @target that the module loader knows nothing of. */
struct kobjrt_hold {
	struct list_head link;
	struct kobjrt_image *holder;
	struct kobjrt_image *target;
	enum kobjrt_hold_reason reason;
	IMP imp;		/* for KOBJRT_HOLD_IMP */
	unsigned long count;
	bool pins;		/* if not, @target can start to unload, but not finish */
	struct rcu_head rcu;
};

extern struct list_head kobjrt_holds;

#define kobjrt_for_each_hold(hold)					\
	list_for_each_entry_rcu(hold, &kobjrt_holds, link,		\
				lockdep_is_held(&kobjrt_lock))

int kobjrt_hold(struct module *caller, struct kobjrt_image *target,
		enum kobjrt_hold_reason reason);
void kobjrt_hold_put(struct module *caller, struct kobjrt_image *target,
		     enum kobjrt_hold_reason reason);

int kobjrt_hold_code(struct module *caller, struct kobjrt_code code);
struct kobjrt_hold *kobjrt_hold_reserve(void);
void kobjrt_hold_commit(struct kobjrt_hold *reserved, struct module *caller,
			struct kobjrt_code code);
void kobjrt_hold_put_imp(struct module *caller, IMP imp);

void kobjrt_holds_unpin_classes(struct kobjrt_image *holder);
void kobjrt_holds_release(struct kobjrt_image *holder);
const char *kobjrt_hold_explain(const struct kobjrt_hold *hold);

#endif /* _KOBJRT_HOLD_H */
