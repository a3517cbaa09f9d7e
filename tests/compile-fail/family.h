/* SPDX-License-Identifier: GPL-2.0-only */
/* Classes for wrong code to be wrong about. */
#ifndef _KOBJRT_TEST_FAMILY_H
#define _KOBJRT_TEST_FAMILY_H

#include <kobjrt/kobjrt.h>

struct lamp { struct kobjrt_object obj; int level; };
struct torch { struct lamp base; int charge; };
struct fan { struct kobjrt_object obj; int speed; };

KOBJRT_DECLARE_CLASS(lamp, NSObject);
KOBJRT_DECLARE_CLASS(torch, lamp);
KOBJRT_DECLARE_CLASS(fan, NSObject);

KOBJRT_SELECTOR_ERRNO(lamp, lamp_dim, KOBJRT_ATOMIC, int, level, u32 *, old);
KOBJRT_SELECTOR_VALUE(KOBJRT_META(lamp), lamp_levels, KOBJRT_ATOMIC, int, 0);
KOBJRT_SELECTOR_VOID(fan, fan_stop, KOBJRT_ATOMIC);

#endif /* _KOBJRT_TEST_FAMILY_H */
