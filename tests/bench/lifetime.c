// SPDX-License-Identifier: GPL-2.0-only
/* Weak references, associations, pools and properties, alone and in a crowd. */

#include <linux/vmalloc.h>

#include "bench.h"

#define POOL_SIZE	100
#define SMALL_CROWD	100000
#define LARGE_CROWD	1000000
/* A prime, so that a walk visits all of a crowd, in no order that a table knows. */
#define STRIDE		7919

static id owner, value, other, weak, weak_target, property;
static char key, atomic_key, set_key;

BENCH_LOOP(weak_load, (objc_release(objc_loadWeakRetained(&weak)), 0));
BENCH_LOOP(weak_store, objc_storeWeak(&weak_target, count & 1 ? value : other));
BENCH_LOOP(assoc_get, objc_getAssociatedObject(owner, &key));
BENCH_LOOP(assoc_get_retained, (objc_release(kobjrt_associated(owner, &atomic_key)), 0));
BENCH_LOOP(assoc_set, (objc_setAssociatedObject(other, &set_key, value,
						OBJC_ASSOCIATION_RETAIN_NONATOMIC), 0));
BENCH_LOOP(property_get, (objc_release(kobjrt_strong_load(&property, true)), 0));
BENCH_LOOP(property_set, kobjrt_strong_store(&property, value, true));
BENCH_LOOP(pool_push_pop, (objc_autoreleasePoolPop(objc_autoreleasePoolPush()), 0));

/* With the retain, the release and a share of the pool. */
static void autorelease(unsigned long count)
{
	while (count) {
		unsigned long batch = min_t(unsigned long, count, POOL_SIZE);

		guard(kobjrt_pool)();
		for (count -= batch; batch; batch--)
			objc_retainAutorelease(value);
	}
}

static bool weak_is_set(void)
{
	return weak == value;
}

static bool assoc_is_set(void)
{
	return objc_getAssociatedObject(owner, &key) == value;
}

static int setup(void)
{
	owner = class_createInstance(kobjrt_class(NSObject), 0);
	value = class_createInstance(kobjrt_class(NSObject), 0);
	other = class_createInstance(kobjrt_class(NSObject), 0);
	if (!other || !objc_initWeak(&weak, value))
		return -ENOMEM;
	objc_storeStrong(&property, value);
	return kobjrt_associate(owner, &key, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC,
				GFP_KERNEL) ?:
	       kobjrt_associate(owner, &atomic_key, value, OBJC_ASSOCIATION_RETAIN, GFP_KERNEL);
}

static void teardown(void)
{
	objc_storeStrong(&property, nil);
	objc_release(owner);
	objc_release(other);
	objc_release(value);
}

static struct bench_case cases[] = {
	{ "weak-load", weak_load, .check = weak_is_set },
	{ "weak-store", weak_store },
	{ "assoc-get", assoc_get, .check = assoc_is_set },
	{ "assoc-get-retained", assoc_get_retained },
	{ "assoc-set", assoc_set },
	{ "property-get-atomic", property_get },
	{ "property-set-atomic", property_set },
	{ "pool-push-pop", pool_push_pop },
	{ "autorelease", autorelease },
};

BENCH_GROUP(cases, .setup = setup, .teardown = teardown);

/* Each member of a crowd has a weak reference and an association. */
static struct member {
	id obj, weak;
} *crowd;
static unsigned long crowd_size, position;

static __always_inline struct member *next_member(void)
{
	position += STRIDE;
	if (position >= crowd_size)
		position -= crowd_size;
	return &crowd[position];
}

static __always_inline id store_again(struct member *member)
{
	objc_destroyWeak(&member->weak);
	return objc_storeWeak(&member->weak, member->obj);
}

BENCH_LOOP(crowd_weak_load, (objc_release(objc_loadWeakRetained(&next_member()->weak)), 0));
BENCH_LOOP(crowd_weak_store, store_again(next_member()));
BENCH_LOOP(crowd_assoc_get, objc_getAssociatedObject(next_member()->obj, &key));

static int gather(unsigned long size)
{
	struct member *member;

	position = 0;
	crowd = vcalloc(size, sizeof(*crowd));
	crowd_size = crowd ? size : 0;
	for (member = crowd; member < crowd + crowd_size; member++) {
		member->obj = class_createInstance(kobjrt_class(NSObject), 0);
		if (!objc_initWeak(&member->weak, member->obj) ||
		    kobjrt_associate(member->obj, &key, member->obj, OBJC_ASSOCIATION_ASSIGN,
				     GFP_KERNEL))
			return -ENOMEM;
		cond_resched();
	}
	return crowd ? 0 : -ENOMEM;
}

static void disperse(void)
{
	while (crowd_size) {
		objc_destroyWeak(&crowd[--crowd_size].weak);
		objc_release(crowd[crowd_size].obj);
		cond_resched();
	}
	kobjrt_flush_deallocs();
	vfree(crowd);
}

static int gather_small(void)
{
	return gather(SMALL_CROWD);
}

static int gather_large(void)
{
	return gather(LARGE_CROWD);
}

static struct bench_case small_crowd[] = {
	{ "weak-load-100k", crowd_weak_load },
	{ "weak-store-100k", crowd_weak_store },
	{ "assoc-get-100k", crowd_assoc_get },
};

static struct bench_case large_crowd[] = {
	{ "weak-load-1m", crowd_weak_load, "weak-load-100k" },
	{ "weak-store-1m", crowd_weak_store, "weak-store-100k" },
	{ "assoc-get-1m", crowd_assoc_get, "assoc-get-100k" },
};

BENCH_GROUP(small_crowd, .setup = gather_small, .teardown = disperse);
BENCH_GROUP(large_crowd, .setup = gather_large, .teardown = disperse);
