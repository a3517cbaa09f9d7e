// SPDX-License-Identifier: GPL-2.0-only
/*
 * +load and +initialize. Elsewhere +initialize waits for the first message, but
 * that may come from an interrupt, so here it follows +load at once.
 */

#include "class/method.h"
#include "dispatch/frame.h"
#include "loader/loader.h"
#include "object/object.h"

/* No message is sent: each class and each category runs its own. */
static void call_load(Class cls, const struct method_list_t *methods)
{
	struct kobjrt_frame frame = {
		.regs = { (unsigned long)cls, (unsigned long)KOBJRT_SEL(load) },
	};
	u32 i;

	for (i = 0; methods && i < methods->header.count; i++)
		if (!strcmp(methods->entries[i].name, "load"))
			kobjrt_frame_call(&frame, methods->entries[i].imp, 0);
}

void kobjrt_class_initialize(Class cls)
{
	if (kobjrt_method_is_clients(__kobjrt_class_of(cls), KOBJRT_SEL(initialize)))
		kobjrt_send((id)cls, KOBJRT_SEL(initialize));
}

/* Compiled classes come first and stay; client code may change the rest. */
static struct kobjrt_class_pair *next_compiled(struct kobjrt_image *image,
					       struct kobjrt_class_pair *pair)
{
	mutex_lock(&kobjrt_mutex);
	pair = list_prepare_entry(pair, &image->classes, image_link);
	pair = list_next_entry(pair, image_link);
	if (list_entry_is_head(pair, &image->classes, image_link) || pair->records)
		pair = NULL;
	mutex_unlock(&kobjrt_mutex);
	return pair;
}

void kobjrt_image_initialize(struct kobjrt_image *image)
{
	const struct category_t *const *category;
	struct kobjrt_class_pair *pair = NULL;

	while ((pair = next_compiled(image, pair)))
		call_load(pair->rw.cls, pair->meta_rw.ro->methods);
	kobjrt_for_each_record(category, image, KOBJRT_RECORD_CATEGORIES)
		for (; *category; category++)
			call_load((*category)->cls, (*category)->meta_methods);
	while ((pair = next_compiled(image, pair)))
		kobjrt_class_initialize(pair->rw.cls);
}
