// SPDX-License-Identifier: GPL-2.0-only
/*
 * Gates: code in a class whose module may be unloaded before the class is. It
 * gets there through a category, class_addMethod() or a swizzle.
 *
 * No kind of RCU waits for a sender that sleeps inside a method, so such code
 * never enters a bucket. That holds kobjrt_stub_gated instead, or later a chain,
 * and the runtime makes the call itself and counts it. All that happens outside
 * the count is the runtime's own code, which makes this safe on every kernel.
 *
 * The gates of one method are stacked, one at most for each module, so modules
 * can go in any order and what each overrode comes back.
 */

#include "class/gate.h"
#include "lib/memory.h"

/* A class cannot outlive its own module, nor that of any superclass. */
static bool outlives(struct kobjrt_image *image, Class cls)
{
	if (image->module == THIS_MODULE)
		return true;
	while (cls && kobjrt_pair(cls)->image != image)
		cls = cls->superclass;
	return cls;
}

/* @from answers for @imp if that is in the kernel, or in a module that we missed. */
int kobjrt_change_prepare(struct kobjrt_change *change, Class cls, IMP imp,
			  struct module *from)
{
	struct kobjrt_image *image = kobjrt_image_at(imp) ?: kobjrt_image_of(from);

	*change = (struct kobjrt_change){ .code.imp = imp };
	/* The loader may be clearing the range, once init is over. */
	if (data_race(within_module_init((unsigned long)imp, image->module))) {
		pr_err_ratelimited("%s: %ps is __init code and cannot be a method\n",
				   from->name, imp);
		return -EINVAL;
	}
	if (outlives(image, cls))
		return 0;

	change->code.image = image;
	change->gate = kobjrt_zalloc(sizeof(*change->gate));
	return change->gate ? 0 : -ENOMEM;
}

int kobjrt_change_check(const struct kobjrt_change *change)
{
	lockdep_assert_held(&kobjrt_lock);

	return change->code.image && change->code.image->going ? -ENODEV : 0;
}

static struct kobjrt_gate *top_gate(Method method)
{
	return rcu_dereference_protected(method->gate, lockdep_is_held(&kobjrt_lock));
}

static struct kobjrt_gate *gate_of(Method method, struct kobjrt_image *image)
{
	struct kobjrt_gate *gate = top_gate(method);

	while (gate && gate->code.image != image)
		gate = gate->below;
	return gate;
}

static void remove_gate(struct kobjrt_gate *gate)
{
	struct kobjrt_gate *above = top_gate(gate->method);

	if (above == gate) {
		/* Whoever sees no gate sees the IMP that has replaced it. */
		rcu_assign_pointer(gate->method->gate, gate->below);
	} else {
		while (above->below != gate)
			above = above->below;
		WRITE_ONCE(above->below, gate->below);
	}
	list_del_rcu(&gate->image_link);
	kfree_rcu(gate, rcu);
}

/* From the bottom up, so that no sender meets an IMP that was long overridden. */
static void remove_gates_above(Method method, struct kobjrt_gate *kept)
{
	struct kobjrt_gate *top = top_gate(method);

	if (top == kept)
		return;
	while (top->below != kept)
		remove_gate(top->below);
	remove_gate(top);
}

void kobjrt_gate_remove(Method method, struct kobjrt_image *image)
{
	struct kobjrt_gate *gate = gate_of(method, image);

	if (gate)
		remove_gate(gate);
}

void kobjrt_gates_remove(Method method)
{
	remove_gates_above(method, NULL);
}

void kobjrt_change_apply(struct kobjrt_change *change, Method method)
{
	struct kobjrt_gate *own, *gate = change->gate;

	if (!gate) {
		/* Publishes the data that the IMP uses; pairs with kobjrt_method_code(). */
		smp_store_release(&method->imp, change->code.imp);
		kobjrt_gates_remove(method);
		return;
	}

	own = gate_of(method, change->code.image);
	/* Putting an IMP back undoes all that came after it. */
	if (own && own->code.imp == change->code.imp) {
		remove_gates_above(method, own);
		return;
	}

	change->gate = NULL;
	gate->code = change->code;
	WRITE_ONCE(gate->code.image->involved, true);
	gate->method = method;
	gate->below = top_gate(method);
	list_add_rcu(&gate->image_link, &gate->code.image->gates);
	rcu_assign_pointer(method->gate, gate);
	if (own)
		remove_gate(own);
}

void kobjrt_change_finish(struct kobjrt_change *change)
{
	kobjrt_free(change->gate);
}

/* Remove a gate of @image and return its method, or NULL when none is left. */
Method kobjrt_gate_revoke_one(struct kobjrt_image *image)
{
	struct kobjrt_gate *gate;
	Method method = NULL;

	raw_spin_lock_irq(&kobjrt_lock);
	gate = list_first_entry_or_null(&image->gates, typeof(*gate), image_link);
	if (gate) {
		method = gate->method;
		remove_gate(gate);
	}
	raw_spin_unlock_irq(&kobjrt_lock);
	return method;
}
