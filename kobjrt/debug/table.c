// SPDX-License-Identifier: GPL-2.0-only
/* Changing a table of rules: all the lines of a write, or none. */

#include "rule.h"

/* Every table. */
DEFINE_MUTEX(control_mutex);

static struct rule *find_rule(struct rule_table *table, unsigned int number)
{
	struct rule *rule;

	list_for_each_entry(rule, &table->rules, link)
		if (rule->number == number)
			return rule;
	return NULL;
}

static void free_removed(struct rcu_head *rcu)
{
	rule_free(container_of(rcu, struct rule, rcu));
}

static void remove_rule(struct rule_table *table, struct rule *rule)
{
	list_del_rcu(&rule->link);
	table->count--;
	call_rcu(&rule->rcu, free_removed);
}

static void apply(struct rule_table *table, struct command *command)
{
	struct rule *rule, *next;

	if (command->kind == COMMAND_ADD) {
		command->rule->number = ++table->last_number;
		list_add_tail_rcu(&command->rule->link, &table->rules);
		table->count++;
		command->rule = NULL;
	}
	list_for_each_entry_safe(rule, next, &table->rules, link)
		if (command->kind == COMMAND_CLEAR ||
		    (command->kind == COMMAND_REMOVE && rule->number == command->number))
			remove_rule(table, rule);
}

static int switch_on(struct rule_table *table)
{
	struct kobjrt_hook *hook = kobjrt_hook_add(&(struct kobjrt_hook_spec){
		.wants = table_wants,
		.handler = table->handler,
		.skipped = table_count_skipped,
		.data = table,
		.priority = table->priority,
	});

	if (IS_ERR(hook))
		return PTR_ERR(hook);
	table->hook = hook;
	return table->switched ? table->switched(true) : 0;
}

static void switch_off_if_empty(struct rule_table *table)
{
	if (table->count || !table->hook)
		return;
	/* A traced method may sleep for as long as it likes. */
	kobjrt_hook_remove_nowait(table->hook);
	table->hook = NULL;
	if (table->switched)
		table->switched(false);
}

/* Read and check every line, so that a bad one changes nothing. */
static int prepare(struct rule_table *table, char *text, struct list_head *commands,
		   unsigned int *line_number, char *complaint)
{
	unsigned int count = table->count, added = 0;
	char *line;
	int err;

	while ((line = strsep(&text, "\n"))) {
		struct command *command = kzalloc(sizeof(*command), GFP_KERNEL);

		if (!command)
			return -ENOMEM;
		list_add_tail(&command->link, commands);
		++*line_number;
		err = parse_command(command, line, table, complaint);
		if (err)
			return err;
		if (command->kind == COMMAND_REMOVE && !find_rule(table, command->number))
			return refuse(complaint, "there is no rule %u", command->number);
		if (command->kind == COMMAND_CLEAR)
			count = 0;
		if (command->kind == COMMAND_ADD && max(++count, ++added) > MAX_RULES)
			return refuse(complaint, "there can be %d rules at most", MAX_RULES);
	}
	err = added && !table->hook ? switch_on(table) : 0;
	if (err)
		snprintf(complaint, COMPLAINT_SIZE, "cannot switch on: %pe", ERR_PTR(err));
	return err;
}

/* On failure *@line is the number of the one that @complaint is about. */
int table_change(struct rule_table *table, char *text, unsigned int *line, char *complaint)
{
	unsigned int before = table->last_number;
	struct command *command, *next;
	LIST_HEAD(commands);
	int err;

	lockdep_assert_held(&control_mutex);

	err = prepare(table, text, &commands, line, complaint);
	list_for_each_entry_safe(command, next, &commands, link) {
		if (!err)
			apply(table, command);
		rule_free(command->rule);
		kfree(command);
	}
	switch_off_if_empty(table);
	if (table->last_number != before)
		kobjrt_hook_refresh(table->hook);
	return err;
}

/* The rules are freed after a grace period. */
void table_exit(struct rule_table *table)
{
	guard(mutex)(&control_mutex);
	apply(table, &(struct command){ .kind = COMMAND_CLEAR });
	switch_off_if_empty(table);
	if (table->exit)
		table->exit();
}
