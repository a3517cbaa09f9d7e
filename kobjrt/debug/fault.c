// SPDX-License-Identifier: GPL-2.0-only
/*
 * Failing sends on purpose. The options are named after those of the kernel's fault
 * injection, but work without it, since distributions leave that out.
 */

#include <linux/sched.h>
#include <linux/siphash.h>
/* In Linux 6.1 it needs the types of the others. */
#include <linux/fault-inject.h>

#include "rule.h"

/* @types may be NULL if the method is not known yet. */
bool fault_is_possible(const struct rule *rule, Class cls, SEL sel, const char *types)
{
	int flags = kobjrt_selector_flags(cls, sel);

	if (flags >= 0)
		return flags & (KOBJRT_RETURNS_ERRNO | KOBJRT_RETURNS_POINTER);
	/* Without a declaration an int may be anything, so it takes the user's word. */
	return rule->selector && (!types || *types == 'i');
}

#ifdef CONFIG_FAULT_INJECTION
static bool task_is_marked(void)
{
	return in_task() && current->make_it_fail;
}

/* Like any other place that can fail, a send counts for /proc/PID/fail-nth. */
static bool is_tasks_nth(void)
{
	static struct fault_attr never = FAULT_ATTR_INITIALIZER;

	return should_fail(&never, 1);
}
#else
static bool task_is_marked(void)
{
	return false;
}

static bool is_tasks_nth(void)
{
	return false;
}
#endif

static bool take_one_time(struct rule *rule)
{
	return rule->fault.times < 0 || atomic_dec_if_positive(&rule->times_left) >= 0;
}

/* A hash of the count needs no lock, and the same seed fails the same sends again. */
static bool is_due(const struct fault_options *fault, unsigned long count)
{
	const siphash_key_t key = { { fault->seed } };

	return count >= fault->nth && (count - fault->nth + 1) % fault->interval == 0 &&
	       reciprocal_scale(siphash_1u64(count, &key), 100) < fault->probability;
}

/* Every rule that matches counts the send. The first that is due fails it. Under RCU. */
static struct rule *find_failing(struct candidate *candidate, const char *result_type)
{
	struct rule *rule, *first = NULL, *failing = NULL;

	list_for_each_entry_rcu(rule, &fault_table.rules, link) {
		unsigned long count;

		if ((rule->fault.task_filter && !task_is_marked()) ||
		    !rule_matches(rule, candidate) ||
		    !fault_is_possible(rule, candidate->cls, candidate->sel, result_type))
			continue;
		first = first ?: rule;
		count = atomic_long_inc_return(&rule->seen);
		if (!failing && is_due(&rule->fault, count) && take_one_time(rule))
			failing = rule;
	}
	return failing ?: first && is_tasks_nth() ? first : NULL;
}

static void report(const struct rule *rule, struct candidate *candidate)
{
	static DEFINE_RATELIMIT_STATE(limit, DEFAULT_RATELIMIT_INTERVAL,
				      10 * DEFAULT_RATELIMIT_BURST);

	if (!rule->fault.verbose || !__ratelimit(&limit))
		return;
	pr_notice("FAULT_INJECTION: forcing a failure: %c[%s %s] on %s gives %pe, by rule %u\n",
		  class_isMetaClass(candidate->cls) ? '+' : '-',
		  kobjrt_label_of_class(candidate->cls), kobjrt_label_of_selector(candidate->sel),
		  candidate_label(candidate), ERR_PTR(rule->fault.error), rule->number);
	if (rule->fault.verbose > 1)
		dump_stack();
}

/* Apart, so that the label is off the stack while the method runs. */
static noinline int choose_error(struct kobjrt_invocation *send)
{
	struct candidate candidate;
	struct rule *rule;

	candidate_init(&candidate, send);
	guard(rcu)();
	rule = find_failing(&candidate,
			    kobjrt_signature_result_type(kobjrt_invocation_signature(send)));
	if (!rule)
		return 0;
	atomic_long_inc(&rule->failed);
	report(rule, &candidate);
	return rule->fault.error;
}

static void maybe_fail(void *table, struct kobjrt_invocation *send)
{
	int err = choose_error(send);

	if (!err)
		kobjrt_hook_next(send);
	else if (kobjrt_signature_result_size(kobjrt_invocation_signature(send)) == sizeof(err))
		kobjrt_invocation_set_result(send, &err, sizeof(err));
	else
		kobjrt_hook_fail(send, err);
}

struct rule_table fault_table = {
	.name = "fail",
	.injects_faults = true,
	.priority = KOBJRT_HOOK_GUARDS,
	.handler = maybe_fail,
	.rules = LIST_HEAD_INIT(fault_table.rules),
};
