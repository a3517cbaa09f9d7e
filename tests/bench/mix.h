/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sends to a mix of receivers. The same machine code runs in the kernel, and
 * linked into the user-space program of tests/native/, so this header is for both.
 */
#ifndef _KOBJRT_BENCH_MIX_H
#define _KOBJRT_BENCH_MIX_H

#define MIX_SLOTS 4

struct mix_native_case {
	const char *name;
	void (*send)(unsigned long count);
	void (*ops_table)(unsigned long count);
	/* What the runtime's worker would patch, given retpolines. */
	void *jumps[MIX_SLOTS], *targets[MIX_SLOTS];
};

/* Set up case @index without the kernel. Returns 0 if there is no such case. */
int mix_native_prepare(unsigned int index, int direct, struct mix_native_case *out);
/* How often the methods have run. */
unsigned long mix_calls(void);

#endif /* _KOBJRT_BENCH_MIX_H */
