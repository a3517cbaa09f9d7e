// SPDX-License-Identifier: GPL-2.0-only
/* Scopes of tasks that collide in the runtime's hash table. */

#include <linux/kthread.h>
#include <kobjrt/scope.h>

#include "support.h"

/* Among 256 buckets, about 18 pairs of these collide. */
#define THREAD_COUNT 96

struct scope_thread {
	struct completion entered, resumed, finished;
	bool is_correct;
};

static const char scope_kind;

static int nest_scopes(void *data)
{
	struct scope_thread *thread = data;
	struct kobjrt_scope outer, inner;
	bool is_correct = !kobjrt_scope_innermost(&scope_kind);

	kobjrt_scope_enter(&outer, &scope_kind);
	complete(&thread->entered);
	wait_for_completion(&thread->resumed);

	kobjrt_scope_enter(&inner, &scope_kind);
	is_correct &= inner.outer == &outer && inner.depth == 2 && outer.depth == 1;
	is_correct &= kobjrt_scope_innermost(&scope_kind) == &inner;
	kobjrt_scope_leave(&inner);
	is_correct &= kobjrt_scope_innermost(&scope_kind) == &outer;
	kobjrt_scope_leave(&outer);
	thread->is_correct = is_correct && !kobjrt_scope_innermost(&scope_kind);
	kthread_complete_and_exit(&thread->finished, 0);
}

/* Oldest first, a bucket's owner leaves before the others nest; newest first, after them. */
static void run_threads(struct kunit *test, bool is_oldest_first)
{
	struct scope_thread *threads;
	int count;

	threads = kunit_kcalloc(test, THREAD_COUNT, sizeof(*threads), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, threads);
	for (count = 0; count < THREAD_COUNT; count++) {
		struct scope_thread *thread = &threads[count];

		init_completion(&thread->entered);
		init_completion(&thread->resumed);
		init_completion(&thread->finished);
		if (IS_ERR(kthread_run(nest_scopes, thread, "kobjrt-scope")))
			break;
		wait_for_completion(&thread->entered);
	}
	KUNIT_EXPECT_EQ(test, count, THREAD_COUNT);
	for (int i = 0; i < count; i++) {
		struct scope_thread *thread = &threads[is_oldest_first ? i : count - 1 - i];

		complete(&thread->resumed);
		wait_for_completion(&thread->finished);
		KUNIT_EXPECT_TRUE(test, thread->is_correct);
	}
}

static void colliding_tasks_keep_their_scopes(struct kunit *test)
{
	run_threads(test, true);
	run_threads(test, false);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(colliding_tasks_keep_their_scopes),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-scope", .test_cases = cases };
kunit_test_suite(suite);
