// SPDX-License-Identifier: GPL-2.0-only
/* The classes and the graphs that the suites on archives use. */

#include <linux/crc32.h>
#include <kobjrt/compat.h>

#include "archive.h"

static DEFINE_SPINLOCK(relics_lock);
static LIST_HEAD(relics);
static unsigned int wakings;

KOBJRT_INIT(relic)
{
	guard(spinlock)(&relics_lock);
	list_add(&self->link, &relics);
	return 0;
}

KOBJRT_DEALLOC(relic)
{
	guard(spinlock)(&relics_lock);
	list_del(&self->link);
}

KOBJRT_METHOD(relic, kobjrt_awake)
{
	self->woken = ++wakings;
}

KOBJRT_DEFINE_CLASS(relic, KOBJRT_METHODS(init, dealloc, kobjrt_awake));

KOBJRT_CLASS_METHOD(knot, kobjrt_archive_rule, const char *, name)
{
	if (!strcmp(name, "span"))
		return KOBJRT_ARCHIVE_BYTES;
	if (!strcmp(name, "scratch"))
		return KOBJRT_ARCHIVE_SKIP;
	return kobjrt_super(kobjrt_archive_rule, name);
}

KOBJRT_METHOD(knot, kobjrt_validate_value, const struct kobjrt_property_info *, property,
	      const union kobjrt_datum *, value)
{
	if (!strcmp(property->name, "level") && value->number > 100)
		return -EDOM;
	return kobjrt_super(kobjrt_validate_value, property, value);
}

KOBJRT_METHOD(knot, knot_set_level, u8, value)
{
	self->level = value;
	self->level_sets++;
}

KOBJRT_DEFINE_CLASS(knot, KOBJRT_METHODS(kobjrt_validate_value, knot_set_level),
		    KOBJRT_CLASS_METHODS(kobjrt_archive_rule),
		    KOBJRT_PROPERTIES(level, trim, on, total, drift, serial, span, left, right,
				      copied, fixed, parent, peer, cookie, label, scratch));

KOBJRT_CLASS_METHOD(bow, load)
{
	class_setVersion(kobjrt_class(bow), BOW_VERSION);
}

KOBJRT_DEALLOC(bow)
{
	kobjrt_weak_clear(&self->watched);
	kobjrt_release(self->spare);
}

KOBJRT_METHOD(bow, kobjrt_encode, struct kobjrt_encoder *, encoder)
{
	KOBJRT_AUTO(knot, watched, kobjrt_weak_load(&self->watched));

	kobjrt_encode_string(encoder, "name", self->name);
	kobjrt_encode_bytes(encoder, "mac", self->mac, sizeof(self->mac));
	kobjrt_encode_number(encoder, "turns", self->turns);
	kobjrt_encode_object(encoder, "spare", self->spare);
	kobjrt_encode_weak(encoder, "watched", watched);
	return kobjrt_super(kobjrt_encode, encoder);
}

static void stop_watching(void *data)
{
	struct bow *bow = data;

	kobjrt_weak_clear(&bow->watched);
}

KOBJRT_METHOD(bow, kobjrt_decode, struct kobjrt_decoder *, decoder)
{
	struct knot *watched = kobjrt_decode_weak(decoder, "watched", knot);
	int err;

	kobjrt_decode_string(decoder, "name", self->name, sizeof(self->name));
	kobjrt_decode_bytes(decoder, "mac", self->mac, sizeof(self->mac));
	kobjrt_decode_number(decoder, "turns", &self->turns);
	kobjrt_decode_strong(decoder, "spare", knot, &self->spare);

	err = kobjrt_super(kobjrt_decode, decoder) ?:
	      kobjrt_decoder_preserve(decoder, &self->version_seen, sizeof(self->version_seen));
	if (err)
		return err;
	self->version_seen = kobjrt_decoder_version(decoder, kobjrt_class(bow));

	if (!IS_ERR_OR_NULL(watched))
		err = kobjrt_weak_store(&self->watched, watched) ?:
		      kobjrt_decoder_on_failure(decoder, stop_watching, self);
	return err ?: self->turns == BOW_UNLUCKY ? -EILSEQ : 0;
}

KOBJRT_DEFINE_CLASS(bow, KOBJRT_METHODS(dealloc, kobjrt_encode, kobjrt_decode),
		    KOBJRT_CLASS_METHODS(load));
KOBJRT_MODULE_CLASSES(relic, knot, bow);

const struct kobjrt_archive_options knot_options = {
	.classes = KOBJRT_ARCHIVE_CLASSES(knot, bow),
};

/* What archive_v1.h holds, so it must not change. Its right side is a strong cycle. */
struct bow *sample_graph(struct kunit *test)
{
	struct bow *root = make(test, bow), *inner = make(test, bow);
	struct knot *top = &root->knot, *shared = make(test, knot), *loop = make(test, knot);

	top->level = 42;
	top->trim = -300;
	top->on = true;
	top->total = 0xfedcba9876543210;
	top->drift = S64_MIN;
	top->serial = 0x01020304;
	top->span = (struct knot_span){ 7, 0xa0b0c0d0 };
	strscpy(root->name, "eth0");
	memcpy(root->mac, "\x52\x54\x00\x12\x34\x56", sizeof(root->mac));
	root->turns = -2;
	root->spare = kobjrt_retain(shared);

	top->left = shared;
	top->right = &inner->knot;
	top->copied = make(test, knot);
	top->fixed = kobjrt_retain(loop);
	inner->knot.right = loop;
	loop->right = kobjrt_retain(&inner->knot);

	shared->level = 1;
	shared->parent = top;
	top->copied->total = 5;
	knot_set_peer(top, loop);
	knot_set_peer(top->copied, top);
	KUNIT_EXPECT_EQ(test, kobjrt_weak_store(&inner->watched, top->copied), 0);
	return root;
}

static struct knot **owning_slot(struct knot *knot, unsigned int which)
{
	struct knot **slots[] = { &knot->left, &knot->right, &knot->copied, &knot->fixed };
	struct bow *bow = kobjrt_cast(bow, knot);

	if (which < ARRAY_SIZE(slots))
		return slots[which];
	return bow ? &bow->spare : NULL;
}

#define OWNING_SLOTS 5

static u32 below(struct rnd_state *random, u32 limit)
{
	return prandom_u32_state(random) % limit;
}

static void randomise(struct kunit *test, struct rnd_state *random, struct knot *knot,
		      struct knot **all, unsigned int count)
{
	struct bow *bow = kobjrt_cast(bow, knot);
	struct knot **slot = owning_slot(knot, below(random, OWNING_SLOTS));

	knot->level = below(random, 101);
	knot->on = below(random, 2);
	prandom_bytes_state(random, &knot->trim, sizeof(knot->trim));
	prandom_bytes_state(random, &knot->total, sizeof(knot->total));
	prandom_bytes_state(random, &knot->drift, sizeof(knot->drift));
	prandom_bytes_state(random, &knot->serial, sizeof(knot->serial));
	prandom_bytes_state(random, &knot->span, sizeof(knot->span));
	if (slot && !*slot)
		*slot = kobjrt_retain(all[below(random, count)]);
	if (below(random, 2))
		knot->parent = all[below(random, count)];
	if (below(random, 2))
		knot_set_peer(knot, all[below(random, count)]);
	if (!bow)
		return;
	snprintf(bow->name, sizeof(bow->name), "%u", prandom_u32_state(random));
	prandom_bytes_state(random, bow->mac, sizeof(bow->mac));
	bow->turns = -below(random, 1000);
	KUNIT_EXPECT_EQ(test, kobjrt_weak_store(&bow->watched, all[below(random, count)]), 0);
}

/* A tree, and then edges of every kind between any two of its knots. */
struct bow *random_graph(struct kunit *test, struct rnd_state *random, unsigned int count)
{
	struct knot **all = kunit_kcalloc(test, count, sizeof(*all), GFP_KERNEL), **slot;
	unsigned int i;

	KUNIT_ASSERT_NOT_NULL(test, all);
	all[0] = &make(test, bow)->knot;
	for (i = 1; i < count; i++) {
		all[i] = below(random, 3) ? make(test, knot) : &make(test, bow)->knot;
		do {
			struct knot *owner = all[below(random, i)];

			slot = owning_slot(owner, below(random, OWNING_SLOTS));
		} while (!slot || *slot);
		*slot = all[i];
	}
	for (i = 0; i < count; i++)
		randomise(test, random, all[i], all, count);
	return kobjrt_cast(bow, all[0]);
}

static bool same_bow(struct bow *a, struct bow *b)
{
	return !strcmp(a->name, b->name) && !memcmp(a->mac, b->mac, sizeof(a->mac)) &&
	       a->turns == b->turns && same_graph(a->spare, b->spare) &&
	       same_graph(a->watched.__weak_type, b->watched.__weak_type);
}

/* Whether two separate graphs have the same shape and values. Works once for each. */
bool same_graph(struct knot *a, struct knot *b)
{
	if (!a || !b)
		return a == b;
	if (a->twin || b->twin)
		return a->twin == b && b->twin == a;
	a->twin = b;
	b->twin = a;

	return a != b && object_getClass(kobjrt_id(a)) == object_getClass(kobjrt_id(b)) &&
	       a->level == b->level && a->trim == b->trim && a->on == b->on &&
	       a->total == b->total && a->drift == b->drift && a->serial == b->serial &&
	       !memcmp(&a->span, &b->span, sizeof(a->span)) &&
	       same_graph(a->left, b->left) && same_graph(a->right, b->right) &&
	       same_graph(a->copied, b->copied) && same_graph(a->fixed, b->fixed) &&
	       same_graph(a->parent, b->parent) && same_graph(knot_peer(a), knot_peer(b)) &&
	       (!kobjrt_cast(bow, a) || same_bow(kobjrt_cast(bow, a), kobjrt_cast(bow, b)));
}

struct blob archived(struct kunit *test, id root, const struct kobjrt_archive_options *options)
{
	struct blob blob;

	blob.data = kobjrt_archive(root, &blob.size, options);
	KUNIT_ASSERT_EQ(test, PTR_ERR_OR_ZERO(blob.data), 0);
	test_keep(test, blob.data);
	return blob;
}

bool archives_as(id root, struct blob blob)
{
	size_t size;
	void *data __free(kvfree) = kobjrt_archive(root, &size, NULL);

	return !IS_ERR(data) && size == blob.size && !memcmp(data, blob.data, size);
}

void reseal(struct blob blob)
{
	if (blob.size < 20)
		return;
	put_unaligned_le32(blob.size, blob.data + 12);
	put_unaligned_le32(~crc32_le(~0, blob.data, blob.size - 4), blob.data + blob.size - 4);
}

int live_relics(void)
{
	kobjrt_flush_deallocs();
	guard(spinlock)(&relics_lock);
	return list_count_nodes(&relics);
}

void untie_knots(void)
{
	struct relic *relic, *next;
	unsigned int i;

	/* With a reference to each, the list changes only where the second walk has been. */
	kobjrt_flush_deallocs();
	list_for_each_entry(relic, &relics, link)
		kobjrt_retain(relic);
	list_for_each_entry(relic, &relics, link) {
		struct knot *knot = kobjrt_cast(knot, relic);

		for (i = 0; knot && i < OWNING_SLOTS; i++)
			objc_storeStrong((id *)owning_slot(knot, i), nil);
	}
	list_for_each_entry_safe(relic, next, &relics, link)
		kobjrt_release_sync(relic);
}

void relics_exit(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, live_relics(), 0);
}
