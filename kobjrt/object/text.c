// SPDX-License-Identifier: GPL-2.0-only
/* A value of any type as one line of text, and back. */

#include <linux/ctype.h>
#include <linux/kstrtox.h>
#include <linux/string_helpers.h>
#include <linux/uaccess.h>
#include <kobjrt/compat.h>
#include <kobjrt/keyvalue.h>

#include "object/object.h"

/* The longest number, without the blanks around it. */
#define MAX_WORD 64

/* Each of these returns the length of the text, or at least @room if it does not fit. */

static ssize_t format_bytes(char *text, size_t room, const u8 *bytes, size_t size)
{
	size_t length = 0;

	/* "%*phC" stops at 64 bytes. */
	for (size_t done = 0; done < size && length < room; done += 64)
		length += snprintf(text + length, room - length, "%s%*phC", done ? ":" : "",
				   (int)min_t(size_t, size - done, 64), bytes + done);
	return length;
}

static ssize_t format_string(char *text, size_t room, const char *string)
{
	size_t length = 0;
	char c;

	for (; string && length < room; string++) {
		if (copy_from_kernel_nofault(&c, string, 1))
			return -EFAULT;
		if (!c)
			break;
		if (isascii(c) && isprint(c) && c != '\\')
			text[length++] = c;
		else
			length += string_escape_mem(&c, 1, text + length, room - length,
						    ESCAPE_HEX, NULL);
	}
	return length;
}

static ssize_t format(char *text, size_t room, enum kobjrt_type_kind kind, size_t size,
		      const union kobjrt_datum *value)
{
	if (kobjrt_is_number(kind, size))
		return snprintf(text, room, kind == KOBJRT_TYPE_SIGNED ? "%lld" : "%llu",
				kobjrt_number_extend(value->number, kind, size));

	switch (kind) {
	case KOBJRT_TYPE_STRING:
		return format_string(text, room, value->pointer);
	case KOBJRT_TYPE_SELECTOR:
		return format_string(text, room, sel_getName(value->pointer));
	case KOBJRT_TYPE_OBJECT:
	case KOBJRT_TYPE_CLASS:
	case KOBJRT_TYPE_POINTER:
		if (IS_ERR(value->pointer))
			return snprintf(text, room, "%pe", value->pointer);
		return snprintf(text, room, value->pointer ? "%p" : "0", value->pointer);
	case KOBJRT_TYPE_STRUCT:
	case KOBJRT_TYPE_ARRAY:
		return size <= sizeof(*value) ? format_bytes(text, room, value->bytes, size) :
						-EINVAL;
	default:
		return -EINVAL;
	}
}

/**
 * kobjrt_datum_format() - print a value as one line of printable ASCII
 * @text: where to store it, with a NUL and no newline
 * @room: how many bytes there are
 * @kind: the kind of the value's type
 * @size: the size of that type; no more of an integer is looked at
 * @value: the value
 *
 * An integer or a bool is decimal, a string or a selector has "\x0a" for what is not
 * printable, and a struct is "52:54:00", padding and all. Objects and other pointers
 * are not followed: they are "0", the name of an errno, or hashed as by "%p".
 *
 * Context: Any context.
 * Return: The length; -E2BIG if @text holds only the start; or, with @text empty,
 * -EFAULT for a string that cannot be read and -EINVAL for a type that has no text.
 */
ssize_t kobjrt_datum_format(char *text, size_t room, enum kobjrt_type_kind kind, size_t size,
			    const union kobjrt_datum *value)
{
	ssize_t length;

	if (!text || !room || room > INT_MAX)
		return -EINVAL;
	length = value ? format(text, room, kind, size, value) : -EINVAL;
	text[clamp_t(ssize_t, length, 0, room - 1)] = '\0';
	return length < (ssize_t)room ? length : -E2BIG;
}
EXPORT_SYMBOL_GPL(kobjrt_datum_format);

/* By itself kstrtobool() takes "nonsense" for no, and "10" for yes. */
static int parse_truth(const char *word, bool *truth)
{
	static const char *const words[] = { "y", "n", "yes", "no", "on", "off", "true", "false" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (!strcasecmp(word, words[i]))
			return kstrtobool(word, truth);
	return -EINVAL;
}

static int parse_number(const char *text, size_t length, enum kobjrt_type_kind kind, size_t size,
			union kobjrt_datum *value)
{
	char word[MAX_WORD + 1];
	const char *digits;
	bool negative, truth;
	unsigned int base;
	u64 number;
	int err;

	if (length > MAX_WORD)
		return -EINVAL;
	memcpy(word, text, length);
	word[length] = '\0';

	if (kind == KOBJRT_TYPE_BOOL && !parse_truth(word, &truth)) {
		value->number = truth;
		return 0;
	}

	/* Whoever types "010" seldom means eight. */
	negative = *word == '-';
	digits = word + (negative || *word == '+');
	base = digits[0] == '0' && _tolower(digits[1]) == 'x' ? 16 : 10;
	err = negative ? kstrtos64(word, base, (s64 *)&number) : kstrtou64(word, base, &number);
	if (err)
		return err;
	if (!kobjrt_number_fits(number, negative, kind, size))
		return -ERANGE;
	value->number = number;
	return 0;
}

static int parse_bytes(const char *text, const char *end, size_t size, union kobjrt_datum *value)
{
	for (size_t i = 0; i < size; i++, text += 2) {
		if (i && text < end && strchr(":- ", *text))
			text++;
		if (end - text < 2 || hex2bin(&value->bytes[i], text, 1))
			return -EINVAL;
	}
	return text == end ? 0 : -EINVAL;
}

/**
 * kobjrt_datum_parse() - read a value as a person has typed it
 * @text: the text, which needs no NUL; blanks and line ends around it do not count
 * @length: its length
 * @kind: the kind of the value's type
 * @size: the size of that type
 * @value: where to store the value; an integer fills all 64 bits
 *
 * An integer is decimal, or hexadecimal after "0x". A bool is 0 or 1, or y, n, yes, no,
 * on, off, true or false. A struct is two hexadecimal digits for each byte, with a colon,
 * a hyphen, a space or nothing between bytes. Letter case does not matter.
 *
 * Context: Any context.
 * Return: 0; or, with nothing in the log, -ERANGE for a number that does not fit,
 * -EINVAL for other bad text and -EOPNOTSUPP for any other type, such as a pointer.
 */
int kobjrt_datum_parse(const char *text, size_t length, enum kobjrt_type_kind kind, size_t size,
		       union kobjrt_datum *value)
{
	if (!text || !value)
		return -EINVAL;

	/* Some programs write their string's NUL too. */
	while (length && (isspace(text[length - 1]) || !text[length - 1]))
		length--;
	for (; length && isspace(*text); length--)
		text++;
	if (memchr(text, '\0', length))
		return -EINVAL;

	if (kobjrt_is_number(kind, size))
		return parse_number(text, length, kind, size, value);
	if ((kind == KOBJRT_TYPE_STRUCT || kind == KOBJRT_TYPE_ARRAY) && size <= sizeof(*value))
		return parse_bytes(text, text + length, size, value);
	return -EOPNOTSUPP;
}
EXPORT_SYMBOL_GPL(kobjrt_datum_parse);
