/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A benchmark is a file in this folder, and needs no mention elsewhere:
 *
 *	BENCH_LOOP(responds, class_respondsToSelector(cls, sel));
 *
 *	static struct bench_case cases[] = {
 *		{ "responds", responds, .baseline = "ops-table" },
 *	};
 *	BENCH_GROUP(cases, .setup = setup, .teardown = teardown);
 */
#ifndef _KOBJRT_BENCH_H
#define _KOBJRT_BENCH_H

#include <kobjrt/kobjrt.h>

/**
 * struct bench_case - one row of the results
 * @name: unique among all groups
 * @run: does the operation @count times; may sleep
 * @baseline: the name of the case, in any group, to show beside this one
 * @count: operations in each timed run, if they are too slow for the default
 * @overhead: like @run but for the operation itself, if each one has to be
 *	prepared; its time is taken off
 * @gauge: instead of @run, a figure in hundredths of @unit; negative for an error
 * @unit: what @gauge measures
 * @check: after the runs, whether they measured what the name says
 */
struct bench_case {
	const char *name;
	void (*run)(unsigned long count);
	const char *baseline;
	unsigned long count;
	void (*overhead)(unsigned long count);
	long (*gauge)(void);
	const char *unit;
	bool (*check)(void);
	/* private: */
	bool wanted;
	s64 cost;		/* in hundredths of a nanosecond */
};

/* @teardown follows every @setup, even one that fails. Both are optional. */
struct bench_group {
	struct bench_case *cases;
	size_t count;
	int (*setup)(void);
	void (*teardown)(void);
};

/* From groups.lds. */
extern const struct bench_group *bench_groups_start[], *bench_groups_end[];

#define BENCH_GROUP(array, ...)						\
	static const struct bench_group array##_group = {		\
		.cases = array, .count = ARRAY_SIZE(array), __VA_ARGS__	\
	};								\
	static const struct bench_group *array##_entry __used		\
		__section(".bench_groups") = &array##_group

/* Run a shell line with @word as $0. Returns 0 if it succeeds. */
int bench_shell(const char *line, const char *word);

/* Make the compiler compute @value, and forget what it knew of memory. */
#define bench_keep(value) ({ asm volatile("" : : "r"(value) : "memory"); })

/* Define a run function. For an operation without a result, use "(f(), 0)". */
#define BENCH_LOOP(name, operation)					\
	static void name(unsigned long count)				\
	{								\
		while (count--)						\
			bench_keep(operation);				\
	}								\
	struct bench_case

#endif /* _KOBJRT_BENCH_H */
