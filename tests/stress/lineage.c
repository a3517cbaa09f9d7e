// SPDX-License-Identifier: GPL-2.0-only
/*
 * Classes that live for a moment. Senders use an instance while its classes gain
 * methods, resolve others, outgrow their caches, and are swapped and disposed of.
 */

#include <linux/delay.h>

#include "stress.h"

#define LAZY_SELECTORS 96

struct stress_founder {
	struct stress_leaf leaf;
	struct stress_track instance_track, class_track;
	int refusals_before;
};

KOBJRT_DECLARE_CLASS(stress_founder, stress_leaf);

STRESS_SELECTOR(NSObject, stress_inherited);
STRESS_SELECTOR(KOBJRT_META(stress_founder), stress_class_inherited);

static SEL lazy_sels[LAZY_SELECTORS];
static struct stress_slot slot;
/* How often a resolver in an interrupt has found no memory. */
static atomic_t refusals;

KOBJRT_METHOD(stress_founder, stress_inherited) { return 1; }
KOBJRT_CLASS_METHOD(stress_founder, stress_class_inherited) { return 1; }

KOBJRT_CLASS_METHOD(stress_founder, kobjrt_resolve_instance_method, SEL, sel)
{
	unsigned int i;

	for (i = 0; lazy_sels[i] != sel; i++)
		if (i == LAZY_SELECTORS - 1)
			return false;

	if (class_addMethod(self, sel, stress_imp(i), kobjrt_types(stress_inherited)))
		stress_count(COUNT_resolver_add, 1);
	else if (!in_task() && !class_getInstanceMethod(self, sel))
		atomic_inc(&refusals);
	return true;
}

KOBJRT_DEFINE_CLASS(stress_founder, KOBJRT_METHODS(stress_inherited),
		    KOBJRT_CLASS_METHODS(stress_class_inherited, kobjrt_resolve_instance_method));
KOBJRT_MODULE_CLASSES(stress_founder);

static void send_lazy(struct stress_founder *founder, struct rnd_state *rnd)
{
	unsigned int i = stress_random(rnd, LAZY_SELECTORS);
	unsigned long seen;

	seen = STRESS_ANSWERS_TO(stress_send(founder, lazy_sels[i]), STRESS_SHORT_BURST);
	if (atomic_read(&refusals) != founder->refusals_before)
		return;
	stress_expect(seen, i % STRESS_ANSWERS + 1, "a resolved method");
	stress_count(COUNT_send_resolved, STRESS_SHORT_BURST);
}

static void send_to(struct stress_founder *founder, struct rnd_state *rnd)
{
	struct kobjrt_object *obj = kobjrt_upcast(NSObject, founder);
	SEL sel = kobjrt_sel(stress_inherited);
	unsigned int length = stress_long_burst(rnd);

	switch (stress_random(rnd, in_nmi() ? 4 : 8)) {
	case 0:
		stress_send_family(obj, rnd);
		break;
	case 1:
		STRESS_CHECK(COUNT_send_new_class, &founder->instance_track,
			     stress_inherited(obj), length);
		break;
	case 2:
		STRESS_CHECK(COUNT_send_new_class, &founder->instance_track,
			     stress_send(obj, sel), length);
		break;
	case 3:
		STRESS_CHECK(COUNT_send_new_class, &founder->class_track,
			     stress_class_inherited(object_getClass(kobjrt_id(obj))), length);
		break;
	default:
		send_lazy(founder, rnd);
	}
}

static void send(struct rnd_state *rnd)
{
	struct kobjrt_object *obj = stress_slot_get(&slot);

	if (obj)
		send_to(kobjrt_cast(stress_founder, obj), rnd);
	kobjrt_release(obj);
}

/* Send a little too, for a machine so busy that nobody else gets to. */
static void pause(struct stress_founder *founder, struct rnd_state *rnd)
{
	unsigned int i;

	fsleep(stress_random(rnd, 8000));
	for (i = 0; i < 8; i++)
		send_to(founder, rnd);
}

static void add(Class cls, SEL sel, struct stress_track *track)
{
	if (!class_addMethod(cls, sel, stress_track_start(track), NULL))
		stress_fail("%s could not be added", sel_getName(sel));
	stress_track_finish(track);
	stress_count(COUNT_change_add, 1);
}

static void move(struct stress_founder *founder, Class cls)
{
	struct stress_track *track = &founder->instance_track;

	if (!class_addMethod(cls, kobjrt_sel(stress_inherited), stress_track_start(track), NULL) ||
	    !object_setClass(kobjrt_id(founder), cls))
		stress_fail("an object could not change its class");
	stress_track_finish(track);
	stress_count(COUNT_set_class, 1);
}

static void dispose(Class cls, u32 first_mask)
{
	if (READ_ONCE(cls->cache.mask) > first_mask)
		stress_count(COUNT_cache_grown, 1);
	if (objc_disposeClassPair(cls))
		stress_fail("a class without instances could not be disposed of");
	stress_count(COUNT_class_disposed, 1);
}

static void live(struct rnd_state *rnd)
{
	Class parent = stress_class_new(kobjrt_class(stress_founder));
	Class child = stress_class_new(parent), sibling = stress_class_new(parent);
	struct kobjrt_object *obj = sibling ? stress_object_new(child) : NULL;
	struct stress_founder *founder = kobjrt_cast(stress_founder, obj);
	u32 first_mask;

	if (!founder) {
		stress_fail("no new class");
		return;
	}
	first_mask = READ_ONCE(child->cache.mask);
	founder->instance_track.period = STRESS_ANSWERS;
	founder->class_track.period = STRESS_ANSWERS;
	founder->refusals_before = atomic_read(&refusals);
	stress_slot_set(&slot, obj);

	pause(founder, rnd);
	add(parent, kobjrt_sel(stress_inherited), &founder->instance_track);
	pause(founder, rnd);
	add(object_getClass((id)parent), kobjrt_sel(stress_class_inherited), &founder->class_track);
	pause(founder, rnd);
	add(child, kobjrt_sel(stress_inherited), &founder->instance_track);
	pause(founder, rnd);
	move(founder, sibling);
	/* Senders may still be searching its cache. */
	dispose(child, first_mask);
	pause(founder, rnd);

	stress_slot_set(&slot, NULL);
	while (refcount_read(&obj->refs) > 1)
		fsleep(1000);
	kobjrt_release_sync(obj);
	dispose(sibling, first_mask);
	dispose(parent, first_mask);
}

static int setup(void)
{
	char name[32];
	unsigned int i;

	for (i = 0; i < LAZY_SELECTORS; i++) {
		snprintf(name, sizeof(name), "stress_lazy_%u", i);
		lazy_sels[i] = sel_registerName(name);
		if (!lazy_sels[i])
			return -ENOMEM;
	}
	return 0;
}

const struct stress_part stress_lineages = {
	.setup = setup,
	.activities = {
		{ send, ANYWHERE, .weight = 6 },
		{ live, IN_TASK, .threads = 1 },
	}
};
