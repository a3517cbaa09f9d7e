// SPDX-License-Identifier: GPL-2.0-only
/* Writing sends into the kernel's trace buffer. */

#include <linux/ktime.h>
#include <linux/trace.h>
#include <linux/trace_events.h>
#include <kobjrt/compat.h>
#include <kobjrt/describe.h>
#include <kobjrt/scope.h>

#include "rule.h"

/* All is copied before the method runs, which may free the receiver. */
struct traced_send {
	char class[KOBJRT_OBJECT_LABEL_SIZE];
	const char *selector;
	const char *object;
	char side;
	bool is_super;
	u16 depth;
	char arguments[128];
};

#define CREATE_TRACE_POINTS
#include "events.h"

static bool is_traced(struct candidate *candidate)
{
	bool traced = false;
	struct rule *rule;

	guard(rcu)();
	list_for_each_entry_rcu(rule, &trace_table.rules, link) {
		if (rule_matches(rule, candidate)) {
			atomic_long_inc(&rule->seen);
			traced = true;
		}
	}
	return traced;
}

static const char *finish_text(struct seq_buf *text)
{
	if (seq_buf_has_overflowed(text))
		strscpy(text->buffer + text->size - sizeof("..."), "...", sizeof("..."));
	else
		seq_buf_str(text);
	return text->buffer;
}

static void describe(struct traced_send *traced, struct candidate *candidate,
		     const struct kobjrt_invocation *send)
{
	struct seq_buf text;

	strscpy(traced->class, kobjrt_label_of_class(candidate->cls), sizeof(traced->class));
	traced->selector = kobjrt_label_of_selector(candidate->sel);
	traced->object = candidate_label(candidate);
	traced->side = object_isClass(candidate->receiver) ? '+' : '-';
	traced->is_super = candidate->cls != object_getClass(candidate->receiver);

	seq_buf_init(&text, traced->arguments, sizeof(traced->arguments));
	kobjrt_describe_arguments(&text, send);
	finish_text(&text);
}

static noinline void record(const struct traced_send *traced, const struct kobjrt_invocation *send,
			    int flags, u64 nanoseconds)
{
	DECLARE_SEQ_BUF(text, 96);

	kobjrt_describe_result(&text, send, flags);
	trace_kobjrt_send(traced, finish_text(&text), nanoseconds);
}

static noinline void trace_and_send(struct candidate *candidate, struct kobjrt_invocation *send)
{
	int flags = kobjrt_selector_flags(candidate->cls, candidate->sel);
	struct traced_send traced;
	struct kobjrt_scope scope;
	u64 start;

	kobjrt_scope_enter(&scope, &trace_table);
	traced.depth = scope.depth - 1;
	describe(&traced, candidate, send);
	trace_kobjrt_send_start(&traced);

	start = ktime_get_mono_fast_ns();
	kobjrt_hook_next(send);
	record(&traced, send, flags, ktime_get_mono_fast_ns() - start);
	kobjrt_scope_leave(&scope);
}

static void maybe_trace(void *table, struct kobjrt_invocation *send)
{
	struct candidate candidate;

	candidate_init(&candidate, send);
	if (is_traced(&candidate) &&
	    (trace_kobjrt_send_enabled() || trace_kobjrt_send_start_enabled()))
		trace_and_send(&candidate, send);
	else
		kobjrt_hook_next(send);
}

/*
 * A rule alone would show nothing. The global buffer is not ours to switch, and stays one
 * page long until a user does, so the rules have a tracefs instance of their own.
 */
static struct trace_array *instance;

static int switch_event(bool on)
{
	instance = instance ?: trace_array_get_by_name("kobjrt", "kobjrt");
	if (!instance)
		return -ENOMEM;
	return trace_array_set_clr_event(instance, "kobjrt", "kobjrt_send", on);
}

/* If somebody is reading the instance it stays, for the next load to take over. */
static void remove_instance(void)
{
	if (!instance)
		return;
	trace_array_put(instance);
	trace_array_destroy(instance);
}

struct rule_table trace_table = {
	.name = "trace",
	.priority = KOBJRT_HOOK_WATCHES,
	.handler = maybe_trace,
	.switched = switch_event,
	.exit = remove_instance,
	.rules = LIST_HEAD_INIT(trace_table.rules),
};
