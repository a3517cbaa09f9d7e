// SPDX-License-Identifier: GPL-2.0-only
/*
 * Shadows: the run-time subclass that a hooked object has all to itself, so that
 * other objects keep their cache.
 *
 * A shadow is little more than a cache. It borrows its class's name, metaclass and
 * count of instances, and has no methods. Clients never get to see one, so whoever
 * traces an object cannot change what its driver finds out about it, and nothing can
 * keep the shadow beyond the object.
 */

#include "class/shadow.h"
#include "lib/memory.h"

struct shadow {
	struct objc_class cls;
	struct class_rw_t rw;
	struct llist_node link;
};

/* They are only ever added, until the object dies. */
#define for_each_shadow(shadow, shadows) \
	llist_for_each_entry(shadow, READ_ONCE((shadows)->classes.first), link)

/* The shadow of @cls for one object, or Nil without memory. Any context but NMI. */
Class kobjrt_shadow_get(struct kobjrt_shadows *shadows, Class cls)
{
	struct class_rw_t *real = kobjrt_rw(cls);
	struct shadow *shadow;
	unsigned long flags;

	for_each_shadow(shadow, shadows)
		if (shadow->cls.superclass == cls)
			return &shadow->cls;

	shadow = kobjrt_zalloc(sizeof(*shadow));
	if (!shadow)
		return Nil;
	shadow->cls.obj = cls->obj;
	shadow->cls.superclass = cls;
	kobjrt_rw_init(&shadow->rw, &shadow->cls, real->ro, real->pair);
	shadow->rw.hooks = &shadows->hooks;

	/* A change of a method or a hook either finds this class or is seen by its searches. */
	raw_spin_lock_irqsave(&kobjrt_lock, flags);
	shadow->cls.cache.flags = (cls->cache.flags & ~shadows->lost_flags) | KOBJRT_CLASS_SHADOW;
	hlist_add_head_rcu(&shadow->rw.sibling, &real->pair->shadows);
	llist_add(&shadow->link, &shadows->classes);
	raw_spin_unlock_irqrestore(&kobjrt_lock, flags);
	return &shadow->cls;
}

/* The object has a new hook for @sel. */
void kobjrt_shadows_invalidate(struct kobjrt_shadows *shadows, SEL sel, u32 lost_flags)
{
	struct shadow *shadow;

	scoped_guard(raw_spinlock_irq, &kobjrt_lock)
		shadows->lost_flags |= lost_flags;
	for_each_shadow(shadow, shadows)
		kobjrt_rw_invalidate(&shadow->rw, sel, lost_flags);
}

/* The object has died. After this, nothing leads from here to its classes. */
void kobjrt_shadows_detach(struct kobjrt_shadows *shadows)
{
	struct shadow *shadow;
	unsigned long flags;

	kobjrt_hook_set_detach(&shadows->hooks);
	raw_spin_lock_irqsave(&kobjrt_lock, flags);
	for_each_shadow(shadow, shadows)
		hlist_del_init_rcu(&shadow->rw.sibling);
	raw_spin_unlock_irqrestore(&kobjrt_lock, flags);
}

/* Then this, in process context. */
void kobjrt_shadows_stop(struct kobjrt_shadows *shadows)
{
	struct shadow *shadow;

	for_each_shadow(shadow, shadows)
		kobjrt_cache_stop(&shadow->rw.cache);
}

/* And this, a grace period later. */
void kobjrt_shadows_free(struct kobjrt_shadows *shadows)
{
	struct shadow *shadow, *next;

	llist_for_each_entry_safe(shadow, next, llist_del_all(&shadows->classes), link) {
		kobjrt_cache_free(&shadow->rw.cache);
		kfree(shadow);
	}
}
