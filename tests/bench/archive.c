// SPDX-License-Identifier: GPL-2.0-only
/* Archives of small and large graphs. An operation is one object, with five properties. */

#include <kobjrt/archive.h>
#include <kobjrt/compat.h>

#include "bench.h"

struct bench_twig {
	struct kobjrt_object obj;
	u32 length;
	u64 rings;
	struct bench_twig *left, *right, *parent;
};

KOBJRT_DECLARE_CLASS(bench_twig, NSObject);
KOBJRT_PROPERTY(bench_twig, length, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(bench_twig, rings, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(bench_twig, left, KOBJRT_STRONG, bench_twig);
KOBJRT_PROPERTY(bench_twig, right, KOBJRT_STRONG, bench_twig);
KOBJRT_PROPERTY(bench_twig, parent, KOBJRT_ASSIGN, bench_twig);
KOBJRT_DEFINE_CLASS(bench_twig, KOBJRT_PROPERTIES(length, rings, left, right, parent));
KOBJRT_MODULE_CLASSES(bench_twig);

static const struct kobjrt_archive_options options = {
	.classes = KOBJRT_ARCHIVE_CLASSES(bench_twig),
	.max_size = SZ_4M,
	.max_depth = U32_MAX,
};

enum { ONE, SMALL, MEDIUM, LARGE, CHAIN };

static struct graph {
	unsigned int count, fan_out;
	struct bench_twig *root;
	void *data;
	size_t size;
} graphs[] = {
	[ONE] = { 1, 2 },
	[SMALL] = { 10, 2 },
	[MEDIUM] = { 1000, 2 },
	[LARGE] = { 20000, 2 },
	[CHAIN] = { 20000, 1 },
};

static bool failed;

static void encode(struct graph *graph)
{
	size_t size;
	void *data __free(kvfree) = kobjrt_archive(graph->root, &size, &options);

	failed |= IS_ERR(data) || size != graph->size;
}

/* With the death of the new graph. */
static void decode(struct graph *graph)
{
	struct bench_twig *root = kobjrt_unarchive(bench_twig, graph->data, graph->size, &options);

	failed |= bench_twig_length(root) != graph->count;
	kobjrt_release_sync(root);
	kobjrt_flush_deallocs();
}

/* With the death of the objects that it replaces. */
static void restore(struct graph *graph)
{
	failed |= kobjrt_restore(graph->root, graph->data, graph->size, &options);
	kobjrt_flush_deallocs();
}

static void stash(struct graph *graph)
{
	failed |= kobjrt_stash("bench", graph->root, &options) ||
		  kobjrt_unstash("bench", graph->root, &options);
	kobjrt_flush_deallocs();
}

#define PER_OBJECT(operation, graph)					\
	static void operation##_##graph(unsigned long objects)		\
	{								\
		for (; objects; objects -= graphs[graph].count)		\
			operation(&graphs[graph]);			\
	}								\
	struct bench_case

PER_OBJECT(encode, ONE);
PER_OBJECT(encode, SMALL);
PER_OBJECT(encode, MEDIUM);
PER_OBJECT(encode, LARGE);
PER_OBJECT(encode, CHAIN);
PER_OBJECT(decode, ONE);
PER_OBJECT(decode, SMALL);
PER_OBJECT(decode, MEDIUM);
PER_OBJECT(decode, LARGE);
PER_OBJECT(decode, CHAIN);
PER_OBJECT(restore, SMALL);
PER_OBJECT(restore, MEDIUM);
PER_OBJECT(stash, SMALL);

static bool all_worked(void)
{
	return !failed;
}

static int grow(struct graph *graph)
{
	struct bench_twig **twigs __free(kvfree) =
		kvcalloc(graph->count, sizeof(*twigs), GFP_KERNEL);
	unsigned int i;

	if (!twigs)
		return -ENOMEM;
	for (i = 0; i < graph->count; i++) {
		struct bench_twig *twig = kobjrt_new(bench_twig, GFP_KERNEL);

		if (IS_ERR(twig))
			return PTR_ERR(twig);
		twigs[i] = twig;
		twig->length = graph->count - i;
		twig->rings = i + 1;
		twig->parent = i ? twigs[(i - 1) / graph->fan_out] : NULL;
		if (!i)
			graph->root = twig;
		else if (twig->parent->left)
			twig->parent->right = twig;
		else
			twig->parent->left = twig;
	}
	graph->data = kobjrt_archive(graph->root, &graph->size, &options);
	return PTR_ERR_OR_ZERO(graph->data);
}

static int setup(void)
{
	int i, err = 0;

	for (i = 0; i < ARRAY_SIZE(graphs) && !err; i++)
		err = grow(&graphs[i]);
	return err;
}

static void teardown(void)
{
	struct graph *graph;

	for (graph = graphs; graph < graphs + ARRAY_SIZE(graphs); graph++) {
		kobjrt_release_sync(graph->root);
		if (!IS_ERR(graph->data))
			kvfree(graph->data);
		graph->root = NULL;
		graph->data = NULL;
	}
}

static struct bench_case cases[] = {
	{ "archive-1", encode_ONE, .count = 100, .check = all_worked },
	{ "archive-10", encode_SMALL, .count = 1000, .check = all_worked },
	{ "archive-1000", encode_MEDIUM, .count = 1000, .check = all_worked },
	{ "archive-20000", encode_LARGE, "archive-1000", 20000, .check = all_worked },
	{ "archive-chain-20000", encode_CHAIN, "archive-1000", 20000, .check = all_worked },
	{ "unarchive-1", decode_ONE, .count = 100, .check = all_worked },
	{ "unarchive-10", decode_SMALL, .count = 1000, .check = all_worked },
	{ "unarchive-1000", decode_MEDIUM, .count = 1000, .check = all_worked },
	{ "unarchive-20000", decode_LARGE, "unarchive-1000", 20000, .check = all_worked },
	{ "unarchive-chain-20000", decode_CHAIN, "unarchive-1000", 20000, .check = all_worked },
	{ "restore-10", restore_SMALL, "unarchive-10", 1000, .check = all_worked },
	{ "restore-1000", restore_MEDIUM, "unarchive-1000", 1000, .check = all_worked },
	{ "stash-unstash-10", stash_SMALL, .count = 1000, .check = all_worked },
};

BENCH_GROUP(cases, .setup = setup, .teardown = teardown);
