// SPDX-License-Identifier: GPL-2.0-only
/* Hooks the host's class and its guest, and by default forgets to remove the hooks. */

#include "guest.h"

static bool tidy;
module_param(tidy, bool, 0);

static struct kobjrt_hook *hooks[2];

KOBJRT_HOOK(add_5, host_base, host_voice, bool, stall)
{
	host_stall(stall);
	return kobjrt_next(false) * 10 + 5;
}

struct hooker_datum {
	struct kobjrt_object obj;
};

KOBJRT_DECLARE_CLASS(hooker_datum, NSObject);
KOBJRT_DEFINE_CLASS(hooker_datum);
KOBJRT_MODULE_CLASSES(hooker_datum);

static void release_datum(void *datum)
{
	objc_release(datum);
}

static void guest_start(void)
{
	/* Always forgotten, with an instance that the unload waits for. */
	kobjrt_hook_add(&(struct kobjrt_hook_spec){
		.cls = kobjrt_class(host_heir), .sel = sel_registerName("never_sent"),
		.handler = pass_on, .release = release_datum,
		.data = kobjrt_new(hooker_datum, GFP_KERNEL),
	});
	hooks[0] = kobjrt_hook_class(host_heir, add_5, NULL);
	hooks[1] = kobjrt_hook_object(host_guest, add_5, NULL);
}

static void guest_stop(void)
{
	if (!tidy)
		return;
	kobjrt_module_detach();
	kobjrt_hook_remove(hooks[0]);
	kobjrt_hook_remove_nowait(hooks[1]);
}
