/* SPDX-License-Identifier: GPL-2.0-only */
/* A family of devices' objects, which writes down what happens to it. See embed.c. */
#ifndef _KOBJRT_TEST_UNIT_H
#define _KOBJRT_TEST_UNIT_H

#include <linux/completion.h>
#include <kobjrt/embed.h>

#include "support.h"

struct unit {
	struct kobjrt_object obj;
	int serial;
};

struct unit_a {
	struct unit unit;
	long mark;
	struct kobjrt_object *part;
};

struct unit_a2 {
	struct unit_a a;
	char more[64];
};

struct unit_b {
	struct unit unit;
	long mark;
};

KOBJRT_DECLARE_CLASS(unit, NSObject);
KOBJRT_DECLARE_CLASS(unit_a, unit);
KOBJRT_DECLARE_CLASS(unit_a2, unit_a);
KOBJRT_DECLARE_CLASS(unit_b, unit);

/* Gives the letter of the class, as in the history. */
KOBJRT_SELECTOR_ERRNO(unit, unit_kind, KOBJRT_ATOMIC);
/* Each calls @function from inside the method. */
KOBJRT_SELECTOR_ERRNO(unit, unit_sleep_in, KOBJRT_SLEEPS, void *, function);
KOBJRT_SELECTOR_ERRNO(unit, unit_spin_in, KOBJRT_ATOMIC, void *, function);
KOBJRT_SELECTOR_POINTER(unit, unit_name, KOBJRT_ATOMIC, const char *);
KOBJRT_SELECTOR_VALUE(unit, unit_speed, KOBJRT_ATOMIC, int, -EOPNOTSUPP);
KOBJRT_SELECTOR_ERRNO(unit, unit_extra, KOBJRT_OPTIONAL);

extern struct unit_script {
	/* Inits write U, A, S (for unit_a2) or B, and deallocs the same in lower case. */
	char history[32];
	char failing_init;
	gfp_t gfp;
	void (*in_dealloc)(struct unit *unit);
} unit_script;

int unit_script_reset(struct kunit *test);
void unit_note(char event);
/* Writes F. */
void unit_free(const void *memory);

#define EXPECT_HISTORY(test, text) KUNIT_EXPECT_STREQ(test, unit_script.history, text)

#endif /* _KOBJRT_TEST_UNIT_H */
