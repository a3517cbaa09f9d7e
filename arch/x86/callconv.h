/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_CALLCONV_H
#define _KOBJRT_CALLCONV_H

#include <linux/types.h>

/* rdi, rsi, rdx, rcx, r8 and r9 */
#define KOBJRT_FRAME_REGS	6
/* The register that points to a result in memory. */
#define KOBJRT_RESULT_REG	0
/* Whether a misaligned member keeps a struct out of the registers. */
#define KOBJRT_MISALIGNED_IN_MEMORY true

/* The argument registers after those of the receiver and the selector. */
#define KOBJRT_REGISTER_PARAMETERS	long rdx, long rcx, long r8, long r9
#define KOBJRT_REGISTER_ARGUMENTS	rdx, rcx, r8, r9
#define KOBJRT_FRAME_ARGUMENTS(regs)	(regs)[2], (regs)[3], (regs)[4], (regs)[5]

/* The register that holds the receiver: rsi if that is an address at all. */
static inline unsigned int kobjrt_receiver_reg(const unsigned long *regs)
{
	return (long)regs[1] < 0;
}

#endif /* _KOBJRT_CALLCONV_H */
