/* SPDX-License-Identifier: GPL-2.0-only */
/* What typed sends need to know of x86_64. */
#ifndef _KOBJRT_ARCH_X86_H
#define _KOBJRT_ARCH_X86_H

#include <linux/limits.h>
#include <linux/linkage.h>
#include <linux/objtool.h>
#include <kobjrt/types.h>

/* Code is in the top 2 GiB, or in user space for a benchmark. Stubs and the heap are below. */
#define __KOBJRT_STUB_BASE (-(1L << 32))

static __always_inline bool kobjrt_is_stub(IMP imp)
{
	return (long)imp < S32_MIN;
}

/*
 * The kCFI type is the immediate of a mov in front of the call padding. FineIBT puts an
 * ENDBR there at boot, and then subtracts the type from eax or, before 6.18, from r10d.
 */
static __always_inline u32 kobjrt_cfi_type(IMP imp)
{
	const u8 *preamble = imp - 5;
	/* With CONFIG_FINEIBT_BHI, the register tells how many arguments there are. */
	const u8 mov = 0xb8, register_bits = 7, sub_from_eax = 0x2d;

#ifdef CONFIG_CALL_PADDING
	preamble -= CONFIG_FUNCTION_PADDING_BYTES;
#endif
	if (IS_ENABLED(CONFIG_FINEIBT) && (preamble[0] & ~register_bits) != mov)
		return *(const u32 *)(preamble + (preamble[4] == sub_from_eax ? 5 : 7));
	return *(const u32 *)(preamble + 1);
}

#ifdef ASM_FUNC_ALIGN
#define __KOBJRT_FUNC_ALIGN ASM_FUNC_ALIGN
#else
#define __KOBJRT_FUNC_ALIGN ".balign 16"
#endif

/* Link-time optimisation would merge the jumps of different files. */
#if defined(CONFIG_HAVE_STATIC_CALL_INLINE) && !defined(CONFIG_LTO)
/*
 * A local function of one five-byte jump. It has the padding in which call depth
 * tracking accounts for a call, and an int3 against straight-line speculation.
 */
#define __KOBJRT_ARCH_DEFINE_JUMP(name)					\
	asm(".pushsection .text.kobjrt_jumps, \"ax\"\n"			\
	    __KOBJRT_FUNC_ALIGN "\n"					\
	    name ":\n"							\
	    ANNOTATE_NOENDBR "\n"					\
	    "jmp objc_msgSend\n"					\
	    "int3\n"							\
	    ".type " name ", @function\n"				\
	    ".size " name ", . - " name "\n"				\
	    ".popsection")
#endif

#endif /* _KOBJRT_ARCH_X86_H */
