// SPDX-License-Identifier: GPL-2.0-only
/*
 * One typed selector with more methods than it has direct calls. The few that
 * get the sends keep changing, and one belongs to a module that comes and goes.
 */

#include "stress.h"

#define RESIDENTS	8
#define HOT_AT_ONCE	2
#define HOT_FOR		(2 * HZ)

static struct kobjrt_object *residents[RESIDENTS];

static void send(struct rnd_state *rnd)
{
	unsigned int pick = stress_random(rnd, HOT_AT_ONCE + 1);
	unsigned int index = (jiffies / HOT_FOR * HOT_AT_ONCE + pick) % RESIDENTS;
	unsigned int length = stress_long_burst(rnd);
	struct kobjrt_object *guest, *obj;

	guest = pick == HOT_AT_ONCE ? stress_slot_get(&stress_guest_slot) : NULL;
	obj = guest ?: residents[index];
	stress_expect(STRESS_ANSWERS_TO(stress_hot(obj), length),
		      guest ? STRESS_ANSWERS : index + 1, "stress_hot()");
	stress_count(COUNT_send_hot, length);
	kobjrt_release(guest);
}

static int setup(void)
{
	unsigned int i;

	for (i = 0; i < RESIDENTS; i++) {
		Class cls = stress_class_new(kobjrt_class(NSObject));

		if (class_addMethod(cls, kobjrt_sel(stress_hot), stress_imp(i), NULL))
			residents[i] = stress_object_new(cls);
		if (!residents[i])
			return -ENOMEM;
	}
	return 0;
}

/* The classes go with the module. */
static void teardown(void)
{
	unsigned int i;

	for (i = 0; i < RESIDENTS; i++)
		kobjrt_release(residents[i]);
}

const struct stress_part stress_hot_set = {
	setup, teardown, {
		{ send, ANYWHERE, .weight = 6 },
	}
};
