// SPDX-License-Identifier: GPL-2.0-only
/* Weak references and associations, read while their objects lose the last reference. */

#include <linux/hrtimer.h>
#include <kobjrt/compat.h>

#include "stress.h"

#define PLACES		2
#define LOADS_PER_STEP	32
#define MAX_AMBUSH_NS	(400 * NSEC_PER_USEC)

struct stress_mortal { struct kobjrt_object obj; };
/* Its dealloc may sleep, so it can be dying for a long time. */
struct stress_lingerer { struct stress_mortal mortal; bool dead; };

KOBJRT_DECLARE_CLASS(stress_mortal, NSObject);
KOBJRT_DECLARE_CLASS(stress_lingerer, stress_mortal);

KOBJRT_DEALLOC(stress_lingerer)
{
	self->dead = true;
}

KOBJRT_DEFINE_CLASS(stress_mortal);
KOBJRT_DEFINE_CLASS(stress_lingerer, KOBJRT_METHODS(dealloc));
KOBJRT_MODULE_CLASSES(stress_mortal, stress_lingerer);

static struct place {
	id owner;
	id weak;
} places[PLACES];

/* Has an association for each place. */
static id host;

static struct place *any_place(struct rnd_state *rnd)
{
	return &places[stress_random(rnd, PLACES)];
}

static id new_mortal(struct rnd_state *rnd)
{
	return class_createInstance(stress_random(rnd, 4) ? kobjrt_class(stress_mortal) :
							    kobjrt_class(stress_lingerer), 0);
}

static void hand_over(struct place *place, id obj)
{
	id old = xchg(&place->owner, obj);

	if (old)
		stress_count(COUNT_weak_orphaned, 1);
	objc_release(old);
}

static void orphan(struct rnd_state *rnd)
{
	hand_over(any_place(rnd), nil);
}

/* The old object dies either in its slot, or just after it has left. */
static void replace(struct rnd_state *rnd)
{
	struct place *place = any_place(rnd);
	id obj = new_mortal(rnd);

	if (stress_random(rnd, 2))
		hand_over(place, nil);
	if (!obj || objc_storeWeak(&place->weak, obj) != obj)
		stress_fail("no new weak reference");
	hand_over(place, obj);
	stress_count(COUNT_weak_stored, 1);
}

static void associate(struct rnd_state *rnd)
{
	id obj = stress_random(rnd, 4) ? new_mortal(rnd) : nil;

	if (kobjrt_associate(host, any_place(rnd), obj, OBJC_ASSOCIATION_RETAIN, GFP_KERNEL))
		stress_fail("no new association");
	objc_release(obj);
	stress_count(COUNT_association_set, 1);
}

/* Uses up a reference. Memory that has been freed is for KASAN to find. */
static bool examine(id obj)
{
	struct stress_lingerer *lingerer = kobjrt_cast(stress_lingerer, obj);

	if (obj && (!kobjrt_cast(stress_mortal, obj) || (lingerer && lingerer->dead)))
		stress_fail("got a reference to a dead object");
	objc_release(obj);
	return obj;
}

static void load(struct rnd_state *rnd)
{
	struct place *place = any_place(rnd);
	unsigned int alive = 0;

	while (alive < LOADS_PER_STEP && examine(objc_loadWeakRetained(&place->weak)))
		alive++;
	stress_count(COUNT_weak_alive, alive);
	stress_count(COUNT_weak_nil, alive < LOADS_PER_STEP);
	stress_count(COUNT_association_got, examine(kobjrt_associated(host, place)));
}

/*
 * A load is open to harm for a few instructions, and a death takes thousands. So
 * interrupt a run of loads, and in the interrupt put another object where the
 * dead one was.
 */
struct ambush {
	struct hrtimer timer;
	struct stress_mortal memory;
	id decoy;
};

static enum hrtimer_restart spring(struct hrtimer *timer)
{
	struct ambush *ambush = container_of(timer, typeof(*ambush), timer);
	bool last = refcount_read(&ambush->memory.obj.refs) == 1;

	kobjrt_release(&ambush->memory);
	if (last) {
		ambush->decoy = objc_constructInstance(kobjrt_class(NSObject), &ambush->memory);
		stress_count(COUNT_weak_ambushed, 1);
	}
	return HRTIMER_NORESTART;
}

static void load_into_ambush(struct rnd_state *rnd)
{
	struct ambush ambush = {};
	id weak;

	if (!objc_initWeak(&weak, objc_constructInstance(kobjrt_class(stress_mortal),
							 &ambush.memory)))
		stress_fail("no new weak reference");
	hrtimer_setup_on_stack(&ambush.timer, spring, CLOCK_MONOTONIC,
			       HRTIMER_MODE_REL_PINNED_HARD);

	migrate_disable();
	hrtimer_start(&ambush.timer, stress_random(rnd, MAX_AMBUSH_NS),
		      HRTIMER_MODE_REL_PINNED_HARD);
	while (examine(objc_loadWeakRetained(&weak)))
		;
	migrate_enable();

	hrtimer_cancel(&ambush.timer);
	destroy_hrtimer_on_stack(&ambush.timer);
	objc_release(ambush.decoy);
	objc_destroyWeak(&weak);
}

static int setup(void)
{
	host = class_createInstance(kobjrt_class(NSObject), 0);
	return host ? 0 : -ENOMEM;
}

static void teardown(void)
{
	struct place *place;

	objc_release(host);
	for (place = places; place < places + PLACES; place++) {
		objc_release(place->owner);
		if (examine(objc_loadWeakRetained(&place->weak)))
			stress_fail("an object outlived its last owner");
		objc_destroyWeak(&place->weak);
	}
}

const struct stress_part stress_weak = {
	setup, teardown, {
		{ load, BELOW_NMI, .weight = 4 },
		{ load_into_ambush, IN_TASK, .weight = 1 },
		{ orphan, ANYWHERE, .weight = 1 },
		{ replace, IN_TASK, .weight = 2 },
		{ associate, IN_TASK, .weight = 1 },
	}
};
