/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A count of what is inside something: instances of a class, calls into a
 * module. Entering and leaving cost one per-CPU increment in any context.
 *
 * Unlike a percpu_ref it can be read while it is in use, which it takes to
 * refuse an objc_disposeClassPair() without a grace period. As in SRCU, entries
 * and exits are counted apart and the exits are summed first, so a reading is
 * never too low: whoever entered with the help of someone inside is seen to have
 * entered if that someone is seen to have left.
 */
#ifndef _KOBJRT_CENSUS_H
#define _KOBJRT_CENSUS_H

#include <linux/percpu.h>

struct kobjrt_census {
	unsigned long entered;
	unsigned long left;
};

static inline void kobjrt_census_enter(struct kobjrt_census __percpu *census)
{
	this_cpu_inc(census->entered);
}

/* The caller must not touch what it was inside again. */
static inline void kobjrt_census_leave(struct kobjrt_census __percpu *census)
{
	/*
	 * A release, which this_cpu_inc() has no form for: the reader frees what earlier loads
	 * read. Pairs with the barrier in kobjrt_census_entered(). On x86 every store is one.
	 */
	if (IS_ENABLED(CONFIG_X86))
		smp_wmb();	/* only the compiler can reorder */
	else
		smp_mb();	/* smp_wmb() would not order loads */
	this_cpu_inc(census->left);
}

unsigned long kobjrt_census_left(struct kobjrt_census __percpu *census);
unsigned long kobjrt_census_entered(struct kobjrt_census __percpu *census);
unsigned long kobjrt_census_read(struct kobjrt_census __percpu *census);

#endif /* _KOBJRT_CENSUS_H */
