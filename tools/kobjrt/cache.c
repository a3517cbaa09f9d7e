// SPDX-License-Identifier: GPL-2.0-only
/* A class's method caches, from "caches", and a picture of their buckets. */

#include "debugfs.h"

constexpr int MAX_CAPACITY = 1 << 24;
constexpr int ROW = 64;
constexpr int GROUP = 8;
#define FULL_BAR	"##########"

static json_t *parse_cache(struct view *view, char side, const char *class, char *fields)
{
	json_t *cache = put_fields(json_pack("{ss# ss}", "side", &side, 1, "class", class), fields);
	long long capacity = number_of(cache, "capacity");

	view_expect(view, capacity > 0 && capacity <= MAX_CAPACITY);
	put(cache, "buckets", json_array());
	return cache;
}

static void parse_target(json_t *bucket, char *line)
{
	const char *module;

	line = trim(line);
	if (skip_prefix(&line, "(behind hooks) "))
		put(bucket, "behind_hooks", json_true());
	if (skip_prefix(&line, "(")) {
		put(bucket, "holds", json_stringn(line, strcspn(line, ")")));
		return;
	}
	put(bucket, "holds", json_string("method"));
	put(bucket, "function", json_string(next_word(&line)));
	for (char *word; *(word = next_word(&line));) {
		module = unbracket(word);
		if (module)
			put(bucket, "module", json_string(module));
		else if (!strcmp(word, "gated"))
			put(bucket, "gated", json_true());
	}
}

static json_t *parse_bucket(struct view *view, char *line, long long capacity)
{
	char *place = next_word(&line), *distance = next_word(&line);
	long long index = 0, probes = 0;
	json_t *bucket;

	view_expect(view, parse_number(place, &index) && index >= 0 && index < capacity &&
		    skip_prefix(&distance, "probes=") && parse_number(distance, &probes) &&
		    probes > 0 && probes <= capacity);
	bucket = json_pack("{sI sI sI ss}", "index", index, "probes", probes,
			   "home", (index - probes + 1 + capacity) % capacity,
			   "selector", next_word(&line));
	parse_target(bucket, line);
	return bucket;
}

json_t *get_caches(char **words)
{
	struct view view = view_open("caches");
	json_t *caches = json_array(), *cache = NULL;
	char *name = typed_name(words[1]), *line;

	while ((line = view_next(&view))) {
		char side = *line;

		if (side == '-' || side == '+') {
			cache = NULL;
			if (strcmp(next_word(&line) + 1, name))
				continue;
			cache = parse_cache(&view, side, name, line);
			json_array_append_new(caches, cache);
		} else if (cache) {
			append(cache, "buckets",
			       parse_bucket(&view, line, number_of(cache, "capacity")));
		}
	}
	if (!json_array_size(caches))
		no_such_class(name);
	free(name);
	return caches;
}

/* Green for a bucket that is found at once, then yellow, then red. */
static void print_graded(long long probes, const char *text, int length)
{
	if (options.colour)
		printf("\033[%dm%.*s\033[m", probes < 2 ? 32 : probes < 4 ? 33 : 31, length, text);
	else
		printf("%.*s", length, text);
}

static void print_map(json_t **table, long long capacity)
{
	for (long long i = 0; i < capacity; i++) {
		long long probes = number_of(table[i], "probes");

		if (i % ROW == 0)
			printf("%6lld ", i);
		if (i % GROUP == 0)
			putchar(' ');
		if (probes)
			print_graded(probes, probes > 9 ? "+" : &"0123456789"[probes], 1);
		else
			putchar('.');
		if ((i + 1) % ROW == 0 || i + 1 == capacity)
			putchar('\n');
	}
}

static void print_bucket(json_t *bucket, json_t **table, int bar_width, int name_width)
{
	long long probes = number_of(bucket, "probes"), home = number_of(bucket, "home");
	int bar = probes < bar_width ? probes : bar_width;

	printf("%6lld  ", number_of(bucket, "index"));
	print_graded(probes, FULL_BAR, bar);
	printf("%*s  %-*s  ", bar_width - bar, "", name_width, text_of(bucket, "selector"));
	if (json_object_get(bucket, "function"))
		print_code(bucket);
	else
		printf("(%s)", text_of(bucket, "holds"));
	if (json_object_get(bucket, "gated"))
		printf(", gated");
	if (json_object_get(bucket, "behind_hooks"))
		printf(", behind hooks");
	if (probes > 1)
		printf("; %lld probes, collides at %lld with %s", probes, home,
		       text_of(table[home], "selector"));
	putchar('\n');
}

static void print_figures(json_t *cache)
{
	printf("%s%s", text_of(cache, "side"), text_of(cache, "class"));
	if (*text_of(cache, "object"))
		printf(", object %s", text_of(cache, "object"));
	printf(": %lld of %lld buckets in use; probes: mean %.2f, most %lld\n  ",
	       number_of(cache, "occupied"), number_of(cache, "capacity"),
	       json_real_value(json_object_get(cache, "mean_probes")),
	       number_of(cache, "max_probes"));
	if (json_object_get(cache, "hits"))
		printf("hits %lld, ", number_of(cache, "hits"));
	printf("misses %lld, fills %lld, growths %lld\n", number_of(cache, "misses"),
	       number_of(cache, "fills"), number_of(cache, "growths"));
}

static void print_cache(json_t *cache)
{
	json_t *buckets = list_of(cache, "buckets"), *bucket;
	json_t **table = zalloc(number_of(cache, "capacity") * sizeof(*table));
	int bar_width = 1, name_width = width_of(buckets, "selector");

	for_each(bucket, buckets) {
		table[number_of(bucket, "index")] = bucket;
		while (bar_width < number_of(bucket, "probes") && FULL_BAR[bar_width])
			bar_width++;
	}
	print_figures(cache);
	putchar('\n');
	print_map(table, number_of(cache, "capacity"));
	putchar('\n');
	for_each(bucket, buckets)
		print_bucket(bucket, table, bar_width, name_width);
	if (json_array_size(buckets))
		putchar('\n');
	free(table);
}

void print_caches(json_t *caches)
{
	json_t *cache;

	for_each(cache, caches)
		print_cache(cache);
	puts("A digit or a bar counts the probes that find a bucket. A dot is an empty one.");
}
