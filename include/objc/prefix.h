/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Included ahead of every Objective-C file, and of what the kernel includes there.
 *
 * The kernel's configuration describes the compiler that built the kernel. This corrects
 * each such option that the kernel's headers test, so that it describes this clang.
 */

#include <linux/kconfig.h>

#undef CONFIG_CC_IS_GCC
#undef CONFIG_CC_IS_CLANG
#undef CONFIG_GCC_VERSION
#undef CONFIG_CLANG_VERSION
#define CONFIG_CC_IS_CLANG	1
#define CONFIG_GCC_VERSION	0
#define CONFIG_CLANG_VERSION \
	(__clang_major__ * 10000 + __clang_minor__ * 100 + __clang_patchlevel__)

/* clang accepts __seg_gs, but leaves the segment out of an operand of inline assembly. */
#undef CONFIG_CC_HAS_NAMED_AS
#undef CONFIG_USE_X86_SEG_SUPPORT

#if !__has_attribute(__counted_by__)
#undef CONFIG_CC_HAS_COUNTED_BY
#undef CONFIG_CC_HAS_COUNTED_BY_PTR
#endif

#if !__has_attribute(__nonstring__)
#undef CONFIG_CC_HAS_MULTIDIMENSIONAL_NONSTRING
#endif

#if !__has_attribute(__assume__)
#undef CONFIG_CC_HAS_ASSUME
#endif

#undef CONFIG_CC_HAS_BROKEN_COUNTED_BY_REF
#if CONFIG_CLANG_VERSION < 220100
#define CONFIG_CC_HAS_BROKEN_COUNTED_BY_REF 1
#endif

/*
 * Every supported clang has these, so they stay as they are:
 *
 *	CONFIG_CC_HAS_ASM_GOTO_OUTPUT		CONFIG_CC_HAS_ASM_GOTO_TIED_OUTPUT
 *	CONFIG_CC_HAS_ASM_INLINE		CONFIG_CC_HAS_KASAN_MEMINTRINSIC_PREFIX
 *	CONFIG_CC_HAS_K_CONSTRAINT		CONFIG_CC_HAS_SANE_FUNCTION_ALIGNMENT
 *	CONFIG_CC_HAS_TYPEOF_UNQUAL
 */
