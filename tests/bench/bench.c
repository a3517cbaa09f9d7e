// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reading /sys/kernel/debug/kobjrt-bench/results runs the cases. Each line has
 * a case, its nanoseconds per operation, a baseline and the same for that. The
 * times include the loop. A figure that is not a time ends with its unit.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/glob.h>
#include <linux/sizes.h>

#include "bench.h"

/* Many short runs, so that some are free of ticks and of other tasks. */
#define DEFAULT_COUNT	1000
#define RUNS		25
#define WARM_UPS	3

static char *only = "*";
module_param(only, charp, 0444);
MODULE_PARM_DESC(only, "Run only the cases whose names match this glob");

static DEFINE_MUTEX(bench_mutex);
static struct dentry *directory;

#define for_each_group(group) \
	for (group = bench_groups_start; group != bench_groups_end; group++)
#define for_each_case(c, group) \
	for (c = (group)->cases; c < (group)->cases + (group)->count; c++)

BENCH_LOOP(empty_loop, 0);

static struct bench_case *find_case(const char *name)
{
	const struct bench_group **group;
	struct bench_case *c;

	for_each_group(group)
		for_each_case(c, *group)
			if (!strcmp(c->name, name))
				return c;
	return NULL;
}

static s64 best_time(void (*run)(unsigned long count), unsigned long count)
{
	u64 best = U64_MAX;
	int i;

	/* The empty loop must be called like any other. */
	OPTIMIZER_HIDE_VAR(run);

	/* Workers grow the caches, and need the CPU to do it. */
	for (i = 0; i < WARM_UPS; i++) {
		run(count);
		usleep_range(2000, 3000);
	}
	for (i = 0; i < RUNS; i++) {
		u64 start = ktime_get_ns();

		run(count);
		best = min(best, ktime_get_ns() - start);
		cond_resched();
	}
	return best;
}

static s64 time_case(struct bench_case *c)
{
	long count = c->count ?: DEFAULT_COUNT;
	/* A run of no operations takes as long as reading the clock. */
	s64 time = best_time(c->run, count) - best_time(empty_loop, 0);

	if (c->overhead)
		time -= best_time(c->overhead, count) - best_time(empty_loop, count);
	return DIV_ROUND_CLOSEST(max(time, 0LL) * 100, count);
}

static int measure(struct bench_case *c)
{
	c->cost = c->gauge ? c->gauge() : time_case(c);
	if (c->cost >= 0 && (!c->check || c->check()))
		return 0;
	pr_err("%s did not do what its name says\n", c->name);
	return -EIO;
}

static int measure_group(const struct bench_group *group)
{
	struct bench_case *c;
	bool wanted = false;
	int err;

	for_each_case(c, group)
		wanted |= c->wanted;
	if (!wanted)
		return 0;

	err = group->setup ? group->setup() : 0;
	if (err)
		pr_err("cannot set up for %s: %pe\n", group->cases->name, ERR_PTR(err));
	for_each_case(c, group)
		if (!err && c->wanted)
			err = measure(c);
	if (group->teardown)
		group->teardown();
	return err;
}

static void show_case(struct seq_file *m, const struct bench_case *c, char end)
{
	if (c)
		seq_printf(m, "%s\t%lld.%02lld%c", c->name, c->cost / 100, c->cost % 100, end);
	else
		seq_printf(m, "-\t-%c", end);
}

static int results_show(struct seq_file *m, void *unused)
{
	const struct bench_group **group;
	struct bench_case *c;
	int err = 0;

	if (mutex_lock_killable(&bench_mutex))
		return -EINTR;
	for_each_group(group)
		err = err ?: measure_group(*group);
	for_each_group(group) {
		for_each_case(c, *group) {
			if (err || !glob_match(only, c->name))
				continue;
			show_case(m, c, '\t');
			show_case(m, c->baseline ? find_case(c->baseline) : NULL,
				  c->unit ? '\t' : '\n');
			if (c->unit)
				seq_printf(m, "%s\n", c->unit);
		}
	}
	mutex_unlock(&bench_mutex);
	return err;
}

/* A buffer that overflowed would have everything run again. */
static int results_open(struct inode *inode, struct file *file)
{
	return single_open_size(file, results_show, NULL, SZ_64K);
}

static const struct file_operations results_fops = {
	.owner = THIS_MODULE,
	.open = results_open,
	.read = seq_read,
	.release = single_release,
};

static int select_case(struct bench_case *c)
{
	struct bench_case *baseline = c->baseline ? find_case(c->baseline) : c;

	if (find_case(c->name) != c || !baseline) {
		pr_err("%s %s\n", c->name, baseline ? "is defined twice" : "lacks its baseline");
		return -EINVAL;
	}
	if (glob_match(only, c->name)) {
		c->wanted = true;
		baseline->wanted = true;
	}
	return 0;
}

static int __init bench_init(void)
{
	const struct bench_group **group;
	struct bench_case *c;
	int err = 0;

	for_each_group(group)
		for_each_case(c, *group)
			err = err ?: select_case(c);
	if (err)
		return err;

	directory = debugfs_create_dir("kobjrt-bench", NULL);
	debugfs_create_file("results", 0400, directory, NULL, &results_fops);
	return 0;
}
module_init(bench_init);

static void __exit bench_exit(void)
{
	debugfs_remove(directory);
}
module_exit(bench_exit);

MODULE_DESCRIPTION("Benchmarks of kobjrt");
MODULE_LICENSE("GPL");
