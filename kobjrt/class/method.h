/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_METHOD_H
#define _KOBJRT_METHOD_H

#include "class/class.h"
#include "class/selector.h"
#include "class/signature.h"

/*
 * A Method lives as long as its class. With neither an IMP nor a gate it is
 * vacant: its code has been unloaded, and searches pass over it.
 */
struct objc_method {
	SEL sel;
	struct kobjrt_signature *signature;
	IMP imp;			/* code that outlives the class */
	struct kobjrt_gate __rcu *gate;	/* code that may not, and overrides it */
	Class cls;
};

/* A position among the methods of a class; start with a zeroed one. */
struct kobjrt_method_iter {
	struct kobjrt_method_lists *lists;
	struct kobjrt_added_method *added;
	u32 list, index;
};

Method kobjrt_method_next(Class cls, struct kobjrt_method_iter *iter);

/* The class's own methods, vacant ones too. Under RCU. */
#define kobjrt_for_each_method(method, cls)				\
	for (struct kobjrt_method_iter __iter = {};			\
	     (method = kobjrt_method_next(cls, &__iter));)

static inline bool kobjrt_method_is_vacant(Method method)
{
	/* The gate first; pairs with the release in remove_gate(). */
	return !smp_load_acquire(&method->gate) && !READ_ONCE(method->imp);
}

/* All under RCU. */
Method kobjrt_method_own(Class cls, SEL sel);
Method kobjrt_method_find(Class cls, SEL sel);
void kobjrt_method_changed(Class cls, SEL sel);
int kobjrt_method_add(Class cls, SEL sel, IMP imp, const char *types,
		      struct module *caller);

bool kobjrt_method_is_clients(Class cls, SEL sel);
int kobjrt_methods_attach(Class cls, const struct method_list_t *source, const char *category,
			  struct kobjrt_image *image);
void kobjrt_methods_detach(Class cls, struct kobjrt_image *image);
void kobjrt_methods_revoke(struct kobjrt_image *image);
void kobjrt_methods_remove_added(struct kobjrt_image *image);
u32 kobjrt_selector_cost_flags(SEL sel);
u32 kobjrt_methods_cost_flags(Class cls);
u32 kobjrt_methods_likely_used(Class cls);
void kobjrt_methods_stop(struct class_rw_t *rw);
void kobjrt_methods_free(struct class_rw_t *rw);

#endif /* _KOBJRT_METHOD_H */
