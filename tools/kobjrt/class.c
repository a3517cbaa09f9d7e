// SPDX-License-Identifier: GPL-2.0-only
/* One loaded class, from "details". */

#include "debugfs.h"

static const struct {
	const char *keyword, *list;
} parts[] = {
	{ "ivar", "ivars" }, { "property", "properties" }, { "protocol", "protocols" },
	{ "category", "categories" }, { "method", "methods" }, { "hook", "hooks" },
};

static void add_part(json_t *class, const char *keyword, char *fields)
{
	if (!strcmp(keyword, "memory"))
		put_fields(class, fields);
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		if (!strcmp(keyword, parts[i].keyword))
			append(class, parts[i].list, put_fields(json_object(), fields));
}

json_t *get_class(char **words)
{
	struct view view = view_open("details");
	char *name = typed_name(words[1]), *line;
	json_t *class = NULL;

	while ((line = view_next(&view))) {
		const char *keyword;

		if (strcmp(next_word(&line), name))
			continue;
		keyword = next_word(&line);
		if (strcmp(keyword, "class")) {
			view_expect(&view, class);
			add_part(class, keyword, line);
		} else if (!class || !strcmp(text_of(class, "state"), "disposed")) {
			json_decref(class);
			class = put_fields(json_pack("{ss}", "name", name), line);
		} else {
			/* A class that was disposed of has left its name to the one in hand. */
			*name = '\0';
		}
	}
	if (!class)
		no_such_class(name);
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		list_of(class, parts[i].list);
	free(name);
	return class;
}
