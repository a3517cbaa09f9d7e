/* SPDX-License-Identifier: GPL-2.0-only */
/* A family that changes language with each generation: pump, SmartPump, turbo_pump. */
#ifndef _KOBJRT_OBJC_TEST_MIXED_H
#define _KOBJRT_OBJC_TEST_MIXED_H

#include <kobjrt/kobjrt.h>

struct pump {
	struct kobjrt_object obj;
	long padding[5];
	int pressure;
};

KOBJRT_DECLARE_CLASS(pump, NSObject);
KOBJRT_PROPERTY(pump, pressure, KOBJRT_ASSIGN);
KOBJRT_SELECTOR_ERRNO(pump, pump_run, KOBJRT_SLEEPS, u16, speed, int *, flow);
KOBJRT_SELECTOR_VALUE(pump, pump_twin, KOBJRT_ATOMIC, id, nil, id, other, Class, cls);

KOBJRT_DECLARE_OBJC_CLASS(SmartPump, pump, 32);

struct turbo_pump {
	struct SmartPump smart;
	int boost;
};

KOBJRT_DECLARE_CLASS(turbo_pump, SmartPump);

int run_from_c(Class cls, u16 speed);

#endif /* _KOBJRT_OBJC_TEST_MIXED_H */
