// SPDX-License-Identifier: GPL-2.0-only
/* What has happened so far, in each context: kobjrt-stress/counts in debugfs. */

#include <linux/debugfs.h>
#include <linux/seq_file.h>

#include "stress.h"

#define MAX_LOGGED_ERRORS 10

#define DESCRIBE(name, contexts) { #name, contexts },

static const struct {
	const char *name;
	unsigned int contexts;
} rows[] = { STRESS_COUNTS(DESCRIBE) };

static const char *const context_names[] = { "task", "softirq", "hardirq", "nmi" };

static DEFINE_PER_CPU(unsigned long, counts[STRESS_NR_COUNTS][STRESS_CONTEXTS]);
static atomic_t errors;
static struct dentry *folder;

void stress_count(enum stress_count count, unsigned long amount)
{
	this_cpu_add(counts[count][stress_context()], amount);
}

void stress_fail(const char *format, ...)
{
	struct va_format vaf = { .fmt = format };
	va_list args;

	if (atomic_inc_return(&errors) > MAX_LOGGED_ERRORS)
		return;
	va_start(args, format);
	vaf.va = &args;
	/* The runner takes this for a splat. */
	pr_err("BUG: stress, in %s context: %pV\n", context_names[stress_context()], &vaf);
	va_end(args);
}

static unsigned long total(enum stress_count count, enum stress_context context)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		/* this_cpu_inc() is not a marked access. */
		sum += data_race(READ_ONCE(per_cpu(counts[count][context], cpu)));
	return sum;
}

/* A dash stands where nothing has to happen. */
static int counts_show(struct seq_file *m, void *unused)
{
	int row, context;

	seq_printf(m, "%-20s", "");
	for (context = 0; context < STRESS_CONTEXTS; context++)
		seq_printf(m, " %10s", context_names[context]);
	for (row = 0; row < STRESS_NR_COUNTS; row++) {
		seq_printf(m, "\n%-20s", rows[row].name);
		for (context = 0; context < STRESS_CONTEXTS; context++)
			if (rows[row].contexts & BIT(context))
				seq_printf(m, " %10lu", total(row, context));
			else
				seq_printf(m, " %10s", "-");
	}
	seq_putc(m, '\n');
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(counts);

void stress_counts_publish(void)
{
	folder = debugfs_create_dir("kobjrt-stress", NULL);
	debugfs_create_file("counts", 0400, folder, NULL, &counts_fops);
	debugfs_create_atomic_t("errors", 0400, folder, &errors);
}

void stress_counts_withdraw(void)
{
	debugfs_remove(folder);
}
