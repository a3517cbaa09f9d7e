// SPDX-License-Identifier: GPL-2.0-only
/* kobjrt(8): the command line. */

#include <getopt.h>
#include <limits.h>
#include <unistd.h>

#include "tool.h"

#define MANY INT_MAX

struct options options;

static const struct command {
	const char *name, *verb;
	const char *operands;
	int fewest, most;
	json_t *(*run)(char **words);
	void (*print)(json_t *answer);
	const char *help;
} commands[] = {
	{ "tree", NULL, "[CLASS]", 0, 1, get_tree, print_tree,
	  "the class tree, or a branch of it" },
	{ "graph", NULL, "[CLASS]", 0, 1, get_tree, print_graph, "the same for Graphviz" },
	{ "class", NULL, "CLASS", 1, 1, get_class, print_class, "one class in full" },
	{ "who", NULL, "CLASS SELECTOR", 2, 2, get_handlers, print_handlers,
	  "who handles a selector, and what that overrides" },
	{ "cache", NULL, "CLASS", 1, 1, get_caches, print_caches,
	  "the buckets of a class's method caches" },
	{ "trace", "list", "", 0, 0, list_rules, print_rules, "the rules for tracing" },
	{ "trace", "add", "RULE", 1, MANY, add_rule, print_rules, "trace the sends that match" },
	{ "trace", "remove", "NUMBER...", 1, MANY, remove_rules, print_rules, "remove rules" },
	{ "trace", "clear", "", 0, 0, clear_rules, print_rules, "remove them all" },
	{ "trace", "follow", "[RULE]", 0, MANY, follow_trace, NULL,
	  "print traced sends; RULE lasts until the end" },
	{ "fail", "list", "", 0, 0, list_rules, print_rules, "the rules for faults" },
	{ "fail", "add", "RULE", 1, MANY, add_rule, print_rules, "fail the sends that match" },
	{ "fail", "remove", "NUMBER...", 1, MANY, remove_rules, print_rules, "remove rules" },
	{ "fail", "clear", "", 0, 0, clear_rules, print_rules, "remove them all" },
	{ "dump", NULL, "FILE", 1, 1, get_module, print_module,
	  "what a module defines, without loading it" },
};

#define for_each_command(command) \
	for (command = commands; command < commands + ARRAY_SIZE(commands); command++)

static int print_synopsis(FILE *file, const struct command *command)
{
	return fprintf(file, "%s%s%s%s%s", command->name, command->verb ? " " : "",
		       command->verb ?: "", *command->operands ? " " : "", command->operands);
}

static void print_help(FILE *file)
{
	const struct command *command;

	fputs("Usage: kobjrt [OPTION]... COMMAND\n\n", file);
	for_each_command(command) {
		fputs("  ", file);
		fprintf(file, "%*s%s\n", 25 - print_synopsis(file, command), "", command->help);
	}
	fputs("\n"
	      "  -j, --json               answer in JSON\n"
	      "  -d, --debugfs=DIR        use DIR for " DEBUGFS "/kobjrt\n"
	      "  -n, --count=N            stop following after N sends\n"
	      "  -h, --help               show this\n"
	      "\n"
	      "A RULE has at least one of class=, selector= and object=, which take * and ?.\n"
	      "For faults it may add errno=, nth=, interval=, probability= and times=:\n"
	      "\n"
	      "  kobjrt fail add class=e1000 selector=nic_reset errno=ETIMEDOUT nth=2\n", file);
}

static int finish(void)
{
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "cannot write the output");
	return EXIT_SUCCESS;
}

static void parse_options(int argc, char **argv)
{
	static const struct option known[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "debugfs", required_argument, NULL, 'd' },
		{ "count", required_argument, NULL, 'n' },
		{ "help", no_argument, NULL, 'h' },
		{ NULL, 0, NULL, 0 }
	};
	int option;

	while ((option = getopt_long(argc, argv, "jd:n:h", known, NULL)) != -1) {
		switch (option) {
		case 'j':
			options.json = true;
			break;
		case 'd':
			options.directory = optarg;
			break;
		case 'n':
			if (!parse_number(trim(optarg), &options.count) || options.count < 1)
				errx(EXIT_USAGE, "--count takes a number from 1 up");
			break;
		case 'h':
			print_help(stdout);
			exit(finish());
		default:
			errx(EXIT_USAGE, "see \"kobjrt --help\"");
		}
	}
	options.colour = isatty(STDOUT_FILENO) && !*(getenv("NO_COLOR") ?: "") &&
			 strcmp(getenv("TERM") ?: "dumb", "dumb");
}

/* Where there are verbs, the first is the default. */
static const struct command *find_command(char **words, int count)
{
	const struct command *command;
	bool has_verbs = false;

	words[0] = trim(words[0]);
	for_each_command(command) {
		int operands = count - 1;

		if (strcasecmp(words[0], command->name))
			continue;
		has_verbs = command->verb;
		if (has_verbs && operands) {
			if (strcasecmp(trim(words[1]), command->verb))
				continue;
			operands--;
		}
		if (operands >= command->fewest && operands <= command->most)
			return command;
		fputs("Usage: kobjrt ", stderr);
		print_synopsis(stderr, command);
		fputc('\n', stderr);
		exit(EXIT_USAGE);
	}
	errx(EXIT_USAGE, "unknown command \"%s%s%s\"; see \"kobjrt --help\"", escape(words[0], ""),
	     has_verbs ? " " : "", has_verbs ? escape(words[1], "") : "");
}

int main(int argc, char **argv)
{
	const struct command *command;
	json_t *answer;

	json_set_alloc_funcs(zalloc, free);
	parse_options(argc, argv);
	if (optind == argc) {
		print_help(stderr);
		return EXIT_USAGE;
	}
	command = find_command(argv + optind, argc - optind);
	if (options.count && command->run != follow_trace)
		errx(EXIT_USAGE, "--count is for \"trace follow\"");

	argv[optind] = (char *)command->name;
	answer = command->run(argv + optind);
	if (answer && options.json) {
		json_dumpf(answer, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
		putchar('\n');
	} else if (answer) {
		command->print(answer);
	}
	json_decref(answer);
	return finish();
}
