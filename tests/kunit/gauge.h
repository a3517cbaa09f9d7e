/* SPDX-License-Identifier: GPL-2.0-only */
/* A class with every kind of property. property.c defines it. */
#ifndef _KOBJRT_TEST_GAUGE_H
#define _KOBJRT_TEST_GAUGE_H

#include "support.h"

#define test_new(test, cls) ((kobjrt_instance__##cls *)test_instance(test, kobjrt_class(cls)))

struct gauge_label {
	struct kobjrt_object obj;
	int number;
};

KOBJRT_DECLARE_CLASS(gauge_label, NSObject);

struct gauge_pair { u32 low, high, step; };
struct gauge_table { long rows[5]; };

struct gauge {
	struct kobjrt_object obj;
	s16 level;
	u8 percent;
	bool enabled;
	u32 serial;
	u64 total;
	const char *unit;
	u16 *raw;
	struct gauge_pair pair;
	struct gauge_table table;
	struct gauge_label *label, *title, *lent;

	KOBJRT_WEAK_REF(gauge_label) owner;
	id anything;
};

struct gauge_offset {
	struct gauge gauge;
	struct gauge_label *spare;
};

KOBJRT_DECLARE_CLASS(gauge, NSObject);
KOBJRT_DECLARE_CLASS(gauge_offset, gauge);

KOBJRT_PROPERTY(gauge, level, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(gauge, percent, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(gauge, enabled, KOBJRT_ASSIGN);
KOBJRT_PROPERTY_RO(gauge, serial, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(gauge, total, KOBJRT_SLEEPS);
KOBJRT_PROPERTY(gauge, unit, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(gauge, raw, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(gauge, pair, KOBJRT_NONATOMIC);
KOBJRT_PROPERTY(gauge, table, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(gauge, label, KOBJRT_STRONG, gauge_label);
KOBJRT_PROPERTY(gauge, title, KOBJRT_COPY | KOBJRT_NONATOMIC, gauge_label);
KOBJRT_PROPERTY(gauge, lent, KOBJRT_ASSIGN, gauge_label);
KOBJRT_PROPERTY(gauge, owner, KOBJRT_WEAK, gauge_label);
KOBJRT_PROPERTY(gauge, anything, KOBJRT_STRONG | KOBJRT_NONATOMIC);
KOBJRT_DYNAMIC_PROPERTY_RO(gauge, double_level, int, KOBJRT_ATOMIC);
KOBJRT_PROPERTY(gauge_offset, spare, KOBJRT_STRONG, gauge_label);

#endif /* _KOBJRT_TEST_GAUGE_H */
