/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _TOOL_UTIL_H
#define _TOOL_UTIL_H

#include <err.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#define __printf(text, first)	[[gnu::format(printf, text, first)]]
#define BLANKS			" \t\r\n"
#define EXIT_USAGE		2

/* What escape() treats as unprintable too, to spell a name as debugfs does. */
#define IN_NAMES " \"\\"
/* An encoding keeps the quotes around its class names. */
#define IN_TYPES " \\"

#define for_each(item, array) \
	for (size_t item##_at = 0; (item = json_array_get(array, item##_at)); item##_at++)

[[nodiscard]] void *zalloc(size_t size);
__printf(1, 2) char *format(const char *text, ...);
char *escape(const char *text, const char *also);
json_t *escaped(const char *text, const char *also);
char *trim(char *text);
bool skip_prefix(char **text, const char *prefix);
char *next_word(char **line);
[[nodiscard]] bool parse_number(const char *text, long long *number);

const char *text_of(const json_t *object, const char *key);
long long number_of(const json_t *object, const char *key);
json_t *list_of(json_t *object, const char *key);
void put(json_t *object, const char *key, json_t *value);
json_t *append(json_t *object, const char *key, json_t *item);

#endif /* _TOOL_UTIL_H */
