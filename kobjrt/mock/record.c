// SPDX-License-Identifier: GPL-2.0-only
/* Recording the sends of one selector. */

#include "spy.h"

static atomic64_t clock;

static struct call *call_at(struct recording *recording, unsigned long place)
{
	return recording->calls + place * (sizeof(struct call) + recording->values_size);
}

static void keep_value(struct recording *recording, struct call *call, unsigned int index,
		       const struct kobjrt_invocation *send)
{
	const struct slot *slot = &recording->slots[index];
	void *value = call->values + slot->offset;

	if (index != KOBJRT_SPY_RESULT)
		kobjrt_invocation_get_argument(send, index, value, slot->size);
	else if (slot->size)
		kobjrt_invocation_get_result(send, value, slot->size);

	/* A class may be disposed of whoever retains it, and a dying object cannot be kept. */
	if (test_bit(index, &recording->objects) && !object_isClass(*(id *)value) &&
	    objc_tryRetain(*(id *)value))
		__set_bit(index, &call->retained);
}

static void record(void *data, struct kobjrt_invocation *send)
{
	struct recording *recording = data;
	unsigned long place = atomic_long_fetch_inc(&recording->started);
	struct call *call = place < recording->capacity ? call_at(recording, place) : NULL;

	if (call) {
		call->time = atomic64_inc_return(&clock);
		keep_value(recording, call, KOBJRT_SPY_RECEIVER, send);
		for (unsigned int i = FIRST_ARGUMENT; i < recording->slot_count; i++)
			keep_value(recording, call, i, send);
		/* Pairs with recording_call(). */
		smp_store_release(&call->state, CALL_STARTED);
	}
	kobjrt_hook_next(send);
	if (call) {
		keep_value(recording, call, KOBJRT_SPY_RESULT, send);
		/* Pairs with call_has_returned(). */
		smp_store_release(&call->state, CALL_RETURNED);
	}
	/* Whoever sees this sees what the method did. */
	atomic_long_inc_return_release(&recording->returned);
}

static void count_skipped_call(void *data, Class cls, SEL sel)
{
	struct recording *recording = data;

	atomic_long_inc(&recording->skipped);
}

/* The call that was kept at @place, or NULL. */
const struct call *recording_call(struct recording *recording, unsigned long place)
{
	const struct call *call;

	if (place >= recording->capacity || place >= atomic_long_read(&recording->started))
		return NULL;
	call = call_at(recording, place);
	/* Its sender is copying the arguments. Pairs with record(). */
	while (smp_load_acquire(&call->state) == CALL_CLAIMED)
		schedule_timeout_uninterruptible(1);
	return call;
}

unsigned long recording_lost(struct recording *recording)
{
	unsigned long started = atomic_long_read(&recording->started);

	return started - min(started, recording->capacity);
}

static void finish(void *data)
{
	struct recording *recording = data;
	const struct call *call;
	unsigned int i;

	tap_stop(&recording->tap);
	if (atomic_long_read(&recording->skipped))
		KUNIT_FAIL(recording->test,
			   "The spy on %s missed %ld calls that had too little stack",
			   recording->name, atomic_long_read(&recording->skipped));
	for (unsigned long place = 0; (call = recording_call(recording, place)); place++) {
		for_each_set_bit(i, &call->retained, recording->slot_count)
			kobjrt_release_sync(*(id *)(call->values + recording->slots[i].offset));
		cond_resched();
	}
}

/* As the compiler lays out a struct kobjrt_call__<sender>. */
static void lay_out(struct recording *recording, const struct kobjrt_signature *sig)
{
	for (unsigned int i = 0; i < recording->slot_count; i++) {
		struct slot *slot = &recording->slots[i];

		if (i == KOBJRT_SPY_RESULT) {
			slot->size = kobjrt_signature_result_size(sig);
			slot->kind = kobjrt_signature_result_kind(sig);
		} else {
			slot->size = kobjrt_signature_argument_size(sig, i);
			slot->kind = kobjrt_signature_argument_kind(sig, i);
		}
		if (i == KOBJRT_SPY_RECEIVER || slot->kind == KOBJRT_TYPE_OBJECT)
			__set_bit(i, &recording->objects);
		slot->offset = recording->values_size;
		recording->values_size += ALIGN(slot->size ?: 1, sizeof(long));
	}
}

struct recording *recording_start(struct kobjrt_test_site site,
				  const struct kobjrt_hook_spec *target, const char *types,
				  unsigned long capacity)
{
	struct recording *recording;
	struct kobjrt_signature *sig;
	struct tap tap = {};

	if (capacity > KOBJRT_MAX_SPY_CAPACITY)
		site_abort(site, "A spy keeps %d calls at most, not %lu", KOBJRT_MAX_SPY_CAPACITY,
			   capacity);
	tap_aim(site, &tap, target);
	sig = tap_signature(site, &tap, types);

	recording = site_zalloc(site, struct_size(recording, slots, kobjrt_signature_count(sig)));
	recording->test = site.test;
	snprintf(recording->name, sizeof(recording->name), METHOD_FMT,
		 METHOD_ARGS(tap_class(&tap), target->sel));
	recording->slot_count = kobjrt_signature_count(sig);
	lay_out(recording, sig);
	recording->capacity = capacity;
	recording->calls = site_zalloc(site,
				       capacity * (sizeof(struct call) + recording->values_size));

	tap.spec.handler = record;
	tap.spec.skipped = count_skipped_call;
	tap.spec.data = recording;
	tap.spec.priority = KOBJRT_HOOK_WATCHES;
	recording->tap = tap;
	site_defer(site, finish, recording);
	tap_start(site, &recording->tap);
	return recording;
}
