// SPDX-License-Identifier: GPL-2.0-only
/* Strings, and shorthand for Jansson. Running out of memory ends the program. */

#include <errno.h>
#include <stdarg.h>

#include "util.h"

void *zalloc(size_t size)
{
	void *memory = calloc(1, size ?: 1);

	if (!memory)
		errx(EXIT_FAILURE, "out of memory");
	return memory;
}

char *format(const char *text, ...)
{
	va_list arguments;
	char *result;

	va_start(arguments, text);
	if (vasprintf(&result, text, arguments) < 0)
		errx(EXIT_FAILURE, "out of memory");
	va_end(arguments);
	return result;
}

/* A copy in printable ASCII, with \xNN for any other byte and for those in @also. */
char *escape(const char *text, const char *also)
{
	char *copy = zalloc(4 * strlen(text) + 1), *to = copy;

	for (; *text; text++) {
		unsigned char c = *text;

		if (c < ' ' || c > '~' || strchr(also, c))
			to += sprintf(to, "\\x%02x", c);
		else
			*to++ = c;
	}
	return copy;
}

json_t *escaped(const char *text, const char *also)
{
	json_t *string;
	char *copy;

	if (!text)
		return json_null();
	copy = escape(text, also);
	string = json_string_nocheck(copy);
	free(copy);
	return string;
}

char *trim(char *text)
{
	char *end = strchr(text, '\0');

	while (end > text && strchr(BLANKS, end[-1]))
		*--end = '\0';
	return text + strspn(text, BLANKS);
}

bool skip_prefix(char **text, const char *prefix)
{
	if (strncmp(*text, prefix, strlen(prefix)))
		return false;
	*text += strlen(prefix);
	return true;
}

/* Cut a word off @line. At the end of the line the word is empty. */
char *next_word(char **line)
{
	char *word = *line + strspn(*line, BLANKS);

	*line = word + strcspn(word, BLANKS);
	if (**line)
		*(*line)++ = '\0';
	return word;
}

bool parse_number(const char *text, long long *number)
{
	char *end;

	errno = 0;
	*number = strtoll(text, &end, 10);
	return end != text && !*end && !errno;
}

/* Empty if there is none. */
const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

long long number_of(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

/* Made if need be. */
json_t *list_of(json_t *object, const char *key)
{
	if (!json_is_array(json_object_get(object, key)))
		put(object, key, json_array());
	return json_object_get(object, key);
}

/* This and append() take over the caller's reference. */
void put(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, value);
}

json_t *append(json_t *object, const char *key, json_t *item)
{
	json_array_append_new(list_of(object, key), item);
	return item;
}
