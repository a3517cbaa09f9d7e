// SPDX-License-Identifier: GPL-2.0-only
/* What cat takes for each class of a debugfs view, among 1,000 classes and 10,000. */

#include <linux/delay.h>

#include "bench.h"

static struct objc_class **classes;
static unsigned int population;

static void viewed(id self, SEL _cmd)
{
}

static int populate(unsigned int count)
{
	SEL sel = sel_registerName("viewed");
	char name[24];

	classes = kvcalloc(count, sizeof(*classes), GFP_KERNEL);
	while (classes && population < count) {
		Class cls;

		snprintf(name, sizeof(name), "viewed_%05u", population);
		cls = objc_allocateClassPair(kobjrt_class(NSObject), name, 0);
		classes[population++] = cls;
		class_addMethod(cls, sel, viewed, "v@:");
		objc_registerClassPair(cls);
		if (!class_respondsToSelector(cls, sel))
			return -ENOMEM;
		cond_resched();
	}
	/* Workers have yet to resize tables, and would be counted too. */
	ssleep(2);
	return classes ? 0 : -ENOMEM;
}

static void depopulate(void)
{
	while (population)
		objc_disposeClassPair(classes[--population]);
	kvfree(classes);
}

static int populate_1k(void)
{
	return populate(1000);
}

static int populate_10k(void)
{
	return populate(10000);
}

static long time_cat(const char *file)
{
	u64 best = U64_MAX;

	for (int i = 0; i < 3; i++) {
		u64 start = ktime_get_ns();

		if (bench_shell("cat /sys/kernel/debug/kobjrt/$0 >/dev/null", file))
			return -EIO;
		best = min(best, ktime_get_ns() - start);
	}
	return best;
}

/* Less what it takes to start cat. */
static long per_class(const char *file)
{
	long overhead = time_cat("count_hits"), time = time_cat(file);

	return overhead < 0 || time < 0 ? -EIO : max(time - overhead, 0L) * 100 / population;
}

#define VIEWS(X) X(classes) X(details) X(handlers) X(caches)
#define GAUGE(file) static long read_##file(void) { return per_class(#file); }
#define SMALL(file) { "debugfs-1k-" #file, .gauge = read_##file },
#define LARGE(file) { "debugfs-10k-" #file, .gauge = read_##file, .baseline = "debugfs-1k-" #file },

VIEWS(GAUGE)

static struct bench_case few[] = { VIEWS(SMALL) };
static struct bench_case many[] = { VIEWS(LARGE) };

BENCH_GROUP(few, .setup = populate_1k, .teardown = depopulate);
BENCH_GROUP(many, .setup = populate_10k, .teardown = depopulate);
