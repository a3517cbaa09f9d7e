// SPDX-License-Identifier: GPL-2.0-only
/* Expecting counts and orders of calls, and saying what there was instead. */

#include <linux/iopoll.h>
#include <linux/string_choices.h>

#include "spy.h"

/* With KUnit's heading, a message has to fit one record of the kernel's log. */
#define MESSAGE_SIZE	768
#define LISTED_CALLS	8
#define AWAIT_STEP_US	500

struct expectation {
	struct kobjrt_test_site site;
	unsigned long count;	/* of calls, or of spies in an order */
	bool or_more;
	struct kobjrt_spy *spies[];
};

/* What a string pointed to may be gone by now, so it is not read. */
static void describe_value(struct seq_buf *text, const struct slot *slot, const void *value)
{
	kobjrt_describe_value(text, slot->kind, NULL, value, slot->size);
}

static void describe_wanted(struct seq_buf *text, const struct kobjrt_spy *spy, unsigned int index,
			    const char *if_wanted, const char *if_not)
{
	while (spy->wider && spy->index != index)
		spy = spy->wider;
	seq_buf_printf(text, "%s", spy->wider ? if_wanted : if_not);
	if (spy->wider)
		describe_value(text, &spy->recording->slots[index], spy->value);
}

/* Such as "-[nic nic_write::](0x14, any)". */
static void describe_spy(struct seq_buf *text, const struct kobjrt_spy *spy)
{
	seq_buf_printf(text, "%s", spy->recording->name);
	if (!spy->wider)
		return;
	seq_buf_printf(text, "(");
	for (unsigned int i = FIRST_ARGUMENT; i < spy->recording->slot_count; i++) {
		if (i > FIRST_ARGUMENT)
			seq_buf_printf(text, ", ");
		describe_wanted(text, spy, i, "", "any");
	}
	seq_buf_printf(text, ")");
	describe_wanted(text, spy, KOBJRT_SPY_RECEIVER, " to ", "");
	describe_wanted(text, spy, KOBJRT_SPY_RESULT, " = ", "");
}

static void describe_call(struct seq_buf *text, const struct recording *recording,
			  const struct call *call)
{
	const struct slot *slots = recording->slots, *result = &slots[KOBJRT_SPY_RESULT];

	describe_value(text, &slots[KOBJRT_SPY_RECEIVER], call->values);
	seq_buf_printf(text, " (");
	for (unsigned int i = FIRST_ARGUMENT; i < recording->slot_count; i++) {
		if (i > FIRST_ARGUMENT)
			seq_buf_printf(text, ", ");
		describe_value(text, &slots[i], call->values + slots[i].offset);
	}
	seq_buf_printf(text, ")");
	if (!call_has_returned(call)) {
		seq_buf_printf(text, " has not returned");
	} else if (result->size) {
		seq_buf_printf(text, " = ");
		describe_value(text, result, call->values + result->offset);
	}
}

/* Finish @text with the calls of @spy or, if it has none, with those that came closest. */
static void fail(struct kobjrt_test_site site, struct seq_buf *text, const struct kobjrt_spy *spy)
{
	struct recording *recording = spy->recording;
	unsigned long place = 0, listed = 0;
	const struct call *call;

	if (recording_lost(recording))
		seq_buf_printf(text, NEXT_LINE "The spy has lost %lu past its capacity of %lu",
			       recording_lost(recording), recording->capacity);
	while (spy->wider && !spy_tally(spy).started)
		spy = spy->wider;
	while ((call = spy_next(spy, &place)) && listed++ < LISTED_CALLS) {
		seq_buf_printf(text, NEXT_LINE "    call %lu: ", place - 1);
		describe_call(text, recording, call);
	}
	site_fail(site, "%s%s", seq_buf_str(text),
		  call || seq_buf_has_overflowed(text) ? NEXT_LINE "    ..." : "");
}

static void check_count(void *data)
{
	const struct expectation *expected = data;
	const struct kobjrt_spy *spy = expected->spies[0];
	struct tally tally = spy_tally(spy);
	DECLARE_SEQ_BUF(text, MESSAGE_SIZE);

	if (expected->or_more ? tally.started >= expected->count :
				tally.started == expected->count && !tally.unknown)
		return;
	seq_buf_printf(&text, "Expected %s%lu call%s of ", expected->or_more ? "at least " : "",
		       expected->count, str_plural(expected->count));
	describe_spy(&text, spy);
	seq_buf_printf(&text, ", but saw %lu%s", tally.started, tally.unknown ? " or more" : "");
	fail(expected->site, &text, spy);
}

/* When the first call of @spy after @time started, or 0. Racing calls are kept in any order. */
static u64 first_after(const struct kobjrt_spy *spy, u64 time)
{
	unsigned long place = 0;
	const struct call *call;
	u64 first = 0;

	while ((call = spy_next(spy, &place)))
		if (call->time > time)
			first = min_not_zero(first, call->time);
	return first;
}

static void check_order(void *data)
{
	const struct expectation *expected = data;
	DECLARE_SEQ_BUF(text, MESSAGE_SIZE);
	unsigned long step = 0;
	u64 time = 0;

	while ((time = first_after(expected->spies[step], time)))
		if (++step == expected->count)
			return;

	seq_buf_printf(&text, "Expected step %lu of %lu, ", step + 1, expected->count);
	describe_spy(&text, expected->spies[step]);
	if (step) {
		seq_buf_printf(&text, ", after ");
		describe_spy(&text, expected->spies[step - 1]);
	}
	seq_buf_printf(&text, ", but saw it %s",
		       first_after(expected->spies[step], 0) ? "only earlier" : "nowhere");
	fail(expected->site, &text, expected->spies[step]);
}

static struct expectation *new_expectation(struct kobjrt_test_site site,
					   struct kobjrt_spy *const *spies, size_t count)
{
	struct expectation *expected = site_zalloc(site, struct_size(expected, spies, count));

	for (size_t i = 0; i < count; i++) {
		expected->site = spy_site(site, spies[i]);
		expected->spies[i] = spies[i];
	}
	return expected;
}

static void expect(struct expectation *expected, kunit_action_t *check, unsigned int flags)
{
	if (flags & __KOBJRT_AT_END)
		site_defer(expected->site, check, expected);
	else
		check(expected);
}

void __kobjrt_expect_calls(struct kobjrt_test_site site, struct kobjrt_spy *spy,
			   unsigned long count, unsigned int flags)
{
	struct expectation *expected = new_expectation(site, &spy, 1);

	expected->count = count;
	expected->or_more = flags & __KOBJRT_OR_MORE;
	expect(expected, check_count, flags);
}
EXPORT_SYMBOL_GPL(__kobjrt_expect_calls);

void __kobjrt_expect_order(struct kobjrt_test_site site, struct kobjrt_spy *const *spies,
			   size_t count, unsigned int flags)
{
	struct expectation *expected = new_expectation(site, spies, count);

	expected->count = count;
	expect(expected, check_order, flags);
}
EXPORT_SYMBOL_GPL(__kobjrt_expect_order);

/* This polls, since not every context that can send can wake a task. */
bool __kobjrt_await_calls(struct kobjrt_test_site site, struct kobjrt_spy *spy,
			  unsigned long count, unsigned int timeout_ms)
{
	/* To read_poll_timeout(), zero means for ever. */
	u64 timeout_us = (u64)timeout_ms * USEC_PER_MSEC ?: 1;
	DECLARE_SEQ_BUF(text, MESSAGE_SIZE);
	struct tally tally;

	site = spy_site(site, spy);
	if (!read_poll_timeout(spy_tally, tally, tally.returned >= count, AWAIT_STEP_US,
			       timeout_us, false, spy))
		return true;

	seq_buf_printf(&text, "Expected %lu call%s of ", count, str_plural(count));
	describe_spy(&text, spy);
	seq_buf_printf(&text, " to return within %u ms, but saw %lu", timeout_ms, tally.returned);
	fail(site, &text, spy);
	return false;
}
EXPORT_SYMBOL_GPL(__kobjrt_await_calls);
