// SPDX-License-Identifier: GPL-2.0-only
/* Attaching a module's categories to their classes, and detaching them. */

#include "class/events.h"
#include "class/method.h"
#include "class/property.h"
#include "loader/loader.h"

static int attach(const struct category_t *category, struct kobjrt_image *image)
{
	const char *name = category->name;
	Class cls = category->cls;
	int err;

	if (!kobjrt_class_is_loaded(cls)) {
		pr_err("%s: category %s is on class %s, which is not registered\n",
		       kobjrt_image_name(image), name, kobjrt_class_label(cls));
		return -ENOENT;
	}
	err = kobjrt_member_set(kobjrt_class_members(cls), KOBJRT_MEMBER_CATEGORY, category,
				(void *)category, kobjrt_guest(image, cls));
	if (err)
		return err;
	trace_kobjrt_category_attach(category, image);
	return kobjrt_methods_attach(cls, category->instance_methods, name, image) ?:
	       kobjrt_methods_attach(__kobjrt_class_of(cls), category->meta_methods, name, image) ?:
	       kobjrt_properties_attach(cls, category->instance_properties, image) ?:
	       kobjrt_properties_attach(__kobjrt_class_of(cls), category->meta_properties, image) ?:
	       kobjrt_synthesise_category(category, image) ?:
	       kobjrt_protocols_attach(cls, category->instance_protocols, image);
}

static void detach(const struct category_t *category, struct kobjrt_image *image)
{
	Class cls = category->cls;

	/* On the module's own class it goes with the class, whose instances need it. */
	if (!kobjrt_class_is_loaded(cls) || kobjrt_pair(cls)->image == image)
		return;
	kobjrt_methods_detach(cls, image);
	kobjrt_methods_detach(__kobjrt_class_of(cls), image);
}

int kobjrt_categories_attach(struct kobjrt_image *image)
{
	const struct category_t *const *category;
	int err = 0;

	kobjrt_for_each_record(category, image, KOBJRT_RECORD_CATEGORIES)
		while (!err && *category)
			err = attach(*category++, image);
	return err;
}

/* Copes with categories that are attached in part, or not at all. */
void kobjrt_categories_detach(struct kobjrt_image *image)
{
	const struct category_t *const *category;

	kobjrt_for_each_record(category, image, KOBJRT_RECORD_CATEGORIES)
		while (*category)
			detach(*category++, image);
}
