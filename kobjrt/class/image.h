/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_IMAGE_H
#define _KOBJRT_IMAGE_H

#include <linux/module.h>
#include <linux/rculist.h>

#include "lib/census.h"

/*
 * The runtime's two global locks. Their order is kobjrt_mutex, kobjrt_lock, and
 * no client code runs under either. Readers take neither, but RCU.
 *
 * kobjrt_mutex: which images, classes, declarations and members there are.
 * kobjrt_lock:  a class's methods and flags, gates and holds.
 */
extern struct mutex kobjrt_mutex;
extern raw_spinlock_t kobjrt_lock;

/* What the runtime knows of a module, from before its init until it is freed. */
struct kobjrt_image {
	struct list_head link;
	struct rcu_head rcu;
	struct module *module;
	struct list_head classes;	/* superclasses first */
	struct list_head gates;		/* its code in other modules' classes */
	struct kobjrt_census __percpu *calls;	/* in progress, through those */
	struct list_head added;		/* the methods that were added for that code */
	struct list_head hooks;		/* those that it has added */
	struct hlist_head guests;	/* its members of other modules' classes */
	struct hlist_head protocols;	/* a member for each that it defines */
	atomic_t disowned;		/* embedded objects whose memory it has yet to free */
	bool has_objective_c;
	bool involved;			/* if not, it can go without any waiting */
	bool going;			/* nobody may start to use it */
};

extern struct list_head kobjrt_images;

#define kobjrt_for_each_image(image)					\
	list_for_each_entry_rcu(image, &kobjrt_images, link,		\
				lockdep_is_held(&kobjrt_mutex))

static inline const char *kobjrt_image_name(const struct kobjrt_image *image)
{
	return image->module->name;
}

struct kobjrt_image *kobjrt_image_create(struct module *module);
void kobjrt_image_destroy(struct kobjrt_image *image);
struct kobjrt_image *kobjrt_image_find(const struct module *module);
struct kobjrt_image *kobjrt_image_of(const struct module *module);
struct kobjrt_image *kobjrt_image_at(const void *address);

#endif /* _KOBJRT_IMAGE_H */
