/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _GAUGE_H
#define _GAUGE_H

#include <kobjrt/kobjrt.h>

struct gauge {
	struct kobjrt_object obj;
	int limit;
};

KOBJRT_DECLARE_CLASS(gauge, NSObject);

/* Take a reading. A subclass overrides this for its hardware. */
KOBJRT_SELECTOR_VALUE(gauge, gauge_read, KOBJRT_ATOMIC, int, 0);
/* Returns -ERANGE if a reading is over the limit. */
KOBJRT_SELECTOR_ERRNO(gauge, gauge_check, KOBJRT_ATOMIC);

#endif /* _GAUGE_H */
