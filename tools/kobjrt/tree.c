// SPDX-License-Identifier: GPL-2.0-only
/* The hierarchy: a list in which each class is followed by its descendants. */

#include "debugfs.h"

/* @line is one of "classes". @ancestors has the names on the way to the previous line's class. */
static json_t *parse_class(struct view *view, char *line, json_t *ancestors)
{
	size_t depth = strspn(line, " ") / 2;
	const char *name = next_word(&line), *module = unbracket(next_word(&line));
	json_t *class;

	view_expect(view, module);
	class = json_pack("{ss ss ss}", "name", name, "module", module, "state", "registered");
	put_fields(class, line);
	depth = (size_t)number_of(class, "depth") ?: depth;
	view_expect(view, depth <= json_array_size(ancestors));
	put(class, "depth", json_integer(depth));
	if (depth)
		json_object_set(class, "superclass", json_array_get(ancestors, depth - 1));

	while (json_array_size(ancestors) > depth)
		json_array_remove(ancestors, json_array_size(ancestors) - 1);
	json_array_append(ancestors, json_object_get(class, "name"));
	return class;
}

/* All the classes, or those from @top down. Leaves the root above @top in @root. */
static json_t *read_tree(const char *top, char **root)
{
	json_t *classes = json_array(), *ancestors = json_array();
	struct view view = view_open("classes");
	long long top_depth = 0;
	bool wanted = !top;
	char *line;

	*root = NULL;
	while ((line = view_next(&view))) {
		json_t *class = parse_class(&view, line, ancestors);

		if (top && (!wanted || number_of(class, "depth") <= top_depth)) {
			/* A class that has been disposed of leaves its name to others. */
			wanted = !*root && !strcmp(text_of(class, "name"), top) &&
				 strcmp(text_of(class, "state"), "disposed");
			top_depth = number_of(class, "depth");
		}
		if (wanted && !*root)
			*root = format("%s", json_string_value(json_array_get(ancestors, 0)));
		if (wanted)
			json_array_append(classes, class);
		json_decref(class);
	}
	if (top && !*root)
		no_such_class(top);
	json_decref(ancestors);
	return classes;
}

char *root_of(const char *class)
{
	char *root;

	json_decref(read_tree(class, &root));
	return root;
}

json_t *get_tree(char **words)
{
	char *top = words[1] ? typed_name(words[1]) : NULL, *root;
	json_t *classes = read_tree(top, &root);

	free(top);
	free(root);
	return classes;
}

static size_t level_of(json_t *classes, size_t index)
{
	long long depth = number_of(json_array_get(classes, index), "depth");
	long long top = number_of(json_array_get(classes, 0), "depth");

	return depth > top ? depth - top : 0;
}

void print_tree(json_t *classes)
{
	size_t count = json_array_size(classes);
	/* Whether a sibling follows: for each class, and for the current class of each level. */
	bool *has_next = zalloc(count), *open = zalloc(count + 1);

	for (size_t i = count; i--;) {
		size_t level = level_of(classes, i);

		has_next[i] = open[level];
		open[level] = true;
		open[level + 1] = false;
	}
	for (size_t i = 0; i < count; i++) {
		json_t *class = json_array_get(classes, i);
		const char *state = text_of(class, "state");
		size_t level = level_of(classes, i);

		open[level] = has_next[i];
		for (size_t above = 1; above < level; above++)
			fputs(open[above] ? "|   " : "    ", stdout);
		if (level)
			fputs(has_next[i] ? "|-- " : "`-- ", stdout);
		printf("%s [%s], size %lld", text_of(class, "name"), text_of(class, "module"),
		       number_of(class, "size"));
		if (number_of(class, "instances"))
			printf(", %lld instance(s)", number_of(class, "instances"));
		if (strcmp(state, "registered"))
			printf(", %s", state);
		putchar('\n');
	}
	free(has_next);
	free(open);
}
