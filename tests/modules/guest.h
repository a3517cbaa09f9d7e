/* SPDX-License-Identifier: GPL-2.0-only */
/* What the host's guests share: each defines guest_start() and guest_stop(). */
#ifndef _TEST_GUEST_H
#define _TEST_GUEST_H

#include <kobjrt/hook.h>

#include "host.h"

static bool fail;
module_param(fail, bool, 0);

static void guest_start(void);
static void guest_stop(void);

static inline void pass_on(void *data, struct kobjrt_invocation *send)
{
	kobjrt_hook_next(send);
}

static int __init guest_init(void)
{
	int err = 0;

	guest_start();
	if (fail) {
		err = host_fail_init();
		guest_stop();
	}
	return err;
}
module_init(guest_init);

static void __exit guest_exit(void)
{
	guest_stop();
}
module_exit(guest_exit);

MODULE_DESCRIPTION("kobjrt test: a module that comes and goes");
MODULE_LICENSE("GPL");

#endif /* _TEST_GUEST_H */
