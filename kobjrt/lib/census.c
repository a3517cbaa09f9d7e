// SPDX-License-Identifier: GPL-2.0-only
/* Reading a census. To read several as one, sum all the exits first. */

#include "lib/census.h"

unsigned long kobjrt_census_left(struct kobjrt_census __percpu *census)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		/* this_cpu_inc() is not a marked access. */
		sum += data_race(READ_ONCE(per_cpu_ptr(census, cpu)->left));
	return sum;
}

unsigned long kobjrt_census_entered(struct kobjrt_census __percpu *census)
{
	unsigned long sum = 0;
	int cpu;

	/* Exits before entries; pairs with kobjrt_census_leave(). */
	smp_rmb();
	for_each_possible_cpu(cpu)
		/* this_cpu_inc() is not a marked access. */
		sum += data_race(READ_ONCE(per_cpu_ptr(census, cpu)->entered));
	return sum;
}

unsigned long kobjrt_census_read(struct kobjrt_census __percpu *census)
{
	unsigned long left = kobjrt_census_left(census);

	return kobjrt_census_entered(census) - left;
}
