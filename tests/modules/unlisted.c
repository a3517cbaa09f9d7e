// SPDX-License-Identifier: GPL-2.0-only
/* Exports a class that it never registers. */

#include "unlisted.h"

KOBJRT_DEFINE_CLASS(unlisted);
KOBJRT_EXPORT_CLASS(unlisted);

MODULE_DESCRIPTION("kobjrt test: a class that is exported but not listed");
MODULE_LICENSE("GPL");
