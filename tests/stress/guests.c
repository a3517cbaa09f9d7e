// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sending into modules while run.sh loads and unloads them. Each load and each
 * unload is a version on the guest's track. The runtime's notifier is the last
 * to hear of a load and the first to hear of an unload, so ours brackets it.
 */

#include <linux/delay.h>
#include <linux/kthread.h>

#include "stress.h"

#define POLL_MS		20
#define MAX_OVERSTAY_MS	400

static struct guest {
	const char *module;
	struct stress_track track;
	atomic_t sleepers;
} guests[] = {
	[STRESS_CATEGORY] = { "kobjrt_stress_category", .track.period = 2 },
	[STRESS_SWIZZLE] = { "kobjrt_stress_swizzle", .track.period = 2 },
	[STRESS_SUBCLASS] = { "kobjrt_stress_subclass", .track.period = 2 },
};

struct stress_slot stress_guest_slot;

/* Give senders @obj to use, or for NULL take it back. */
void stress_offer(struct kobjrt_object *obj)
{
	stress_slot_set(&stress_guest_slot, obj);
}
EXPORT_SYMBOL_GPL(stress_offer);

/* For a guest's exit function. */
void stress_leaving(enum stress_guest guest)
{
	stress_track_start(&guests[guest].track);
}
EXPORT_SYMBOL_GPL(stress_leaving);

/* Sleep in a guest's method until its exit function has run, and then some more. */
void stress_linger(enum stress_guest which, unsigned int overstay_ms)
{
	struct guest *guest = &guests[which];

	atomic_inc(&guest->sleepers);
	if (READ_ONCE(guest->track.started) % 2) {
		while (READ_ONCE(guest->track.started) % 2 && !kthread_should_stop())
			msleep(POLL_MS);
		stress_count(COUNT_asleep_in_category + which, 1);
	}
	msleep(overstay_ms);
	atomic_dec(&guest->sleepers);
}
EXPORT_SYMBOL_GPL(stress_linger);

static void note(enum stress_guest which, unsigned long state)
{
	struct guest *guest = &guests[which];

	if (state == MODULE_STATE_COMING)
		stress_track_start(&guest->track);
	else
		stress_track_finish(&guest->track);
	if (state != MODULE_STATE_GOING)
		return;

	/* It need not crash: the module is often loaded again at the same address. */
	if (atomic_read(&guest->sleepers))
		stress_fail("%s is being freed with a sender asleep in it", guest->module);
	stress_count(COUNT_cycle_category + which, 1);
}

static int on_module(struct notifier_block *nb, unsigned long state, void *data)
{
	struct module *module = data;
	unsigned int i;

	for (i = 0; i < STRESS_GUESTS; i++)
		if (!strcmp(module->name, guests[i].module))
			note(i, state);
	return NOTIFY_DONE;
}

static struct notifier_block notifier = { .notifier_call = on_module };

static void send_to_category(struct rnd_state *rnd)
{
	const struct stress_track *track = &guests[STRESS_CATEGORY].track;
	struct kobjrt_object *obj = stress_member(rnd);

	STRESS_CHECK(COUNT_send_category, track, stress_overridden(obj), 1);
	STRESS_CHECK(COUNT_send_category, track,
		     stress_send(obj, kobjrt_sel(stress_overridden)), 1);
}

static void send_to_swizzle(struct rnd_state *rnd)
{
	const struct stress_track *track = &guests[STRESS_SWIZZLE].track;
	struct kobjrt_object *obj = stress_member(rnd);

	STRESS_CHECK(COUNT_send_swizzle, track, stress_swizzled(obj), 1);
	STRESS_CHECK(COUNT_send_swizzle, track, stress_send(obj, kobjrt_sel(stress_added)), 1);
}

/* Now and then this drops the last reference, in whatever context it is. */
static void send_to_subclass(struct rnd_state *rnd)
{
	struct kobjrt_object *obj = stress_slot_get(&stress_guest_slot);

	if (!obj)
		return;
	stress_expect(STRESS_ANSWERS_TO(stress_depth(obj), STRESS_SHORT_BURST), 2,
		      "stress_depth()");
	stress_count(COUNT_send_subclass, STRESS_SHORT_BURST);
	stress_send_family(obj, rnd);
	kobjrt_release(obj);
}

/* A long overstay outlasts all the grace periods of an unload, but costs time. */
static void nap(struct rnd_state *rnd)
{
	unsigned int overstay = stress_random(rnd, 8) ? 0 : stress_random(rnd, MAX_OVERSTAY_MS);
	struct kobjrt_object *obj = NULL;
	int err;

	if (!stress_random(rnd, STRESS_GUESTS))
		obj = stress_slot_get(&stress_guest_slot);
	err = stress_nap(obj ?: stress_member(rnd), overstay);
	if (err && (obj || err != -ENOENT))
		stress_fail("stress_nap() returned %d", err);
	kobjrt_release(obj);
	msleep(POLL_MS);
}

static int setup(void)
{
	return register_module_notifier(&notifier);
}

static void teardown(void)
{
	unregister_module_notifier(&notifier);
}

const struct stress_part stress_guests = {
	setup, teardown, {
		{ send_to_category, ANYWHERE, .weight = 2 },
		{ send_to_swizzle, ANYWHERE, .weight = 1 },
		{ send_to_subclass, ANYWHERE, .weight = 2 },
		{ nap, IN_TASK, .threads = STRESS_GUESTS },
	}
};
