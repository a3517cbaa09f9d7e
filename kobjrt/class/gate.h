/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_GATE_H
#define _KOBJRT_GATE_H

#include "class/method.h"

/* An IMP, and the module that has to be kept for it, if any. */
struct kobjrt_code {
	IMP imp;
	struct kobjrt_image *image;
};

struct kobjrt_gate {
	struct kobjrt_code code;
	Method method;
	struct kobjrt_gate *below;	/* what comes back when this one goes */
	struct list_head image_link;
	struct rcu_head rcu;
};

/* What @method does now; no IMP if it is vacant. Under RCU. */
static inline struct kobjrt_code kobjrt_method_code(Method method)
{
	/* The gate first; pairs with the release in remove_gate(). */
	struct kobjrt_gate *gate = (__force void *)smp_load_acquire(&method->gate);

	if (gate)
		return gate->code;
	/* Pairs with the release in kobjrt_change_apply(). */
	return (struct kobjrt_code){ .imp = smp_load_acquire(&method->imp) };
}

/*
 * Giving a method a new IMP, all in one RCU read-side section: prepare, then
 * under kobjrt_lock check and apply, then finish.
 */
struct kobjrt_change {
	struct kobjrt_code code;
	struct kobjrt_gate *gate;
};

int kobjrt_change_prepare(struct kobjrt_change *change, Class cls, IMP imp,
			  struct module *from);
int kobjrt_change_check(const struct kobjrt_change *change);
void kobjrt_change_apply(struct kobjrt_change *change, Method method);
void kobjrt_change_finish(struct kobjrt_change *change);

void kobjrt_gate_remove(Method method, struct kobjrt_image *image);
void kobjrt_gates_remove(Method method);
Method kobjrt_gate_revoke_one(struct kobjrt_image *image);

#endif /* _KOBJRT_GATE_H */
