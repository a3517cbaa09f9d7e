// SPDX-License-Identifier: GPL-2.0-only
/* Spies: choosing among the calls of a recording, and reading them. */

#include "spy.h"

struct kobjrt_spy *__kobjrt_spy(struct kobjrt_test_site site, const struct kobjrt_hook_spec *target,
				const char *types, unsigned long capacity)
{
	struct kobjrt_spy *spy = site_zalloc(site, sizeof(*spy));

	spy->recording = recording_start(site, target, types, capacity);
	return spy;
}
EXPORT_SYMBOL_GPL(__kobjrt_spy);

/**
 * kobjrt_spy_stop() - record no more calls, and wait for those in progress
 * @spy: the spy, any that is narrowed from it, or NULL; its calls can still be read
 *
 * Context: The test's thread, outside those calls. May sleep.
 */
void kobjrt_spy_stop(struct kobjrt_spy *spy)
{
	if (spy)
		tap_stop(&spy->recording->tap);
}
EXPORT_SYMBOL_GPL(kobjrt_spy_stop);

/* Asserts that there is a spy, and returns @site with its test filled in. */
struct kobjrt_test_site spy_site(struct kobjrt_test_site site, const struct kobjrt_spy *spy)
{
	might_sleep();
	if (!site.test)
		site.test = spy ? spy->recording->test : current->kunit_test;
	if (!spy)
		site_abort(site, "Expected a spy, but it is NULL");
	return site;
}

static bool has_call(const struct kobjrt_spy *spy, const struct call *call)
{
	for (; spy->wider; spy = spy->wider) {
		const struct slot *slot = &spy->recording->slots[spy->index];

		if (spy->index == KOBJRT_SPY_RESULT && !call_has_returned(call))
			return false;
		if (memcmp(call->values + slot->offset, spy->value, slot->size))
			return false;
	}
	return true;
}

/* The first call of @spy from *@place on, which is left just past it; or NULL. */
const struct call *spy_next(const struct kobjrt_spy *spy, unsigned long *place)
{
	const struct call *call;

	do {
		call = recording_call(spy->recording, (*place)++);
	} while (call && !has_call(spy, call));
	return call;
}

struct tally spy_tally(const struct kobjrt_spy *spy)
{
	struct tally tally = {};
	unsigned long place = 0;
	const struct call *call;

	if (!spy->wider) {
		tally.returned = atomic_long_read_acquire(&spy->recording->returned);
		tally.started = atomic_long_read(&spy->recording->started);
		return tally;
	}
	while ((call = spy_next(spy, &place))) {
		tally.started++;
		tally.returned += call_has_returned(call);
	}
	tally.unknown = recording_lost(spy->recording);
	return tally;
}

static void assert_none_lost(struct kobjrt_test_site site, struct recording *recording)
{
	if (recording_lost(recording))
		site_abort(site, "The spy on %s has lost the calls past its capacity of %lu",
			   recording->name, recording->capacity);
}

unsigned long __kobjrt_spy_count(struct kobjrt_test_site site, struct kobjrt_spy *spy)
{
	site = spy_site(site, spy);
	if (spy->wider)
		assert_none_lost(site, spy->recording);
	return spy_tally(spy).started;
}
EXPORT_SYMBOL_GPL(__kobjrt_spy_count);

/* The number of the value at @offset in the typed call of @sel. */
unsigned int __kobjrt_spy_index(struct kobjrt_test_site site, struct kobjrt_spy *spy, SEL sel,
				size_t call_size, size_t offset)
{
	struct recording *recording;

	site = spy_site(site, spy);
	recording = spy->recording;
	if (sel == recording->tap.spec.sel && call_size == recording->values_size)
		for (unsigned int i = 0; i < recording->slot_count; i++)
			if (recording->slots[i].offset == offset)
				return i;
	site_abort(site, "Expected a spy on %s, but it is on %s", kobjrt_label_of_selector(sel),
		   recording->name);
}
EXPORT_SYMBOL_GPL(__kobjrt_spy_index);

static const struct slot *slot_of(struct kobjrt_test_site site, const struct recording *recording,
				  unsigned int index, size_t size)
{
	if (index >= recording->slot_count)
		site_abort(site, "%s has no value %u", recording->name, index);
	if (size != recording->slots[index].size)
		site_abort(site, "Value %u of %s has %u bytes, not %zu", index, recording->name,
			   recording->slots[index].size, size);
	return &recording->slots[index];
}

void __kobjrt_spy_retain(struct kobjrt_test_site site, struct kobjrt_spy *spy, unsigned int index)
{
	site = spy_site(site, spy);
	slot_of(site, spy->recording, index, sizeof(id));
	set_bit(index, &spy->recording->objects);
}
EXPORT_SYMBOL_GPL(__kobjrt_spy_retain);

struct kobjrt_spy *__kobjrt_spy_where(struct kobjrt_test_site site, struct kobjrt_spy *spy,
				      unsigned int index, const void *value, size_t size)
{
	struct kobjrt_spy *narrow;

	site = spy_site(site, spy);
	slot_of(site, spy->recording, index, size);
	narrow = site_zalloc(site, struct_size(narrow, value, size));
	narrow->recording = spy->recording;
	narrow->wider = spy;
	narrow->index = index;
	memcpy(narrow->value, value, size);
	return narrow;
}
EXPORT_SYMBOL_GPL(__kobjrt_spy_where);

static const struct call *nth_call(const struct kobjrt_spy *spy, unsigned long nth)
{
	unsigned long place = 0;
	const struct call *call;

	if (!spy->wider)
		return recording_call(spy->recording, nth);
	do {
		call = spy_next(spy, &place);
	} while (call && nth--);
	return call;
}

const void *__kobjrt_spy_value(struct kobjrt_test_site site, struct kobjrt_spy *spy,
			       unsigned long nth, unsigned int index, size_t size)
{
	const struct slot *slot;
	const struct call *call;

	site = spy_site(site, spy);
	slot = slot_of(site, spy->recording, index, size);
	call = nth_call(spy, nth);
	if (!call) {
		struct tally tally = spy_tally(spy);

		if (nth < tally.started + tally.unknown)
			assert_none_lost(site, spy->recording);
		site_abort(site, "Expected a call number %lu of %s, but saw %lu in all", nth,
			   spy->recording->name, tally.started);
	}
	if (index == KOBJRT_SPY_RESULT && !call_has_returned(call))
		site_abort(site, "Call number %lu of %s has not returned", nth,
			   spy->recording->name);
	return call->values + slot->offset;
}
EXPORT_SYMBOL_GPL(__kobjrt_spy_value);
