// SPDX-License-Identifier: GPL-2.0-only
/* Archives of graphs: what comes back, who owns it, and what a failure leaves. */

#include <kobjrt/observe.h>

#include "archive.h"
#include "archive_v1.h"

static const struct blob fixture = { (u8 *)archive_v1, sizeof(archive_v1) };

static struct knot *unarchived(struct kunit *test, struct blob blob)
{
	struct knot *root = kobjrt_unarchive(knot, blob.data, blob.size, &knot_options);

	KUNIT_ASSERT_EQ(test, PTR_ERR_OR_ZERO(root), 0);
	return root;
}

static int unarchive_error(struct blob blob, const struct kobjrt_archive_options *options)
{
	KOBJRT_AUTO(knot, root, kobjrt_unarchive(knot, blob.data, blob.size, options));

	return PTR_ERR_OR_ZERO(root);
}

static int archive_error(struct knot *root, const struct kobjrt_archive_options *options)
{
	size_t size;
	void *data __free(kvfree) = kobjrt_archive(root, &size, options);

	return PTR_ERR_OR_ZERO(data);
}

static void drop(struct knot *a, struct knot *b)
{
	untie_knots();
	kobjrt_release_sync(a);
	kobjrt_release_sync(b);
}

static void version_1_decodes_whole_and_encodes_the_same(struct kunit *test)
{
	struct knot *sample = &sample_graph(test)->knot, *root;

	KUNIT_EXPECT_TRUE(test, archives_as(kobjrt_id(sample), fixture));
	root = unarchived(test, fixture);
	KUNIT_EXPECT_TRUE(test, same_graph(sample, root));
	KUNIT_EXPECT_TRUE(test, archives_as(kobjrt_id(root), fixture));
	KUNIT_EXPECT_EQ(test, kobjrt_cast(bow, root)->version_seen, BOW_VERSION);
	drop(sample, root);
}

static void random_graphs_come_back(struct kunit *test)
{
	struct rnd_state random;
	unsigned int seed;

	for (seed = 1; seed <= 60; seed++) {
		struct knot *graph, *root;
		struct blob blob;
		int err = 0;

		prandom_seed_state(&random, seed);
		graph = &random_graph(test, &random, 1 + seed / 2)->knot;
		blob = archived(test, kobjrt_id(graph), &knot_options);
		root = seed % 2 ? unarchived(test, blob) : &make(test, bow)->knot;
		if (seed % 2 == 0)
			err = kobjrt_restore(root, blob.data, blob.size, &knot_options);

		KUNIT_EXPECT_EQ_MSG(test, err, 0, "seed %u", seed);
		KUNIT_EXPECT_EQ_MSG(test, live_relics(), 2 * (1 + seed / 2), "seed %u", seed);
		KUNIT_EXPECT_TRUE_MSG(test, same_graph(graph, root), "seed %u", seed);
		KUNIT_EXPECT_TRUE_MSG(test, archives_as(kobjrt_id(root), blob), "seed %u", seed);
		drop(graph, root);
	}
}

static void the_root_owns_the_rest_and_wakes_last(struct kunit *test)
{
	struct knot *graph = make(test, knot), *root;

	graph->left = make(test, knot);
	graph->right = kobjrt_retain(graph->left);
	graph->left->parent = graph;
	knot_set_peer(graph->left, graph);
	root = unarchived(test, archived(test, kobjrt_id(graph), NULL));
	kobjrt_release_sync(graph);

	KUNIT_EXPECT_PTR_EQ(test, root->left, root->right);
	KUNIT_EXPECT_PTR_EQ(test, root->left->parent, root);
	KUNIT_EXPECT_PTR_EQ(test, knot_peer(root->left), root);
	KUNIT_EXPECT_NE(test, root->left->relic.woken, 0);
	KUNIT_EXPECT_EQ(test, root->relic.woken, root->left->relic.woken + 1);
	kobjrt_release_sync(root);
}

static void pointers_and_strangers_stay_behind(struct kunit *test)
{
	KOBJRT_AUTO(knot, stranger, make(test, knot));
	KOBJRT_AUTO(knot, neighbour, make(test, knot));
	KOBJRT_AUTO(knot, graph, make(test, knot));
	KOBJRT_AUTO(knot, existing, make(test, knot));
	struct knot *root;
	struct blob blob;

	graph->parent = stranger;
	knot_set_peer(graph, stranger);
	blob = archived(test, kobjrt_id(graph), NULL);

	/* No address has any effect on the bytes. */
	graph->cookie = test;
	graph->label = "label";
	graph->scratch = 9;
	graph->parent = neighbour;
	KUNIT_EXPECT_TRUE(test, archives_as(kobjrt_id(graph), blob));

	root = unarchived(test, blob);
	KUNIT_EXPECT_EQ(test, live_relics(), 5);
	KUNIT_EXPECT_TRUE(test, !root->parent && !knot_peer(root) && !root->cookie);
	kobjrt_release_sync(root);

	existing->parent = neighbour;
	knot_set_peer(existing, neighbour);
	existing->scratch = 4;
	KUNIT_EXPECT_EQ(test, kobjrt_restore(existing, blob.data, blob.size, NULL), 0);
	KUNIT_EXPECT_PTR_EQ(test, existing->parent, neighbour);
	KUNIT_EXPECT_PTR_EQ(test, knot_peer(existing), neighbour);
	KUNIT_EXPECT_EQ(test, existing->scratch, 4);
}

/* A root as probe might leave it, with a value of its own everywhere. */
static struct bow *probed(struct kunit *test)
{
	struct bow *bow = make(test, bow);

	bow->knot.level = 200;
	bow->knot.serial = 77;
	bow->knot.span.last = 3;
	bow->knot.left = make(test, knot);
	bow->knot.copied = make(test, knot);
	bow->knot.parent = bow->knot.left;
	knot_set_peer(&bow->knot, bow->knot.copied);
	bow->spare = make(test, knot);
	bow->turns = 1;
	strscpy(bow->name, "probed");
	return bow;
}

static void restoring_replaces_what_the_root_had(struct kunit *test)
{
	struct knot *sample = &sample_graph(test)->knot, *root = &probed(test)->knot;

	KUNIT_EXPECT_EQ(test, kobjrt_restore(root, fixture.data, fixture.size, &knot_options), 0);
	KUNIT_EXPECT_TRUE(test, same_graph(sample, root));
	KUNIT_EXPECT_EQ(test, root->level_sets, 1);
	KUNIT_EXPECT_EQ(test, live_relics(), 10);
	drop(sample, root);
}

static void expect_refusal(struct kunit *test, struct knot *graph, int err)
{
	struct blob blob = archived(test, kobjrt_id(graph), NULL);
	KOBJRT_AUTO(bow, root, probed(test));
	struct blob before = archived(test, kobjrt_id(root), NULL);
	struct knot *left = root->knot.left;
	int live = live_relics();

	KUNIT_EXPECT_EQ(test, unarchive_error(blob, &knot_options), err);
	KUNIT_EXPECT_EQ(test, kobjrt_restore(root, blob.data, blob.size, &knot_options), err);
	KUNIT_EXPECT_TRUE(test, archives_as(kobjrt_id(root), before));
	KUNIT_EXPECT_PTR_EQ(test, root->knot.left, left);
	KUNIT_EXPECT_EQ(test, root->version_seen, 0);
	KUNIT_EXPECT_EQ(test, root->knot.relic.woken, 0);
	KUNIT_EXPECT_EQ(test, live_relics(), live);
}

static void a_late_failure_frees_cycles_and_puts_the_root_back(struct kunit *test)
{
	struct bow *graph = sample_graph(test);

	graph->knot.left->left = kobjrt_retain(&graph->knot);
	graph->turns = BOW_UNLUCKY;
	expect_refusal(test, &graph->knot, -EILSEQ);
	graph->turns = 0;
	graph->knot.copied->level = 101;
	expect_refusal(test, &graph->knot, -EDOM);
	drop(&graph->knot, NULL);
}

struct knot_spy {
	struct relic relic;
	u64 seen;
};

KOBJRT_DECLARE_CLASS(knot_spy, relic);

KOBJRT_METHOD(knot_spy, kobjrt_value_changed, const struct kobjrt_value_change *, change)
{
	self->seen = change->new->number;
}

KOBJRT_DEFINE_CLASS(knot_spy, KOBJRT_METHODS(kobjrt_value_changed));
KOBJRT_MODULE_CLASSES(knot_spy);

static void an_observed_root_keeps_its_class_and_its_observers(struct kunit *test)
{
	KOBJRT_AUTO(knot_spy, spy, make(test, knot_spy));
	struct knot *root = &make(test, bow)->knot;

	KUNIT_EXPECT_EQ(test, kobjrt_observe(spy, root, "level", 0, NULL), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_restore(root, fixture.data, fixture.size, &knot_options), 0);
	KUNIT_EXPECT_EQ(test, spy->seen, 42);
	KUNIT_EXPECT_TRUE(test, archives_as(kobjrt_id(root), fixture));
	drop(root, NULL);
}

static void a_value_that_init_left_is_not_validated(struct kunit *test)
{
	KOBJRT_AUTO(knot, root, make(test, knot));
	struct blob blob;

	root->level = 200;
	blob = archived(test, kobjrt_id(root), NULL);
	KUNIT_EXPECT_EQ(test, kobjrt_restore(root, blob.data, blob.size, NULL), 0);
	KUNIT_EXPECT_EQ(test, root->level_sets, 0);
}

static void only_listed_classes_are_made(struct kunit *test)
{
	const struct kobjrt_archive_options knots = { KOBJRT_ARCHIVE_CLASSES(knot) };
	const struct kobjrt_archive_options bows = { KOBJRT_ARCHIVE_CLASSES(bow) };
	KOBJRT_AUTO(knot, root, make(test, knot));
	KOBJRT_AUTO(bow, bow, make(test, bow));
	struct blob blob = archived(test, kobjrt_id(root), NULL);

	KUNIT_EXPECT_EQ(test, unarchive_error(blob, NULL), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_restore(bow, blob.data, blob.size, NULL), 0);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_unarchive(bow, blob.data, blob.size, &knots)),
			-EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_restore(root, fixture.data, fixture.size, &knot_options),
			-EINVAL);
	KUNIT_EXPECT_EQ(test, unarchive_error(fixture, &knots), -EPERM);
	KUNIT_EXPECT_EQ(test, unarchive_error(fixture, &bows), -EPERM);

	root->left = make(test, knot);
	KUNIT_EXPECT_EQ(test, unarchive_error(archived(test, kobjrt_id(root), NULL), NULL), -EPERM);
	KUNIT_EXPECT_EQ(test, archive_error(root, &bows), -EPERM);
}

static struct knot *chain(struct kunit *test, unsigned int length)
{
	struct knot *head = NULL;

	while (length--) {
		struct knot *knot = make(test, knot);

		knot->left = head;
		head = knot;
	}
	return head;
}

static void both_directions_have_the_same_limits(struct kunit *test)
{
	KOBJRT_AUTO(knot, root, chain(test, 4));
	struct blob blob = archived(test, kobjrt_id(root), NULL);
	size_t memory = 3 * class_getInstanceSize(kobjrt_class(knot));
	int i;

	for (i = 0; i < 4; i++) {
		struct kobjrt_archive_options options = {
			.classes = knot_options.classes,
			.max_size = blob.size - (i == 1),
			.max_depth = 4 - (i == 2),
			.max_memory = memory - (i == 3),
		};

		KUNIT_EXPECT_EQ(test, archive_error(root, &options), i ? -E2BIG : 0);
		KUNIT_EXPECT_EQ(test, unarchive_error(blob, &options), i ? -E2BIG : 0);
	}
}

static void a_long_chain_needs_no_stack(struct kunit *test)
{
	const struct kobjrt_archive_options deep = { knot_options.classes, .max_depth = 3000 };
	KOBJRT_AUTO(knot, root, chain(test, 3000));
	struct blob blob = archived(test, kobjrt_id(root), &deep);
	KOBJRT_AUTO(knot, twin, kobjrt_unarchive(knot, blob.data, blob.size, &deep));

	KUNIT_EXPECT_EQ(test, live_relics(), 6000);
	KUNIT_EXPECT_EQ(test, unarchive_error(blob, &knot_options), -E2BIG);
}

static bool try_encoding(struct kunit *test, void *graph)
{
	size_t size;
	void *data;

	test_start_failing();
	data = kobjrt_archive((id)graph, &size, NULL);
	test_stop_failing();
	if (IS_ERR(data)) {
		KUNIT_EXPECT_EQ(test, PTR_ERR(data), -ENOMEM);
		return false;
	}
	KUNIT_EXPECT_TRUE(test, size == fixture.size && !memcmp(data, fixture.data, size));
	kvfree(data);
	return true;
}

static bool try_decoding(struct kunit *test, void *into_existing)
{
	struct bow *root = into_existing ? probed(test) : NULL;
	struct blob before = root ? archived(test, kobjrt_id(root), NULL) : fixture;
	int live = live_relics(), err;

	test_start_failing();
	if (root) {
		err = kobjrt_restore(root, fixture.data, fixture.size, &knot_options);
	} else {
		root = kobjrt_unarchive(bow, fixture.data, fixture.size, &knot_options);
		err = PTR_ERR_OR_ZERO(root);
	}
	test_stop_failing();

	if (err) {
		KUNIT_EXPECT_EQ(test, err, -ENOMEM);
		KUNIT_EXPECT_EQ(test, live_relics(), live);
	}
	if (!IS_ERR(root))
		KUNIT_EXPECT_TRUE(test, archives_as(kobjrt_id(root), err ? before : fixture));
	drop((struct knot *)root, NULL);
	return !err;
}

static void every_allocation_may_fail(struct kunit *test)
{
	struct bow *graph;

	test_require_failslab(test);
	graph = sample_graph(test);
	KUNIT_EXPECT_GT(test, test_fail_each_allocation(test, try_encoding, graph), 20);
	drop(&graph->knot, NULL);
	KUNIT_EXPECT_GT(test, test_fail_each_allocation(test, try_decoding, NULL), 20);
	KUNIT_EXPECT_GT(test, test_fail_each_allocation(test, try_decoding, test), 20);
}

static bool try_stashing(struct kunit *test, void *arg)
{
	struct knot *root = arg;
	int err;

	KUNIT_EXPECT_EQ(test, kobjrt_stash("knot", root, NULL), 0);
	test_start_failing();
	err = kobjrt_stash("knot", root, NULL);
	test_stop_failing();
	KUNIT_EXPECT_EQ(test, kobjrt_unstash("knot", root, NULL), err ? -ENOENT : 0);
	return !err;
}

static void the_stash_gives_an_archive_back_once(struct kunit *test)
{
	KOBJRT_AUTO(knot, root, chain(test, 2));

	root->level = 9;
	KUNIT_EXPECT_EQ(test, kobjrt_stash("knot", root, NULL), 0);
	root->level = 0;
	KUNIT_EXPECT_EQ(test, kobjrt_unstash("other", root, &knot_options), -ENOENT);
	KUNIT_EXPECT_EQ(test, kobjrt_unstash("knot", root, NULL), -EPERM);
	KUNIT_EXPECT_EQ(test, kobjrt_unstash("knot", root, &knot_options), 0);
	KUNIT_EXPECT_EQ(test, root->level, 9);
	KUNIT_EXPECT_EQ(test, kobjrt_unstash("knot", root, &knot_options), -ENOENT);

	knot_set_left(root, NULL);
	if (IS_ENABLED(CONFIG_FAILSLAB))
		KUNIT_EXPECT_GT(test, test_fail_each_allocation(test, try_stashing, root), 3);
}

static void null_is_tolerated(struct kunit *test)
{
	KOBJRT_AUTO(knot, root, make(test, knot));
	struct knot *none = NULL;
	int number;

	KUNIT_EXPECT_EQ(test, archive_error(none, NULL), -ENODEV);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_archive(root, NULL, NULL)), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_restore(none, fixture.data, fixture.size, NULL), -ENODEV);
	KUNIT_EXPECT_EQ(test, kobjrt_restore(root, NULL, 100, NULL), -EBADMSG);
	KUNIT_EXPECT_EQ(test, kobjrt_stash(NULL, root, NULL), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_unstash(NULL, root, NULL), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_encode_number(NULL, "key", 1), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_encode_string(NULL, NULL, NULL), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_encode_object(NULL, "key", root), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_decode_number(NULL, "key", &number), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_decode_strong(NULL, "key", knot, &none), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_decoder_size(NULL, NULL), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_decoder_preserve(NULL, NULL, 0), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_decoder_on_failure(NULL, NULL, NULL), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_decoder_version(NULL, Nil), 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(version_1_decodes_whole_and_encodes_the_same),
	KUNIT_CASE_SLOW(random_graphs_come_back),
	KUNIT_CASE(the_root_owns_the_rest_and_wakes_last),
	KUNIT_CASE(pointers_and_strangers_stay_behind),
	KUNIT_CASE(restoring_replaces_what_the_root_had),
	KUNIT_CASE(a_late_failure_frees_cycles_and_puts_the_root_back),
	KUNIT_CASE(an_observed_root_keeps_its_class_and_its_observers),
	KUNIT_CASE(a_value_that_init_left_is_not_validated),
	KUNIT_CASE(only_listed_classes_are_made),
	KUNIT_CASE(both_directions_have_the_same_limits),
	KUNIT_CASE_SLOW(a_long_chain_needs_no_stack),
	KUNIT_CASE_SLOW(every_allocation_may_fail),
	KUNIT_CASE(the_stash_gives_an_archive_back_once),
	KUNIT_CASE(null_is_tolerated),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-archive",
	.exit = relics_exit,
	.test_cases = cases,
};

kunit_test_suite(suite);
