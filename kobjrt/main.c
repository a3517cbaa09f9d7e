// SPDX-License-Identifier: GPL-2.0-only
/*
 * kobjrt: the Objective-C object runtime as a kernel module.
 *
 * Each folder calls only those before it: lib, class, dispatch, object, loader,
 * debugfs. docs/design.md explains the locks and the unload protocol.
 */

#include "class/method.h"
#include "debugfs/debugfs.h"
#include "dispatch/direct.h"
#include "dispatch/forward.h"
#include "dispatch/intercept.h"
#include "lib/memory.h"
#include "lib/scope.h"
#include "loader/loader.h"
#include "object/object.h"
#include "object/side.h"

static void stop_runtime(void)
{
	kobjrt_forward_exit();
	kobjrt_unload_all();
	kobjrt_dealloc_exit();
	kobjrt_pool_exit();
	kobjrt_weak_exit();
	kobjrt_direct_exit();
	kobjrt_cache_exit();
	kobjrt_signature_exit();
}

static int __init kobjrt_init(void)
{
	int err;

	kobjrt_cache_set_chain_builder(kobjrt_chains_build);
	kobjrt_scope_init();
	kobjrt_side_init();
	kobjrt_label_init();
	kobjrt_direct_init();
	err = kobjrt_memory_init();
	if (err)
		return err;
	err = kobjrt_selector_init();
	if (err)
		goto out_memory;
	err = kobjrt_class_init();
	if (err)
		goto out_selectors;
	err = kobjrt_module_load(THIS_MODULE);
	if (err)
		goto out_runtime;

	kobjrt_notifier_init();
	kobjrt_debugfs_init();
	return 0;

out_runtime:
	stop_runtime();
	kobjrt_class_exit();
out_selectors:
	kobjrt_selector_exit();
out_memory:
	kobjrt_memory_exit();
	return err;
}
module_init(kobjrt_init);

static void __exit kobjrt_exit(void)
{
	kobjrt_debugfs_exit();
	kobjrt_notifier_exit();
	stop_runtime();
	kobjrt_class_exit();
	kobjrt_selector_exit();
	kobjrt_memory_exit();
}
module_exit(kobjrt_exit);

MODULE_DESCRIPTION("Objective-C object runtime");
MODULE_LICENSE("GPL");
