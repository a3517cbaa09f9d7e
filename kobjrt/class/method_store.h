/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a class keeps its methods. For the files method*.c, and for debugfs. */
#ifndef _KOBJRT_METHOD_STORE_H
#define _KOBJRT_METHOD_STORE_H

#include <linux/bsearch.h>

#include "class/gate.h"

struct kobjrt_method_list {
	struct kobjrt_image *image;	/* NULL once that has been unloaded */
	const char *category;		/* its name, in @image; NULL for the class's own */
	u32 count;
	struct objc_method methods[];
};

struct kobjrt_method_lists {
	struct rcu_head rcu;
	u32 count;
	struct kobjrt_method_list *lists[];
};

struct kobjrt_added_method {
	struct objc_method method;
	struct latch_tree_node node;
	struct kobjrt_added_method *previous;
	struct list_head image_link;	/* if it goes before its class does */
};

static inline struct kobjrt_method_lists *lists_of(struct class_rw_t *rw)
{
	return rcu_dereference_check(rw->methods, lockdep_is_held(&kobjrt_mutex));
}

static inline int compare_sel(const void *sel, const void *method)
{
	const void *other = ((const struct objc_method *)method)->sel;

	return sel < other ? -1 : sel > other;
}

static inline Method list_find(struct kobjrt_method_list *list, SEL sel)
{
	return __inline_bsearch(sel, list->methods, list->count,
				sizeof(*list->methods), compare_sel);
}

Method kobjrt_added_find(struct class_rw_t *rw, SEL sel);
void kobjrt_added_untie_all(struct class_rw_t *rw);

struct kobjrt_signature *kobjrt_method_signature_for(Class cls, SEL sel, const char *types,
						     struct module *from);
void kobjrt_method_vacate(Method method);
void kobjrt_method_vacate_locked(Method method);

#endif /* _KOBJRT_METHOD_STORE_H */
