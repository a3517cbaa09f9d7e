/* SPDX-License-Identifier: GPL-2.0-only */
/* What typed sends need to know of arm64. */
#ifndef _KOBJRT_ARCH_ARM64_H
#define _KOBJRT_ARCH_ARM64_H

#include <kobjrt/types.h>

#if !defined(CONFIG_ARM64) || defined(CONFIG_CPU_BIG_ENDIAN)
#error "kobjrt supports x86_64 and little-endian arm64"
#endif

/* Code is aligned to 4 bytes, and stubs and chains are not. */
#define __KOBJRT_STUB_BASE 0L

static __always_inline bool kobjrt_is_stub(IMP imp)
{
	return (unsigned long)imp & 3;
}

/* The kCFI type is the word in front of a function. */
static __always_inline u32 kobjrt_cfi_type(IMP imp)
{
	return ((const u32 *)imp)[-1];
}

#endif /* _KOBJRT_ARCH_ARM64_H */
