// SPDX-License-Identifier: GPL-2.0-only
/* Knowing what a send may answer while its method is changing. */

#include "stress.h"

#define FOR_EACH_ANSWER(X) \
	X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)
#define DEFINE_ANSWER(n) static long answer_##n(id self, SEL _cmd) { return n; }
#define LIST_ANSWER(n) answer_##n,

FOR_EACH_ANSWER(DEFINE_ANSWER)

static const IMP imps[] = { FOR_EACH_ANSWER(LIST_ANSWER) };
static_assert(ARRAY_SIZE(imps) == STRESS_ANSWERS);

IMP stress_imp(unsigned long version)
{
	return imps[version % STRESS_ANSWERS];
}

/* Returns the IMP of the next version. Starting again after a failure is fine. */
IMP stress_track_start(struct stress_track *track)
{
	unsigned long version = READ_ONCE(track->finished) + 1;

	WRITE_ONCE(track->started, version);
	/* Before the change; pairs with stress_burst_end(). */
	smp_wmb();
	return stress_imp(version);
}

void stress_track_finish(struct stress_track *track)
{
	/* After the change; pairs with stress_burst_begin(). */
	smp_store_release(&track->finished, READ_ONCE(track->started));
}

struct stress_burst stress_burst_begin(const struct stress_track *track, unsigned int length)
{
	/* Pairs with stress_track_finish(). */
	return (struct stress_burst){ track, smp_load_acquire(&track->finished), length };
}

void stress_burst_end(const struct stress_burst *burst, unsigned long seen,
		      enum stress_count count, const char *what)
{
	unsigned long version, newest, allowed = 0;
	unsigned int period = burst->track->period;

	/* After the sends; pairs with stress_track_start(). */
	smp_rmb();
	newest = READ_ONCE(burst->track->started);
	for (version = burst->oldest; version <= min(newest, burst->oldest + period); version++)
		allowed |= BIT(version % period + 1);

	if (seen & ~allowed)
		stress_fail("%s answered %*pbl, but versions %lu to %lu answer %*pbl", what,
			    BITS_PER_LONG, &seen, burst->oldest, newest, BITS_PER_LONG, &allowed);
	stress_count(count, burst->length);
}

/* For a method that never changes. */
void stress_expect(unsigned long seen, long answer, const char *what)
{
	if (seen != BIT(answer))
		stress_fail("%s answered %*pbl, not %ld", what, BITS_PER_LONG, &seen, answer);
}
