/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_TEST_UNLISTED_H
#define _KOBJRT_TEST_UNLISTED_H

#include <kobjrt/kobjrt.h>

struct unlisted {
	struct kobjrt_object obj;
};

KOBJRT_DECLARE_CLASS(unlisted, NSObject);

#endif /* _KOBJRT_TEST_UNLISTED_H */
