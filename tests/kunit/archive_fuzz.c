// SPDX-License-Identifier: GPL-2.0-only
/*
 * Damaged archives against the whole decoder. For a long run:
 *
 *	modprobe kobjrt-kunit archive_fuzz_runs=30000 archive_fuzz_seed=7
 */

#include <kobjrt/compat.h>

#include "archive.h"

#define HEADER		16
#define RECORD		8
#define CHECKSUM	4
#define SEEDS		4
#define ROOM		SZ_8K

static unsigned int archive_fuzz_runs = 1000;
module_param(archive_fuzz_runs, uint, 0444);
static unsigned int archive_fuzz_seed = 1;
module_param(archive_fuzz_seed, uint, 0444);

static struct blob archive_and_drop(struct kunit *test, struct bow *graph)
{
	struct blob blob = archived(test, kobjrt_id(graph), NULL);

	untie_knots();
	kobjrt_release_sync(graph);
	return blob;
}

/*
 * Decode into a root that exists, from memory of just the right size. A refusal must
 * change nothing, and whatever is accepted must be a graph that can be archived.
 */
static int attempt(struct kunit *test, struct blob input, struct blob untouched)
{
	void *exact __free(kfree) = test_made(test, kmemdup(input.data, input.size, GFP_KERNEL));
	struct bow *root = make(test, bow);
	int err = kobjrt_restore(root, exact, input.size, &knot_options);
	struct blob again;

	if (err) {
		KUNIT_ASSERT_EQ(test, live_relics(), 1);
		KUNIT_ASSERT_TRUE(test, archives_as(kobjrt_id(root), untouched));
	} else {
		again.data = kobjrt_archive(root, &again.size, &knot_options);
		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, again.data);
		kvfree(again.data);
		untie_knots();
	}
	kobjrt_release_sync(root);
	KUNIT_ASSERT_EQ(test, live_relics(), 0);
	return err;
}

static void every_truncation_and_flip_is_refused(struct kunit *test)
{
	struct blob untouched = archive_and_drop(test, make(test, bow));
	struct blob whole = archive_and_drop(test, sample_graph(test));
	struct blob cut = { kunit_kmalloc(test, whole.size, GFP_KERNEL) };
	size_t i;

	KUNIT_ASSERT_NOT_NULL(test, cut.data);
	for (i = 0; i < whole.size; i++) {
		cut.size = i;
		memcpy(cut.data, whole.data, i);
		KUNIT_ASSERT_EQ(test, attempt(test, cut, untouched), -EBADMSG);

		/* Cut between two of the last fields, it is an archive again. */
		reseal(cut);
		attempt(test, cut, untouched);

		whole.data[i] ^= BIT(i % 8);
		KUNIT_ASSERT_LT(test, PTR_ERR(kobjrt_unarchive(bow, whole.data, whole.size,
							       &knot_options)), 0);
		whole.data[i] ^= BIT(i % 8);
	}
}

/* The offset of a random record, as far as the lengths still make sense. */
static size_t pick_record(struct blob blob, struct rnd_state *random, size_t *size)
{
	size_t offset = HEADER, picked = 0, seen = 0;

	while (offset + RECORD + CHECKSUM <= blob.size) {
		size_t length = RECORD + (size_t)get_unaligned_le32(blob.data + offset + 4);

		if (offset + length + CHECKSUM > blob.size)
			break;
		if (prandom_u32_state(random) % ++seen == 0) {
			picked = offset;
			*size = length;
		}
		offset += length;
	}
	return picked;
}

static void mutate(struct blob *blob, struct rnd_state *random)
{
	static const u32 edges[] = { 0, 1, 1, 2, 2, 3, 4, 5, 13, 101, 256, INT_MAX, U32_MAX };
	size_t size, offset = pick_record(*blob, random, &size);
	u32 choice = prandom_u32_state(random), value = prandom_u32_state(random);
	u8 *record = blob->data + offset;

	if (!offset)
		return;
	switch (choice % 24) {
	case 0:
		blob->data[value % blob->size] ^= BIT(choice / 24 % 8);
		break;
	case 1:
		put_unaligned_le16(value % 10 | (value & 0x8000), record);
		break;
	case 2:
		put_unaligned_le16(value % 24, record + 2);
		break;
	case 3:
		put_unaligned_le32(edges[value % ARRAY_SIZE(edges)], record + 4);
		break;
	case 4:
		blob->size -= size;
		memmove(record, record + size, blob->size - offset);
		break;
	case 5:
		if (blob->size + size > ROOM)
			break;
		memmove(record + size, record, blob->size - offset);
		blob->size += size;
		break;
	case 6 ... 9:
		/* The rest mostly get past the parser: another kind of the same length, ... */
		if (size == RECORD + 4 || size == RECORD + 8)
			record[0] = (size == RECORD + 4 ? BYTES : UNSIGNED) + value % 3;
		break;
	default:
		/* ... or another number or target. */
		if (size >= RECORD + 4 && record[0] != NAME)
			put_unaligned_le32(edges[value % ARRAY_SIZE(edges)], record + RECORD);
	}
}

static void mutants_are_decoded_or_leave_nothing(struct kunit *test)
{
	struct blob untouched = archive_and_drop(test, make(test, bow));
	struct blob seeds[SEEDS], mutant = { kunit_kmalloc(test, ROOM, GFP_KERNEL) };
	unsigned int run, i, accepted = 0, unparsed = 0;
	struct rnd_state random;

	KUNIT_ASSERT_NOT_NULL(test, mutant.data);
	prandom_seed_state(&random, archive_fuzz_seed);
	seeds[0] = archive_and_drop(test, sample_graph(test));
	for (i = 1; i < SEEDS; i++)
		seeds[i] = archive_and_drop(test, random_graph(test, &random, 2 * i));

	for (run = 0; run < archive_fuzz_runs; run++) {
		int err;

		mutant.size = seeds[run % SEEDS].size;
		memcpy(mutant.data, seeds[run % SEEDS].data, mutant.size);
		for (i = 0; i <= run % 3; i++)
			mutate(&mutant, &random);
		reseal(mutant);

		err = attempt(test, mutant, untouched);
		accepted += !err;
		unparsed += err == -EBADMSG || err == -EPROTONOSUPPORT;
	}

	kunit_info(test, "%u mutants: %u accepted, %u refused by the parser, %u later\n", run,
		   accepted, unparsed, run - accepted - unparsed);
	KUNIT_EXPECT_GE(test, accepted, run / 30);
	KUNIT_EXPECT_GE(test, run - accepted - unparsed, run / 30);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_SLOW(every_truncation_and_flip_is_refused),
	KUNIT_CASE_SLOW(mutants_are_decoded_or_leave_nothing),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-archive-fuzz",
	.exit = relics_exit,
	.test_cases = cases,
};

kunit_test_suite(suite);
