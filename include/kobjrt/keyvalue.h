/* SPDX-License-Identifier: GPL-2.0-only */
/* Properties by name, for code that knows nothing of their class. */
#ifndef _KOBJRT_KEYVALUE_H
#define _KOBJRT_KEYVALUE_H

#include <kobjrt/ivar.h>
#include <kobjrt/object.h>

/* The flags of a property. By default it is atomic, and assigns. */
#define KOBJRT_ASSIGN		0
#define KOBJRT_STRONG		BIT(8)
#define KOBJRT_COPY		BIT(9)
#define KOBJRT_WEAK		BIT(10)
#define KOBJRT_NONATOMIC	BIT(11)

/**
 * struct kobjrt_property_info - what the attributes of a property say
 * @name: its name
 * @type: its type encoding; empty if it has none
 * @class_name: for an object, the class that it must be a kind of, or else NULL
 * @getter: the selector that gets it
 * @setter: the selector that sets it, or NULL if it is read-only
 * @kind: what kind of type it has
 * @size: the size of that type in bytes
 * @flags: %KOBJRT_STRONG, %KOBJRT_COPY, %KOBJRT_WEAK and %KOBJRT_NONATOMIC
 */
struct kobjrt_property_info {
	const char *name;
	const char *type;
	const char *class_name;
	SEL getter;
	SEL setter;
	enum kobjrt_type_kind kind;
	unsigned int size;
	unsigned int flags;
};

/**
 * union kobjrt_datum - the value of a property, whatever its type
 * @number: an unsigned integer or a bool
 * @signed_number: a signed integer
 * @object: an object, which is not retained for this
 * @pointer: any other pointer
 * @bytes: a struct or a union
 */
union kobjrt_datum {
	u64 number;
	s64 signed_number;
	id __kobjrt_unretained object;
	void *pointer;
	u8 bytes[KOBJRT_MAX_VALUE_SIZE];
};

/*
 * A setter cannot fail, so this is how a class turns down a value that comes by name:
 * from kobjrt_set(), sysfs, firmware or an archive. It returns 0 or an errno, and leaves
 * a property that it does not know to kobjrt_super().
 */
KOBJRT_SELECTOR_ERRNO(NSObject, kobjrt_validate_value, KOBJRT_ATOMIC,
		      const struct kobjrt_property_info *, property,
		      const union kobjrt_datum *, value);

/* A list of names that ends in NULL, and lasts to the end of the block. */
#define KOBJRT_KEYS(...) ((const char *const []){ __VA_ARGS__, NULL })

static inline bool kobjrt_kind_is_integer(enum kobjrt_type_kind kind)
{
	return kind >= KOBJRT_TYPE_BOOL && kind <= KOBJRT_TYPE_UNSIGNED;
}

/* Whether a value of this type is in the number of a union kobjrt_datum. */
static inline bool kobjrt_is_number(enum kobjrt_type_kind kind, size_t size)
{
	return kobjrt_kind_is_integer(kind) && size && size <= sizeof(u64);
}

/* All 64 bits of the integer in the low @size bytes of @number. */
static inline u64 kobjrt_number_extend(u64 number, enum kobjrt_type_kind kind, size_t size)
{
	unsigned int top = size * BITS_PER_BYTE - 1;

	return kind == KOBJRT_TYPE_SIGNED ? sign_extend64(number, top) :
					    number & GENMASK_ULL(top, 0);
}

const struct kobjrt_property_info *kobjrt_property_info(objc_property_t property);
const struct kobjrt_property_info *kobjrt_property_find(Class cls, const char *name);
bool kobjrt_class_has_property(Class cls, const struct kobjrt_property_info *info);
const struct kobjrt_property_info **kobjrt_copy_properties(Class cls, unsigned int *count);
int kobjrt_property_read(id obj, const struct kobjrt_property_info *property,
			 union kobjrt_datum *value);
int kobjrt_property_check(id obj, const struct kobjrt_property_info *property,
			  const union kobjrt_datum *value);
int kobjrt_property_validate(id obj, const struct kobjrt_property_info *property,
			     const union kobjrt_datum *value);
int kobjrt_property_write(id obj, const struct kobjrt_property_info *property,
			  const union kobjrt_datum *value);
int kobjrt_property_write_checked(id obj, const struct kobjrt_property_info *property,
				  const union kobjrt_datum *value);
int kobjrt_datum_set_number(union kobjrt_datum *value, const struct kobjrt_property_info *property,
			    u64 number, bool is_signed);
ssize_t kobjrt_datum_format(char *text, size_t room, enum kobjrt_type_kind kind, size_t size,
			    const union kobjrt_datum *value);
int kobjrt_datum_parse(const char *text, size_t length, enum kobjrt_type_kind kind, size_t size,
		       union kobjrt_datum *value);

int kobjrt_get_value(id obj, const char *key, const char *type, void *value);
int kobjrt_set_value(id obj, const char *key, const char *type, const void *value);

/**
 * kobjrt_get() - kobjrt_get_value() into a variable
 * @obj: the object
 * @key: the name of one of its properties
 * @variable: a pointer to where the value goes; for an object, to an id
 *
 * Context: As kobjrt_get_value().
 * Return: As kobjrt_get_value().
 */
#define kobjrt_get(obj, key, variable)					\
	__kobjrt_get(kobjrt_id(obj), key, __kobjrt_key_site(key, typeof(*(variable))), variable)

/**
 * kobjrt_set() - kobjrt_set_value() from an expression
 * @obj: the object
 * @key: the name of one of its properties
 * @value: the new value; an object must be an id, as from kobjrt_id()
 *
 * Context: As kobjrt_set_value().
 * Return: As kobjrt_set_value().
 */
#define kobjrt_set(obj, key, value)					\
({									\
	__auto_type __kobjrt_value = (value);				\
									\
	__kobjrt_set(kobjrt_id(obj), key,				\
		     __kobjrt_key_site(key, typeof(__kobjrt_value)), &__kobjrt_value); \
})

/* What the first use of a kobjrt_get() or kobjrt_set() finds out, and later ones keep. */
struct kobjrt_key_site {
	const char *encoding;
	bool is_literal;		/* the key never changes */
	SEL name;			/* of a literal key */
	unsigned long layout;		/* of the encoding: its size << 8 | its kind */
};

/* In a static initialiser, a parameter is no constant even if inlining makes it one. */
#ifdef __OBJC__
#define __KOBJRT_ENCODING_OF(type) @encode(type)
#else
#define __KOBJRT_ENCODING_OF(type) { __KOBJRT_ENCODE_MEMBER((*(type *)8)) 0 }
#endif

#define __kobjrt_key_site(key, type)					\
({									\
	static const char __encoding[] = __KOBJRT_ENCODING_OF(type);	\
	static struct kobjrt_key_site __site = {			\
		.encoding = __encoding,					\
		.is_literal = __builtin_constant_p(key),		\
	};								\
									\
	&__site;							\
})

int __kobjrt_get(id obj, const char *key, struct kobjrt_key_site *site, void *value);
int __kobjrt_set(id obj, const char *key, struct kobjrt_key_site *site, const void *value);

#endif /* _KOBJRT_KEYVALUE_H */
