// SPDX-License-Identifier: GPL-2.0-only
/* The files "trace", "fail" and "error_log" in kobjrt's debugfs directory. */

#include <linux/debugfs.h>
#include <linux/security.h>

#include "rule.h"

#define MAX_WRITE SZ_64K

/* Under control_mutex. */
static char last_complaint[COMPLAINT_SIZE + 32];

static struct rule_table *const tables[] = {
	&fault_table,
#ifdef CONFIG_EVENT_TRACING
	&trace_table,
#endif
};

static struct dentry *files[ARRAY_SIZE(tables) + 1];

static int run(struct rule_table *table, char *text, size_t length)
{
	char complaint[COMPLAINT_SIZE] = "";
	unsigned int line = 0;
	int err;

	guard(mutex)(&control_mutex);
	if (length > MAX_WRITE) {
		sprintf(complaint, "a write can have %d bytes at most", MAX_WRITE);
		err = -E2BIG;
	} else if (strlen(text) < length) {
		err = refuse(complaint, "it is not text");
	} else {
		err = table_change(table, text, &line, complaint);
	}

	last_complaint[0] = '\0';
	if (*complaint) {
		snprintf(last_complaint, sizeof(last_complaint), "%s: line %u: %s\n", table->name,
			 line ?: 1, complaint);
		pr_err("%s", last_complaint);
	}
	return err;
}

static ssize_t table_write(struct file *file, const char __user *buffer, size_t length, loff_t *at)
{
	struct seq_file *m = file->private_data;
	char *text;
	int err;

	/* debugfs checks only when the file is opened. */
	if (!capable(CAP_SYS_ADMIN) || security_locked_down(LOCKDOWN_DEBUGFS))
		return -EPERM;
	text = memdup_user_nul(buffer, min_t(size_t, length, MAX_WRITE));
	if (IS_ERR(text))
		return PTR_ERR(text);
	err = run(m->private, text, length);
	kfree(text);
	return err ?: length;
}

static void show_fault(struct seq_file *m, const struct rule *rule)
{
	const struct fault_options *fault = &rule->fault;

	seq_printf(m, " errno=%pe nth=%lu interval=%lu probability=%u times=%d",
		   ERR_PTR(fault->error), fault->nth, fault->interval, fault->probability,
		   atomic_read(&rule->times_left));
	seq_printf(m, " seed=%llu verbose=%u task-filter=%c failed=%ld", fault->seed,
		   fault->verbose, fault->task_filter ? 'Y' : 'N', atomic_long_read(&rule->failed));
}

static int table_show(struct seq_file *m, void *unused)
{
	struct rule_table *table = m->private;
	struct rule *rule;

	guard(mutex)(&control_mutex);
	list_for_each_entry(rule, &table->rules, link) {
		seq_printf(m, "%u class=%s selector=%s object=%s", rule->number, rule->class ?: "*",
			   rule->selector ?: "*", rule->object ?: "*");
		if (table->injects_faults)
			show_fault(m, rule);
		seq_printf(m, " seen=%ld", atomic_long_read(&rule->seen));
		if (atomic_long_read(&rule->skipped))
			seq_printf(m, " skipped=%ld", atomic_long_read(&rule->skipped));
		seq_putc(m, '\n');
	}
	return 0;
}

static int table_open(struct inode *inode, struct file *file)
{
	return single_open(file, table_show, inode->i_private);
}

static const struct file_operations table_fops = {
	.owner = THIS_MODULE,
	.open = table_open,
	.read = seq_read,
	.write = table_write,
	.llseek = seq_lseek,
	.release = single_release,
};

static int error_log_show(struct seq_file *m, void *unused)
{
	guard(mutex)(&control_mutex);
	seq_puts(m, last_complaint);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(error_log);

static int __init control_init(void)
{
	struct dentry *directory = debugfs_lookup("kobjrt", NULL);
	unsigned int i;

	if (IS_ERR_OR_NULL(directory)) {
		pr_err("there is no debugfs to be controlled through\n");
		return -ENODEV;
	}
	for (i = 0; i < ARRAY_SIZE(tables); i++)
		files[i] = debugfs_create_file(tables[i]->name, 0600, directory, tables[i],
					       &table_fops);
	files[i] = debugfs_create_file("error_log", 0400, directory, NULL, &error_log_fops);
	dput(directory);
	return 0;
}
module_init(control_init);

static void __exit control_exit(void)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(files); i++)
		debugfs_remove(files[i]);
	for (unsigned int i = 0; i < ARRAY_SIZE(tables); i++)
		table_exit(tables[i]);
	rcu_barrier();
}
module_exit(control_exit);

MODULE_DESCRIPTION("Tracing and fault injection for kobjrt messages");
MODULE_LICENSE("GPL");
