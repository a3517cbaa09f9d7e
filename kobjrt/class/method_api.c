// SPDX-License-Identifier: GPL-2.0-only
/* The public functions that read and change methods. */

#include "class/events.h"
#include "class/gate.h"
#include "class/hold.h"
#include "lib/context.h"
#include "lib/memory.h"

/**
 * method_getName() - get a method's selector
 * @method: the method
 *
 * Context: Any context.
 * Return: The selector.
 */
SEL method_getName(Method method)
{
	return method ? method->sel : NULL;
}
EXPORT_SYMBOL_GPL(method_getName);

/**
 * method_getTypeEncoding() - get the encoding of a method's result and arguments
 * @method: the method
 *
 * Context: Any context.
 * Return: The encoding, which outlives the method.
 */
const char *method_getTypeEncoding(Method method)
{
	return method ? READ_ONCE(method->signature)->types : NULL;
}
EXPORT_SYMBOL_GPL(method_getTypeEncoding);

IMP __method_getImplementation(Method method, struct module *caller)
{
	struct kobjrt_code code;

	kobjrt_assert_not_nmi();
	if (!method)
		return NULL;

	rcu_read_lock();
	code = kobjrt_method_code(method);
	if (kobjrt_hold_code(caller, code))
		code.imp = NULL;
	rcu_read_unlock();
	return code.imp;
}
EXPORT_SYMBOL_GPL(__method_getImplementation);

void __kobjrt_imp_put(IMP imp, struct module *caller)
{
	kobjrt_assert_not_nmi();
	kobjrt_hold_put_imp(caller, imp);
}
EXPORT_SYMBOL_GPL(__kobjrt_imp_put);

/* Other causes have been logged where they were found. */
static void report(int err, Class cls, SEL sel, struct module *caller)
{
	if (err == -ENOMEM || err == -ENODEV)
		pr_err_ratelimited("%s: cannot change " KOBJRT_METHOD_FMT ": %s\n",
				   caller->name, KOBJRT_METHOD_ARGS(cls, sel),
				   err == -ENOMEM ? "out of memory" :
				   "the method or the IMP has been unloaded");
}

static bool can_add(Class cls, SEL sel, IMP imp)
{
	kobjrt_assert_not_nmi();
	return kobjrt_class_is_loaded(cls) && kobjrt_selector_info(sel) && imp;
}

/* This may be a resolver, whose failure must not be cached as its answer. */
static int add_method(Class cls, SEL sel, IMP imp, const char *types, struct module *caller)
{
	int err = kobjrt_method_add(cls, sel, imp, types, caller);
	Class heir;

	if (err == -ENOMEM)
		kobjrt_for_each_heir(heir, cls)
			kobjrt_class_invalidate(heir, sel, 0);
	return err;
}

BOOL __class_addMethod(Class cls, SEL sel, IMP imp, const char *types,
		       struct module *caller)
{
	int err;

	if (!can_add(cls, sel, imp))
		return NO;

	rcu_read_lock();
	err = add_method(cls, sel, imp, types, caller);
	rcu_read_unlock();
	report(err, cls, sel, caller);
	return !err;
}
EXPORT_SYMBOL_GPL(__class_addMethod);

/* Returns -EAGAIN if the old IMP needs a hold, and there is no @hold for it. */
static int set_implementation(Method method, struct kobjrt_change *change,
			      struct kobjrt_hold *hold, struct kobjrt_code *old)
{
	unsigned long flags;
	int err;

	raw_spin_lock_irqsave(&kobjrt_lock, flags);
	err = kobjrt_method_is_vacant(method) ? -ENODEV : kobjrt_change_check(change);
	if (!err && !hold && kobjrt_method_code(method).image)
		err = -EAGAIN;
	if (!err) {
		*old = kobjrt_method_code(method);
		kobjrt_change_apply(change, method);
	}
	raw_spin_unlock_irqrestore(&kobjrt_lock, flags);
	return err;
}

IMP __method_setImplementation(Method method, IMP imp, struct module *caller)
{
	struct kobjrt_code old = {};
	struct kobjrt_change change;
	struct kobjrt_hold *hold;
	int err;

	kobjrt_assert_not_nmi();
	if (!method || !imp)
		return NULL;

	rcu_read_lock();
	err = kobjrt_change_prepare(&change, method->cls, imp, caller) ?:
	      set_implementation(method, &change, NULL, &old);
	if (err == -EAGAIN) {
		hold = kobjrt_hold_reserve();
		err = hold ? set_implementation(method, &change, hold, &old) : -ENOMEM;
		kobjrt_hold_commit(hold, caller, old);
	}
	kobjrt_change_finish(&change);
	if (!err) {
		kobjrt_method_changed(method->cls, method->sel);
		trace_kobjrt_method_replace(method, caller);
	}
	rcu_read_unlock();

	report(err, method->cls, method->sel, caller);
	return old.imp;
}
EXPORT_SYMBOL_GPL(__method_setImplementation);

IMP __class_replaceMethod(Class cls, SEL sel, IMP imp, const char *types,
			  struct module *caller)
{
	Method method;
	int err;

	if (!can_add(cls, sel, imp))
		return NULL;

	rcu_read_lock();
	do {
		method = kobjrt_method_own(cls, sel);
		err = method ? 0 : add_method(cls, sel, imp, types, caller);
	} while (err == -EEXIST);
	rcu_read_unlock();

	report(err, cls, sel, caller);
	return __method_setImplementation(method, imp, caller);
}
EXPORT_SYMBOL_GPL(__class_replaceMethod);

/* Prepare to give @to what @from does now. */
static int prepare_move(struct kobjrt_change *change, Method to, Method from)
{
	struct kobjrt_code code = kobjrt_method_code(from);

	if (!code.imp)
		return -ENODEV;
	return kobjrt_change_prepare(change, to->cls, code.imp,
				     (code.image ?: kobjrt_pair(from->cls)->image)->module);
}

static int check_move(struct kobjrt_change *change, Method from)
{
	if (kobjrt_method_code(from).imp != change->code.imp)
		return -EAGAIN;
	return kobjrt_change_check(change);
}

static bool is_callers(struct kobjrt_code code, struct module *caller)
{
	return code.image && code.image->module == caller;
}

/*
 * A hook reaches the IMP that it displaces by sending its own old selector, so
 * that must never lead back to the hook: not between the two stores, and not
 * once the displaced IMP's module has gone. Returns the IMP in *@displaced.
 */
static void apply_exchange(struct kobjrt_change *to_a, Method a, struct kobjrt_change *to_b,
			   Method b, struct module *caller, struct kobjrt_code *displaced)
{
	if (is_callers(to_a->code, caller)) {
		swap(to_a, to_b);
		swap(a, b);
	}
	kobjrt_change_apply(to_a, a);
	if (is_callers(to_b->code, caller) && !is_callers(to_a->code, caller)) {
		kobjrt_gate_remove(a, to_b->code.image);
		*displaced = to_a->code;
	}
	kobjrt_change_apply(to_b, b);
}

static int exchange(Method a, Method b, struct module *caller, struct kobjrt_code *displaced)
{
	struct kobjrt_change to_a = {}, to_b = {};
	unsigned long flags;
	int err;

	err = prepare_move(&to_a, a, b) ?: prepare_move(&to_b, b, a);
	if (!err) {
		raw_spin_lock_irqsave(&kobjrt_lock, flags);
		err = check_move(&to_a, b) ?: check_move(&to_b, a);
		if (!err)
			apply_exchange(&to_a, a, &to_b, b, caller, displaced);
		raw_spin_unlock_irqrestore(&kobjrt_lock, flags);
	}
	kobjrt_change_finish(&to_a);
	kobjrt_change_finish(&to_b);
	return err;
}

void __method_exchangeImplementations(Method a, Method b, struct module *caller)
{
	struct kobjrt_code displaced = {};
	struct kobjrt_hold *hold;
	int err;

	kobjrt_assert_not_nmi();
	if (!a || !b || a == b)
		return;

	hold = kobjrt_hold_reserve();
	rcu_read_lock();
	do {
		err = hold ? exchange(a, b, caller, &displaced) : -ENOMEM;
	} while (err == -EAGAIN);
	kobjrt_hold_commit(hold, caller, displaced);
	if (!err) {
		kobjrt_method_changed(a->cls, a->sel);
		kobjrt_method_changed(b->cls, b->sel);
		trace_kobjrt_method_exchange(a, b, caller);
	}
	rcu_read_unlock();
	report(err, a->cls, a->sel, caller);
}
EXPORT_SYMBOL_GPL(__method_exchangeImplementations);
