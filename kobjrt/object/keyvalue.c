// SPDX-License-Identifier: GPL-2.0-only
/* Getting and setting a property by name, with a C variable of the caller's type. */

#include "class/property.h"
#include "class/shadow.h"
#include "class/signature.h"
#include "lib/value.h"
#include "object/object.h"

static const char *unqualified(const char *encoding)
{
	return encoding + strspn(encoding, "r ");
}

/* C spells every pointer to a struct "^v", so that stands for any pointer. */
static bool pointers_agree(const char *a, const char *b)
{
	size_t length;

	a = unqualified(a);
	b = unqualified(b);
	length = strcspn(a, " ");
	return str_has_prefix(a, "^v") || str_has_prefix(b, "^v") ||
	       (length == strcspn(b, " ") && !memcmp(a, b, length));
}

static __always_inline bool types_agree(const struct kobjrt_property_info *property,
					const char *encoding, const struct kobjrt_type *type)
{
	if (kobjrt_is_number(type->kind, type->size))
		return kobjrt_is_number(property->kind, property->size);
	if (type->kind != property->kind || type->size != property->size || !type->size)
		return false;
	return type->kind != KOBJRT_TYPE_POINTER || pointers_agree(encoding, property->type);
}

/* Callers that race to fill in a site all store the same, and selectors are never freed. */
static __always_inline SEL site_name(struct kobjrt_key_site *site, const char *key)
{
	SEL name = READ_ONCE(site->name);

	if (!name) {
		name = kobjrt_member_key(key);
		if (site->is_literal && name)
			WRITE_ONCE(site->name, name);
	}
	return name;
}

static __always_inline int site_type(struct kobjrt_key_site *site, struct kobjrt_type *type)
{
	unsigned long layout = READ_ONCE(site->layout);
	int err;

	if (layout) {
		type->kind = layout & U8_MAX;
		type->size = layout >> 8;
		return 0;
	}
	err = kobjrt_type_get(site->encoding, type);
	if (!err)
		WRITE_ONCE(site->layout, (unsigned long)type->size << 8 | type->kind);
	return err;
}

/* The property, if the variable at @site suits it, or an ERR_PTR(). Fills in @type. */
static __always_inline const struct kobjrt_property_info *
prepare(id obj, const char *key, struct kobjrt_key_site *site, const void *value,
	struct kobjrt_type *type)
{
	objc_property_t property;
	int err;

	if (kobjrt_is_nil(obj))
		return ERR_PTR(-ENODEV);
	if (!key || !site->encoding || !value)
		return ERR_PTR(-EINVAL);

	property = kobjrt_property_lookup(kobjrt_unshadowed(__kobjrt_class_of(obj)),
					  site_name(site, key));
	if (!property)
		return ERR_PTR(kobjrt_refuse_key(obj, key, -ENOENT,
						 "is not one of its properties"));
	err = site_type(site, type);
	if (!err && !types_agree(&property->info, site->encoding, type))
		err = kobjrt_refuse_key(obj, key, -EINVAL, "has another type");
	return err ? ERR_PTR(err) : &property->info;
}

static int out_of_range(id obj, const char *key)
{
	return kobjrt_refuse_key(obj, key, -ERANGE, "has a value that is out of range");
}

static noinline int get_large_value(id obj, const struct kobjrt_property_info *property,
				    void *value)
{
	union kobjrt_datum datum;
	int err = kobjrt_property_read(obj, property, &datum);

	if (!err)
		memcpy(value, &datum, property->size);
	return err;
}

int __kobjrt_get(id obj, const char *key, struct kobjrt_key_site *site, void *value)
{
	const struct kobjrt_property_info *property;
	struct kobjrt_type wanted;
	/* Not a whole union kobjrt_datum, which a hardened kernel would zero on every call. */
	u64 words[2];
	int err;

	property = prepare(obj, key, site, value, &wanted);
	if (IS_ERR(property))
		return PTR_ERR(property);
	if (property->size > sizeof(words))
		return get_large_value(obj, property, value);

	err = kobjrt_property_read_into(obj, property, words);
	if (err)
		return err;
	/* Only numbers can have another type than the property. */
	if ((wanted.kind != property->kind || wanted.size != property->size ||
	     wanted.kind == KOBJRT_TYPE_BOOL) &&
	    !kobjrt_number_fits(words[0], property->kind == KOBJRT_TYPE_SIGNED,
				wanted.kind, wanted.size))
		return out_of_range(obj, key);
	kobjrt_copy_value(value, words, wanted.size);
	return 0;
}
EXPORT_SYMBOL_GPL(__kobjrt_get);

/**
 * kobjrt_get_value() - get a property by name
 * @obj: the object, or a class for a class property
 * @key: the property's name
 * @type: the encoding of the type that @value points to
 * @value: where to store what the getter returns; an object is not retained for it
 *
 * Any integer type or bool will do for any other, if the value fits. Otherwise the
 * kind and the size of @type must be the property's.
 *
 * Context: Any context that the getter allows, but NMI.
 * Return: 0; -ENODEV for a nil @obj; or, with the cause in the log, -ENOENT for an
 * unknown @key, -EINVAL for the wrong type, -ERANGE for a number that does not fit
 * or -EOPNOTSUPP if there is no getter.
 */
int kobjrt_get_value(id obj, const char *key, const char *type, void *value)
{
	return __kobjrt_get(obj, key, &(struct kobjrt_key_site){ .encoding = type }, value);
}
EXPORT_SYMBOL_GPL(kobjrt_get_value);

int __kobjrt_set(id obj, const char *key, struct kobjrt_key_site *site, const void *value)
{
	const struct kobjrt_property_info *property;
	struct kobjrt_type given;
	union kobjrt_datum datum;

	property = prepare(obj, key, site, value, &given);
	if (IS_ERR(property))
		return PTR_ERR(property);
	if (given.size > sizeof(datum))
		return kobjrt_refuse_key(obj, key, -EINVAL, "is too large");

	datum.number = 0;
	kobjrt_copy_value(&datum, value, given.size);
	if (kobjrt_is_number(given.kind, given.size) &&
	    kobjrt_datum_set_number(&datum, property,
				    kobjrt_number_extend(datum.number, given.kind, given.size),
				    given.kind == KOBJRT_TYPE_SIGNED))
		return out_of_range(obj, key);
	return kobjrt_property_write(obj, property, &datum);
}
EXPORT_SYMBOL_GPL(__kobjrt_set);

/**
 * kobjrt_set_value() - set a property by name
 * @obj: the object, or a class for a class property
 * @key: the property's name
 * @type: the encoding of the type that @value points to, as for kobjrt_get_value()
 * @value: what to give the setter; an object must be of the property's class
 *
 * Context: Any context that the setter allows, but NMI.
 * Return: As kobjrt_get_value(), or as kobjrt_property_check().
 */
int kobjrt_set_value(id obj, const char *key, const char *type, const void *value)
{
	return __kobjrt_set(obj, key, &(struct kobjrt_key_site){ .encoding = type }, value);
}
EXPORT_SYMBOL_GPL(kobjrt_set_value);
