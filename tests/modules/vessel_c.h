/* SPDX-License-Identifier: GPL-2.0-only */
/* A subclass in C of an Objective-C class, which leaves that ROOM bytes. */

#include "guest.h"

KOBJRT_DECLARE_OBJC_CLASS(Vessel, host_base, ROOM);

struct barge {
	struct Vessel vessel;
	long digit;
};

KOBJRT_DECLARE_CLASS(barge, Vessel);

KOBJRT_METHOD(barge, host_voice, bool, stall)
{
	return kobjrt_super(host_voice, stall) * 10 + self->digit;
}

KOBJRT_DEFINE_CLASS(barge, KOBJRT_METHODS(host_voice));
KOBJRT_MODULE_CLASSES(barge);

static struct barge *barge;

static void guest_start(void)
{
	barge = kobjrt_new(barge, GFP_KERNEL);
	barge->digit = 3;
	host_offer(kobjrt_upcast(host_base, barge));
}

static void guest_stop(void)
{
	kobjrt_release(barge);
}
