// SPDX-License-Identifier: GPL-2.0-only
/* Manual reference counting, pools and @synchronized. */

#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/kthread.h>

#include "support.h"

@interface Mayfly : NSObject <NSCopying> {
@public
	const char *epitaph;
	BOOL hasHeir;
}
@property(retain) id kept;
@property(nonatomic, retain) id keptQuickly;
@property(copy) id copied;
@property(assign) id lent;
@property(weak) id watched;
@property struct corners { long a, b, c; } corners;
@end

static Mayfly *mayfly(const char *epitaph)
{
	Mayfly *mayfly = [[Mayfly alloc] init];

	mayfly->epitaph = epitaph;
	return mayfly;
}

@implementation Mayfly
- (id)copyWithZone:(NSZone *)zone { return mayfly("c"); }
- (void)dealloc
{
	note(epitaph);
	if (hasHeir)
		[mayfly("h") autorelease];
	[_kept release];
	[_keptQuickly release];
	[_copied release];
	[super dealloc];
}
@end

static void counts_go_up_and_down(struct kunit *test)
{
	Mayfly *fly = ASSERT_OBJECT(mayfly("a"));

	CHECK([fly retain] == fly && [fly retainCount] == 2);
	[fly release];
	CHECK_DEATHS("");
	[fly release];
	CHECK_DEATHS("a");
}

static void properties_own_as_they_say(struct kunit *test)
{
	Mayfly *owner = ASSERT_OBJECT(mayfly("o")), *fly = ASSERT_OBJECT(mayfly("a"));

	owner.lent = owner.watched = owner.copied = fly;
	owner.corners = (struct corners){ 1, 2, 3 };
	CHECK([fly retainCount] == 1 && owner.copied != fly && owner.corners.c == 3);
	owner.kept = owner.keptQuickly = fly;
	CHECK([fly retainCount] == 3 && owner.kept == fly);
	[fly release];
	owner.kept = nil;
	@autoreleasepool {
		CHECK(owner.watched == fly);
	}
	owner.keptQuickly = nil;
	CHECK(!owner.watched);
	[owner release];
	CHECK_DEATHS("aoc");
}

static void pools_nest_and_drain_what_deallocs_add(struct kunit *test)
{
	@autoreleasepool {
		[mayfly("a") autorelease];
		@autoreleasepool {
			[mayfly("b") autorelease]->hasHeir = YES;
		}
		CHECK_DEATHS("bh");
	}
	CHECK_DEATHS("bha");
}

static void associations_end_after_dealloc(struct kunit *test)
{
	Mayfly *owner = ASSERT_OBJECT(mayfly("o")), *fly = ASSERT_OBJECT(mayfly("a"));
	id weak;

	CHECK(objc_initWeak(&weak, owner) == owner);
	objc_setAssociatedObject(owner, @selector(kept), fly, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
	[fly release];
	CHECK(objc_getAssociatedObject(owner, @selector(kept)) == fly);
	[owner release];
	CHECK_DEATHS("oa");
	CHECK(!objc_loadWeakRetained(&weak));
	objc_destroyWeak(&weak);
}

static int lock_many(NSObject **locks, int count)
{
	if (!count)
		return 0;
	@synchronized(locks[0]) {
		@synchronized(locks[0]) {
			return 1 + lock_many(locks + 1, count - 1);
		}
	}
}

static struct {
	NSObject *lock;
	int total;
	struct completion thread_started;
} shared;

static void add_slowly(void)
{
	for (int i = 0; i < 50; i++) {
		@synchronized(shared.lock) {
			int before = READ_ONCE(shared.total);

			usleep_range(20, 40);
			WRITE_ONCE(shared.total, before + 1);
		}
	}
}

static int add_in_thread(void *done)
{
	complete(&shared.thread_started);
	add_slowly();
	complete(done);
	while (!kthread_should_stop())
		msleep(20);
	return 0;
}

static void synchronized_excludes_and_recurses(struct kunit *test)
{
	DECLARE_COMPLETION_ONSTACK(done);
	struct task_struct *thread;
	NSObject *locks[24];

	for (int i = 0; i < ARRAY_SIZE(locks); i++)
		locks[i] = ASSERT_OBJECT([NSObject new]);
	CHECK(lock_many(locks, ARRAY_SIZE(locks)) == ARRAY_SIZE(locks));
	CHECK(lock_many((NSObject *[]){ nil }, 1) == 1);
	CHECK(objc_sync_exit(locks[0]) == -EPERM);

	shared.lock = locks[0];
	init_completion(&shared.thread_started);
	thread = kthread_run(add_in_thread, &done, "kobjrt-test");
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, thread);
	wait_for_completion(&shared.thread_started);
	add_slowly();
	wait_for_completion(&done);
	kthread_stop(thread);
	CHECK(shared.total == 100);
	for (int i = 0; i < ARRAY_SIZE(locks); i++)
		[locks[i] release];
}

static id on_loan;

static void retain_as_arc_does(struct irq_work *work)
{
	objc_retainAutoreleasedReturnValue((void *)on_loan);
}

static void returned_reference_is_for_its_own_context(struct kunit *test)
{
	struct irq_work work = IRQ_WORK_INIT_HARD(retain_as_arc_does);

	on_loan = ASSERT_OBJECT([NSObject new]);
	objc_autoreleaseReturnValue((void *)[on_loan retain]);
	/* On this CPU, and so on top of this task. */
	irq_work_queue(&work);
	while (irq_work_is_busy(&work))
		cpu_relax();
	CHECK([on_loan retainCount] == 3);
	objc_retainAutoreleasedReturnValue((void *)on_loan);
	CHECK([on_loan retainCount] == 3);
	for (int i = 0; i < 3; i++)
		[on_loan release];
}

SUITE("lifetime", counts_go_up_and_down, properties_own_as_they_say,
      pools_nest_and_drain_what_deallocs_add, associations_end_after_dealloc,
      synchronized_excludes_and_recurses,
      returned_reference_is_for_its_own_context);
