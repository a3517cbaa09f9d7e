// SPDX-License-Identifier: GPL-2.0-only
/*
 * Where a class's ivars go. A C struct has its superclass inside it, so that must have
 * the size that it was built against. Objective-C reads every offset from a variable,
 * so its ivars slide when the superclass has grown.
 */

#include "loader/loader.h"

/* The runtime's own classes, and those made at run time, are as fixed as C's. */
static bool can_slide(Class cls)
{
	if (kobjrt_class_is_loaded(cls) && kobjrt_pair(cls)->records)
		return false;
	return !(kobjrt_ro(__kobjrt_class_of(cls))->flags & RO_FIXED_LAYOUT);
}

static void slide(struct class_ro_t *ro, u32 start)
{
	u32 i, count = ro->ivars ? ro->ivars->header.count : 0;
	u32 distance, alignment = sizeof(long);

	for (i = 0; i < count; i++)
		alignment = max(alignment, 1U << ro->ivars->entries[i].alignment);
	distance = ALIGN(start - ro->instance_start, alignment);

	for (i = 0; i < count; i++)
		*(u32 *)ro->ivars->entries[i].offset += distance;
	ro->instance_start += distance;
	ro->instance_size += distance;
}

/* Once the superclass is loaded. */
int kobjrt_layout_class(Class cls, struct kobjrt_image *image)
{
	const struct class_ro_t *ro = kobjrt_ro(cls);
	Class super = cls->superclass;
	u32 start = super ? kobjrt_ro(super)->instance_size : ro->instance_start;

	if (can_slide(cls)) {
		if (start > ro->instance_start)
			slide((struct class_ro_t *)ro, start);
	} else if (start > ro->instance_start ||
		   (start < ro->instance_start && !can_slide(super))) {
		pr_err("%s: class %s was built against a superclass %s of size %u, but the one in %s has size %u\n",
		       kobjrt_image_name(image), ro->name, kobjrt_class_label(super),
		       ro->instance_start, kobjrt_image_name(kobjrt_pair(super)->image), start);
		return -EINVAL;
	}
	if (ro->instance_size > KOBJRT_MAX_INSTANCE) {
		pr_err("%s: instances of class %s are larger than %d bytes\n",
		       kobjrt_image_name(image), ro->name, KOBJRT_MAX_INSTANCE);
		return -E2BIG;
	}
	return 0;
}

/* Once the module's classes are loaded. Each Objective-C file has one such record. */
int kobjrt_import_ivars(struct kobjrt_image *image)
{
	const struct kobjrt_ivar_import *import;

	kobjrt_for_each_record(import, image, KOBJRT_RECORD_IVARS) {
		image->has_objective_c = true;
		for (; import->offset; import++) {
			Ivar ivar = class_getInstanceVariable(import->cls, import->name);

			if (!ivar) {
				pr_err("%s: class %s has no ivar %s\n", kobjrt_image_name(image),
				       kobjrt_class_label(import->cls), import->name);
				return -ENOENT;
			}
			*import->offset = ivar_getOffset(ivar);
		}
	}
	return 0;
}
