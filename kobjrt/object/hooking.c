// SPDX-License-Identifier: GPL-2.0-only
/* Adding a hook to an object, to a class or to everything. */

#include "class/method.h"
#include "class/shadow.h"
#include "object/object.h"
#include "object/side.h"

struct object_hooks {
	struct kobjrt_shadows shadows;
	union {
		struct kobjrt_chore stop;
		struct rcu_head rcu;
	};
};

static void free_object_hooks(struct rcu_head *rcu)
{
	struct object_hooks *hooks = container_of(rcu, typeof(*hooks), rcu);

	kobjrt_shadows_free(&hooks->shadows);
	kfree(hooks);
}

static void stop_object_hooks(struct kobjrt_chore *stop)
{
	struct object_hooks *hooks = container_of(stop, typeof(*hooks), stop);

	kobjrt_shadows_stop(&hooks->shadows);
	call_rcu(&hooks->rcu, free_object_hooks);
}

void kobjrt_shadows_destroy(struct kobjrt_shadows *shadows)
{
	kobjrt_shadows_detach(shadows);
	kobjrt_chore_defer(&container_of(shadows, struct object_hooks, shadows)->stop,
			   stop_object_hooks);
}

/* @obj is being freed. */
void kobjrt_object_forget_hooks(id obj)
{
	Class cls = __kobjrt_class_of(obj);

	if (!kobjrt_is_shadow(cls))
		return;
	kobjrt_object_set_isa(obj, cls->superclass, 0);
	kobjrt_shadows_destroy(kobjrt_shadows_of(cls));
}

/* Returns false if object_setClass() got in first. */
static bool move_to_shadow(id obj, Class shadow)
{
	bool unchanged;

	raw_spin_lock_irq(&kobjrt_stripe(obj)->lock);
	unchanged = __kobjrt_class_of(obj) == shadow->superclass;
	if (unchanged)
		kobjrt_object_set_isa(obj, shadow, ISA_HAS_ASSOCIATIONS);
	raw_spin_unlock_irq(&kobjrt_stripe(obj)->lock);
	return unchanged;
}

/* Once in a shadow an object stays there, since a sender may be reading its cache. */
static struct kobjrt_hook_set *hooks_of_object(id obj)
{
	struct object_hooks *hooks;
	Class cls;

	lockdep_assert_held(&kobjrt_mutex);

	while (!kobjrt_is_shadow(cls = __kobjrt_class_of(obj))) {
		Class shadow;

		hooks = kzalloc(sizeof(*hooks), GFP_KERNEL);
		if (!hooks)
			return NULL;
		kobjrt_hook_set_init(&hooks->shadows.hooks);
		hooks->shadows.object = obj;
		shadow = kobjrt_shadow_get(&hooks->shadows, cls);
		if (shadow)
			kobjrt_cache_reserve(&kobjrt_rw(shadow)->cache,
					     kobjrt_methods_likely_used(cls));
		if (!shadow || !move_to_shadow(obj, shadow))
			kobjrt_shadows_destroy(&hooks->shadows);
		if (!shadow)
			return NULL;
	}
	return kobjrt_rw(cls)->hooks;
}

static struct kobjrt_hook_set *hooks_of_class(Class cls)
{
	struct class_rw_t *rw = kobjrt_rw(cls);
	struct kobjrt_hook_set *set = rw->hooks;

	lockdep_assert_held(&kobjrt_mutex);

	if (set)
		return set;
	set = kzalloc(sizeof(*set), GFP_KERNEL);
	if (!set)
		return NULL;
	kobjrt_hook_set_init(set);
	/* Its contents first; readers depend on the address. */
	smp_store_release(&rw->hooks, set);
	return set;
}

static void invalidate_object(const struct kobjrt_hook *hook, SEL sel)
{
	struct kobjrt_hook_set *set;

	guard(rcu)();
	set = READ_ONCE(hook->set);
	if (set)
		kobjrt_shadows_invalidate(container_of(set, struct kobjrt_shadows, hooks), sel,
					  kobjrt_selector_cost_flags(sel));
}

/* Only a hook that names its selector and its owner takes short cuts away. */
static void invalidate(const struct kobjrt_hook *hook)
{
	const struct kobjrt_hook_spec *spec = &hook->spec;
	SEL sel = spec->sel ?: KOBJRT_EVERY_SELECTOR;

	if (spec->object)
		invalidate_object(hook, sel);
	else if (spec->cls)
		kobjrt_method_changed(spec->cls, sel);
	else
		kobjrt_classes_invalidate(sel);
}

/* Static objects and those on a stack never die, so they could not free a shadow. */
static bool will_die(id obj)
{
	int refs;

	if (!(kobjrt_object_flags(obj) & KOBJRT_CLASS_COUNTED))
		return true;
	refs = refcount_read(&kobjrt_counted(obj)->refs);
	return refs > 0 && !kobjrt_refs_are_dying(refs);
}

static const char *why_not(const struct kobjrt_hook_spec *spec, struct kobjrt_image *image)
{
	if (!spec->handler)
		return "it has no handler";
	if (within_module_init((unsigned long)spec->handler, image->module) ||
	    within_module_init((unsigned long)spec->wants, image->module) ||
	    within_module_init((unsigned long)spec->skipped, image->module) ||
	    within_module_init((unsigned long)spec->release, image->module))
		return "one of its functions is __init code";
	if (image->going)
		return "the module has detached";
	if (spec->priority < KOBJRT_HOOK_REPLACES || spec->priority >
	    (image->module == THIS_MODULE ? KOBJRT_HOOK_OUTERMOST : KOBJRT_HOOK_WATCHES))
		return "there is no such priority";
	if (spec->sel && !kobjrt_selector_info(spec->sel))
		return "there is no such selector";
	if (spec->object && spec->cls)
		return "it is for both an object and a class";
	if ((spec->cls && !kobjrt_class_is_registered(spec->cls)) ||
	    (spec->kind && !kobjrt_class_is_registered(spec->kind)))
		return "the class is not registered";
	if (spec->object && object_isClass(spec->object))
		return "the object is a class; hook its metaclass";
	if (spec->object && !will_die(spec->object))
		return "the object is dying, or is not reference-counted";
	return NULL;
}

static int attach(struct kobjrt_hook *hook)
{
	struct kobjrt_hook_spec *spec = &hook->spec;
	const char *why = why_not(spec, hook->image);
	struct kobjrt_hook_set *set;
	int err = -EINVAL;

	if (!why) {
		set = spec->object ? hooks_of_object(spec->object) :
		      spec->cls ? hooks_of_class(spec->cls) : &kobjrt_global_hooks;
		if (!set)
			return -ENOMEM;
		err = kobjrt_hook_attach(hook, set);
		why = "the selector has " __stringify(KOBJRT_MAX_HOOKS) " there already";
	}
	if (err)
		pr_err_ratelimited("%s: cannot add a hook: %s\n",
				   kobjrt_image_name(hook->image), why);
	else
		invalidate(hook);
	return err;
}

struct kobjrt_hook *__kobjrt_hook_add(const struct kobjrt_hook_spec *spec, struct module *caller)
{
	struct kobjrt_hook *hook;
	int err;

	might_sleep();
	if (!spec)
		return ERR_PTR(-EINVAL);
	if (IS_ERR(spec->object) || IS_ERR(spec->cls))
		return ERR_PTR(-ENODEV);

	hook = kzalloc(sizeof(*hook), GFP_KERNEL);
	if (!hook)
		return ERR_PTR(-ENOMEM);
	hook->spec = *spec;
	hook->image = kobjrt_image_of(caller);
	/* As for a sender, what takes an NSObject takes a proxy too. */
	if (spec->kind == kobjrt_class(NSObject))
		hook->spec.kind = Nil;

	mutex_lock(&kobjrt_mutex);
	err = attach(hook);
	mutex_unlock(&kobjrt_mutex);
	if (err)
		kfree(hook);
	return err ? ERR_PTR(err) : hook;
}
EXPORT_SYMBOL_GPL(__kobjrt_hook_add);

/**
 * kobjrt_hook_refresh() - have a hook asked again about the sends that it turned down
 * @hook: the hook, NULL or an ERR_PTR()
 *
 * Context: Process context. May sleep.
 */
void kobjrt_hook_refresh(struct kobjrt_hook *hook)
{
	guard(mutex)(&kobjrt_mutex);
	if (!IS_ERR_OR_NULL(hook) && READ_ONCE(hook->set))
		invalidate(hook);
}
EXPORT_SYMBOL_GPL(kobjrt_hook_refresh);
