// SPDX-License-Identifier: GPL-2.0-only
/* One line of a control file. */

#include <linux/ctype.h>
#include <linux/random.h>
#include <kobjrt/keyvalue.h>

#include "rule.h"

/* As for dynamic debug, a blank will do in place of the equals sign. */
#define SEPARATORS	" \t\r="
#define LAST_NAMED_ERRNO 600

enum keyword {
	KEY_CLASS, KEY_SELECTOR, KEY_OBJECT, KEY_PENDING,
	/* For faults only. */
	KEY_ERRNO, KEY_NTH, KEY_INTERVAL, KEY_PROBABILITY, KEY_TIMES, KEY_SEED, KEY_VERBOSE,
	KEY_TASK_FILTER, KEYS
};

static const char *const keys[KEYS] = {
	"class", "selector", "object", "pending", "errno", "nth", "interval", "probability",
	"times", "seed", "verbose", "task-filter"
};

static char *next_word(char **line)
{
	char *word;

	do {
		word = strsep(line, SEPARATORS);
	} while (word && !*word);
	return word && *word != '#' ? word : (*line = NULL);
}

static int parse_errno(const char *word)
{
	char name[32];
	int number;

	word += *word == '-';
	if (!kstrtoint(word, 10, &number))
		return number > 0 && number <= MAX_ERRNO ? -number : 0;
	for (number = 1; number <= LAST_NAMED_ERRNO; number++) {
		snprintf(name, sizeof(name), "%pe", ERR_PTR(-number));
		if (!strcasecmp(word, name + 1))
			return -number;
	}
	return 0;
}

static int parse_number(enum keyword key, char *word, s64 min, s64 max, s64 *number,
			char *complaint)
{
	union kobjrt_datum value;

	if (!kobjrt_datum_parse(word, strlen(word), KOBJRT_TYPE_SIGNED, sizeof(s64), &value) &&
	    value.signed_number >= min && value.signed_number <= max) {
		*number = value.signed_number;
		return 0;
	}
	return refuse(complaint, "%s is a number from %lld to %lld, not \"%*pE\"", keys[key], min,
		      max, TYPED(word));
}

static int parse_pattern(char **pattern, enum keyword key, const char *word, char *complaint)
{
	if (strlen(word) > 4 * KOBJRT_MAX_NAME)
		return refuse(complaint, "the %s is longer than any can be", keys[key]);
	for (const char *c = word; *c; c++)
		if (!isascii(*c) || !isgraph(*c) || *c == '"')
			return refuse(complaint, "write the byte %#04x of the %s as \\x%02x",
				      (u8)*c, keys[key], (u8)*c);
	if (!strcmp(word, "*"))
		return 0;
	*pattern = kstrdup(word, GFP_KERNEL);
	return *pattern ? 0 : -ENOMEM;
}

static int parse_fault_option(struct fault_options *fault, enum keyword key, char *word,
			      char *complaint)
{
	union kobjrt_datum value;
	s64 number = 0;
	int err;

	switch (key) {
	case KEY_ERRNO:
		fault->error = parse_errno(word);
		return fault->error ? 0 :
		       refuse(complaint, "\"%*pE\" is no errno that this kernel knows",
			      TYPED(word));
	case KEY_NTH:
		err = parse_number(key, word, 1, LONG_MAX, &number, complaint);
		fault->nth = number;
		return err;
	case KEY_INTERVAL:
		err = parse_number(key, word, 1, LONG_MAX, &number, complaint);
		fault->interval = number;
		return err;
	case KEY_PROBABILITY:
		if (word[1] && word[strlen(word) - 1] == '%')
			word[strlen(word) - 1] = '\0';
		err = parse_number(key, word, 0, 100, &number, complaint);
		fault->probability = number;
		return err;
	case KEY_TIMES:
		err = parse_number(key, word, -1, INT_MAX, &number, complaint);
		fault->times = number;
		return err;
	case KEY_SEED:
		err = parse_number(key, word, 0, U32_MAX, &number, complaint);
		fault->seed = number;
		return err;
	case KEY_VERBOSE:
		err = parse_number(key, word, 0, 2, &number, complaint);
		fault->verbose = number;
		return err;
	default:
		if (kobjrt_datum_parse(word, strlen(word), KOBJRT_TYPE_BOOL, sizeof(bool), &value))
			return refuse(complaint, "task-filter is Y or N, not \"%*pE\"",
				      TYPED(word));
		fault->task_filter = value.number;
		if (fault->task_filter && !IS_ENABLED(CONFIG_FAULT_INJECTION))
			return refuse(complaint, "task-filter needs CONFIG_FAULT_INJECTION");
		return 0;
	}
}

static int parse_setting(struct rule *rule, enum keyword key, char **line, char *complaint)
{
	char *word;

	if (key == KEY_PENDING) {
		rule->pending = true;
		return 0;
	}
	word = next_word(line);
	if (!word)
		return refuse(complaint, "%s needs a value", keys[key]);
	if (key > KEY_PENDING)
		return parse_fault_option(&rule->fault, key, word, complaint);
	return parse_pattern(key == KEY_CLASS ? &rule->class : key == KEY_OBJECT ? &rule->object :
			     &rule->selector, key, word, complaint);
}

static int parse_rule(struct rule *rule, char *word, char *line, const struct rule_table *table,
		      char *complaint)
{
	enum keyword key, end = table->injects_faults ? KEYS : KEY_ERRNO;
	unsigned long given = 0;
	int err = 0;

	rule->fault = (struct fault_options){
		.error = -EIO, .nth = 1, .interval = 1, .probability = 100, .times = 1,
		.seed = get_random_u32(), .verbose = 1,
	};
	for (; word && !err; word = next_word(&line)) {
		for (key = 0; key < end && strcasecmp(word, keys[key]); key++)
			;
		if (key == end)
			return refuse(complaint, "unknown word \"%*pE\"", TYPED(word));
		if (__test_and_set_bit(key, &given))
			return refuse(complaint, "%s is given twice", keys[key]);
		err = parse_setting(rule, key, &line, complaint);
	}
	if (err)
		return err;
	/* A slip should not reach every driver on the machine. */
	if (!(given & (BIT(KEY_CLASS) | BIT(KEY_SELECTOR) | BIT(KEY_OBJECT))))
		return refuse(complaint, "give a class, a selector or an object; \"*\" is any");

	atomic_set(&rule->times_left, rule->fault.times);
	if (rule->selector && !strchr(rule->selector, ':')) {
		rule->selector_with_colons = kasprintf(GFP_KERNEL, "%s:*", rule->selector);
		if (!rule->selector_with_colons)
			return -ENOMEM;
	}
	return rule_check_loaded(rule, table, complaint);
}

/* The caller frees @command->rule, also after an error. -EINVAL comes with a @complaint. */
int parse_command(struct command *command, char *line, const struct rule_table *table,
		  char *complaint)
{
	char *word = next_word(&line);

	if (!word)
		return 0;
	if (!strcasecmp(word, "clear")) {
		command->kind = COMMAND_CLEAR;
	} else if (!strcasecmp(word, "remove")) {
		command->kind = COMMAND_REMOVE;
		word = next_word(&line);
		if (!word || kstrtouint(word, 10, &command->number))
			return refuse(complaint, "remove takes the number of a rule");
	} else {
		command->kind = COMMAND_ADD;
		command->rule = kzalloc(sizeof(*command->rule), GFP_KERNEL);
		return command->rule ? parse_rule(command->rule, word, line, table, complaint) :
				       -ENOMEM;
	}
	word = next_word(&line);
	return word ? refuse(complaint, "stray word \"%*pE\"", TYPED(word)) : 0;
}

void rule_free(struct rule *rule)
{
	if (!rule)
		return;
	kfree(rule->class);
	kfree(rule->selector);
	kfree(rule->selector_with_colons);
	kfree(rule->object);
	kfree(rule);
}
