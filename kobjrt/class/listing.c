// SPDX-License-Identifier: GPL-2.0-only
/* The public lists of classes and of the modules that define them. */

#include "class/class.h"
#include "class/hold.h"
#include "lib/copy.h"

/* Returns 1 if @caller can see the class, having stored and held it if asked to. */
static int offer(struct kobjrt_class_pair *pair, Class *slot, struct module *caller)
{
	int seen;

	rcu_read_lock();
	seen = kobjrt_class_is_visible(pair, caller);
	if (seen && slot)
		seen = kobjrt_hold(caller, pair->image, KOBJRT_HOLD_CLASS) ?: 1;
	rcu_read_unlock();
	if (seen > 0 && slot)
		*slot = pair->rw.cls;
	return seen;
}

static int list_classes(Class *buffer, int room, struct module *caller)
{
	struct kobjrt_class_pair *pair;
	struct kobjrt_image *image;
	int seen, count = 0;

	kobjrt_for_each_image(image) {
		list_for_each_entry(pair, &image->classes, image_link) {
			seen = offer(pair, count < room ? &buffer[count] : NULL, caller);
			if (seen < 0)
				goto out_put;
			count += seen;
		}
	}
	return count;

out_put:
	while (count--) {
		__kobjrt_class_put(buffer[count], caller);
		buffer[count] = Nil;
	}
	return seen;
}

int __objc_getClassList(Class *buffer, int room, struct module *caller)
{
	int count;

	mutex_lock(&kobjrt_mutex);
	count = list_classes(buffer, buffer ? room : 0, caller);
	mutex_unlock(&kobjrt_mutex);
	return count;
}
EXPORT_SYMBOL_GPL(__objc_getClassList);

Class *__objc_copyClassList(unsigned int *count, struct module *caller)
{
	struct kobjrt_class_pair *pair;
	struct kobjrt_image *image;
	int found = 0, room = 0;
	Class *classes;

	mutex_lock(&kobjrt_mutex);
	/* All of them: a module's init may finish meanwhile, and reveal more. */
	kobjrt_for_each_image(image)
		list_for_each_entry(pair, &image->classes, image_link)
			room++;
	classes = kvcalloc(room + 1, sizeof(*classes), GFP_KERNEL);
	if (classes)
		found = max(list_classes(classes, room, caller), 0);
	mutex_unlock(&kobjrt_mutex);

	if (count)
		*count = found;
	if (found)
		return classes;
	kvfree(classes);
	return NULL;
}
EXPORT_SYMBOL_GPL(__objc_copyClassList);

static void copy_name(struct kobjrt_copy *copy, const char *name)
{
	name = kobjrt_copy_text(copy, name, strlen(name));
	kobjrt_copy_item(copy, &name);
}

static void list_image_names(struct kobjrt_copy *copy, const void *unused)
{
	struct kobjrt_image *image;

	mutex_lock(&kobjrt_mutex);
	kobjrt_for_each_image(image)
		if (!list_empty(&image->classes))
			copy_name(copy, kobjrt_image_name(image));
	mutex_unlock(&kobjrt_mutex);
}

/**
 * objc_copyImageNames() - list the modules that have classes
 * @count: where to store their number; may be NULL
 *
 * Context: Process context. May sleep.
 * Return: Their names, which are part of the copy, then NULL; NULL without memory.
 */
const char **objc_copyImageNames(unsigned int *count)
{
	return kobjrt_copy(list_image_names, &kobjrt_images, sizeof(char *), count);
}
EXPORT_SYMBOL_GPL(objc_copyImageNames);

static void list_class_names(struct kobjrt_copy *copy, const void *module_name)
{
	struct kobjrt_class_pair *pair;
	struct kobjrt_image *image;

	mutex_lock(&kobjrt_mutex);
	kobjrt_for_each_image(image) {
		if (strcmp(kobjrt_image_name(image), module_name))
			continue;
		list_for_each_entry(pair, &image->classes, image_link)
			if (pair->state == KOBJRT_CLASS_REGISTERED)
				copy_name(copy, pair->name.text);
	}
	mutex_unlock(&kobjrt_mutex);
}

/**
 * objc_copyClassNamesForImage() - list a module's registered classes
 * @image: the module's name
 * @count: where to store their number; may be NULL
 *
 * Unlike the lists of classes, this one keeps no module loaded.
 *
 * Context: Process context. May sleep.
 * Return: Their names, which are part of the copy, then NULL; NULL if there are
 * none, or without memory.
 */
const char **objc_copyClassNamesForImage(const char *image, unsigned int *count)
{
	return kobjrt_copy(list_class_names, image, sizeof(char *), count);
}
EXPORT_SYMBOL_GPL(objc_copyClassNamesForImage);
