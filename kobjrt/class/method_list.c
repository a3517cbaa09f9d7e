// SPDX-License-Identifier: GPL-2.0-only
/* Compiled methods, in sorted lists: the class's own last, each category's in front. */

#include <linux/sort.h>

#include "class/method_store.h"

static int compare_methods(const void *a, const void *b)
{
	return compare_sel(((const struct objc_method *)a)->sel, b);
}

static int describe(Method method, Class cls, const struct method_t *source,
		    struct kobjrt_image *image)
{
	struct kobjrt_selector_info *info = kobjrt_selector_get(source->name);

	if (IS_ERR(info))
		return PTR_ERR(info);
	method->sel = info->sel;
	method->cls = cls;
	rcu_read_lock();
	method->signature = kobjrt_method_signature_for(cls, info->sel, source->types,
							image->module);
	rcu_read_unlock();
	return PTR_ERR_OR_ZERO(method->signature);
}

/* A sorted list with a vacant method for each of @source. */
static struct kobjrt_method_list *
list_create(Class cls, const struct method_list_t *source, struct kobjrt_image *image)
{
	u32 i, count = source->header.count;
	struct kobjrt_method_list *list;
	int err = 0;

	list = kvzalloc(struct_size(list, methods, count), GFP_KERNEL);
	if (!list)
		return ERR_PTR(-ENOMEM);
	list->count = count;
	for (i = 0; i < count && !err; i++)
		err = describe(&list->methods[i], cls, &source->entries[i], image);

	sort(list->methods, count, sizeof(*list->methods), compare_methods, NULL);
	for (i = 1; i < count && !err; i++) {
		if (list->methods[i].sel != list->methods[i - 1].sel)
			continue;
		pr_err("%s: " KOBJRT_METHOD_FMT " is listed twice\n", kobjrt_image_name(image),
		       KOBJRT_METHOD_ARGS(cls, list->methods[i].sel));
		err = -EINVAL;
	}
	if (err)
		kvfree(list);
	return err ? ERR_PTR(err) : list;
}

/*
 * An unloaded category leaves its list behind, because somebody may have one of
 * its Methods. Loading it again takes that list over, so cycles cost nothing.
 */
static bool can_reuse(struct kobjrt_method_list *old, struct kobjrt_method_list *list)
{
	u32 i;

	if (old->image || old->count != list->count)
		return false;
	for (i = 0; i < list->count; i++)
		if (old->methods[i].sel != list->methods[i].sel ||
		    old->methods[i].signature != list->methods[i].signature)
			return false;
	return true;
}

/* Uses up @list. Returns the one that is in front now, or NULL without memory. */
static struct kobjrt_method_list *put_in_front(struct class_rw_t *rw,
					       struct kobjrt_method_list *list)
{
	struct kobjrt_method_lists *new, *old = lists_of(rw);
	u32 i, count = old ? old->count : 0;

	new = kzalloc(struct_size(new, lists, count + 1), GFP_KERNEL);
	if (!new) {
		kvfree(list);
		return NULL;
	}
	new->count = 1;
	for (i = 0; i < count; i++) {
		if (!new->lists[0] && can_reuse(old->lists[i], list))
			new->lists[0] = old->lists[i];
		else
			new->lists[new->count++] = old->lists[i];
	}

	if (new->lists[0])
		kvfree(list);
	else
		new->lists[0] = list;
	rcu_assign_pointer(rw->methods, new);
	if (old)
		kfree_rcu(old, rcu);
	return new->lists[0];
}

static int implement(Method method, IMP imp, struct kobjrt_image *image)
{
	struct class_rw_t *rw = kobjrt_rw(method->cls);
	struct kobjrt_change change;
	int err;

	rcu_read_lock();
	err = kobjrt_change_prepare(&change, method->cls, imp, image->module);
	if (!err) {
		raw_spin_lock_irq(&kobjrt_lock);
		kobjrt_change_apply(&change, method);
		WRITE_ONCE(rw->method_count, rw->method_count + 1);
		raw_spin_unlock_irq(&kobjrt_lock);
		kobjrt_change_finish(&change);
		kobjrt_method_changed(method->cls, method->sel);
	}
	rcu_read_unlock();
	return err;
}

/* Give @cls the compiled methods @source, if any, ahead of all that it has. */
int kobjrt_methods_attach(Class cls, const struct method_list_t *source, const char *category,
			  struct kobjrt_image *image)
{
	struct kobjrt_method_list *list;
	int err = 0;
	u32 i;

	lockdep_assert_held(&kobjrt_mutex);
	if (!source)
		return 0;

	list = list_create(cls, source, image);
	if (IS_ERR(list))
		return PTR_ERR(list);
	list = put_in_front(kobjrt_rw(cls), list);
	if (!list)
		return -ENOMEM;
	list->image = image;
	list->category = category;

	for (i = 0; i < list->count && !err; i++)
		err = implement(list_find(list, sel_registerName(source->entries[i].name)),
				source->entries[i].imp, image);
	return err;
}

/* Take back every list that @image attached to @cls. */
void kobjrt_methods_detach(Class cls, struct kobjrt_image *image)
{
	struct kobjrt_method_lists *lists = lists_of(kobjrt_rw(cls));
	u32 i, j;

	lockdep_assert_held(&kobjrt_mutex);

	for (i = 0; lists && i < lists->count; i++) {
		struct kobjrt_method_list *list = lists->lists[i];

		if (list->image != image)
			continue;
		list->image = NULL;
		list->category = NULL;
		for (j = 0; j < list->count; j++) {
			kobjrt_method_vacate(&list->methods[j]);
			kobjrt_method_changed(cls, list->methods[j].sel);
		}
	}
}
