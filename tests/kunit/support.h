/* SPDX-License-Identifier: GPL-2.0-only */
/* What the suites share. All that these make is undone when the test ends. */
#ifndef _KOBJRT_TEST_SUPPORT_H
#define _KOBJRT_TEST_SUPPORT_H

#include <kunit/test.h>
#include <linux/sched.h>
#include <kobjrt/kobjrt.h>

#define S(name) sel_registerName(name)

long send_long(id self, SEL sel) KOBJRT_ALIAS(objc_msgSend);
int send_int(id self, SEL sel) KOBJRT_ALIAS(objc_msgSend);
id send_id(id self, SEL sel) KOBJRT_ALIAS(objc_msgSend);
void send_void(id self, SEL sel) KOBJRT_ALIAS(objc_msgSend);
BOOL send_ask(id self, SEL sel, const void *what) KOBJRT_ALIAS(objc_msgSend);

/* Methods of the type "q@:". */
long return_1(id self, SEL sel);
long return_2(id self, SEL sel);
long return_3(id self, SEL sel);

/* Assert that there is a new class. The caller disposes of it. */
Class test_allocate_class(struct kunit *test, Class superclass, const char *name,
			  size_t extra_bytes);
Class test_unregistered_class(struct kunit *test, Class superclass, const char *name);
Class test_class(struct kunit *test, Class superclass, const char *name);
id test_instance(struct kunit *test, Class cls);
/* Assert that there is a new instance. The caller releases it. */
#define make(test, cls) ((kobjrt_instance__##cls *)test_made(test, kobjrt_new(cls, GFP_KERNEL)))
void *test_made(struct kunit *test, void *obj);
void test_release_later(struct kunit *test, id obj);
/* Assert that a copy function gave a result, and free that later. */
void *test_keep(struct kunit *test, void *copy);

/* Setup calls that abort the test if they fail. */
void test_add_method(struct kunit *test, Class cls, SEL sel, IMP imp, const char *types);
void test_replace_method(struct kunit *test, Class cls, SEL sel, IMP imp, const char *types);
void test_add_property(struct kunit *test, Class cls, const char *name,
		       const objc_property_attribute_t *attributes, unsigned int count);
void test_set_class(struct kunit *test, id obj, Class cls);
void test_init_weak(struct kunit *test, id *slot, id obj);
void test_associate(struct kunit *test, id obj, const void *key, id value,
		    objc_AssociationPolicy policy);

struct kobjrt_hook;
/* Assert that a hook was added, and remove it later unless test_unhook() does. */
struct kobjrt_hook *test_hook(struct kunit *test, struct kobjrt_hook *hook);
void test_unhook(struct kunit *test, struct kobjrt_hook *hook);

/* Start a thread on another CPU, or skip the test. It must run until kthread_stop(). */
struct task_struct *test_thread(struct kunit *test, int (*function)(void *arg), void *arg);

#define TEST_TIMEOUT (60 * HZ)

/* Poll @condition from any task. After TEST_TIMEOUT, fail @test and return false. */
#define test_wait_until(test, condition)					\
({										\
	unsigned long __deadline = jiffies + TEST_TIMEOUT;			\
	bool __satisfied;							\
										\
	while (!(__satisfied = (condition)) && time_before(jiffies, __deadline)) \
		schedule_timeout_uninterruptible(1);				\
	if (!__satisfied)							\
		KUNIT_FAIL(test, "timed out waiting for %s", #condition);	\
	__satisfied;								\
})

static inline bool test_is_sleeping(struct task_struct *task)
{
	return READ_ONCE(task->__state) & TASK_NORMAL;
}

/* Wait until @task is blocked on something other than an RCU grace period. */
void test_wait_until_blocked(struct kunit *test, struct task_struct *task);
/* Wait until @task is in a polling loop, as in kobjrt_revoke() and kobjrt_destroy(). */
void test_wait_until_polling(struct kunit *test, struct task_struct *task);

enum test_context { TEST_TASK, TEST_SPINLOCK, TEST_SOFTIRQ, TEST_HARDIRQ, TEST_CONTEXTS };

/* Call @function in @context and wait for it. */
void test_run_in(struct kunit *test, enum test_context context,
		 void (*function)(void *arg), void *arg);

/*
 * Call @attempt with its first allocation failing, then its second, and so on,
 * until none is left to fail. It returns whether it succeeded, having checked
 * that a failure changed nothing. Fails the test if no allocation was made to fail.
 * Returns how many attempts failed.
 *
 * kmemleak's own allocations are failed too, and it recovers from that. So an
 * attempt may succeed before the last, and must not affect the next if it does.
 */
int __must_check test_fail_each_allocation(struct kunit *test,
					   bool (*attempt)(struct kunit *test, void *arg),
					   void *arg);
/* Call @attempt once, and expect it to succeed without allocating. */
void test_expect_no_allocation(struct kunit *test,
			       bool (*attempt)(struct kunit *test, void *arg), void *arg);
/* Skips the test. That does not unwind it, so call this before taking references. */
void test_require_failslab(struct kunit *test);
/* In an attempt, around the call under test. */
void test_start_failing(void);
void test_stop_failing(void);
/* Whether that call got as far as the allocation that was to fail. */
bool test_allocation_failed(void);

#endif /* _KOBJRT_TEST_SUPPORT_H */
