// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's headers, as clang compiles them for a kernel that GCC may have built. */

#include <linux/blkdev.h>
#include <linux/fs.h>
#include <linux/i2c.h>
#include <linux/input.h>
#include <linux/interrupt.h>
#include <linux/mm.h>
#include <linux/netdevice.h>
#include <linux/pci.h>
#include <linux/platform_device.h>
#include <linux/usb.h>
#include <net/sock.h>

#include "support.h"

static DEFINE_PER_CPU(long, counter);
static DEFINE_STATIC_KEY_FALSE(key);

@interface Tenant : NSObject {
@public
	spinlock_t lock;
	struct list_head list;
	struct work_struct work;
	struct completion done;
}
@end

static void finish(struct work_struct *work)
{
	note("worked");
}

@implementation Tenant
- (instancetype)init
{
	self = [super init];
	spin_lock_init(&lock);
	INIT_LIST_HEAD(&list);
	INIT_WORK(&work, finish);
	return self;
}
- (long)count
{
	guard(spinlock_irqsave)(&lock);
	guard(preempt)();
	this_cpu_add(counter, 5);
	return *this_cpu_ptr(&counter) + !!preempt_count();
}
- (BOOL)isKeyed { return static_branch_unlikely(&key); }
@end

static void per_cpu_data_locks_and_keys_work(struct kunit *test)
{
	Tenant *tenant = ASSERT_OBJECT([Tenant new]);

	CHECK([tenant count] == 5 + IS_ENABLED(CONFIG_PREEMPT_COUNT));
	CHECK(current->kunit_test == test);
	CHECK(![tenant isKeyed]);
	static_branch_enable(&key);
	CHECK([tenant isKeyed]);
	schedule_work(&tenant->work);
	flush_work(&tenant->work);
	CHECK_TEXT(trail, "worked");
	[tenant release];
}

static void methods_have_names_like_functions(struct kunit *test)
{
	char name[64];

	snprintf(name, sizeof(name), "%ps", [Tenant instanceMethodForSelector:@selector(count)]);
	CHECK_TEXT(name, "Tenant__count [kobjrt_objc_kunit]");
}

/* The build rewrites the compiler's output, which has these in other meanings. */
static void strings_and_labels_are_left_alone(struct kunit *test)
{
	note("link [ ] up [ , ]");
	if (strlen(trail) == 17)
		goto half;
	KUNIT_FAIL(test, "the string is now \"%s\"", trail);
half:
	CHECK(trail[5] == '[');
}

SUITE("kernel", strings_and_labels_are_left_alone, per_cpu_data_locks_and_keys_work,
      methods_have_names_like_functions);
