/* SPDX-License-Identifier: GPL-2.0-only */
/* For modules that must not load: a sound class, which must go again. */
#ifndef _KOBJRT_TEST_REFUSED_H
#define _KOBJRT_TEST_REFUSED_H

#include <kobjrt/kobjrt.h>

struct bystander {
	struct kobjrt_object obj;
};

KOBJRT_DECLARE_CLASS(bystander, NSObject);
KOBJRT_DEFINE_CLASS(bystander);

MODULE_DESCRIPTION("kobjrt test: a module that must be refused");
MODULE_LICENSE("GPL");

#endif /* _KOBJRT_TEST_REFUSED_H */
