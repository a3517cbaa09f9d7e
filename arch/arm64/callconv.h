/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_CALLCONV_H
#define _KOBJRT_CALLCONV_H

#include <linux/types.h>

/* x0 to x8 */
#define KOBJRT_FRAME_REGS	9
/* The register that points to a result in memory. */
#define KOBJRT_RESULT_REG	8
/* Whether a misaligned member keeps a struct out of the registers. */
#define KOBJRT_MISALIGNED_IN_MEMORY false

/* The argument registers after those of the receiver and the selector. */
#define KOBJRT_REGISTER_PARAMETERS	long x2, long x3, long x4, long x5, long x6, long x7
#define KOBJRT_REGISTER_ARGUMENTS	x2, x3, x4, x5, x6, x7
#define KOBJRT_FRAME_ARGUMENTS(regs) \
	(regs)[2], (regs)[3], (regs)[4], (regs)[5], (regs)[6], (regs)[7]

static inline unsigned int kobjrt_receiver_reg(const unsigned long *regs)
{
	return 0;
}

#endif /* _KOBJRT_CALLCONV_H */
