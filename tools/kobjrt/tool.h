/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A command gathers its answer as a JSON value, which docs/tool.md describes. That is
 * either written as it is or handed to a printer, so the two forms cannot disagree, and
 * a printer need not know whether a class came from the kernel or from a file.
 *
 * Every string in an answer is printable ASCII. A command that fails does not return.
 */
#ifndef _TOOL_TOOL_H
#define _TOOL_TOOL_H

#include "util.h"

#define DEBUGFS "/sys/kernel/debug"

struct options {
	const char *directory;		/* NULL for kobjrt's own in DEBUGFS */
	long long count;
	bool json;
	bool colour;
};

extern struct options options;

/* @words is the command line from the command's name on, without the options. */
json_t *get_tree(char **words);
json_t *get_class(char **words);
json_t *get_handlers(char **words);
json_t *get_caches(char **words);
json_t *get_module(char **words);
json_t *list_rules(char **words);
json_t *add_rule(char **words);
json_t *remove_rules(char **words);
json_t *clear_rules(char **words);
json_t *follow_trace(char **words);

void print_tree(json_t *classes);
void print_graph(json_t *classes);
void print_class(json_t *class);
void print_handlers(json_t *sends);
void print_caches(json_t *caches);
void print_module(json_t *module);
void print_rules(json_t *rules);

/* tree.c */
char *root_of(const char *class);

/* print.c */
int width_of(json_t *list, const char *key);
void print_code(json_t *item);

/* rules.c */
void remove_rule(const char *table, long long number);

#endif /* _TOOL_TOOL_H */
