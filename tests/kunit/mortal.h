/* SPDX-License-Identifier: GPL-2.0-only */
/* Objects whose deaths the suites on lifetimes can watch; lifetime.c has them. */
#ifndef _KOBJRT_TEST_MORTAL_H
#define _KOBJRT_TEST_MORTAL_H

#include "support.h"

/* Its dealloc sleeps, calls @last_words and releases @next. */
struct mortal {
	struct kobjrt_object obj;
	id next;
	void (*last_words)(struct mortal *self);
	void *data;
	int number;
};

KOBJRT_DECLARE_CLASS(mortal, NSObject);

/* Counts its own -retain and -release, and calls @on_retain once, before the next. */
struct tallied {
	struct mortal mortal;
	int retains, releases;
	bool saw_lock;
	void (*on_retain)(struct tallied *self);
};

KOBJRT_DECLARE_CLASS(tallied, mortal);

/* How many mortals have died in this test, once the workers have caught up. */
int deaths(void);
/* For kunit_suite.init and .exit: each test must leave no mortal alive. */
int mortals_init(struct kunit *test);
void mortals_exit(struct kunit *test);

/* Call @function over and over on another CPU, until stop_rival(). */
struct task_struct *start_rival(struct kunit *test, void (*function)(void));
void stop_rival(struct task_struct *rival);

/* For test_run_in(). */
static inline void release_object(void *obj)
{
	objc_release(obj);
}

static inline unsigned long refs_of(const void *obj)
{
	return send_long((id)obj, S("retainCount"));
}

#endif /* _KOBJRT_TEST_MORTAL_H */
