// SPDX-License-Identifier: GPL-2.0-only
/* Tracing and fault injection: what a rule costs the sends that it matches, and the others. */

#include <linux/umh.h>

#include "bench.h"

struct bench_tap {
	struct kobjrt_object obj;
};

KOBJRT_DECLARE_CLASS(bench_tap, NSObject);
KOBJRT_SELECTOR_ERRNO(bench_tap, bench_left_alone, KOBJRT_ATOMIC, int, level);
KOBJRT_SELECTOR_ERRNO(bench_tap, bench_traced, KOBJRT_ATOMIC, int, level);
KOBJRT_SELECTOR_ERRNO(bench_tap, bench_failed, KOBJRT_ATOMIC, int, level);

KOBJRT_METHOD(bench_tap, bench_left_alone, int, level) { return 0; }
KOBJRT_METHOD(bench_tap, bench_traced, int, level) { return 0; }
KOBJRT_METHOD(bench_tap, bench_failed, int, level) { return 0; }

KOBJRT_DEFINE_CLASS(bench_tap, KOBJRT_METHODS(bench_left_alone, bench_traced, bench_failed));
KOBJRT_MODULE_CLASSES(bench_tap);

static struct bench_tap *tap;

BENCH_LOOP(left_alone, bench_left_alone(tap, 1));
BENCH_LOOP(traced, bench_traced(tap, 1));
BENCH_LOOP(failed, bench_failed(tap, 1));

int bench_shell(const char *line, const char *word)
{
	char *argv[] = { "/bin/sh", "-ec", (char *)line, (char *)word, NULL };
	char *envp[] = { "PATH=/bin:/sbin:/usr/bin:/usr/sbin", NULL };

	return call_usermodehelper(argv[0], argv, envp, UMH_WAIT_PROC) ? -EIO : 0;
}

static bool was_traced(void)
{
	return !bench_shell("grep -q seen=[1-9] $0/trace", "/sys/kernel/debug/kobjrt");
}

static bool fails(void)
{
	return bench_failed(tap, 1) == -EIO;
}

static int setup(void)
{
	tap = kobjrt_new(bench_tap, GFP_KERNEL);
	return PTR_ERR_OR_ZERO(tap) ?:
	       bench_shell("modprobe kobjrt-debug\n"
			   "echo selector=bench_traced >$0/trace\n"
			   "echo selector=bench_failed times=-1 verbose=0 >$0/fail",
			   "/sys/kernel/debug/kobjrt");
}

static void teardown(void)
{
	bench_shell("rmmod $0", "kobjrt-debug");
	kobjrt_release(tap);
}

static struct bench_case cases[] = {
	{ "rule-other-selector", left_alone, .baseline = "ops-table" },
	{ "rule-traced", traced, .count = 200, .check = was_traced },
	{ "rule-failed", failed, .count = 200, .check = fails },
};

BENCH_GROUP(cases, .setup = setup, .teardown = teardown);
