/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_MITIGATIONS_H
#define _KOBJRT_MITIGATIONS_H

#include <asm/cpufeature.h>

/*
 * Whether the Spectre v2 mitigation of @cpu defeats the prediction of indirect branches.
 * X86_FEATURE_RETPOLINE is set for every kind of retpoline, with or without enhanced IBRS.
 * Legacy IBRS turns the predictor off in the kernel; enhanced IBRS leaves it on.
 */
static inline bool kobjrt_has_slow_branches(struct cpuinfo_x86 *cpu)
{
	return cpu_has(cpu, X86_FEATURE_RETPOLINE) ||
	       (cpu_has(cpu, X86_FEATURE_KERNEL_IBRS) && !cpu_has(cpu, X86_FEATURE_IBRS_ENHANCED));
}

#endif /* _KOBJRT_MITIGATIONS_H */
