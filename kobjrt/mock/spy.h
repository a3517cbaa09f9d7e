/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A recording has room for its calls from the start, and each sender claims a place with
 * one atomic operation, so it takes no lock and no memory. A spy is a view of a recording.
 */
#ifndef _KOBJRT_MOCK_SPY_H
#define _KOBJRT_MOCK_SPY_H

#include "tap.h"

#define FIRST_ARGUMENT 2

enum call_state { CALL_CLAIMED, CALL_STARTED, CALL_RETURNED };

struct call {
	u64 time;		/* from 1, and in order across all recordings */
	unsigned long retained;	/* a bit for each value */
	enum call_state state;
	u8 values[] __aligned(sizeof(long));	/* a struct kobjrt_call__<sender> */
};

/* The receiver, the result or an argument. */
struct slot {
	u16 offset, size;
	enum kobjrt_type_kind kind;
};

struct recording {
	struct tap tap;
	struct kunit *test;
	char name[128];
	atomic_long_t started, returned;
	atomic_long_t skipped;	/* for lack of stack */
	unsigned long capacity;
	void *calls;
	size_t values_size;
	unsigned long objects;	/* a bit for each value to retain */
	unsigned int slot_count;
	struct slot slots[];
};

struct kobjrt_spy {
	struct recording *recording;
	/* If set, this has those of its calls whose value at @index is @value. */
	const struct kobjrt_spy *wider;
	unsigned int index;
	u8 value[] __aligned(sizeof(long));
};

/* What a spy has at one moment. */
struct tally {
	unsigned long started, returned;
	unsigned long unknown;	/* lost calls, which a narrowed spy may or may not have */
};

static inline bool call_has_returned(const struct call *call)
{
	/* Pairs with record(). */
	return smp_load_acquire(&call->state) == CALL_RETURNED;
}

/* record.c */
struct recording *recording_start(struct kobjrt_test_site site,
				  const struct kobjrt_hook_spec *target, const char *types,
				  unsigned long capacity);
const struct call *recording_call(struct recording *recording, unsigned long place);
unsigned long recording_lost(struct recording *recording);

/* spy.c */
struct kobjrt_test_site spy_site(struct kobjrt_test_site site, const struct kobjrt_spy *spy);
const struct call *spy_next(const struct kobjrt_spy *spy, unsigned long *place);
struct tally spy_tally(const struct kobjrt_spy *spy);

#endif /* _KOBJRT_MOCK_SPY_H */
