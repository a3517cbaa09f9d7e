// SPDX-License-Identifier: GPL-2.0-only
/* Owns two classes, and sends to them when its files in debugfs are read. */

#include <linux/debugfs.h>
#include <linux/sched.h>

#include "host.h"

static bool stall_senders, stall_inits, keep_offer;
static unsigned int stalled, fail_nth;

module_param(stall_senders, bool, 0600);
module_param(stall_inits, bool, 0600);
module_param(stalled, uint, 0400);
module_param(keep_offer, bool, 0600);
module_param(fail_nth, uint, 0600);

static struct host_base *base;
static struct host_heir *heir;
static struct dentry *directory;

struct host_base *host_guest;
EXPORT_SYMBOL_GPL(host_guest);

/* Once for each request, since busybox loads a module that fails twice. */
void host_offer(struct host_base *obj)
{
	host_guest = keep_offer ? kobjrt_retain(obj) : obj;
	keep_offer = false;
}
EXPORT_SYMBOL_GPL(host_offer);

static void stall_while(const bool *condition)
{
	WRITE_ONCE(stalled, stalled + 1);
	while (READ_ONCE(*condition))
		msleep(20);
	WRITE_ONCE(stalled, stalled - 1);
}

void host_stall(bool stall)
{
	if (stall)
		stall_while(&stall_senders);
}
EXPORT_SYMBOL_GPL(host_stall);

int host_fail_init(void)
{
	stall_while(&stall_inits);
	return -EIO;
}
EXPORT_SYMBOL_GPL(host_fail_init);

KOBJRT_METHOD(host_base, host_voice, bool, stall)
{
	host_stall(stall);
	return 1;
}

KOBJRT_CLASS_METHOD(host_base, host_class_voice)
{
	return 1;
}

KOBJRT_DEFINE_CLASS(host_base, KOBJRT_METHODS(host_voice), KOBJRT_CLASS_METHODS(host_class_voice));
KOBJRT_DEFINE_CLASS(host_heir);
KOBJRT_EXPORT_CLASS(host_base);
KOBJRT_EXPORT_CLASS(host_heir);
KOBJRT_MODULE_CLASSES(host_base, host_heir);

static int voices_show(struct seq_file *m, void *unused)
{
	seq_printf(m, "%ld %ld +%ld +%ld %ld\n",
		   host_voice(base, false), host_voice(&heir->base, false),
		   host_class_voice(kobjrt_class(host_base)),
		   host_class_voice(kobjrt_class(host_heir)), host_extra(&heir->base));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(voices);

static int ask_slowly(void *unused, u64 *voice)
{
	*voice = host_voice(&heir->base, true);
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(slow_fops, ask_slowly, NULL, "%llu\n");

static int ask_guest_slowly(void *unused, u64 *voice)
{
	*voice = host_voice(host_guest, true);
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(slow_guest_fops, ask_guest_slowly, NULL, "%llu\n");

static int ask_guest(void *unused, u64 *voice)
{
	*voice = host_voice(host_guest, false);
	return 0;
}

enum { GUEST_RELEASE, GUEST_NEW, GUEST_CLOSE };

static int change_guest(void *unused, u64 action)
{
	if (action == GUEST_NEW)
		host_guest = kobjrt_new(host_base, GFP_KERNEL);
	else if (action == GUEST_CLOSE)
		host_close(host_guest);
	else
		kobjrt_release(host_guest);
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(guest_fops, ask_guest, change_guest, "%llu\n");

static void set_fail_nth(unsigned int nth)
{
#ifdef CONFIG_FAULT_INJECTION
	current->fail_nth = nth;
#endif
}

/* /proc/self/fail-nth, but counting only what the runtime's notifier allocates. */
static int arm(struct notifier_block *nb, unsigned long state, void *module)
{
	set_fail_nth(state == MODULE_STATE_COMING ? fail_nth : 0);
	return NOTIFY_DONE;
}

static int disarm(struct notifier_block *nb, unsigned long state, void *module)
{
#ifdef CONFIG_FAULT_INJECTION
	/* The load needed fewer allocations, which ends a sweep. */
	if (current->fail_nth)
		fail_nth = 0;
#endif
	set_fail_nth(0);
	return NOTIFY_DONE;
}

static struct notifier_block before = { .notifier_call = arm, .priority = INT_MIN + 1 };
static struct notifier_block after = { .notifier_call = disarm, .priority = INT_MIN };

static int __init host_init(void)
{
	base = kobjrt_new(host_base, GFP_KERNEL);
	heir = kobjrt_new(host_heir, GFP_KERNEL);
	directory = debugfs_create_dir("host", NULL);
	debugfs_create_file("voices", 0400, directory, NULL, &voices_fops);
	debugfs_create_file_unsafe("slow", 0400, directory, NULL, &slow_fops);
	debugfs_create_file_unsafe("slow_guest", 0400, directory, NULL, &slow_guest_fops);
	debugfs_create_file_unsafe("guest", 0600, directory, NULL, &guest_fops);
	register_module_notifier(&before);
	register_module_notifier(&after);
	return 0;
}
module_init(host_init);

static void __exit host_exit(void)
{
	unregister_module_notifier(&after);
	unregister_module_notifier(&before);
	debugfs_remove(directory);
	kobjrt_release(heir);
	kobjrt_release(base);
}
module_exit(host_exit);

MODULE_DESCRIPTION("kobjrt test: classes for other modules to change");
MODULE_LICENSE("GPL");
