// SPDX-License-Identifier: GPL-2.0-only
/*
 * Following modules as they come and go. Their code runs during both, so loading
 * comes last, when static keys, static calls and tracepoints work, and unloading
 * first, while they still do.
 */

#include "loader/loader.h"

/* modprobe takes EEXIST for success, and blames ENOENT on a missing symbol. */
static int for_modprobe(int err)
{
	if (err == -EEXIST)
		return -EBUSY;
	return err == -ENOENT ? -EINVAL : err;
}

static int notify_first(struct notifier_block *nb, unsigned long state, void *module)
{
	/* Before kobjrt-objc.ko's notifier, which also reads the module's records. */
	if (state == MODULE_STATE_COMING)
		return notifier_from_errno(kobjrt_module_check_abi(module));
	if (state == MODULE_STATE_GOING)
		kobjrt_module_unload(module);
	return NOTIFY_DONE;
}

static int notify_last(struct notifier_block *nb, unsigned long state, void *module)
{
	if (state != MODULE_STATE_COMING)
		return NOTIFY_DONE;
	/* On failure the kernel tells all earlier notifiers that it is going. */
	return notifier_from_errno(for_modprobe(kobjrt_module_load(module)));
}

static struct notifier_block first = { .notifier_call = notify_first, .priority = INT_MAX };
static struct notifier_block last = { .notifier_call = notify_last, .priority = INT_MIN };

/* Registering fails only for a block that is registered already. */
void __init kobjrt_notifier_init(void)
{
	register_module_notifier(&first);
	register_module_notifier(&last);
}

void kobjrt_notifier_exit(void)
{
	unregister_module_notifier(&last);
	unregister_module_notifier(&first);
}
