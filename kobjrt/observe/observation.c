// SPDX-License-Identifier: GPL-2.0-only
/* Starting and ending observations. */

#include <kobjrt/label.h>

#include "observe.h"

#define ALL_FLAGS (KOBJRT_OBSERVE_DEFERRED | KOBJRT_OBSERVE_CHANGES)

/* Which watches and observations are tied to objects. No client code runs under it. */
static DEFINE_MUTEX(observe_mutex);
struct workqueue_struct *kobjrt_observe_queue;

KOBJRT_DEALLOC(kobjrt_watch)
{
	objc_destroyWeak(&self->object);
}

KOBJRT_DEALLOC(kobjrt_observation)
{
	objc_destroyWeak(&self->observer);
	kobjrt_release(self->watch);
	kfree(self->old);
}

KOBJRT_DEFINE_CLASS(kobjrt_watch, KOBJRT_METHODS(dealloc));
KOBJRT_DEFINE_CLASS(kobjrt_observation, KOBJRT_METHODS(dealloc));
KOBJRT_MODULE_CLASSES(kobjrt_watch, kobjrt_observation, kobjrt_tether);

/* The same for each name, and for good, whichever class declares the property. */
static const void *key_of(const struct kobjrt_property_info *property)
{
	return property->name;
}

/* @obj is nil if it has died. */
static void leave_watch(struct kobjrt_watch *watch, id obj)
{
	lockdep_assert_held(&observe_mutex);

	if (--watch->members)
		return;
	kobjrt_hook_remove_nowait(watch->hook);
	kobjrt_tether_untie(obj, key_of(watch->property), kobjrt_id(watch));
}

/* For an observation that has been stopped. */
static void tidy(struct kobjrt_observation *observation)
{
	struct kobjrt_watch *watch = observation->watch;
	id observer = objc_loadWeakRetained(&observation->observer);
	id obj = objc_loadWeakRetained(&watch->object);

	mutex_lock(&observe_mutex);
	kobjrt_tether_untie(observer, watch, kobjrt_id(observation));
	leave_watch(watch, obj);
	mutex_unlock(&observe_mutex);

	objc_release(obj);
	objc_release(observer);
	module_put(THIS_MODULE);
}

static void tidy_in_worker(struct work_struct *work)
{
	struct kobjrt_observation *observation = container_of(work, typeof(*observation), tidy);

	tidy(observation);
	kobjrt_release(observation);
}

static void end_observation(id observation)
{
	if (kobjrt_observation_stop((void *)observation))
		tidy((void *)observation);
}

static void end_watch(id watch)
{
	struct kobjrt_observation *observation;

	kobjrt_for_each_observation(observation, (void *)watch)
		end_observation(kobjrt_id(observation));
}

static struct kobjrt_watch *create_watch(id obj, const struct kobjrt_property_info *property)
{
	KOBJRT_AUTO(kobjrt_watch, watch, kobjrt_new(kobjrt_watch, GFP_KERNEL));
	int err;

	if (IS_ERR(watch))
		return_ptr(watch);
	watch->cls = object_getClass(obj);
	watch->property = property;
	raw_spin_lock_init(&watch->lock);
	INIT_LIST_HEAD(&watch->observations);

	watch->hook = kobjrt_hook_add(&(struct kobjrt_hook_spec){
		.object = obj,
		.sel = property->setter,
		.handler = kobjrt_watch_handler,
		.release = kobjrt_release_data,
		.data = watch,
	});
	if (IS_ERR(watch->hook))
		return ERR_CAST(watch->hook);
	kobjrt_retain(watch);

	err = PTR_ERR_OR_ZERO(__kobjrt_weak_store(&watch->object, obj)) ?:
	      kobjrt_tether_tie(obj, key_of(property), kobjrt_id(watch), end_watch);
	if (!err)
		return_ptr(watch);
	kobjrt_hook_remove_nowait(watch->hook);
	return ERR_PTR(err);
}

static int refuse(id obj, const char *key, int err, const char *why)
{
	pr_err_ratelimited("cannot observe \"%*pE\" of a %s: %s\n", KOBJRT_ESCAPED(key),
			   kobjrt_label_of_class(object_getClass(obj)), why);
	return err;
}

static bool is_observing(id observer, struct kobjrt_watch *watch)
{
	KOBJRT_AUTO(kobjrt_observation, observation, kobjrt_tether_get(observer, watch));
	bool ended;

	if (!observation)
		return false;
	raw_spin_lock_irq(&watch->lock);
	ended = observation->ended;
	raw_spin_unlock_irq(&watch->lock);
	return !ended;
}

static int join_watch(struct kobjrt_observation *observation, id observer, id obj,
		      const struct kobjrt_property_info *property)
{
	struct kobjrt_watch *watch;
	int err;

	guard(mutex)(&observe_mutex);
	watch = kobjrt_tether_get(obj, key_of(property)) ?: create_watch(obj, property);
	if (IS_ERR(watch))
		return PTR_ERR(watch);
	observation->watch = watch;
	if (!kobjrt_watch_suits(watch, property) || property->setter != watch->property->setter)
		return refuse(obj, property->name, -EBUSY,
			      "it is still observed as a former class declared it");
	if (is_observing(observer, watch))
		return refuse(obj, property->name, -EEXIST, "the observer does so already");

	watch->members++;
	/* Before the tether, by which another task could find it and end it. */
	scoped_guard(raw_spinlock_irq, &watch->lock) {
		list_add_tail(&kobjrt_retain(observation)->link, &watch->observations);
	}
	/* Or rmmod would wait for objects that it knows nothing of. */
	__module_get(THIS_MODULE);

	err = kobjrt_tether_tie(observer, watch, kobjrt_id(observation), end_observation);
	if (err && kobjrt_observation_stop(observation)) {
		leave_watch(watch, obj);
		module_put(THIS_MODULE);
	}
	return err;
}

static struct kobjrt_observation *create_observation(id observer, unsigned int flags, void *context)
{
	KOBJRT_AUTO(kobjrt_observation, observation, kobjrt_new(kobjrt_observation, GFP_KERNEL));

	if (IS_ERR(observation))
		return_ptr(observation);
	observation->flags = flags;
	observation->context = context;
	init_completion(&observation->gone);
	INIT_WORK(&observation->tidy, tidy_in_worker);
	INIT_WORK(&observation->deliver, kobjrt_observation_deliver);

	if (flags & KOBJRT_OBSERVE_DEFERRED) {
		observation->old = kmalloc(sizeof(*observation->old), GFP_KERNEL);
		if (!observation->old)
			return ERR_PTR(-ENOMEM);
	}
	if (IS_ERR(__kobjrt_weak_store(&observation->observer, observer)))
		return ERR_PTR(-ENOMEM);
	if (!READ_ONCE(observation->observer))
		return ERR_PTR(-ENODEV);
	return_ptr(observation);
}

int __kobjrt_observe(id observer, id obj, const char *key, unsigned int flags, void *context)
{
	const struct kobjrt_property_info *property;
	struct kobjrt_observation *observation;
	int err;

	might_sleep();
	if (kobjrt_is_nil(observer) || kobjrt_is_nil(obj))
		return -ENODEV;
	if (!key || flags & ~ALL_FLAGS)
		return refuse(obj, key ?: "", -EINVAL, key ? "unknown flags" : "no key");
	property = kobjrt_property_find(object_getClass(obj), key);
	if (!property)
		return refuse(obj, key, -ENOENT, "it has no such property");
	if (!property->setter)
		return refuse(obj, key, -EPERM, "the property has no setter");
	if (!kobjrt_responds(observer, kobjrt_value_changed))
		return refuse(obj, key, -EOPNOTSUPP, "the observer has no kobjrt_value_changed");

	observation = create_observation(observer, flags, context);
	err = PTR_ERR_OR_ZERO(observation) ?: join_watch(observation, observer, obj, property);
	kobjrt_release(observation);
	return err;
}
EXPORT_SYMBOL_GPL(__kobjrt_observe);

static struct kobjrt_observation *find_observation(id observer, id obj, const char *key,
						   bool may_sleep)
{
	const struct kobjrt_property_info *property;
	struct kobjrt_observation *observation;
	struct kobjrt_watch *watch;

	property = kobjrt_property_find(object_getClass(obj), key);
	/* It may have gone, with a category or a change of class. Its name is a selector's. */
	if (!property && !(key && may_sleep))
		return NULL;
	watch = kobjrt_tether_get(obj, property ? key_of(property) :
						  sel_getName(sel_registerName(key)));
	observation = watch ? kobjrt_tether_get(observer, watch) : NULL;
	kobjrt_release(watch);
	return observation;
}

int __kobjrt_unobserve(id observer, id obj, const char *key)
{
	bool in_observer = kobjrt_in_observer();

	KOBJRT_AUTO(kobjrt_observation, observation,
		    find_observation(observer, obj, key, !in_observer));
	bool stopped = observation && kobjrt_observation_stop(observation);

	might_sleep_if(!in_observer);
	if (stopped && in_observer)
		queue_work(kobjrt_observe_queue, &kobjrt_retain(observation)->tidy);
	else if (stopped)
		tidy(observation);
	if (observation && !in_observer) {
		wait_for_completion(&observation->gone);
		/* For any other waiter: complete_all() is not for interrupts on PREEMPT_RT. */
		complete(&observation->gone);
	}
	return stopped ? 0 : -ENOENT;
}
EXPORT_SYMBOL_GPL(__kobjrt_unobserve);

static int __init observe_init(void)
{
	kobjrt_observe_queue = alloc_workqueue(KBUILD_MODNAME, WQ_UNBOUND, 0);
	return kobjrt_observe_queue ? 0 : -ENOMEM;
}
module_init(observe_init);

static void __exit observe_exit(void)
{
	destroy_workqueue(kobjrt_observe_queue);
}
module_exit(observe_exit);

MODULE_DESCRIPTION("Key-value observing for kobjrt objects");
MODULE_LICENSE("GPL");
