// SPDX-License-Identifier: GPL-2.0-only
/* Misbehaves on request, to show that the kernels and the runner notice. */
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/spinlock.h>
#include <linux/string.h>

#include "answer.h"

static char *kind = "";
module_param(kind, charp, 0);

int splat_answer(void)
{
	return 42;
}
EXPORT_SYMBOL_GPL(splat_answer);

static void use_after_free(void)
{
	char *block = kmalloc(8, GFP_KERNEL);
	char *stale = block;

	OPTIMIZER_HIDE_VAR(stale);
	kfree(block);
	READ_ONCE(*stale);
}

static void nest_in_raw_lock(void)
{
	static DEFINE_RAW_SPINLOCK(outer);
	static DEFINE_SPINLOCK(inner);

	raw_spin_lock(&outer);
	spin_lock(&inner);
	spin_unlock(&inner);
	raw_spin_unlock(&outer);
}

static void call_with_wrong_type(void)
{
	void (*wrong)(long arg) = (void *)splat_answer;

	OPTIMIZER_HIDE_VAR(wrong);
	wrong(0);
}

static void leak_memory(void)
{
	/* Several, since a stale copy of one pointer may stay on a stack. */
	for (int i = 0; i < 8; i++) {
		void *block = kmalloc(64, GFP_KERNEL);

		barrier_data(block);
	}
}

static int __init splat_init(void)
{
	WARN(!strcmp(kind, "warn"), "on purpose\n");
	if (!strcmp(kind, "kasan"))
		use_after_free();
	if (!strcmp(kind, "lockdep"))
		nest_in_raw_lock();
	if (!strcmp(kind, "cfi"))
		call_with_wrong_type();
	if (!strcmp(kind, "leak"))
		leak_memory();
	return 0;
}
module_init(splat_init);

static void __exit splat_exit(void)
{
}
module_exit(splat_exit);

MODULE_DESCRIPTION("Provokes kernel reports for the runner's tests");
MODULE_LICENSE("GPL");
