// SPDX-License-Identifier: GPL-2.0-only
/* The parser of type encodings, held to what the compiler makes of the same types. */

#include <linux/prandom.h>
#include <linux/seq_buf.h>
#include <linux/sizes.h>

#include "support.h"

#define SEED 0x6b6f626a

struct layout {
	size_t size, align;
};

struct known_type {
	const char *encoding;
	struct layout layout;
};

#define KNOWN(encoding, ...) { encoding, { sizeof(__VA_ARGS__), __alignof__(__VA_ARGS__) } }

static const struct known_type scalars[] = {
	KNOWN("B", bool), KNOWN("c", s8), KNOWN("C", u8), KNOWN("s", s16), KNOWN("S", u16),
	KNOWN("i", s32), KNOWN("I", u32), KNOWN("l", s32), KNOWN("L", u32), KNOWN("q", s64),
	KNOWN("Q", u64), KNOWN("t", __int128), KNOWN("f", float), KNOWN("d", double),
	KNOWN("@", id), KNOWN("@?", void *), KNOWN("@\"nic<resettable>\"", id), KNOWN("#", Class),
	KNOWN(":", SEL), KNOWN("*", char *), KNOWN("r*", const char *), KNOWN("^v", void *),
	KNOWN("^?", void (*)(void)), KNOWN("^^{page}", struct page **), KNOWN("Ai", _Atomic int),
	KNOWN("rnNoORV^i", int *),
};

static const struct known_type aggregates[] = {
	KNOWN("{five=iiiii}", struct { int a, b, c, d, e; }),
	KNOWN("{?=cq}", struct { s8 a; s64 b; }),
	KNOWN("{?=qc}", struct { s64 a; s8 b; }),
	KNOWN("{?=c{?=sc}c}", struct { s8 a; struct { s16 b; s8 c; } d; s8 e; }),
	KNOWN("{?=\"a\"@\"b\"c\"c\"@\"nic\"}", struct { id a; s8 b; id c; }),
	KNOWN("(?=[5c]s)", union { s8 a[5]; s16 b; }),
	KNOWN("{?=c(?=ic)c}", struct { s8 a; union { int b; s8 c; } d; s8 e; }),
	KNOWN("[3[5s]]", s16[3][5]),
	KNOWN("[2{?=ic}]", typeof(struct { int a; s8 b; })[2]),
	KNOWN("{?=c[0q]}", struct { s8 a; s64 b[]; }),
	KNOWN("{?=b3b29}", struct { int a:3, b:29; }),
	KNOWN("{?=b3b30b3}", struct { int a:3, b:30, c:3; }),
	KNOWN("{?=cb3c}", struct { s8 a; int b:3; s8 c; }),
	KNOWN("{?=b1b0b1}", struct { int a : 1, : 0, b : 1; }),
	KNOWN("{?=b40b40}", struct { s64 a:40, b:40; }),
	KNOWN("{list_head=^{list_head}^{list_head}}", struct list_head),
	KNOWN("jf", _Complex float),
	KNOWN(" { ? = [ 1 2 S ] } ", u16[12]),
};

static void expect_layout(struct kunit *test, const char *encoding, struct layout expected)
{
	struct layout got = {};

	KUNIT_ASSERT_EQ_MSG(test, kobjrt_encoding_layout(encoding, &got.size, &got.align), 0,
			    "%s", encoding);
	KUNIT_ASSERT_EQ_MSG(test, got.size, expected.size, "%s", encoding);
	KUNIT_ASSERT_EQ_MSG(test, got.align, expected.align, "%s", encoding);
}

static void layouts_are_the_compilers(struct kunit *test)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(scalars); i++)
		expect_layout(test, scalars[i].encoding, scalars[i].layout);
	for (i = 0; i < ARRAY_SIZE(aggregates); i++)
		expect_layout(test, aggregates[i].encoding, aggregates[i].layout);
	expect_layout(test, "{five=iiiii}", (struct layout){ 20, 4 });
	expect_layout(test, "{?=i{opaque}}", (struct layout){ 0, 4 });
}

/* Spell a random type, and work out its layout by the rules of C. */
static struct layout generate(struct rnd_state *random, struct seq_buf *text, int depth)
{
	u32 form = depth ? prandom_u32_state(random) % 6 : 0;
	u32 count = prandom_u32_state(random) % 4 + 1;
	struct layout whole = { 0, 1 }, part;

	if (form < 2) {
		count = prandom_u32_state(random) % ARRAY_SIZE(scalars);
		seq_buf_puts(text, scalars[count].encoding);
		return scalars[count].layout;
	}
	if (form == 2) {
		seq_buf_printf(text, "[%u", count);
		part = generate(random, text, depth - 1);
		seq_buf_putc(text, ']');
		return (struct layout){ count * part.size, part.align };
	}

	seq_buf_puts(text, form == 3 ? "(u=" : "{s=");
	while (count--) {
		part = generate(random, text, depth - 1);
		whole.align = max(whole.align, part.align);
		whole.size = form == 3 ? max(whole.size, part.size) :
					 ALIGN(whole.size, part.align) + part.size;
	}
	seq_buf_putc(text, form == 3 ? ')' : '}');
	return (struct layout){ ALIGN(whole.size, whole.align), whole.align };
}

static void random_types_have_their_known_layout(struct kunit *test)
{
	char *buffer = test_made(test, kunit_kzalloc(test, SZ_16K, GFP_KERNEL));
	struct rnd_state random;
	struct layout layout;
	struct seq_buf text;
	int i;

	prandom_seed_state(&random, SEED);
	for (i = 0; i < 1000; i++) {
		seq_buf_init(&text, buffer, SZ_16K);
		layout = generate(&random, &text, 4);
		expect_layout(test, seq_buf_str(&text), layout);

		/* No aggregate is complete without its last byte. */
		if (strchr("{([", buffer[0])) {
			buffer[text.len - 1] = '\0';
			KUNIT_ASSERT_EQ(test, kobjrt_encoding_layout(buffer, NULL, NULL), -EINVAL);
		}
	}
}

static void malformed_types_are_refused(struct kunit *test)
{
	static const char *const malformed[] = {
		NULL, "", "x", "^", "r", "ii", "{", "{a", "{a=i", "{a=i)", "(a=i}", "{a=v}", "[i]",
		"[3]", "[3i", "[3ii]", "[3v]", "[3b1]", "b3", "{a=b}", "{a=b65}", "@\"open", "]",
	};
	size_t size = 77;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(malformed); i++)
		KUNIT_EXPECT_EQ_MSG(test, kobjrt_encoding_layout(malformed[i], &size, NULL),
				    -EINVAL, "%s", malformed[i]);
	KUNIT_EXPECT_EQ(test, size, 77);
}

/* @head, then @open @count times, "i", and @close as often. */
static const char *repeated(struct kunit *test, const char *head, const char *open,
			    const char *close, unsigned int count)
{
	char *text = test_keep(test, kvzalloc(SZ_128K, GFP_KERNEL));
	char *end = text + sprintf(text, "%s", head);
	unsigned int i;

	for (i = 0; i < count; i++, end += strlen(open))
		memcpy(end, open, strlen(open));
	*end++ = 'i';
	for (i = 0; i < count; i++, end += strlen(close))
		memcpy(end, close, strlen(close));
	return text;
}

static int parse(const char *type)
{
	return kobjrt_encoding_layout(type, NULL, NULL);
}

static void types_have_limits(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, parse(repeated(test, "", "{a=", "}", KOBJRT_MAX_NESTING)), 0);
	KUNIT_EXPECT_EQ(test, parse(repeated(test, "", "{a=", "}", KOBJRT_MAX_NESTING + 1)),
			-E2BIG);
	KUNIT_EXPECT_EQ(test, parse(repeated(test, "", "^[1", "]", 15000)), -E2BIG);
	KUNIT_EXPECT_EQ(test, parse(repeated(test, "", "^", "", KOBJRT_MAX_ENCODING - 1)), 0);
	KUNIT_EXPECT_EQ(test, parse(repeated(test, "", "^", "", KOBJRT_MAX_ENCODING)), -E2BIG);
	KUNIT_EXPECT_EQ(test, parse("[268435456c]"), 0);
	KUNIT_EXPECT_EQ(test, parse("{a=[268435456c]c}"), -E2BIG);
	KUNIT_EXPECT_EQ(test, parse("[65536[65536c]]"), -E2BIG);
	KUNIT_EXPECT_EQ(test, parse("[18446744073709551617c]"), -E2BIG);
}

/* The number of arguments, or an errno. */
static int arguments(const char *types)
{
	struct kobjrt_signature *sig = kobjrt_signature_get(types);

	return PTR_ERR_OR_ZERO(sig) ?: kobjrt_signature_count(sig);
}

static void methods_have_limits(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, arguments("v@:"), 2);
	KUNIT_EXPECT_EQ(test, arguments("v24@0:8@16"), 3);
	KUNIT_EXPECT_EQ(test, arguments("Vv28@+0:-8o^@16Ai24"), 4);
	KUNIT_EXPECT_EQ(test, arguments("v@:[1000d]^{s=d}"), 4);
	KUNIT_EXPECT_EQ(test, arguments(repeated(test, "v@:", "i", "", 29)), 32);
	KUNIT_EXPECT_EQ(test, arguments(repeated(test, "v@:", "i", "", 30)), -E2BIG);
	KUNIT_EXPECT_EQ(test, arguments("v@:{a=[32q]}{a=[32q]}{a=[32q]}"), -E2BIG);

	KUNIT_EXPECT_EQ(test, arguments("v@"), -EINVAL);
	KUNIT_EXPECT_EQ(test, arguments("vi:"), -EINVAL);
	KUNIT_EXPECT_EQ(test, arguments("v@:v"), -EINVAL);
	KUNIT_EXPECT_EQ(test, arguments("d@:"), -EINVAL);
	KUNIT_EXPECT_EQ(test, arguments("v@:{a=i[2f]}"), -EINVAL);
	KUNIT_EXPECT_EQ(test, arguments("v@:{a=[33q]}"), -EINVAL);
	KUNIT_EXPECT_EQ(test, arguments("v@:{opaque}"), -EINVAL);
	KUNIT_EXPECT_EQ(test, arguments("v@:{a=i{opaque}}"), -EINVAL);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(layouts_are_the_compilers),
	KUNIT_CASE(random_types_have_their_known_layout),
	KUNIT_CASE(malformed_types_are_refused),
	KUNIT_CASE(types_have_limits),
	KUNIT_CASE(methods_have_limits),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-encoding", .test_cases = cases };
kunit_test_suite(suite);
