/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_TEST_LAMP_H
#define _KOBJRT_TEST_LAMP_H

#include <linux/hrtimer.h>
#include <kobjrt/kobjrt.h>

struct lamp_address {
	u8 bytes[4];
} __aligned(2);

struct fixture {
	struct kobjrt_object obj;
	bool lit;
};

/* Setting @toggle_ms flips @lit that much later, from a hard interrupt. */
struct lamp {
	struct fixture fixture;
	u8 level;
	u32 toggle_ms;
	struct lamp_address address;
	struct hrtimer timer;
};

KOBJRT_DECLARE_CLASS(fixture, NSObject);
KOBJRT_DECLARE_CLASS(lamp, fixture);
KOBJRT_PROPERTY(fixture, lit, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(lamp, level, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(lamp, toggle_ms, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(lamp, address, KOBJRT_ASSIGN);

#endif /* _KOBJRT_TEST_LAMP_H */
