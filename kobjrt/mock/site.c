// SPDX-License-Identifier: GPL-2.0-only
/* KUnit's services, with failures that name the caller's line and not ours. */

#include <kunit/resource.h>

#include "site.h"

void site_report(struct kobjrt_test_site site, enum kunit_assert_type type, const char *fmt, ...)
{
	const struct kunit_fail_assert failure = {};
	va_list args;
	struct va_format message = { .fmt = fmt, .va = &args };

	va_start(args, fmt);
	__kunit_do_failed_assertion(site.test, site.loc, type, &failure.assert,
				    kunit_fail_assert_format, KUNIT_SUBTEST_INDENT "%pV\n",
				    &message);
	va_end(args);
}

static void free_memory(void *memory)
{
	kvfree(memory);
}

/* Memory that lasts until the test ends. Unlike kunit_kzalloc()'s, it may be large. */
void *site_zalloc(struct kobjrt_test_site site, size_t size)
{
	void *memory = kvzalloc(size, GFP_KERNEL | __GFP_NOWARN);

	if (!memory)
		site_abort(site, "Out of memory");
	site_defer(site, free_memory, memory);
	return memory;
}

void site_defer(struct kobjrt_test_site site, kunit_action_t *action, void *data)
{
	if (kunit_add_action_or_reset(site.test, action, data))
		site_abort(site, "Out of memory");
}

MODULE_DESCRIPTION("Stubs, spies and mocks of kobjrt objects, for KUnit tests");
MODULE_LICENSE("GPL");
