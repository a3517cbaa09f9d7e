// SPDX-License-Identifier: GPL-2.0-only
/*
 * Races sends against everything that can change under them, from insmod until
 * rmmod. run.sh drives it, and reads the results from debugfs.
 */

#include "stress.h"

static unsigned long long seed = 1;
module_param(seed, ullong, 0444);
MODULE_PARM_DESC(seed, "Decides what each thread and interrupt does, though not when");

static const struct stress_part *const parts[] = {
	&stress_family, &stress_guests, &stress_hot_set, &stress_lineages, &stress_weak,
	&stress_hooks,
};

static unsigned int parts_set_up;

static int set_up(const struct stress_part *part)
{
	const struct stress_activity *activity;
	int err = part->setup ? part->setup() : 0;

	for (activity = part->activities; activity->step && !err; activity++)
		err = stress_contexts_add(activity);
	return err;
}

static void stress_exit(void)
{
	stress_contexts_stop();
	while (parts_set_up--)
		if (parts[parts_set_up]->teardown)
			parts[parts_set_up]->teardown();
	stress_counts_withdraw();
}

static int __init stress_init(void)
{
	int err = 0;

	stress_counts_publish();
	while (parts_set_up < ARRAY_SIZE(parts) && !err)
		err = set_up(parts[parts_set_up++]);
	err = err ?: stress_contexts_start(seed);
	if (err)
		stress_exit();
	return err;
}

module_init(stress_init);
module_exit(stress_exit);
MODULE_DESCRIPTION("Stress test of kobjrt");
MODULE_LICENSE("GPL");
