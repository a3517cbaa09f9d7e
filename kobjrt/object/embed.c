// SPDX-License-Identifier: GPL-2.0-only
/*
 * Objects in memory that somebody else owns.
 *
 * However it is ended, such an object goes in two steps. Its dealloc runs, which
 * leaves a husk that still counts references. Once the last of those has gone, and
 * not before, the memory is given back.
 */

#include <linux/xarray.h>

#include "class/shadow.h"
#include "dispatch/forward.h"
#include "lib/context.h"
#include "object/method_list.h"
#include "object/side.h"
#include "object/tenancy.h"

#define FIRST_REPORT	HZ
#define REPORT_INTERVAL	(60 * HZ)

/* The object has the index in place of its size, so that even an NMI can look it up. */
static DEFINE_XARRAY_ALLOC(tenancies);
#define INDEX_SHIFT 3

/* Having this method keeps optional sends from taking their short cut. */
static const struct method_list_t husk_methods =
	METHOD_LIST(METHOD("forwardInvocation:", "v@:@", kobjrt_root_nothing));

__KOBJRT_DEFINE_CLASS(kobjrt_husk, kobjrt_class(NSObject), sizeof(struct kobjrt_object),
		      WITH(instance.methods, &husk_methods));
KOBJRT_MODULE_CLASSES(kobjrt_husk);

struct kobjrt_tenancy *kobjrt_tenancy(id obj)
{
	return xa_load(&tenancies, kobjrt_counted(obj)->size >> INDEX_SHIFT);
}

struct kobjrt_trailer *kobjrt_embedded_trailer(id obj)
{
	return &kobjrt_tenancy(obj)->trailer;
}

size_t kobjrt_embedded_size(id obj)
{
	return kobjrt_tenancy(obj)->room;
}

/* For what only the owner of @obj may do, once. Otherwise NULL. */
struct kobjrt_tenancy *kobjrt_tenancy_of_owner(id obj, const char *verb)
{
	struct kobjrt_tenancy *tenancy;
	const char *why;

	might_sleep();
	if (kobjrt_is_nil(obj))
		return NULL;
	tenancy = kobjrt_is_embedded(obj) ? kobjrt_tenancy(obj) : NULL;
	if (!tenancy)
		why = "it is not embedded, or no longer";
	else if (tenancy->free)
		why = "it has been disowned";
	else if (kobjrt_object_is_dying(obj))
		why = "it is being ended already";
	else
		return tenancy;
	pr_err_ratelimited("cannot %s an object: %s\n", verb, why);
	return NULL;
}

/* Those that are waited for may be in any context, and may free all once they have left. */
void kobjrt_tenancy_wait(struct kobjrt_tenancy *tenancy,
			 bool (*busy)(struct kobjrt_tenancy *tenancy, bool report))
{
	unsigned long next_report = jiffies + FIRST_REPORT;
	bool report = false;

	while (busy(tenancy, report)) {
		schedule_timeout_idle(1);
		report = time_after(jiffies, next_report);
		if (report)
			next_report = jiffies + REPORT_INTERVAL;
	}
}

/* Neither a new hook nor object_setClass() can come between these. */
static Class turn_into_husk(id obj)
{
	Class former;

	mutex_lock(&kobjrt_mutex);
	raw_spin_lock_irq(&kobjrt_stripe(obj)->lock);
	former = __kobjrt_class_of(obj);
	kobjrt_census_enter(kobjrt_pair(kobjrt_class(kobjrt_husk))->instances);
	kobjrt_object_set_isa(obj, kobjrt_class(kobjrt_husk), 0);
	raw_spin_unlock_irq(&kobjrt_stripe(obj)->lock);
	mutex_unlock(&kobjrt_mutex);
	return former;
}

/* The object is marked as dying. */
void kobjrt_tenancy_dealloc(struct kobjrt_tenancy *tenancy)
{
	id obj = tenancy->trailer.obj;

	if (kobjrt_is_husk(obj))
		return;
	if (kobjrt_object_flags(obj) & KOBJRT_CLASS_RCU)
		synchronize_rcu();

	/* The root class's dealloc leaves an embedded object alone. */
	scoped_guard(kobjrt_pool) {
		kobjrt_send(obj, KOBJRT_SEL(dealloc));
		kobjrt_object_strip(obj, true);
	}
	tenancy->former = turn_into_husk(obj);
}

/* The guard does not count the one caller that a chain has let in. */
static bool has_caller(struct kobjrt_tenancy *tenancy, bool report)
{
	return kobjrt_revocation_get_caller(&tenancy->revocation);
}

/* No sender can be using a class that the husk once had, so their modules may go. */
void kobjrt_tenancy_forget_class(struct kobjrt_tenancy *tenancy)
{
	struct kobjrt_class_pair *pair;

	if (!tenancy->former)
		return;
	pair = kobjrt_pair(tenancy->former);
	kobjrt_hook_remove(tenancy->guard);
	kobjrt_tenancy_wait(tenancy, has_caller);
	if (kobjrt_is_shadow(tenancy->former))
		kobjrt_shadows_destroy(kobjrt_shadows_of(tenancy->former));
	kobjrt_object_forget_classes(tenancy->trailer.obj);
	tenancy->former = Nil;
	kobjrt_census_leave(pair->instances);
}

/* The object is a husk, and the caller has the only reference. */
static void vacate(struct kobjrt_tenancy *tenancy)
{
	struct kobjrt_object *husk = kobjrt_counted(tenancy->trailer.obj);

	/* A husk may have stayed in a table until its last release. */
	if (tenancy->rcu && tenancy->revocation.admission != KOBJRT_OPEN)
		synchronize_rcu();
	kobjrt_tenancy_forget_class(tenancy);
	xa_erase(&tenancies, husk->size >> INDEX_SHIFT);

	/* It may have been given associations and hooks since it became a husk. */
	husk->size = sizeof(*husk) | OBJECT_MAY_SLEEP;
	refcount_set(&husk->refs, REFS_DYING);
	objc_destructInstance(&husk->base);

	if (tenancy->free)
		tenancy->free(tenancy->data);
	if (tenancy->image)
		atomic_dec_return_release(&tenancy->image->disowned);
	kfree(tenancy);
}

static bool is_referenced(struct kobjrt_tenancy *tenancy, bool report)
{
	id obj = tenancy->trailer.obj;
	int count = kobjrt_other_refs(obj);

	if (count && report)
		pr_warn("destroying a %s has to wait for %d other reference(s)\n",
			kobjrt_class_label(tenancy->former ?: __kobjrt_class_of(obj)), count);
	return count;
}

void __kobjrt_destroy(id obj)
{
	struct kobjrt_tenancy *tenancy = kobjrt_tenancy_of_owner(obj, "destroy");

	if (!tenancy)
		return;
	kobjrt_mark_dying(obj);
	kobjrt_tenancy_wait(tenancy, is_referenced);
	kobjrt_tenancy_dealloc(tenancy);
	/* Its dealloc may have handed it to somebody. */
	kobjrt_tenancy_wait(tenancy, is_referenced);
	vacate(tenancy);
}
EXPORT_SYMBOL_GPL(__kobjrt_destroy);

void __kobjrt_disown(id obj, void (*free)(const void *data), const void *data,
		     struct module *caller)
{
	struct kobjrt_tenancy *tenancy;

	if (!free)
		return __kobjrt_destroy(obj);
	tenancy = kobjrt_tenancy_of_owner(obj, "disown");
	if (!tenancy)
		return;

	tenancy->free = free;
	tenancy->data = data;
	if (free != kfree && free != kvfree)
		tenancy->image = kobjrt_image_of(caller);
	if (tenancy->image)
		atomic_inc(&tenancy->image->disowned);
	__kobjrt_object_put(obj, true);
}
EXPORT_SYMBOL_GPL(__kobjrt_disown);

static void finish_disowned(struct kobjrt_chore *chore)
{
	struct kobjrt_tenancy *tenancy = container_of(chore, typeof(*tenancy), chore);
	id obj = tenancy->trailer.obj;

	kobjrt_tenancy_dealloc(tenancy);
	if (!kobjrt_other_refs(obj))
		return vacate(tenancy);
	kobjrt_unmark_dying(obj);
	__kobjrt_object_put(obj, false);
}

/* @obj has lost its last reference. Any context. */
void kobjrt_embedded_die(id obj, bool may_sleep)
{
	struct kobjrt_tenancy *tenancy = kobjrt_tenancy(obj);

	if (!tenancy->free) {
		pr_err_ratelimited("an embedded %s was released too often; its owner keeps it\n",
				   kobjrt_class_label(__kobjrt_class_of(obj)));
		refcount_set(&kobjrt_counted(obj)->refs, 1);
		return;
	}

	refcount_set(&kobjrt_counted(obj)->refs, REFS_DYING + 1);
	/* From inside a counted method, this would wait for itself to leave the guard. */
	if (may_sleep && kobjrt_dealloc_has_stack() && list_empty(&tenancy->visits) &&
	    !has_caller(tenancy, false))
		finish_disowned(&tenancy->chore);
	else
		kobjrt_chore_defer(&tenancy->chore, finish_disowned);
}

static int refuse(Class cls, int err, const char *why)
{
	pr_err_ratelimited("cannot embed a %s: %s\n",
			   kobjrt_is_nil(cls) ? "Nil" : kobjrt_class_label(cls), why);
	return err;
}

static int check_place(Class base, Class cls, void *memory, size_t room)
{
	if (!kobjrt_class_is_registered(cls))
		return refuse(cls, -EINVAL, "there is no such class");
	if (!kobjrt_class_is_loaded(base) || !kobjrt_class_descends(cls, base))
		return refuse(cls, -EINVAL, "it is not a kind of the class that was asked for");
	if (!(__kobjrt_class_flags(cls) & KOBJRT_CLASS_COUNTED))
		return refuse(cls, -EINVAL, "its instances are not reference-counted");
	if (IS_ERR_OR_NULL(memory) || !IS_ALIGNED((unsigned long)memory, sizeof(long)))
		return refuse(cls, -EINVAL, "the memory is missing or misaligned");
	if (room < class_getInstanceSize(cls))
		return refuse(cls, -ENOSPC, "there is not enough room");
	return 0;
}

/* A failing -init releases the object, and the errno is in its trailer. */
static int initialise(struct kobjrt_tenancy *tenancy)
{
	id obj = tenancy->trailer.obj, result;

	if (kobjrt_object_flags(obj) & KOBJRT_CLASS_PLAIN_INIT)
		return 0;
	result = kobjrt_send(objc_retain(obj), KOBJRT_SEL(init));
	objc_release(result);
	return result == obj ? 0 : tenancy->trailer.init_error ?: -EINVAL;
}

id __kobjrt_embed(Class base, Class cls, void *memory, size_t room, gfp_t gfp, bool revocable)
{
	struct kobjrt_tenancy *tenancy;
	u32 index;
	id obj;
	int err;

	might_sleep();
	err = check_place(base, cls, memory, room);
	if (err)
		return ERR_PTR(err);

	tenancy = kzalloc(sizeof(*tenancy), gfp);
	if (!tenancy)
		return ERR_PTR(-ENOMEM);
	tenancy->trailer = (struct kobjrt_trailer){ .obj = memory, .gfp = gfp };
	tenancy->room = min_t(size_t, room, U32_MAX);
	tenancy->rcu = __kobjrt_class_flags(cls) & KOBJRT_CLASS_RCU;
	tenancy->revocation.obj = memory;
	raw_spin_lock_init(&tenancy->lock);
	INIT_LIST_HEAD(&tenancy->visits);
	if (xa_alloc(&tenancies, &index, tenancy, XA_LIMIT(0, U32_MAX >> INDEX_SHIFT), gfp)) {
		kfree(tenancy);
		return ERR_PTR(-ENOMEM);
	}

	obj = objc_constructInstance(cls, memset(memory, 0, room));
	if (!obj) {
		kfree(xa_erase(&tenancies, index));
		return ERR_PTR(-EINVAL);
	}
	kobjrt_counted(obj)->size = index << INDEX_SHIFT | OBJECT_IS_EMBEDDED;

	/* The guard comes first, because init may hand the object to other threads. */
	err = revocable ? kobjrt_tenancy_guard(tenancy) : 0;
	if (err)
		/* Without an init there must be no dealloc. */
		tenancy->former = turn_into_husk(obj);
	else
		err = initialise(tenancy);
	if (!err)
		return obj;
	__kobjrt_destroy(obj);
	return ERR_PTR(err);
}
EXPORT_SYMBOL_GPL(__kobjrt_embed);
