// SPDX-License-Identifier: GPL-2.0-only
/* The hierarchy in the language of Graphviz. */

#include "tool.h"

/* Even within quotes, Graphviz acts on backslashes and on HTML's entities. */
static void print_quoted(const char *before, const char *text, const char *after)
{
	fputs(before, stdout);
	for (; *text; text++) {
		if (*text == '\\' || *text == '"')
			putchar('\\');
		putchar(*text);
		if (*text == '&')
			fputs("amp;", stdout);
	}
	fputs(after, stdout);
}

void print_graph(json_t *classes)
{
	long long top = number_of(json_array_get(classes, 0), "depth");
	json_t *class;

	puts("digraph classes {\n\trankdir=LR;\n\tnode [shape=box];");
	puts("\tedge [dir=back, arrowtail=empty];");
	for_each(class, classes) {
		const char *name = text_of(class, "name");

		print_quoted("\t\"", name, "\"");
		print_quoted(" [label=\"", name, "\\n");
		print_quoted("[", text_of(class, "module"), "]\"];\n");
		if (number_of(class, "depth") > top) {
			print_quoted("\t\"", text_of(class, "superclass"), "\"");
			print_quoted(" -> \"", name, "\";\n");
		}
	}
	puts("}");
}
