/* SPDX-License-Identifier: GPL-2.0-only */
/* What the stress module shares with its guests: the modules that come and go. */
#ifndef _STRESS_GUEST_H
#define _STRESS_GUEST_H

#include <kobjrt/kobjrt.h>

struct stress_base { struct kobjrt_object obj; };
struct stress_middle { struct stress_base base; };
struct stress_leaf { struct stress_middle middle; };

KOBJRT_DECLARE_CLASS(stress_base, NSObject);
KOBJRT_DECLARE_CLASS(stress_middle, stress_base);
KOBJRT_DECLARE_CLASS(stress_leaf, stress_middle);

/* Methods answer with a number from 1 up, so 0 means that none was reached. */
#define STRESS_ANSWERS 16
#define STRESS_SELECTOR(receiver, sender) \
	KOBJRT_SELECTOR_VALUE(receiver, sender, KOBJRT_ATOMIC, long, 0)

/* Each answers 1, or 2 while its guest is loaded. */
STRESS_SELECTOR(NSObject, stress_overridden);
STRESS_SELECTOR(NSObject, stress_swizzled);
STRESS_SELECTOR(NSObject, stress_added);

/* Answers 1, and one more for each guest subclass on the way. */
STRESS_SELECTOR(NSObject, stress_depth);
/* Every class answers differently; the guest's with STRESS_ANSWERS. */
STRESS_SELECTOR(NSObject, stress_hot);
/* A guest's method passes this on to stress_linger(). */
KOBJRT_SELECTOR_ERRNO(NSObject, stress_nap, KOBJRT_SLEEPS, unsigned int, overstay_ms);

enum stress_guest { STRESS_CATEGORY, STRESS_SWIZZLE, STRESS_SUBCLASS, STRESS_GUESTS };

void stress_linger(enum stress_guest guest, unsigned int overstay_ms);
void stress_leaving(enum stress_guest guest);
void stress_offer(struct kobjrt_object *obj);

#endif /* _STRESS_GUEST_H */
