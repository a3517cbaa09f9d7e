// SPDX-License-Identifier: GPL-2.0-only
/* The file "handlers": for each class and selector, all that a send can meet. */

#include "debugfs/view.h"
#include "dispatch/intercept.h"

/* The lines about one class and one selector. */
struct answer {
	struct seq_file *m;
	Class cls;
	Method method;		/* the one that a send finds */
	unsigned int implementations;
};

static void start_line(struct answer *answer)
{
	seq_printf(answer->m, "%c%s %s ", kobjrt_side(answer->cls), kobjrt_class_label(answer->cls),
		   kobjrt_selector_label(answer->method->sel));
}

/* Those of one priority that a send to @start meets; for a shadow, only the object's. */
static bool show_hooks_from(struct answer *answer, Class start, int priority)
{
	struct kobjrt_hook *hook;
	u64 rank = KOBJRT_RANK_TOP;
	bool any = false;

	for (; (hook = kobjrt_hook_below(start, answer->method->sel, rank)); rank = hook->rank) {
		if (hook->spec.priority != priority ||
		    (start != answer->cls && !hook->spec.object) ||
		    !kobjrt_hook_applies(hook, start, answer->method))
			continue;
		start_line(answer);
		kobjrt_show_hook(answer->m, hook);
		any = true;
	}
	return any;
}

/* Returns whether there are any. */
static bool show_hooks(struct answer *answer)
{
	struct class_rw_t *shadow;
	bool any = false;

	if (!kobjrt_any_hooks())
		return false;
	for (int priority = KOBJRT_HOOK_OUTERMOST; priority >= KOBJRT_HOOK_REPLACES; priority--) {
		if (!kobjrt_is_meta(answer->cls))
			kobjrt_for_each_shadow(shadow, kobjrt_pair(answer->cls))
				any |= show_hooks_from(answer, shadow->cls, priority);
		any |= show_hooks_from(answer, answer->cls, priority);
	}
	return any;
}

static void show_one(struct answer *answer, Method method, struct kobjrt_gate *gate)
{
	start_line(answer);
	seq_puts(answer->m, answer->implementations++ ? "overrides" : "runs");
	kobjrt_show_class_and_side(answer->m, method->cls);
	kobjrt_show_implementation(answer->m, method, gate);
}

static void show_stack(struct answer *answer, Method method)
{
	struct kobjrt_gate *gate;

	if (!method)
		return;
	for (gate = rcu_dereference(method->gate); gate; gate = READ_ONCE(gate->below))
		show_one(answer, method, gate);
	if (READ_ONCE(method->imp))
		show_one(answer, method, NULL);
}

/* In the order of kobjrt_method_find(). */
static void show_implementations(struct answer *answer)
{
	SEL sel = answer->method->sel;

	for (Class cls = answer->method->cls; cls; cls = cls->superclass) {
		struct kobjrt_method_lists *lists = lists_of(kobjrt_rw(cls));

		for (u32 i = 0; lists && i < lists->count; i++)
			show_stack(answer, list_find(lists->lists[i], sel));
		show_stack(answer, kobjrt_added_find(kobjrt_rw(cls), sel));
	}
}

/* Every class has these, and they would bury the rest. */
static bool is_roots_default(Class cls, Method method)
{
	struct kobjrt_class_pair *owner = kobjrt_pair(method->cls);

	return !owner->depth && owner != kobjrt_pair(cls) && owner->image->module == THIS_MODULE &&
	       !rcu_access_pointer(method->gate);
}

/* If a send to @cls finds @method. */
static void show_answer(struct seq_file *m, Class cls, Method method)
{
	struct answer answer = { m, cls, method };
	bool is_default = is_roots_default(cls, method);

	if ((is_default && !kobjrt_any_hooks()) || kobjrt_method_find(cls, method->sel) != method)
		return;
	if (show_hooks(&answer) || !is_default)
		show_implementations(&answer);
}

static void show_side(struct seq_file *m, Class cls)
{
	Method method;

	for (Class owner = cls; owner; owner = owner->superclass) {
		kobjrt_for_each_method(method, owner) {
			if (seq_has_overflowed(m))
				return;
			show_answer(m, cls, method);
		}
	}
}

static void show_handlers(struct seq_file *m, struct kobjrt_class_pair *pair)
{
	/* Another class may have its name by now. */
	if (pair->state == KOBJRT_CLASS_DISPOSED)
		return;
	show_side(m, pair->rw.cls);
	show_side(m, pair->meta_rw.cls);
}

const struct kobjrt_view kobjrt_handlers_view = { "handlers", show_handlers };
