// SPDX-License-Identifier: GPL-2.0-only
/*
 * The file "count_hits". A hit must write nothing, so this hooks every send, and counts
 * those that then find their answer in the cache.
 */

#include <linux/security.h>
#include <linux/uaccess.h>

#include "debugfs/view.h"

/* Taken before kobjrt_mutex. */
static DEFINE_MUTEX(counter_mutex);
static struct kobjrt_hook *counter;
static bool were_counted;

static void count_hit(void *unused, struct kobjrt_invocation *send)
{
	Class isa = __kobjrt_class_of(kobjrt_invocation_target(send));
	SEL sel = kobjrt_invocation_selector(send);
	Class cls = kobjrt_hook_start(send);

	if (kobjrt_unshadowed(isa) == cls)
		cls = isa;
	if (kobjrt_is_chain(kobjrt_cache_get(cls, sel)) ||
	    kobjrt_cache_get(cls, kobjrt_hooked_key(sel)) != kobjrt_stub_miss)
		atomic_long_inc(&kobjrt_rw(cls)->cache.hits);
	kobjrt_hook_next(send);
}

static void skip_count(void *unused, Class cls, SEL sel)
{
}

static int switch_counting(bool on)
{
	guard(mutex)(&counter_mutex);
	if (!on) {
		/* A counted method may sleep for as long as it likes. */
		kobjrt_hook_remove_nowait(counter);
		WRITE_ONCE(counter, NULL);
	} else if (!counter) {
		struct kobjrt_hook *hook = kobjrt_hook_add(&(struct kobjrt_hook_spec){
			.handler = count_hit,
			.skipped = skip_count,
			.priority = KOBJRT_HOOK_REPLACES,
		});

		if (IS_ERR(hook))
			return PTR_ERR(hook);
		WRITE_ONCE(counter, hook);
		WRITE_ONCE(were_counted, true);
	}
	return 0;
}

bool kobjrt_hits_were_counted(void)
{
	return READ_ONCE(were_counted);
}

/* Not kstrtobool(), which reads two letters and would take "only" for "on". */
static int parse_switch(char *text, size_t length)
{
	bool is_text = strlen(text) == length;
	const char *word = strim(text);

	if (!is_text) {
		pr_err("count_hits: that is not a short line with on, off, 1 or 0\n");
		return -EINVAL;
	}
	if (!strcasecmp(word, "on") || !strcmp(word, "1"))
		return true;
	if (!strcasecmp(word, "off") || !strcmp(word, "0"))
		return false;
	pr_err("count_hits: \"%*pE\" is not on, off, 1 or 0\n", KOBJRT_ESCAPED(word));
	return -EINVAL;
}

static ssize_t hits_write(struct file *file, const char __user *buffer, size_t length, loff_t *at)
{
	char text[64] = "";
	int on;

	/* debugfs checks only when the file is opened. */
	if (!capable(CAP_SYS_ADMIN) || security_locked_down(LOCKDOWN_DEBUGFS))
		return -EPERM;
	if (copy_from_user(text, buffer, min(length, sizeof(text) - 1)))
		return -EFAULT;
	on = parse_switch(text, length);
	return on < 0 ? on : switch_counting(on) ?: (ssize_t)length;
}

static ssize_t hits_read(struct file *file, char __user *buffer, size_t length, loff_t *at)
{
	const char *text = READ_ONCE(counter) ? "on\n" : "off\n";

	return simple_read_from_buffer(buffer, length, at, text, strlen(text));
}

const struct file_operations kobjrt_hits_fops = {
	.owner = THIS_MODULE,
	.read = hits_read,
	.write = hits_write,
	.llseek = default_llseek,
};

void kobjrt_hits_exit(void)
{
	switch_counting(false);
}
