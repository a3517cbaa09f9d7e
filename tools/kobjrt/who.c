// SPDX-License-Identifier: GPL-2.0-only
/* Who handles a selector, from "handlers". */

#include "debugfs.h"

/* Whether @typed is @selector, or its first word with any number of colons. */
static bool may_mean(const char *typed, const char *selector)
{
	size_t word = strcspn(typed, ":");

	if (typed[word + strspn(typed + word, ":")])
		return !strcmp(typed, selector);
	return strcspn(selector, ":") == word && !strncmp(typed, selector, word);
}

/* @sends is indexed by side and selector. */
static json_t *send_of(json_t *sends, char side, const char *class, const char *selector)
{
	char *key = format("%c%s", side, selector);
	json_t *send = json_object_get(sends, key);

	if (!send) {
		send = json_pack("{ss# ss ss s[] sn s[]}", "side", &side, 1, "class", class,
				 "selector", selector, "hooks", "runs", "overrides");
		put(sends, key, send);
	}
	free(key);
	return send;
}

static void add_step(json_t *send, char *line, bool with_hooks)
{
	const char *keyword = next_word(&line);

	if (!strcmp(keyword, "runs"))
		put(send, "runs", put_fields(json_object(), line));
	else if (!strcmp(keyword, "overrides"))
		append(send, "overrides", put_fields(json_object(), line));
	else if (!strcmp(keyword, "hook") && with_hooks)
		append(send, "hooks", put_fields(json_object(), line));
}

/* What a class inherits untouched from its root is listed only under the root. */
static json_t *read_sends(const char *class, const char *typed)
{
	json_t *own = json_object(), *inherited = json_object();
	char *root = root_of(class), *line;
	struct view view = view_open("handlers");

	while ((line = view_next(&view))) {
		const char *receiver = next_word(&line), *selector = next_word(&line);

		view_expect(&view, *receiver == '-' || *receiver == '+');
		if (!may_mean(typed, selector))
			continue;
		if (!strcmp(receiver + 1, class))
			add_step(send_of(own, *receiver, class, selector), line, true);
		else if (!strcmp(receiver + 1, root))
			add_step(send_of(inherited, *receiver, class, selector), line, false);
	}
	json_object_update_missing(own, inherited);
	json_decref(inherited);
	free(root);
	return own;
}

json_t *get_handlers(char **words)
{
	char *class = typed_name(words[1]), *typed = typed_name(words[2]);
	json_t *sends = read_sends(class, typed), *exact = json_array(), *near = json_array();
	const char *key;
	json_t *send;

	json_object_foreach(sends, key, send)
		json_array_append(strcmp(key + 1, typed) ? near : exact, send);
	if (!json_array_size(exact))
		json_array_extend(exact, near);
	if (!json_array_size(exact))
		errx(EXIT_FAILURE, "class %s neither has nor inherits a method for \"%s\"", class,
		     typed);
	json_decref(sends);
	json_decref(near);
	free(class);
	free(typed);
	return exact;
}
