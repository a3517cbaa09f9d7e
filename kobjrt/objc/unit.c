// SPDX-License-Identifier: GPL-2.0-only
/*
 * kobjrt-objc.ko: what compiled Objective-C needs beyond the runtime. This file does a
 * dynamic linker's part, before the runtime loads the module's classes.
 */

#include "objc.h"

static int refuse_to_set(const char *value, const struct kernel_param *kp)
{
	return -EINVAL;
}

const struct kernel_param_ops kobjrt_objc_unit_ops = { .set = refuse_to_set };
EXPORT_SYMBOL_GPL(kobjrt_objc_unit_ops);

/* The kernel may have changed every type at boot, so only @some_method can tell a method's. */
enum kobjrt_callee __kobjrt_callee(const void *function, IMP some_method)
{
	if (function == objc_msgSend || function == objc_msgSend_stret ||
	    function == objc_msgSendSuper || function == objc_msgSendSuper_stret ||
	    function == objc_msgSendSuper2 || function == objc_msgSendSuper2_stret ||
	    function == _objc_msgForward || function == _objc_msgForward_stret)
		return KOBJRT_CALLEE_SEND;
	if (kobjrt_cfi_type((IMP)function) == kobjrt_cfi_type(some_method))
		return KOBJRT_CALLEE_METHOD;
	return KOBJRT_CALLEE_OTHER;
}
EXPORT_SYMBOL_GPL(__kobjrt_callee);

static int link_selectors(const struct kobjrt_objc_unit *unit)
{
	for (void **const *reference = unit->selectors; *reference; reference++) {
		SEL sel = sel_registerName(**reference);

		if (!sel)
			return strlen(**reference) > KOBJRT_MAX_NAME ? -ENAMETOOLONG : -ENOMEM;
		**reference = sel;
	}
	return 0;
}

static int link_strings(const struct kobjrt_objc_unit *unit)
{
	const struct kobjrt_objc_holder *holder;
	struct kobjrt_objc_string *end;

	for (end = unit->strings; end->text; end++) {
		end->shared = kobjrt_string_share(end->text, end->length);
		if (!end->shared)
			return -ENOMEM;
	}
	for (holder = unit->holders; holder->start; holder++) {
		for (void **word = holder->start; word + 1 <= holder->end; word++) {
			struct kobjrt_objc_string *string = *word;

			if (string >= unit->strings && string < end)
				*word = string->shared;
		}
	}
	return 0;
}

static int on_module(struct notifier_block *nb, unsigned long state, void *data)
{
	struct module *module = data;
	int err = 0;

	if (state != MODULE_STATE_COMING)
		return NOTIFY_DONE;
	for (unsigned int i = 0; i < module->num_kp && !err; i++)
		if (module->kp[i].ops == &kobjrt_objc_unit_ops)
			err = link_selectors(module->kp[i].arg) ?: link_strings(module->kp[i].arg);
	return notifier_from_errno(err);
}

static struct notifier_block notifier = { .notifier_call = on_module };

static int __init objc_init(void)
{
	kobjrt_sync_init();
	return kobjrt_protocols_init() ?: register_module_notifier(&notifier);
}
module_init(objc_init);

static void __exit objc_exit(void)
{
	unregister_module_notifier(&notifier);
	kobjrt_arc_exit();
	kobjrt_strings_exit();
}
module_exit(objc_exit);

MODULE_DESCRIPTION("Support for modules written in Objective-C");
MODULE_LICENSE("GPL");
