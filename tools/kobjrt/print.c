// SPDX-License-Identifier: GPL-2.0-only
/* Classes, categories and protocols as text, whether they are loaded or in a file. */

#include "tool.h"

/* One long name should not push all the other lines aside. */
constexpr int MAX_COLUMN = 36;

int width_of(json_t *list, const char *key)
{
	size_t width = 0;
	json_t *item;

	for_each(item, list) {
		size_t length = strlen(text_of(item, key));

		if (length > width && length <= MAX_COLUMN)
			width = length;
	}
	return width;
}

static void print_if_any(json_t *item, const char *key, const char *before, const char *after)
{
	if (*text_of(item, key))
		printf("%s%s%s", before, text_of(item, key), after);
}

void print_code(json_t *item)
{
	const char *origin = text_of(item, "origin");

	fputs(text_of(item, "function"), stdout);
	print_if_any(item, "module", " [", "]");
	print_if_any(item, "category", ", category ", "");
	if (strcmp(origin, "class") && strcmp(origin, "category"))
		print_if_any(item, "origin", ", ", "");
}

static void print_ivar(json_t *ivar, int name_width, int type_width)
{
	printf("%-*s  %-*s  offset %lld, size %lld", name_width, text_of(ivar, "name"), type_width,
	       text_of(ivar, "type"), number_of(ivar, "offset"), number_of(ivar, "size"));
}

static void print_property(json_t *property, int name_width, int unused)
{
	printf("%s%-*s  %s", text_of(property, "side"), name_width, text_of(property, "name"),
	       text_of(property, "attributes"));
	print_if_any(property, "module", " [", "]");
}

static void print_name(json_t *item, int unused, int also_unused)
{
	fputs(text_of(item, "name"), stdout);
	print_if_any(item, "module", " [", "]");
}

static void print_method(json_t *method, int name_width, int type_width)
{
	printf("%s%-*s  ", text_of(method, "side"), name_width, text_of(method, "selector"));
	if (json_object_get(method, "function")) {
		printf("%-*s  ", type_width, text_of(method, "types"));
		print_code(method);
	} else {
		printf("%s%s", text_of(method, "types"),
		       json_object_get(method, "optional") ? ", optional" : "");
	}
	if (strcmp(text_of(method, "state"), "runs"))
		print_if_any(method, "state", ", ", "");
}

static void print_hook(json_t *hook, int unused, int also_unused)
{
	print_code(hook);
	printf(", number %lld, %s, on %s", number_of(hook, "number"), text_of(hook, "priority"),
	       text_of(hook, "on"));
	print_if_any(hook, "object", " ", "");
	print_if_any(hook, "side", " ", "");
	print_if_any(hook, "class", "", "");
	print_if_any(hook, "selector", ", for ", "");
	if (json_object_get(hook, "filtered"))
		printf(", filtered");
}

static const struct part {
	const char *key;
	const char *columns[2];
	void (*print)(json_t *item, int first_width, int second_width);
} parts[] = {
	{ "protocols", { "", "" }, print_name },
	{ "categories", { "", "" }, print_name },
	{ "ivars", { "name", "type" }, print_ivar },
	{ "properties", { "name", "" }, print_property },
	{ "methods", { "selector", "types" }, print_method },
	{ "hooks", { "", "" }, print_hook },
};

static void print_parts(json_t *owner)
{
	for (const struct part *part = parts; part < parts + ARRAY_SIZE(parts); part++) {
		json_t *list = json_object_get(owner, part->key), *item;
		int first = width_of(list, part->columns[0]);
		int second = width_of(list, part->columns[1]);

		if (json_array_size(list))
			printf("  %s\n", part->key);
		for_each(item, list) {
			printf("    ");
			part->print(item, first, second);
			putchar('\n');
		}
	}
}

void print_class(json_t *class)
{
	printf("class %s", text_of(class, "name"));
	print_if_any(class, "superclass", " : ", "");
	printf(" [%s], size %lld", text_of(class, "module"), number_of(class, "size"));
	if (strcmp(text_of(class, "state"), "registered"))
		print_if_any(class, "state", ", ", "");
	putchar('\n');
	if (json_object_get(class, "instances"))
		printf("  %lld instance(s) in %lld bytes; the runtime has %lld, %lld in caches\n",
		       number_of(class, "instances"), number_of(class, "instance_bytes"),
		       number_of(class, "runtime_bytes"), number_of(class, "cache_bytes"));
	print_parts(class);
}

void print_module(json_t *module)
{
	json_t *item;

	printf("module %s for %s\n", text_of(module, "module"), text_of(module, "machine"));
	for_each(item, list_of(module, "classes")) {
		putchar('\n');
		print_class(item);
	}
	for_each(item, list_of(module, "categories")) {
		printf("\ncategory %s (%s)\n", text_of(item, "class"), text_of(item, "name"));
		print_parts(item);
	}
	for_each(item, list_of(module, "protocols")) {
		printf("\nprotocol %s\n", text_of(item, "name"));
		print_parts(item);
	}
}

static void print_implementation(const char *role, json_t *item, const char *selector)
{
	printf("  %-9s  %s[%s %s]  ", role, text_of(item, "side"), text_of(item, "class"),
	       selector);
	print_code(item);
	putchar('\n');
}

void print_handlers(json_t *sends)
{
	json_t *send, *item;

	for_each(send, sends) {
		const char *selector = text_of(send, "selector");

		printf("%s[%s %s]\n", text_of(send, "side"), text_of(send, "class"), selector);
		for_each(item, list_of(send, "hooks")) {
			printf("  %-9s  ", "hook");
			print_hook(item, 0, 0);
			putchar('\n');
		}
		print_implementation("runs", json_object_get(send, "runs"), selector);
		for_each(item, list_of(send, "overrides"))
			print_implementation("overrides", item, selector);
	}
}
