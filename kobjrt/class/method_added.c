// SPDX-License-Identifier: GPL-2.0-only
/*
 * The methods from class_addMethod(). They come one at a time and from any
 * context, so they are in a tree that needs no resizing.
 */

#include "class/events.h"
#include "class/method_store.h"
#include "lib/memory.h"

static Method node_method(struct latch_tree_node *node)
{
	return &container_of(node, struct kobjrt_added_method, node)->method;
}

static __always_inline int compare_node(void *sel, struct latch_tree_node *node)
{
	return compare_sel(sel, node_method(node));
}

static __always_inline bool node_less(struct latch_tree_node *a, struct latch_tree_node *b)
{
	return compare_node(node_method(a)->sel, b) < 0;
}

static const struct latch_tree_ops tree_ops = { .less = node_less, .comp = compare_node };

Method kobjrt_added_find(struct class_rw_t *rw, SEL sel)
{
	struct latch_tree_node *node = latch_tree_find(sel, &rw->added_methods, &tree_ops);

	return node ? node_method(node) : NULL;
}

static Method insert_added(struct class_rw_t *rw, struct kobjrt_added_method *added)
{
	lockdep_assert_held(&kobjrt_lock);

	latch_tree_insert(&added->node, &rw->added_methods, &tree_ops);
	INIT_LIST_HEAD(&added->image_link);
	added->previous = rw->last_added_method;
	/* Pairs with the acquire in kobjrt_method_next(). */
	smp_store_release(&rw->last_added_method, added);
	WRITE_ONCE(rw->method_count, rw->method_count + 1);
	return &added->method;
}

/* Have an added method go with @image, whatever its IMP is by then; NULL for never. */
static void tie_added(Method method, struct kobjrt_image *image)
{
	struct kobjrt_added_method *added = container_of(method, typeof(*added), method);

	lockdep_assert_held(&kobjrt_lock);

	list_del_init(&added->image_link);
	if (image)
		list_add(&added->image_link, &image->added);
}

/* Returns -EEXIST, and logs nothing, if @cls has a method for @sel. */
int kobjrt_method_add(Class cls, SEL sel, IMP imp, const char *types,
		      struct module *caller)
{
	struct kobjrt_added_method *added;
	struct kobjrt_signature *sig;
	struct kobjrt_change change;
	unsigned long flags;
	Method method;
	int err;

	if (kobjrt_method_own(cls, sel))
		return -EEXIST;
	sig = kobjrt_method_signature_for(cls, sel, types, caller);
	err = PTR_ERR_OR_ZERO(sig) ?: kobjrt_change_prepare(&change, cls, imp, caller);
	if (err)
		return err;
	added = kobjrt_zalloc(sizeof(*added));
	if (!added) {
		kobjrt_change_finish(&change);
		return -ENOMEM;
	}
	added->method.sel = sel;
	added->method.cls = cls;
	added->method.signature = sig;

	raw_spin_lock_irqsave(&kobjrt_lock, flags);
	err = kobjrt_method_own(cls, sel) ? -EEXIST : kobjrt_change_check(&change);
	if (!err) {
		method = kobjrt_added_find(kobjrt_rw(cls), sel);
		if (!method) {
			method = insert_added(kobjrt_rw(cls), added);
			added = NULL;
		}
		WRITE_ONCE(method->signature, sig);
		tie_added(method, change.code.image);
		kobjrt_change_apply(&change, method);
	}
	raw_spin_unlock_irqrestore(&kobjrt_lock, flags);

	kobjrt_free(added);
	kobjrt_change_finish(&change);
	if (err)
		return err;
	kobjrt_method_changed(cls, sel);
	trace_kobjrt_method_add(method, caller);
	return 0;
}

static Method remove_one_added(struct kobjrt_image *image)
{
	struct kobjrt_added_method *added;

	raw_spin_lock_irq(&kobjrt_lock);
	added = list_first_entry_or_null(&image->added, typeof(*added), image_link);
	if (added) {
		tie_added(&added->method, NULL);
		kobjrt_method_vacate_locked(&added->method);
	}
	raw_spin_unlock_irq(&kobjrt_lock);
	return added ? &added->method : NULL;
}

/* Take back the methods that were added for the code of @image. */
void kobjrt_methods_remove_added(struct kobjrt_image *image)
{
	Method method;

	lockdep_assert_held(&kobjrt_mutex);

	while ((method = remove_one_added(image)))
		kobjrt_method_changed(method->cls, method->sel);
}

void kobjrt_added_untie_all(struct class_rw_t *rw)
{
	struct kobjrt_added_method *added;

	for (added = rw->last_added_method; added; added = added->previous) {
		raw_spin_lock_irq(&kobjrt_lock);
		tie_added(&added->method, NULL);
		raw_spin_unlock_irq(&kobjrt_lock);
	}
}
