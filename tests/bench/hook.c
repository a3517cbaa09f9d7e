// SPDX-License-Identifier: GPL-2.0-only
/* Hooks and observers: what a hooked send costs, and that others pay nothing. */

#include <kobjrt/hook.h>
#include <kobjrt/observe.h>

#include "bench.h"

#define CROWD 1000

struct bench_valve {
	struct kobjrt_object obj;
	long flow;
	long told;
};

KOBJRT_DECLARE_CLASS(bench_valve, NSObject);
KOBJRT_SELECTOR_VALUE(bench_valve, bench_turn, KOBJRT_ATOMIC, long, 0, long, by);
KOBJRT_SELECTOR_VALUE(bench_valve, bench_peek, KOBJRT_ATOMIC, long, 0);
KOBJRT_PROPERTY(bench_valve, flow, KOBJRT_ASSIGN);

long send_turn(void *self, SEL sel, long by) KOBJRT_ALIAS(objc_msgSend);

KOBJRT_METHOD(bench_valve, bench_turn, long, by)
{
	return self->flow += by;
}

KOBJRT_METHOD(bench_valve, bench_peek)
{
	return self->flow;
}

KOBJRT_METHOD(bench_valve, kobjrt_value_changed, const struct kobjrt_value_change *, change)
{
	self->told++;
}

KOBJRT_DEFINE_CLASS(bench_valve, KOBJRT_METHODS(bench_turn, bench_peek, kobjrt_value_changed),
		    KOBJRT_PROPERTIES(flow));
KOBJRT_MODULE_CLASSES(bench_valve);

KOBJRT_HOOK(count_turns, bench_valve, bench_turn, long, by)
{
	self->told++;
	return kobjrt_next(by);
}

static void pass_on(void *data, struct kobjrt_invocation *send)
{
	kobjrt_hook_next(send);
}

enum { PLAIN, TYPED, GENERIC, FOUR, UNHOOKED, OBSERVED, CROWDED, SPARE, FIRST_OBSERVER };

static struct bench_valve *valves[FIRST_OBSERVER + CROWD];
static struct kobjrt_hook *hooks[6];

static void hook_and_remove(void)
{
	kobjrt_hook_remove(kobjrt_hook_object(valves[SPARE], count_turns, NULL));
}

static void observe_and_end(struct bench_valve *valve)
{
	kobjrt_observe(valves[PLAIN], valve, "flow", 0, NULL);
	kobjrt_unobserve(valves[PLAIN], valve, "flow");
}

BENCH_LOOP(plain, bench_turn(valves[PLAIN], 1));
BENCH_LOOP(typed, bench_turn(valves[TYPED], 1));
BENCH_LOOP(raw, send_turn(valves[TYPED], kobjrt_sel(bench_turn), 1));
BENCH_LOOP(generic, bench_turn(valves[GENERIC], 1));
BENCH_LOOP(four, bench_turn(valves[FOUR], 1));
BENCH_LOOP(other_selector, bench_peek(valves[TYPED]));
BENCH_LOOP(unhooked, bench_turn(valves[UNHOOKED], 1));
BENCH_LOOP(add_remove, (hook_and_remove(), 0));
BENCH_LOOP(observed, (bench_valve_set_flow(valves[OBSERVED], 1), 0));
BENCH_LOOP(crowded, (bench_valve_set_flow(valves[CROWDED], 1), 0));
BENCH_LOOP(observe_end, (observe_and_end(valves[OBSERVED]), 0));
BENCH_LOOP(observe_end_crowded, (observe_and_end(valves[CROWDED]), 0));

static bool were_told(void)
{
	return valves[TYPED]->told && valves[FIRST_OBSERVER + CROWD - 1]->told &&
	       !valves[UNHOOKED]->told;
}

static int setup(void)
{
	int i, err = 0;

	for (i = 0; i < ARRAY_SIZE(valves); i++) {
		valves[i] = kobjrt_new(bench_valve, GFP_KERNEL);
		if (IS_ERR(valves[i]))
			return -ENOMEM;
	}
	for (i = 0; i < 4; i++)
		hooks[i] = kobjrt_hook_object(valves[FOUR], count_turns, NULL);
	hooks[4] = kobjrt_hook_object(valves[TYPED], count_turns, NULL);
	hooks[5] = kobjrt_hook_add(&(struct kobjrt_hook_spec){
		.object = kobjrt_id(valves[GENERIC]), .handler = pass_on
	});
	kobjrt_hook_remove(kobjrt_hook_object(valves[UNHOOKED], count_turns, NULL));

	for (i = 0; i < ARRAY_SIZE(hooks); i++)
		err = err ?: PTR_ERR_OR_ZERO(hooks[i]);
	for (i = FIRST_OBSERVER; i < ARRAY_SIZE(valves); i++)
		err = err ?: kobjrt_observe(valves[i], valves[CROWDED], "flow", 0, NULL);
	return err ?: kobjrt_observe(valves[SPARE], valves[OBSERVED], "flow", 0, NULL);
}

static void teardown(void)
{
	for (int i = 0; i < ARRAY_SIZE(hooks); i++)
		kobjrt_hook_remove(xchg(&hooks[i], NULL));
	for (int i = 0; i < ARRAY_SIZE(valves); i++)
		kobjrt_release_sync(xchg(&valves[i], NULL));
}

static struct bench_case cases[] = {
	{ "hook-other-object", plain, .baseline = "ops-table" },
	{ "hook-other-selector", other_selector, .baseline = "hook-other-object" },
	{ "hook-removed", unhooked, .baseline = "hook-other-object" },
	{ "hook-typed", typed },
	{ "hook-typed-raw-send", raw },
	{ "hook-generic", generic },
	{ "hook-typed-4", four, .baseline = "hook-typed" },
	{ "hook-add-remove", add_remove, .count = 1000 },
	{ "observe-set", observed },
	{ "observe-set-1000", crowded, .count = 20, .check = were_told },
	{ "observe-start-end", observe_end, .count = 200 },
	{ "observe-start-end-1000", observe_end_crowded, "observe-start-end", .count = 200 },
};

BENCH_GROUP(cases, .setup = setup, .teardown = teardown);
