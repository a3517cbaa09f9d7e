/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_OBJC_TEST_SUPPORT_H
#define _KOBJRT_OBJC_TEST_SUPPORT_H

#include <kunit/test.h>
#include <linux/sort.h>
#include <objc/NSObject.h>
#include <objc/message.h>

/* KUnit's comparisons want C pointers, which ARC does not give. */
#define CHECK(...) KUNIT_EXPECT_TRUE(test, (__VA_ARGS__))
#define CHECK_TEXT(text, expected) KUNIT_EXPECT_STREQ(test, text, expected)

/* Evaluates to @object. Aborts the test if that is nil, since messages to nil return 0. */
#define ASSERT_OBJECT(object)						\
({									\
	__auto_type __object = (object);				\
									\
	KUNIT_ASSERT_TRUE_MSG(test, __object != nil, "%s", #object);	\
	__object;							\
})

/* What has happened in this file, as letters. */
static char trail[64] __maybe_unused;

static inline void note(const char *what)
{
	strlcat(trail, what, sizeof(trail));
}

static inline int compare_letters(const void *a, const void *b)
{
	return *(const char *)a - *(const char *)b;
}

/* A kernel that does not count preemption leaves deallocs to a worker, and so reorders them. */
static inline const char *settled(char *letters)
{
	if (!IS_ENABLED(CONFIG_PREEMPT_COUNT)) {
		kobjrt_flush_deallocs();
		sort(letters, strlen(letters), 1, compare_letters, NULL);
	}
	return letters;
}

#define CHECK_DEATHS(expected)						\
do {									\
	char __letters[] = expected;					\
									\
	CHECK_TEXT(settled(trail), settled(__letters));			\
} while (0)

static inline int start_afresh(struct kunit *test)
{
	kobjrt_flush_deallocs();
	trail[0] = '\0';
	return 0;
}

#define SUITE(title, ...)						\
	static struct kunit_case cases[] = {				\
		__KOBJRT_EACH(SUITE_CASE, ~, __VA_ARGS__) {}		\
	};								\
	static struct kunit_suite suite = {				\
		.name = "kobjrt-objc-" title, .init = start_afresh, .test_cases = cases \
	};								\
	kunit_test_suite(suite)
#define SUITE_CASE(context, name) KUNIT_CASE(name),

#endif /* _KOBJRT_OBJC_TEST_SUPPORT_H */
