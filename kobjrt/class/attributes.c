// SPDX-License-Identifier: GPL-2.0-only
/*
 * The attributes of a property as a string, such as "TI,N,Vrpm". Commas separate
 * them, and each is a name and then a value. A name of more than one character
 * is in quotes.
 */

#include <linux/ctype.h>

#include "class/property.h"
#include "class/signature.h"
#include "lib/copy.h"

/* One attribute, where the string has it. */
struct span {
	const char *name, *value;
	size_t name_length, value_length;
};

static bool next(const char **text, struct span *span)
{
	const char *start = *text + strspn(*text, ",");
	const char *end = strchrnul(start, ',');
	const char *quote = *start == '"' ? memchr(start + 1, '"', end - start - 1) : NULL;

	if (start == end)
		return false;
	span->name = quote ? start + 1 : start;
	span->name_length = quote ? quote - span->name : 1;
	span->value = (quote ?: start) + 1;
	span->value_length = end - span->value;
	*text = end;
	return true;
}

static bool find(const char *text, const char *name, struct span *span)
{
	while (next(&text, span))
		if (span->name_length == strlen(name) &&
		    !memcmp(span->name, name, span->name_length))
			return true;
	return false;
}

static const char *why_not(const objc_property_attribute_t *attribute)
{
	if (!attribute->name || !attribute->name[0])
		return "has no name";
	if (strpbrk(attribute->name, ",\"") || strchr(attribute->value, ','))
		return "contains a comma, or a quote in its name";
	return NULL;
}

/* Like snprintf(), or else an errno whose cause is in the log. */
static int format(char *buffer, size_t size, const objc_property_attribute_t *attributes,
		  unsigned int count)
{
	size_t length = 0;
	unsigned int i;

	for (i = 0; attributes && i < count && length <= KOBJRT_MAX_ATTRIBUTES; i++) {
		const objc_property_attribute_t *one = &attributes[i];
		const char *quote, *why;

		if (!one->value)
			continue;
		why = why_not(one);
		if (why) {
			pr_err_ratelimited("attribute %u of a property %s\n", i, why);
			return -EINVAL;
		}
		quote = one->name[1] ? "\"" : "";
		length += snprintf(buffer ? buffer + length : NULL, buffer ? size - length : 0,
				   "%s%s%s%s%s", length ? "," : "", quote, one->name, quote,
				   one->value);
	}
	if (length <= KOBJRT_MAX_ATTRIBUTES)
		return length;
	pr_err_ratelimited("the attributes of a property are longer than %d bytes\n",
			   KOBJRT_MAX_ATTRIBUTES);
	return -E2BIG;
}

/* Returns a string for kfree(), or an ERR_PTR(). */
char *kobjrt_attributes_join(const objc_property_attribute_t *attributes, unsigned int count)
{
	int length = format(NULL, 0, attributes, count);
	char *text;

	if (length < 0)
		return ERR_PTR(length);
	text = kzalloc(length + 1, GFP_KERNEL);
	if (!text)
		return ERR_PTR(-ENOMEM);
	format(text, length + 1, attributes, count);
	return text;
}

/* An object's type may name its class, before any protocols: @"nic<resettable>". */
static int interpret_class(struct kobjrt_property_info *info)
{
	const char *quote = strchr(info->type, '"');
	size_t length = quote ? strcspn(quote + 1, "<\"") : 0;

	if (info->kind != KOBJRT_TYPE_OBJECT || !length)
		return 0;
	info->class_name = kstrndup(quote + 1, length, GFP_KERNEL);
	return info->class_name ? 0 : -ENOMEM;
}

static int interpret_type(const char *attributes, struct kobjrt_property_info *info)
{
	struct kobjrt_type type = { .kind = KOBJRT_TYPE_OPAQUE };
	struct span span;
	int err;

	if (!find(attributes, "T", &span))
		span = (struct span){ .value = "" };
	info->type = kstrndup(span.value, span.value_length, GFP_KERNEL);
	if (!info->type)
		return -ENOMEM;
	err = span.value_length ? kobjrt_type_get(info->type, &type) : 0;
	if (err)
		return err;
	info->kind = type.kind;
	info->size = type.size;
	return interpret_class(info);
}

/* The selector that @attribute names, or else "name" or "setName:". */
static int interpret_accessor(objc_property_t property, const char *attribute, SEL *sel)
{
	const char *name = property->info.name;
	struct span span;
	char *text;

	if (find(property->attributes, attribute, &span))
		text = kstrndup(span.value, span.value_length, GFP_KERNEL);
	else if (*attribute == 'S')
		text = kasprintf(GFP_KERNEL, "set%c%s:",
				 isascii(*name) ? toupper(*name) : *name, name + 1);
	else
		text = kstrdup(name, GFP_KERNEL);
	if (!text)
		return -ENOMEM;
	*sel = kobjrt_member_new_key(text, "accessor");
	kfree(text);
	return PTR_ERR_OR_ZERO(*sel);
}

/* Fill in the rest of the info. Its two strings need freeing, even after a failure. */
int kobjrt_attributes_interpret(objc_property_t property)
{
	static const struct {
		const char *name;
		unsigned int flag;
	} flags[] = {
		{ "&", KOBJRT_STRONG }, { "C", KOBJRT_COPY },
		{ "W", KOBJRT_WEAK }, { "N", KOBJRT_NONATOMIC },
	};
	struct kobjrt_property_info *info = &property->info;
	struct span span;
	unsigned int i;
	int err;

	for (i = 0; i < ARRAY_SIZE(flags); i++)
		if (find(property->attributes, flags[i].name, &span))
			info->flags |= flags[i].flag;

	err = interpret_type(property->attributes, info) ?:
	      interpret_accessor(property, "G", &info->getter);
	if (err || find(property->attributes, "R", &span))
		return err;
	return interpret_accessor(property, "S", &info->setter);
}

static void list_attributes(struct kobjrt_copy *copy, const void *what)
{
	objc_property_attribute_t attribute;
	const char *text = what;
	struct span span;

	while (next(&text, &span)) {
		attribute.name = kobjrt_copy_text(copy, span.name, span.name_length);
		attribute.value = kobjrt_copy_text(copy, span.value, span.value_length);
		kobjrt_copy_item(copy, &attribute);
	}
}

/**
 * property_copyAttributeList() - list the attributes of a property
 * @property: the property
 * @count: where to store their number; may be NULL
 *
 * Context: Process context. May sleep.
 * Return: The attributes, whose strings are part of the copy, then a zeroed one;
 * NULL if there are none, or without memory.
 */
objc_property_attribute_t *property_copyAttributeList(objc_property_t property,
						      unsigned int *count)
{
	return kobjrt_copy(list_attributes, property_getAttributes(property),
			   sizeof(objc_property_attribute_t), count);
}
EXPORT_SYMBOL_GPL(property_copyAttributeList);

/**
 * property_copyAttributeValue() - get one attribute of a property
 * @property: the property
 * @name: the attribute's name, such as "T"
 *
 * Context: Process context. May sleep.
 * Return: Its value, which may be empty; NULL if there is no such attribute, or
 * without memory.
 */
char *property_copyAttributeValue(objc_property_t property, const char *name)
{
	struct span span;

	might_sleep();
	if (!property || !name || !find(property->attributes, name, &span))
		return NULL;
	return kstrndup(span.value, span.value_length, GFP_KERNEL);
}
EXPORT_SYMBOL_GPL(property_copyAttributeValue);
