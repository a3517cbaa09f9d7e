/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tracing and fault injection are each a table of rules behind a debugfs file. While
 * a table has rules it has one hook on everything, which wants the sends that some
 * rule might match. Rules hold names and not classes, so they pin no module and apply
 * to classes that are loaded later.
 */
#ifndef _KOBJRT_DEBUG_RULE_H
#define _KOBJRT_DEBUG_RULE_H

#include <linux/rculist.h>
#include <linux/seq_buf.h>
#include <kobjrt/hook.h>
#include <kobjrt/label.h>

#define MAX_RULES	64
#define COMPLAINT_SIZE	256

struct fault_options {
	int error;
	unsigned long nth;
	unsigned long interval;
	unsigned int probability;
	int times;
	u64 seed;
	unsigned int verbose;
	bool task_filter;
};

struct rule {
	struct list_head link;
	struct rcu_head rcu;
	unsigned int number;
	/* Patterns for labels, or NULL for any. */
	char *class, *selector, *object;
	char *selector_with_colons;	/* if @selector has none */
	bool pending;			/* it need not match a loaded class */
	atomic_long_t seen;
	atomic_long_t skipped;		/* for lack of stack */

	struct fault_options fault;
	atomic_t times_left;
	atomic_long_t failed;
};

struct rule_table {
	const char *name;
	bool injects_faults;
	enum kobjrt_hook_priority priority;
	void (*handler)(void *table, struct kobjrt_invocation *send);
	/* These may be NULL. */
	int (*switched)(bool on);	/* by its first rule and its last */
	void (*exit)(void);

	/* Changed under control_mutex. */
	struct list_head rules;
	unsigned int count, last_number;
	struct kobjrt_hook *hook;
};

extern struct rule_table fault_table, trace_table;

/* table.c */
extern struct mutex control_mutex;

int table_change(struct rule_table *table, char *text, unsigned int *line, char *complaint);
void table_exit(struct rule_table *table);

/* parse.c */
enum command_kind { COMMAND_NONE, COMMAND_ADD, COMMAND_REMOVE, COMMAND_CLEAR };

struct command {
	struct list_head link;
	enum command_kind kind;
	unsigned int number;		/* to remove */
	struct rule *rule;		/* to add */
};

int parse_command(struct command *command, char *line, const struct rule_table *table,
		  char *complaint);
void rule_free(struct rule *rule);

#define refuse(complaint, format, ...) \
	(snprintf(complaint, COMPLAINT_SIZE, format, ##__VA_ARGS__), -EINVAL)
/* As KOBJRT_ESCAPED(), but short enough for a complaint however it is escaped. */
#define TYPED(word) (int)strnlen(word, 60), (word)

/* match.c */
struct candidate {
	Class cls;
	SEL sel;
	id receiver;
	char label[KOBJRT_OBJECT_LABEL_SIZE];	/* empty until somebody needs it */
};

bool table_wants(void *table, Class cls, SEL sel);
void table_count_skipped(void *table, Class cls, SEL sel);
void candidate_init(struct candidate *candidate, const struct kobjrt_invocation *send);
const char *candidate_label(struct candidate *candidate);
bool rule_matches(const struct rule *rule, struct candidate *candidate);
int rule_check_loaded(const struct rule *rule, const struct rule_table *table, char *complaint);

/* fault.c */
bool fault_is_possible(const struct rule *rule, Class cls, SEL sel, const char *types);

#endif /* _KOBJRT_DEBUG_RULE_H */
