/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Failing a test on behalf of one of its lines. KUnit allocates and takes sleeping locks
 * to do so, so a sender never does: it leaves a record for the test's thread to judge.
 */
#ifndef _KOBJRT_MOCK_SITE_H
#define _KOBJRT_MOCK_SITE_H

#include <kobjrt/describe.h>
#include <kobjrt/label.h>
#include <kobjrt/mock.h>

/* Starts a further line of a failure's message. */
#define NEXT_LINE "\n" KUNIT_SUBTEST_INDENT

#define METHOD_FMT "%c[%s %s]"
#define METHOD_ARGS(cls, sel) \
	class_isMetaClass(cls) ? '+' : '-', kobjrt_label_of_class(cls), \
	kobjrt_label_of_selector(sel)

__printf(3, 4)
void site_report(struct kobjrt_test_site site, enum kunit_assert_type type, const char *fmt, ...);

#define site_fail(site, ...) site_report(site, KUNIT_EXPECTATION, __VA_ARGS__)

/* Not a function, since objtool knows only the kernel's own that do not return. */
#define site_abort(site, ...)						\
do {									\
	site_report(site, KUNIT_ASSERTION, __VA_ARGS__);		\
	__kunit_abort((site).test);					\
} while (0)

void *site_zalloc(struct kobjrt_test_site site, size_t size);
void site_defer(struct kobjrt_test_site site, kunit_action_t *action, void *data);

#endif /* _KOBJRT_MOCK_SITE_H */
