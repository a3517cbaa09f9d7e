/* SPDX-License-Identifier: GPL-2.0-only */
/* A protocol that unrelated modules share, and a class to adopt it. */
#ifndef _KOBJRT_TEST_CHARGEABLE_H
#define _KOBJRT_TEST_CHARGEABLE_H

#include <kobjrt/kobjrt.h>

KOBJRT_SELECTOR_VALUE(NSObject, charge_level, KOBJRT_ATOMIC, int, -1);
KOBJRT_SELECTOR_ERRNO(NSObject, charge_start, KOBJRT_OPTIONAL);
KOBJRT_SELECTOR_ERRNO(NSObject, charge_stop, KOBJRT_ATOMIC);

KOBJRT_DECLARE_PROTOCOL(measurable, KOBJRT_SELECTORS(charge_level));

#ifdef CHARGEABLE_CHANGED
KOBJRT_DECLARE_PROTOCOL(chargeable, KOBJRT_PROTOCOLS(measurable),
			KOBJRT_SELECTORS(charge_start, charge_stop));
#else
KOBJRT_DECLARE_PROTOCOL(chargeable, KOBJRT_PROTOCOLS(measurable), KOBJRT_SELECTORS(charge_start));
#endif

#define CHARGEABLE_CLASS(cls, ...)					\
	struct cls {							\
		struct kobjrt_object obj;				\
	};								\
									\
	KOBJRT_DECLARE_CLASS(cls, NSObject);				\
									\
	KOBJRT_METHOD(cls, charge_level)				\
	{								\
		return 50;						\
	}								\
									\
	KOBJRT_DEFINE_CLASS(cls, KOBJRT_METHODS(charge_level), ##__VA_ARGS__); \
	KOBJRT_MODULE_CLASSES(cls)

MODULE_DESCRIPTION("kobjrt test: a module that carries a protocol");
MODULE_LICENSE("GPL");

#endif /* _KOBJRT_TEST_CHARGEABLE_H */
