/* SPDX-License-Identifier: GPL-2.0-only */
/* The classes that the unloading tests subclass, extend and patch. */
#ifndef _TEST_HOST_H
#define _TEST_HOST_H

#include <linux/delay.h>
#include <kobjrt/kobjrt.h>

struct host_base { struct kobjrt_object obj; };
struct host_heir { struct host_base base; };

KOBJRT_DECLARE_CLASS(host_base, NSObject);
KOBJRT_DECLARE_CLASS(host_heir, host_base);

/* Each implementation answers with a digit of its own, after host_stall(). */
KOBJRT_SELECTOR_VALUE(host_base, host_voice, KOBJRT_SLEEPS, long, 0, bool, stall);
KOBJRT_SELECTOR_VALUE(KOBJRT_META(host_base), host_class_voice, KOBJRT_ATOMIC, long, 0);
/* Only categories have this. */
KOBJRT_SELECTOR_VALUE(host_base, host_extra, KOBJRT_OPTIONAL, long, 0);
/* Takes over the sender's reference. */
KOBJRT_SELECTOR_VOID(host_base, host_close, KOBJRT_SLEEPS);

/* The object that was last offered or made. */
extern struct host_base *host_guest;

void host_offer(struct host_base *obj);
void host_stall(bool stall);
int host_fail_init(void);

#endif /* _TEST_HOST_H */
