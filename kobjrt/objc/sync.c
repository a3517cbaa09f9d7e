// SPDX-License-Identifier: GPL-2.0-only
/* @synchronized: a recursive mutex for an object, which exists while it is wanted. */

#include <linux/hash.h>
#include <linux/sched.h>

#include "objc.h"

#define BUCKET_BITS 6

struct monitor {
	struct hlist_node link;
	id obj;
	unsigned int users;		/* entries, made and awaited; under the bucket's lock */
	struct mutex mutex;
	struct task_struct *owner;
	unsigned int depth;
};

static struct bucket {
	spinlock_t lock;		/* the list, and who uses the spare */
	struct hlist_head monitors;
	struct monitor spare;		/* so that most entries allocate nothing */
} ____cacheline_aligned_in_smp buckets[1 << BUCKET_BITS];

static struct bucket *bucket_of(id obj)
{
	return &buckets[hash_ptr(obj, BUCKET_BITS)];
}

static void init_monitor(struct monitor *monitor)
{
	mutex_init(&monitor->mutex);
	/* One mutex stands for one object after another, so their order means nothing. */
	lockdep_set_novalidate_class(&monitor->mutex);
}

static struct monitor *find(struct bucket *bucket, id obj)
{
	struct monitor *monitor;

	lockdep_assert_held(&bucket->lock);

	hlist_for_each_entry(monitor, &bucket->monitors, link)
		if (monitor->obj == obj)
			break;
	return monitor;
}

/* May use up *@fresh. Returns NULL if it needs one, and there is none. */
static struct monitor *try_to_use(id obj, struct monitor **fresh)
{
	struct bucket *bucket = bucket_of(obj);
	struct monitor *monitor;

	spin_lock(&bucket->lock);
	monitor = find(bucket, obj);
	if (!monitor) {
		monitor = bucket->spare.users ? xchg(fresh, NULL) : &bucket->spare;
		if (monitor) {
			monitor->obj = obj;
			hlist_add_head(&monitor->link, &bucket->monitors);
		}
	}
	if (monitor)
		monitor->users++;
	spin_unlock(&bucket->lock);
	return monitor;
}

/**
 * objc_sync_enter() - enter a synchronized block
 * @obj: the object to lock; for nil this does nothing
 *
 * Context: Process context. May sleep.
 * Return: 0.
 */
int objc_sync_enter(id obj)
{
	struct monitor *monitor, *fresh = NULL;

	might_sleep();
	if (kobjrt_is_nil(obj))
		return 0;
	while (!(monitor = try_to_use(obj, &fresh))) {
		/* The compiler's code goes on whatever this returns. */
		fresh = kzalloc(sizeof(*fresh), GFP_KERNEL | __GFP_NOFAIL);
		init_monitor(fresh);
	}
	if (unlikely(fresh))
		kfree(fresh);

	if (READ_ONCE(monitor->owner) != current) {
		mutex_lock(&monitor->mutex);
		WRITE_ONCE(monitor->owner, current);
	}
	monitor->depth++;
	return 0;
}
EXPORT_SYMBOL_GPL(objc_sync_enter);

/**
 * objc_sync_exit() - leave a synchronized block
 * @obj: as given to objc_sync_enter()
 *
 * Context: The task that entered it.
 * Return: 0, or -EPERM with a line in the log if it is not inside.
 */
int objc_sync_exit(id obj)
{
	struct bucket *bucket = bucket_of(obj);
	struct monitor *monitor;
	bool inside, unused;

	if (kobjrt_is_nil(obj))
		return 0;

	spin_lock(&bucket->lock);
	monitor = find(bucket, obj);
	inside = monitor && READ_ONCE(monitor->owner) == current;
	if (inside && !--monitor->depth) {
		WRITE_ONCE(monitor->owner, NULL);
		/* Under the lock, or the next user could free the mutex during this. */
		mutex_unlock(&monitor->mutex);
	}
	unused = inside && !--monitor->users;
	if (unused)
		hlist_del(&monitor->link);
	spin_unlock(&bucket->lock);

	if (unused && monitor != &bucket->spare)
		kfree(monitor);
	if (!inside)
		pr_err_ratelimited("%pS unlocks an object that it has not locked\n",
				   __builtin_return_address(0));
	return inside ? 0 : -EPERM;
}
EXPORT_SYMBOL_GPL(objc_sync_exit);

void __init kobjrt_sync_init(void)
{
	for (struct bucket *bucket = buckets; bucket < buckets + ARRAY_SIZE(buckets); bucket++) {
		spin_lock_init(&bucket->lock);
		init_monitor(&bucket->spare);
	}
}
