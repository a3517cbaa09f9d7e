/* SPDX-License-Identifier: GPL-2.0-only */
/* The runtime under its usual name. */
#ifndef _OBJC_RUNTIME_H
#define _OBJC_RUNTIME_H

#include <kobjrt/kobjrt.h>
#include <objc/unit.h>

typedef long NSInteger;
typedef unsigned long NSUInteger;

#ifdef __OBJC__
/**
 * free() - kvfree(), under the name that code for Apple's runtime uses
 * @copy: what a function with "copy" in its name returned, or NULL
 *
 * Context: Process context. May sleep.
 */
static inline void free(void *copy)
{
	kvfree(copy);
}
#endif

#endif /* _OBJC_RUNTIME_H */
