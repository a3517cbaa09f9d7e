// SPDX-License-Identifier: GPL-2.0-only
/* Sends that the receiver's own class does not answer. */

#include "bench.h"

struct bench_worker {
	struct kobjrt_object obj;
	long calls;
};

struct bench_relay {
	struct kobjrt_object obj;
	struct bench_worker *worker;
};

struct bench_proxy {
	struct kobjrt_object obj;
	struct bench_worker *worker;
};

KOBJRT_DECLARE_CLASS(bench_worker, NSObject);
KOBJRT_DECLARE_CLASS(bench_relay, NSObject);
KOBJRT_DECLARE_CLASS(bench_proxy, NSProxy);
KOBJRT_SELECTOR_VALUE(NSObject, bench_work, KOBJRT_ATOMIC, long, 0);
KOBJRT_SELECTOR_VALUE(NSObject, bench_extra, KOBJRT_ATOMIC, long, 0);
KOBJRT_SELECTOR_ERRNO(NSObject, bench_absent, KOBJRT_OPTIONAL);

long send_work(void *self, SEL sel) KOBJRT_ALIAS(objc_msgSend);
long send_perform(void *self, SEL _cmd, SEL sel) KOBJRT_ALIAS(objc_msgSend);

KOBJRT_METHOD(bench_worker, bench_work)
{
	return ++self->calls;
}

KOBJRT_METHOD(bench_relay, kobjrt_forwarding_target, SEL, sel)
{
	return &self->worker->obj;
}

KOBJRT_METHOD(bench_proxy, kobjrt_forward_invocation, struct kobjrt_invocation *, invocation)
{
	kobjrt_invocation_invoke(invocation, kobjrt_id(self->worker));
}

KOBJRT_METHOD(NSObject, bench_extra)
{
	return 1;
}

KOBJRT_DEFINE_CLASS(bench_worker, KOBJRT_METHODS(bench_work));
KOBJRT_DEFINE_CLASS(bench_relay, KOBJRT_METHODS(kobjrt_forwarding_target));
KOBJRT_DEFINE_CLASS(bench_proxy, KOBJRT_METHODS(kobjrt_forward_invocation));
KOBJRT_MODULE_CLASSES(bench_worker, bench_relay, bench_proxy);
KOBJRT_DEFINE_CATEGORY(NSObject, bench_extras, KOBJRT_METHODS(bench_extra));
KOBJRT_MODULE_CATEGORIES(bench_extras);

static struct bench_worker *worker;
static struct bench_relay *relay;
static struct bench_proxy *proxy;
static SEL perform;

BENCH_LOOP(raw_target, send_work(relay, kobjrt_sel(bench_work)));
BENCH_LOOP(typed_target, bench_work(&relay->obj));
BENCH_LOOP(raw_invocation, send_work(proxy, kobjrt_sel(bench_work)));
BENCH_LOOP(typed_invocation, bench_work(&proxy->obj));
BENCH_LOOP(raw_category, send_work(worker, kobjrt_sel(bench_extra)));
BENCH_LOOP(typed_category, bench_extra(&worker->obj));
BENCH_LOOP(typed_optional, bench_absent(&worker->obj));
BENCH_LOOP(perform_selector, send_perform(worker, perform, kobjrt_sel(bench_work)));

static bool reaches_worker(void)
{
	long before = worker->calls;

	return bench_work(&relay->obj) == before + 1 && bench_work(&proxy->obj) == before + 2;
}

static int setup(void)
{
	perform = sel_registerName("performSelector:");
	worker = kobjrt_new(bench_worker, GFP_KERNEL);
	relay = kobjrt_new(bench_relay, GFP_KERNEL);
	proxy = kobjrt_new(bench_proxy, GFP_KERNEL);
	if (IS_ERR(worker) || IS_ERR(relay) || IS_ERR(proxy))
		return -ENOMEM;
	relay->worker = worker;
	proxy->worker = worker;
	return 0;
}

static void teardown(void)
{
	kobjrt_release(proxy);
	kobjrt_release(relay);
	kobjrt_release(worker);
}

static struct bench_case cases[] = {
	{ "forward-target", raw_target, .check = reaches_worker },
	{ "forward-target-typed", typed_target },
	{ "forward-invocation", raw_invocation, .check = reaches_worker },
	{ "forward-invocation-typed", typed_invocation },
	{ "raw-foreign-category", raw_category, .baseline = "ops-table" },
	{ "typed-foreign-category", typed_category, .baseline = "ops-table" },
	{ "typed-optional-absent", typed_optional, .baseline = "ops-table" },
	{ "perform-selector", perform_selector },
};

BENCH_GROUP(cases, .setup = setup, .teardown = teardown);
