// SPDX-License-Identifier: GPL-2.0-only
/* Which sends a rule is about. */

#include <linux/types.h>
#include <linux/parser.h>

#include "rule.h"

static bool class_matches(const struct rule *rule, Class cls)
{
	if (!rule->class)
		return true;
	while (cls && !match_wildcard(rule->class, kobjrt_label_of_class(cls)))
		cls = class_getSuperclass(cls);
	return cls;
}

static bool selector_matches(const struct rule *rule, SEL sel)
{
	const char *label;

	if (!rule->selector)
		return true;
	label = kobjrt_label_of_selector(sel);
	return match_wildcard(rule->selector, label) ||
	       (rule->selector_with_colons && match_wildcard(rule->selector_with_colons, label));
}

bool table_wants(void *data, Class cls, SEL sel)
{
	struct rule_table *table = data;
	struct rule *rule;

	guard(rcu)();
	list_for_each_entry_rcu(rule, &table->rules, link)
		if (selector_matches(rule, sel) && class_matches(rule, cls) &&
		    (!table->injects_faults || fault_is_possible(rule, cls, sel, NULL)))
			return true;
	return false;
}

/* The receiver's label would take stack, so a rule's object is not compared. */
void table_count_skipped(void *data, Class cls, SEL sel)
{
	struct rule_table *table = data;
	struct rule *rule;

	guard(rcu)();
	list_for_each_entry_rcu(rule, &table->rules, link)
		if (selector_matches(rule, sel) && class_matches(rule, cls))
			atomic_long_inc(&rule->skipped);
}

void candidate_init(struct candidate *candidate, const struct kobjrt_invocation *send)
{
	candidate->cls = kobjrt_hook_start(send);
	candidate->sel = kobjrt_invocation_selector(send);
	candidate->receiver = kobjrt_invocation_target(send);
	candidate->label[0] = '\0';
}

const char *candidate_label(struct candidate *candidate)
{
	if (!candidate->label[0])
		kobjrt_label_of_object(candidate->receiver, candidate->label);
	return candidate->label;
}

bool rule_matches(const struct rule *rule, struct candidate *candidate)
{
	return selector_matches(rule, candidate->sel) && class_matches(rule, candidate->cls) &&
	       (!rule->object || match_wildcard(rule->object, candidate_label(candidate)));
}

/* How far a rule gets with the classes that are loaded. */
enum reach { REACHES_NOTHING, REACHES_CLASS, REACHES_METHOD, REACHES_FALLIBLE };

static enum reach reach_methods(const struct rule *rule, Class cls)
{
	enum reach reach = REACHES_CLASS;

	for (Class owner = cls; owner; owner = class_getSuperclass(owner)) {
		Method *methods = class_copyMethodList(owner, NULL);

		for (Method *method = methods; methods && *method; method++) {
			SEL sel = method_getName(*method);

			if (!selector_matches(rule, sel))
				continue;
			reach = max(reach, REACHES_METHOD);
			if (fault_is_possible(rule, cls, sel, method_getTypeEncoding(*method)))
				reach = REACHES_FALLIBLE;
		}
		kvfree(methods);
		/* Without a class to start from, each superclass gets its own turn. */
		if (!rule->class)
			break;
	}
	return reach;
}

/* A rule that could match nothing now is most likely mistyped. */
int rule_check_loaded(const struct rule *rule, const struct rule_table *table, char *complaint)
{
	enum reach wanted = table->injects_faults ? REACHES_FALLIBLE : REACHES_METHOD;
	enum reach reach = REACHES_NOTHING;
	Class *classes;

	if (rule->pending || (!rule->class && !rule->selector))
		return 0;
	classes = objc_copyClassList(NULL);
	if (!classes)
		return -ENOMEM;
	for (Class *cls = classes; *cls; cls++) {
		if (reach < wanted && class_matches(rule, *cls))
			reach = max3(reach, reach_methods(rule, *cls),
				     reach_methods(rule, object_getClass((id)(*cls))));
		cond_resched();
	}
	for (Class *cls = classes; *cls; cls++)
		kobjrt_class_put(*cls);
	kvfree(classes);

	if (reach >= wanted)
		return 0;
	return refuse(complaint, "%s; add \"pending\" to wait for one",
		      reach == REACHES_NOTHING ? "no loaded class matches" :
		      reach == REACHES_CLASS ? "no method matches" :
		      "no method that matches returns an errno or an error pointer");
}
