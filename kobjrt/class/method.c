// SPDX-License-Identifier: GPL-2.0-only
/* Searching a class's methods, which takes no lock, and passing changes on to its heirs. */

#include "class/declaration.h"
#include "class/events.h"
#include "class/method_store.h"

/* The short cuts that overriding a method rules out. */
static const struct {
	SEL sel;
	u32 flags;
} costs[] = {
	{ KOBJRT_SEL(forwarding_target), KOBJRT_CLASS_PLAIN_FORWARDING },
	{ KOBJRT_SEL(forward_invocation), KOBJRT_CLASS_PLAIN_FORWARDING },
	{ KOBJRT_SEL(init), KOBJRT_CLASS_PLAIN_INIT },
	{ KOBJRT_SEL(retain), KOBJRT_CLASS_PLAIN_REFS },
	{ KOBJRT_SEL(release), KOBJRT_CLASS_PLAIN_REFS },
	{ KOBJRT_SEL(autorelease), KOBJRT_CLASS_PLAIN_REFS },
	{ KOBJRT_SEL(dealloc), KOBJRT_CLASS_PLAIN_DEALLOC | KOBJRT_CLASS_ATOMIC_DEALLOC },
	{ KOBJRT_SEL(cxx_destruct), KOBJRT_CLASS_PLAIN_DEALLOC | KOBJRT_CLASS_ATOMIC_DEALLOC },
};

/* The method that @cls itself has for @sel, categories included. */
Method kobjrt_method_own(Class cls, SEL sel)
{
	struct class_rw_t *rw = kobjrt_rw(cls);
	struct kobjrt_method_lists *lists = lists_of(rw);
	Method method;
	u32 i;

	for (i = 0; lists && i < lists->count; i++) {
		method = list_find(lists->lists[i], sel);
		if (method && !kobjrt_method_is_vacant(method))
			return method;
	}
	method = kobjrt_added_find(rw, sel);
	return method && !kobjrt_method_is_vacant(method) ? method : NULL;
}

/* The method that @cls has or inherits. */
Method kobjrt_method_find(Class cls, SEL sel)
{
	Method method = NULL;

	for (; cls && !method; cls = cls->superclass)
		method = kobjrt_method_own(cls, sel);
	return method;
}

/* Whether @cls answers @sel with anything but a root class's default. */
bool kobjrt_method_is_clients(Class cls, SEL sel)
{
	Method method;
	IMP imp;

	rcu_read_lock();
	method = kobjrt_method_find(cls, sel);
	imp = method ? kobjrt_method_code(method).imp : NULL;
	rcu_read_unlock();
	return imp && !within_module_core((unsigned long)imp, THIS_MODULE);
}

Method kobjrt_method_next(Class cls, struct kobjrt_method_iter *iter)
{
	struct class_rw_t *rw = kobjrt_rw(cls);

	if (!iter->lists && !iter->added)
		iter->lists = lists_of(rw);
	for (; iter->lists && iter->list < iter->lists->count; iter->list++) {
		struct kobjrt_method_list *list = iter->lists->lists[iter->list];

		if (iter->index < list->count)
			return &list->methods[iter->index++];
		iter->index = 0;
	}
	if (iter->added)
		iter->added = iter->added->previous;
	else
		/* Pairs with the release in insert_added(). */
		iter->added = smp_load_acquire(&rw->last_added_method);
	return iter->added ? &iter->added->method : NULL;
}

/* The flags that the methods of @cls itself rule out. */
u32 kobjrt_methods_cost_flags(Class cls)
{
	u32 i, flags = 0;

	for (i = 0; i < ARRAY_SIZE(costs); i++)
		if (kobjrt_method_own(cls, costs[i].sel))
			flags |= costs[i].flags;
	return flags;
}

/* A guess at how many selectors will be sent: few of the root's ever are. */
u32 kobjrt_methods_likely_used(Class cls)
{
	u32 count = kobjrt_is_meta(cls) ? 3 : 4;

	for (; cls && kobjrt_pair(cls)->image->module != THIS_MODULE; cls = cls->superclass)
		count += READ_ONCE(kobjrt_rw(cls)->method_count);
	return count;
}

/* The flags that a method or a hook for @sel rules out. */
u32 kobjrt_selector_cost_flags(SEL sel)
{
	u32 i;

	for (i = 0; i < ARRAY_SIZE(costs); i++)
		if (sel == costs[i].sel)
			return costs[i].flags;
	return 0;
}

/*
 * Finish a change to what @cls does for @sel. No global lock is held, so a
 * change to a root class keeps interrupts off for one heir at a time.
 */
void kobjrt_method_changed(Class cls, SEL sel)
{
	u32 lost = kobjrt_selector_cost_flags(sel);
	Class heir;

	kobjrt_for_each_heir(heir, cls) {
		kobjrt_class_invalidate(heir, sel, lost);
		/* A new resolver has not been asked about the cached misses. */
		if (sel == KOBJRT_SEL(resolve_instance))
			kobjrt_class_invalidate(kobjrt_pair(heir)->rw.cls,
						KOBJRT_UNHANDLED_SELECTORS, 0);
		if (sel == KOBJRT_SEL(resolve_class))
			kobjrt_class_invalidate(heir, KOBJRT_UNHANDLED_SELECTORS, 0);
	}
}

/* What senders of @sel to @cls expect, if anything says so. */
static struct kobjrt_signature *expected_signature(Class cls, SEL sel)
{
	const struct kobjrt_selector *declared = kobjrt_declaration_find(cls, sel);
	Method overridden;

	if (declared)
		return declared->signature;
	overridden = kobjrt_method_find(cls, sel);
	return overridden ? READ_ONCE(overridden->signature) : NULL;
}

/* Under RCU. NULL @types stand for whatever senders expect. */
struct kobjrt_signature *kobjrt_method_signature_for(Class cls, SEL sel, const char *types,
						     struct module *from)
{
	struct kobjrt_signature *sig, *expected = expected_signature(cls, sel);

	if (!types || !*types)
		return expected ?: kobjrt_signature_get("v@:");

	sig = kobjrt_signature_get(types);
	if (IS_ERR(sig) || !expected || kobjrt_signatures_agree(sig, expected))
		return sig;
	pr_err_ratelimited("%s: " KOBJRT_METHOD_FMT
			   " has the signature \"%*pE\", but overrides one of \"%*pE\"\n",
			   from->name, KOBJRT_METHOD_ARGS(cls, sel),
			   KOBJRT_ESCAPED(sig->types), KOBJRT_ESCAPED(expected->types));
	return ERR_PTR(-EINVAL);
}

void kobjrt_method_vacate_locked(Method method)
{
	WRITE_ONCE(method->imp, NULL);
	kobjrt_gates_remove(method);
}

void kobjrt_method_vacate(Method method)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&kobjrt_lock, flags);
	kobjrt_method_vacate_locked(method);
	raw_spin_unlock_irqrestore(&kobjrt_lock, flags);
}

/* Take the code of @image, which is going, out of other modules' classes. */
void kobjrt_methods_revoke(struct kobjrt_image *image)
{
	Method method;

	lockdep_assert_held(&kobjrt_mutex);

	while ((method = kobjrt_gate_revoke_one(image))) {
		kobjrt_method_changed(method->cls, method->sel);
		trace_kobjrt_method_revoke(method, image->module);
	}
}

/* The class is going, so no module's unloading may lead back to it. */
void kobjrt_methods_stop(struct class_rw_t *rw)
{
	Method method;

	kobjrt_for_each_method(method, rw->cls)
		kobjrt_method_vacate(method);
	kobjrt_added_untie_all(rw);
}

void kobjrt_methods_free(struct class_rw_t *rw)
{
	struct kobjrt_method_lists *lists = rcu_dereference_protected(rw->methods, true);
	struct kobjrt_added_method *added, *previous;
	u32 i;

	for (i = 0; lists && i < lists->count; i++)
		kvfree(lists->lists[i]);
	kfree(lists);
	for (added = rw->last_added_method; added; added = previous) {
		previous = added->previous;
		kfree(added);
	}
}
