// SPDX-License-Identifier: GPL-2.0-only
/*
 * The modules that were loaded after the runtime. Any of them may own a function
 * that ends up in a class, and the kernel does not tell a module whose an
 * address is.
 */

#include <linux/slab.h>

#include "class/image.h"

/* image.h says what these protect. */
DEFINE_MUTEX(kobjrt_mutex);
DEFINE_RAW_SPINLOCK(kobjrt_lock);
LIST_HEAD(kobjrt_images);

struct kobjrt_image *kobjrt_image_create(struct module *module)
{
	struct kobjrt_image *image = kzalloc(sizeof(*image), GFP_KERNEL);

	if (!image)
		return NULL;
	image->calls = alloc_percpu(struct kobjrt_census);
	if (!image->calls) {
		kfree(image);
		return NULL;
	}
	image->module = module;
	INIT_LIST_HEAD(&image->classes);
	INIT_LIST_HEAD(&image->gates);
	INIT_LIST_HEAD(&image->added);
	INIT_LIST_HEAD(&image->hooks);

	mutex_lock(&kobjrt_mutex);
	list_add_tail_rcu(&image->link, &kobjrt_images);
	mutex_unlock(&kobjrt_mutex);
	return image;
}

static void free_image(struct rcu_head *rcu)
{
	struct kobjrt_image *image = container_of(rcu, typeof(*image), rcu);

	free_percpu(image->calls);
	kfree(image);
}

/* The kernel too waits for a grace period before it frees the module. */
void kobjrt_image_destroy(struct kobjrt_image *image)
{
	mutex_lock(&kobjrt_mutex);
	list_del_rcu(&image->link);
	mutex_unlock(&kobjrt_mutex);
	call_rcu(&image->rcu, free_image);
}

/* The result lives as long as @module, which the caller keeps loaded. */
struct kobjrt_image *kobjrt_image_find(const struct module *module)
{
	struct kobjrt_image *image, *found = NULL;

	rcu_read_lock();
	kobjrt_for_each_image(image) {
		if (image->module == module) {
			found = image;
			break;
		}
	}
	rcu_read_unlock();
	return found;
}

/* The same for a module that is about to own something, which has to have an image. */
struct kobjrt_image *kobjrt_image_of(const struct module *module)
{
	struct kobjrt_image *image = kobjrt_image_find(module);

	WRITE_ONCE(image->involved, true);
	return image;
}

/* Under RCU. NULL for the kernel itself, and for modules older than the runtime. */
struct kobjrt_image *kobjrt_image_at(const void *address)
{
	struct kobjrt_image *image;

	kobjrt_for_each_image(image)
		/* The loader clears the init range, which is all that can change. */
		if (data_race(within_module((unsigned long)address, image->module)))
			return image;
	return NULL;
}
