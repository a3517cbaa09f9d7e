// SPDX-License-Identifier: GPL-2.0-only
/* The rules of "trace" and "fail". The kernel judges them; see docs/tracing.md. */

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "debugfs.h"

/* What ends a word for the kernel. */
#define SEPARATORS " \t\r="

json_t *list_rules(char **words)
{
	struct view view = view_open(words[0]);
	json_t *rules = json_array();
	long long number;
	char *line;

	while ((line = view_next(&view))) {
		view_expect(&view, parse_number(next_word(&line), &number));
		json_array_append_new(rules, put_fields(json_pack("{sI}", "number", number), line));
	}
	return rules;
}

void print_rules(json_t *rules)
{
	json_t *rule, *value;
	const char *key;

	for_each(rule, rules) {
		printf("%lld", number_of(rule, "number"));
		json_object_foreach(rule, key, value) {
			if (json_is_string(value))
				printf(" %s=%s", key, json_string_value(value));
			else if (strcmp(key, "number"))
				printf(" %s=%lld", key, json_integer_value(value));
		}
		putchar('\n');
	}
}

/* error_log has "FILE: line N: COMPLAINT", and the user has seen neither file nor lines. */
static char *complaint(void)
{
	struct view view = view_open("error_log");
	char *line = view_next(&view);

	for (int i = 0; i < 2 && line && strstr(line, ": "); i++)
		line = strstr(line, ": ") + 2;
	return line ?: strerror(EINVAL);
}

/* In one write, so that the kernel takes all of it or nothing. Returns an errno. */
static int try_to_tell(const char *table, const char *text)
{
	int fd, error;

	debugfs_require_live(table);
	fd = debugfs_open(table, O_WRONLY);
	error = write(fd, text, strlen(text)) < 0 ? errno : 0;
	close(fd);
	return error;
}

static void tell(const char *table, const char *text)
{
	int error = try_to_tell(table, text);

	if (error == EINVAL)
		errx(EXIT_FAILURE, "the kernel refuses: %s", complaint());
	if (error)
		debugfs_fail(table, error);
}

static char *extend(char *text, const char *before, const char *word)
{
	char *longer = format("%s%s%s", text ?: "", before, word);

	free(text);
	return longer;
}

/* Whatever the words are, the kernel must see one rule in them, and all of it. */
static void check_rule(const char *rule)
{
	char *copy = format("%s", rule), *word;
	size_t count = 0;

	if (strchr(rule, '\n'))
		errx(EXIT_USAGE, "a rule is one line; write a newline in a name as \\x0a");
	for (word = strtok(copy, SEPARATORS); word; word = strtok(NULL, SEPARATORS)) {
		if (*word == '#')
			errx(EXIT_USAGE, "\"#\" would hide the rest; write it as \"?\"");
		if (!count++ && (!strcasecmp(word, "clear") || !strcasecmp(word, "remove")))
			errx(EXIT_USAGE, "\"%s\" is a command of its own, not a rule", word);
	}
	if (!count)
		errx(EXIT_USAGE, "the rule is empty");
	free(copy);
}

/* Returns a list with only the new rule. */
json_t *add_rule(char **words)
{
	char *rule = NULL;
	json_t *rules;
	int lock;

	for (char **word = words + 2; *word; word++)
		rule = extend(rule, " ", trim(*word));
	check_rule(rule);

	/* Or the last rule might be that of another run of this program. */
	lock = debugfs_open(words[0], O_RDONLY);
	flock(lock, LOCK_EX);
	tell(words[0], rule);
	rules = list_rules(words);
	close(lock);

	free(rule);
	while (json_array_size(rules) > 1)
		json_array_remove(rules, 0);
	return rules;
}

/* Returns the rules that are left. */
json_t *remove_rules(char **words)
{
	char *lines = NULL;

	for (char **word = words + 2; *word; word++) {
		char *digits = trim(*word);

		if (!*digits || digits[strspn(digits, "0123456789")])
			errx(EXIT_USAGE, "\"%s\" is not the number of a rule", typed_name(digits));
		lines = extend(lines, "\nremove ", digits);
	}
	tell(words[0], lines);
	free(lines);
	return list_rules(words);
}

/* Somebody else may have removed it already. */
void remove_rule(const char *table, long long number)
{
	char *line = format("remove %lld", number);

	try_to_tell(table, line);
	free(line);
}

json_t *clear_rules(char **words)
{
	tell(words[0], "clear");
	return list_rules(words);
}
