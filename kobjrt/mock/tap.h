/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_MOCK_TAP_H
#define _KOBJRT_MOCK_TAP_H

#include "site.h"

/* A hook of a test's. */
struct tap {
	struct kobjrt_hook_spec spec;
	struct kobjrt_hook *hook;
};

void tap_aim(struct kobjrt_test_site site, struct tap *tap, const struct kobjrt_hook_spec *target);
Class tap_class(const struct tap *tap);
struct kobjrt_signature *tap_signature(struct kobjrt_test_site site, const struct tap *tap,
				       const char *types);
void tap_start(struct kobjrt_test_site site, struct tap *tap);
void tap_stop(void *tap);

#endif /* _KOBJRT_MOCK_TAP_H */
