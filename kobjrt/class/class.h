/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_CLASS_CLASS_H
#define _KOBJRT_CLASS_CLASS_H

#include <linux/rbtree_latch.h>
#include <kobjrt/object.h>

#include "class/cache.h"
#include "class/image.h"
#include "lib/name.h"

/* The part of a class or a metaclass that changes. */
struct class_rw_t {
	const struct class_ro_t *ro;
	Class cls;
	struct kobjrt_class_pair *pair;

	/* The pair's, one load nearer. A metaclass counts none. */
	const Class *ancestors;
	u32 ancestor_count;
	u32 depth;

	/* See method.c. */
	struct kobjrt_method_lists __rcu *methods;
	struct latch_tree_root added_methods;
	struct kobjrt_added_method *last_added_method;
	u32 method_count;

	int version;
	struct hlist_head members;	/* see member.c */
	struct kobjrt_hook_set *hooks;	/* NULL until it has had one */

	/* The root metaclass is among the subclasses of the root class. */
	struct hlist_head subclasses;
	struct hlist_node sibling;	/* for a shadow, among the pair's shadows */

	struct kobjrt_cache_writer cache;
};

enum kobjrt_class_state {
	KOBJRT_CLASS_UNREGISTERED,
	KOBJRT_CLASS_REGISTERED,
	KOBJRT_CLASS_DISPOSED,		/* nameless, and freed once nothing needs it */
};

/* What a class and its metaclass share. */
struct kobjrt_class_pair {
	struct class_rw_t rw, meta_rw;
	struct kobjrt_name name;
	struct kobjrt_image *image;
	union {
		struct list_head image_link;
		struct rcu_head rcu;	/* once it has been unlinked */
	};
	struct hlist_head shadows;	/* of hooked instances; see shadow.c */
	enum kobjrt_class_state state;
	u32 depth;
	/* Counts an object until it dies, even if it takes another class first. */
	struct kobjrt_census __percpu *instances;
	atomic_long_t former_instances;
	void *records;			/* the class itself, if made at run time */
	/* From the root to the class itself. Inline, they would tip a pair into twice the slab. */
	Class *ancestors;
};

#define CLASS_BITS_LOADED 1

static inline struct class_rw_t *kobjrt_rw(Class cls)
{
	return (struct class_rw_t *)(cls->bits - CLASS_BITS_LOADED);
}

static inline struct kobjrt_class_pair *kobjrt_pair(Class cls)
{
	return kobjrt_rw(cls)->pair;
}

static inline bool kobjrt_class_has_rw(Class cls)
{
	return (unsigned long)cls->bits & CLASS_BITS_LOADED;
}

/* False for Nil, and for a class that its module defined but did not register. */
static inline bool kobjrt_class_is_loaded(Class cls)
{
	return !kobjrt_is_nil(cls) && kobjrt_class_has_rw(cls);
}

static inline bool kobjrt_class_is_registered(Class cls)
{
	if (!kobjrt_class_is_loaded(cls))
		return false;
	/* Pairs with the release in kobjrt_class_register(). */
	return smp_load_acquire(&kobjrt_pair(cls)->state) == KOBJRT_CLASS_REGISTERED;
}

static inline bool kobjrt_is_meta(Class cls)
{
	return __kobjrt_class_flags(cls) & KOBJRT_CLASS_META;
}

/* Whether @cls is @ancestor or below it; in constant time, but for metaclasses. */
static __always_inline bool kobjrt_class_descends(Class cls, Class ancestor)
{
	struct class_rw_t *rw = kobjrt_rw(cls);
	u32 depth = kobjrt_rw(ancestor)->depth;

	if (likely(depth < rw->ancestor_count))
		return rw->ancestors[depth] == ancestor;
	if (rw->ancestor_count)
		return false;
	do {
		if (cls == ancestor)
			return true;
		cls = cls->superclass;
	} while (cls);
	return false;
}

static inline const struct class_ro_t *kobjrt_ro(Class cls)
{
	return kobjrt_class_is_loaded(cls) ? kobjrt_rw(cls)->ro : cls->bits;
}

static inline const char *kobjrt_class_label(Class cls)
{
	return kobjrt_class_is_loaded(cls) ? kobjrt_pair(cls)->name.label :
					     kobjrt_ro(cls)->name;
}

/* How many objects have the class now. */
static inline long kobjrt_class_instances(struct kobjrt_class_pair *pair)
{
	return kobjrt_census_read(pair->instances) - atomic_long_read(&pair->former_instances);
}

/* For the log, a method as Objective-C writes it: -[nic nic_reset]. */
#define KOBJRT_METHOD_FMT "%c[%s %s]"
#define KOBJRT_METHOD_ARGS(cls, sel)					\
	kobjrt_is_meta(cls) ? '+' : '-', kobjrt_class_label(cls), kobjrt_selector_label(sel)

int kobjrt_class_create(Class cls, struct kobjrt_image *image);
void kobjrt_class_set_flags(Class cls);
void kobjrt_class_register(Class cls);
void kobjrt_class_dispose(struct kobjrt_class_pair *pair);
void kobjrt_class_forget_former(struct kobjrt_class_pair *pair);
void kobjrt_class_destroy(struct kobjrt_class_pair *pair);
struct kobjrt_class_pair *kobjrt_class_find(const char *name);
bool kobjrt_class_exists(const struct kobjrt_class_pair *pair, u64 hashlen);
bool kobjrt_class_is_visible(struct kobjrt_class_pair *pair, struct module *caller);
void kobjrt_rw_init(struct class_rw_t *rw, Class cls, const struct class_ro_t *ro,
		    struct kobjrt_class_pair *pair);
void kobjrt_rw_invalidate(struct class_rw_t *rw, SEL sel, u32 lost_flags);
void kobjrt_class_invalidate(Class cls, SEL sel, u32 lost_flags);
void kobjrt_classes_invalidate(SEL sel);
Class kobjrt_next_heir(Class heir, Class cls);

/* @cls and all that descend from it, parents first. Under RCU or kobjrt_mutex. */
#define kobjrt_for_each_heir(heir, cls) \
	for (heir = (cls); heir; heir = kobjrt_next_heir(heir, cls))

int kobjrt_class_init(void);
void kobjrt_class_exit(void);

#endif /* _KOBJRT_CLASS_CLASS_H */
