/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Typed ivars. C code needs none to use the members of its own struct; they let
 * the runtime find a member by name.
 *
 *	KOBJRT_DEFINE_CLASS(em, KOBJRT_IVARS(resets, mac));
 */
#ifndef _KOBJRT_IVAR_H
#define _KOBJRT_IVAR_H

#include <kobjrt/class.h>

/**
 * KOBJRT_IVARS() - the members of a class's struct that are its ivars
 * @...: up to 256 members, of any type but a bitfield or a flexible array
 *
 * The member behind a property is an ivar without being listed here.
 */
#define KOBJRT_IVARS(...) (__KOBJRT_IVARS, __VA_ARGS__)

#define __KOBJRT_IVARS(owner, name, ...)				\
	__KOBJRT_##owner##_FIELD(instance, ivars) =			\
	(const struct ivar_list_t *)&(const struct {			\
		struct list_header_t header;				\
		struct ivar_t entries[__KOBJRT_COUNT(__VA_ARGS__)];	\
	}) {								\
		{ sizeof(struct ivar_t), __KOBJRT_COUNT(__VA_ARGS__) },	\
		{ __KOBJRT_IVAR_ENTRIES(__KOBJRT_EACH(__KOBJRT_IVAR_ITEM, name, __VA_ARGS__)) } \
	},

/*
 * An entry is long, and __KOBJRT_EACH() reads its output hundreds of times. So
 * that only gives "(cls, a)(cls, b)", which two macros then take turns to eat.
 */
#define __KOBJRT_IVAR_ITEM(cls, member)	(cls, member)
#define __KOBJRT_IVAR_ENTRIES(items)	__KOBJRT_IVAR_FINISH(__KOBJRT_IVAR_ODD items)
#define __KOBJRT_IVAR_ODD(cls, member)	__KOBJRT_IVAR_ENTRY(cls, member), __KOBJRT_IVAR_EVEN
#define __KOBJRT_IVAR_EVEN(cls, member)	__KOBJRT_IVAR_ENTRY(cls, member), __KOBJRT_IVAR_ODD
#define __KOBJRT_IVAR_FINISH(...)	__KOBJRT_IVAR_PASTE(__VA_ARGS__)
#define __KOBJRT_IVAR_PASTE(...)	__VA_ARGS__##_END
#define __KOBJRT_IVAR_ODD_END
#define __KOBJRT_IVAR_EVEN_END

#define __KOBJRT_MEMBER(cls, member) (((kobjrt_instance__##cls *)8)->member)

#define __KOBJRT_IVAR_ENTRY(cls, member)				\
	__KOBJRT_IVAR(cls, member,					\
		      ((const char[]){ __KOBJRT_ENCODE_MEMBER(__KOBJRT_MEMBER(cls, member)) 0 }))

#define __KOBJRT_IVAR(cls, member, encoding) {				\
	.offset = &(const u32){ offsetof(kobjrt_instance__##cls, member) }, \
	.name = #member,						\
	.type = encoding,						\
	.alignment = __builtin_ctz(__alignof__(typeof(__KOBJRT_MEMBER(cls, member)))), \
	.size = sizeof(__KOBJRT_MEMBER(cls, member)),			\
}

#ifdef __CHECKER__
#define __KOBJRT_IS_ARRAY(value)	0
#define __KOBJRT_ENCODE_MEMBER(value)	'?',
#else

/* A comma makes a pointer of an array, and leaves all else as it is. */
#define __KOBJRT_IS_ARRAY(value)	(!__same_type(value, ((void)0, value)))

#define __KOBJRT_ENCODE_MEMBER(value)					\
	__KOBJRT_ENCODE_ARRAY(__KOBJRT_IS_ARRAY(value), sizeof(value),	\
			      (*__builtin_choose_expr(__KOBJRT_IS_ARRAY(value), value, &value)))

#define __KOBJRT_ENCODE_ARRAY(is_array, size, element)			\
	(is_array) ? '[' : ' ',						\
	__KOBJRT_DIGITS(is_array, (size) / (sizeof(element) ?: 1))	\
	__KOBJRT_ENCODE_ELEMENT(typeof(element),			\
				(__KOBJRT_IS_ARRAY(element) || !__KOBJRT_CODE(typeof(element))), \
				(__alignof__(typeof(element)) < 8 ?	\
				 __alignof__(typeof(element)) : 8))	\
	(is_array) ? ']' : ' ',

/* Like __KOBJRT_ENCODE(), but a struct may be as large as an instance. */
#define __KOBJRT_ENCODE_ELEMENT(type, is_struct, align)			\
	is_struct ? '{' : __KOBJRT_CODE(type) >> 8 ?: ' ',		\
	is_struct ? '?' : __KOBJRT_CODE(type) & 0xff,			\
	is_struct ? '=' : ' ',						\
	is_struct ? '[' : ' ',						\
	__KOBJRT_DIGITS(is_struct, sizeof(type) / (align))		\
	is_struct ? __KOBJRT_UNIT_CODE(align) : ' ',			\
	is_struct ? ']' : ' ',						\
	is_struct ? '}' : ' ',

#define __KOBJRT_DIGITS(wanted, number)					\
	__KOBJRT_DIGIT(wanted, number, 1000000)				\
	__KOBJRT_DIGIT(wanted, number, 100000)				\
	__KOBJRT_DIGIT(wanted, number, 10000)				\
	__KOBJRT_DIGIT(wanted, number, 1000)				\
	__KOBJRT_DIGIT(wanted, number, 100)				\
	__KOBJRT_DIGIT(wanted, number, 10)				\
	(wanted) ? '0' + (number) % 10 : ' ',
#define __KOBJRT_DIGIT(wanted, number, place)				\
	(wanted) && (number) / (place) ? '0' + (number) / (place) % 10 : ' ',

#endif /* __CHECKER__ */
#endif /* _KOBJRT_IVAR_H */
