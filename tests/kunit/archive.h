/* SPDX-License-Identifier: GPL-2.0-only */
/* What the suites on archives share; archive_graph.c has it. */
#ifndef _KOBJRT_TEST_ARCHIVE_H
#define _KOBJRT_TEST_ARCHIVE_H

#include <linux/prandom.h>
#include <kobjrt/archive.h>

#include "support.h"

/* Counts its instances, so that every test can end with none. */
struct relic {
	struct kobjrt_object obj;
	struct list_head link;
	unsigned int woken;		/* its place among all that have woken */
};

KOBJRT_DECLARE_CLASS(relic, NSObject);

struct knot_span {
	u32 first, last;
};

/* A property of every kind. It turns down a level above 100. */
struct knot {
	struct relic relic;
	u8 level;
	s16 trim;
	bool on;
	u64 total;
	s64 drift;
	u32 serial;
	struct knot_span span;
	struct knot *left, *right, *copied, *fixed, *parent;
	struct knot *peer;
	void *cookie;
	const char *label;
	u32 scratch;
	unsigned int level_sets;
	struct knot *twin;		/* for same_graph() */
};

KOBJRT_DECLARE_CLASS(knot, relic);
KOBJRT_PROPERTY(knot, level, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(knot, trim, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(knot, on, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(knot, total, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(knot, drift, KOBJRT_NONATOMIC);
KOBJRT_PROPERTY_RO(knot, serial, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(knot, span, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(knot, left, KOBJRT_STRONG, knot);
KOBJRT_PROPERTY(knot, right, KOBJRT_STRONG | KOBJRT_NONATOMIC, knot);
KOBJRT_PROPERTY(knot, copied, KOBJRT_COPY, knot);
KOBJRT_PROPERTY_RO(knot, fixed, KOBJRT_STRONG, knot);
KOBJRT_PROPERTY(knot, parent, KOBJRT_ASSIGN, knot);
KOBJRT_PROPERTY(knot, peer, KOBJRT_WEAK, knot);
KOBJRT_PROPERTY(knot, cookie, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(knot, label, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(knot, scratch, KOBJRT_ASSIGN);

/* Adds what properties cannot say. Its decode method fails, last of all, for 13 turns. */
struct bow {
	struct knot knot;
	char name[12];
	u8 mac[6];
	s32 turns;
	struct knot *spare;
	KOBJRT_WEAK_REF(knot) watched;
	int version_seen;
};

KOBJRT_DECLARE_CLASS(bow, knot);

#define BOW_VERSION	3
#define BOW_UNLUCKY	13

extern const struct kobjrt_archive_options knot_options;

/* The types of records, from docs/archives.md. */
enum { NAME = 1, VERSION, OBJECT, UNSIGNED, SIGNED, BYTES, STRONG, WEAK };

struct blob {
	u8 *data;
	size_t size;
};

/* The caller owns these. */
struct bow *sample_graph(struct kunit *test);
struct bow *random_graph(struct kunit *test, struct rnd_state *random, unsigned int count);

bool same_graph(struct knot *a, struct knot *b);
/* Freed with the test. */
struct blob archived(struct kunit *test, id root, const struct kobjrt_archive_options *options);
bool archives_as(id root, struct blob blob);
/* Repair the size and the checksum. */
void reseal(struct blob blob);

int live_relics(void);
/* Break every cycle, by emptying the strong members of every knot. */
void untie_knots(void);
/* For kunit_suite.exit. */
void relics_exit(struct kunit *test);

#endif /* _KOBJRT_TEST_ARCHIVE_H */
