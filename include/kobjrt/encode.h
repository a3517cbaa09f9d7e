/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Objective-C type encodings of C types, at compile time. Nothing here is for
 * clients.
 *
 * C cannot join strings that depend on a type, but it can fill in an array. So
 * each type gets the same number of characters, and the runtime drops the
 * blanks. C cannot see a struct's members or tag either: a struct is encoded as
 * an array of its size and alignment, a pointer to one as "^v".
 */
#ifndef _KOBJRT_ENCODE_H
#define _KOBJRT_ENCODE_H

#include <linux/build_bug.h>
#include <linux/stdarg.h>
#include <kobjrt/types.h>

struct kobjrt_object;

#define __KOBJRT_ENCODING_SIZE		10
/* The most that a method takes or returns by value, in bytes. */
#define KOBJRT_MAX_VALUE_SIZE		256

#ifdef __CHECKER__
/* Sparse has no __builtin_classify_type(), and nothing to check here. */
#define __KOBJRT_ENCODE(type)		'?',
#define __KOBJRT_CHECK_TYPE(type, what)	static_assert(1)
#define __KOBJRT_IS_SMALL_STRUCT(type)	0
#define __KOBJRT_SKIP_VALUE(args, type)	((void)0)
#else

/* An expression of @type that is never evaluated; an int for void. */
#define __KOBJRT_VALUE(type)						\
	(*(typeof(__builtin_choose_expr(__KOBJRT_IS(type, void),	\
					(int *)8, __KOBJRT_AT(type))))(void *)8)
#ifdef __OBJC__
/* ARC wants to know who owns an object that is pointed to, unless that is const. */
#define __KOBJRT_AT(type) ((typeof(type) const *)NULL)
#else
#define __KOBJRT_AT(type) ((typeof(type) *)8)
#endif
#define __KOBJRT_IS(type, other) __builtin_types_compatible_p(type, other)

/* The numbers are the compilers' enum type_class. */
#define __KOBJRT_TYPE_CLASS(type)	__builtin_classify_type(__KOBJRT_VALUE(type))
#define __KOBJRT_IS_POINTER(type)	(__KOBJRT_TYPE_CLASS(type) == 5)
#define __KOBJRT_IS_FLOAT(type)		(__KOBJRT_TYPE_CLASS(type) / 2 == 4)
#define __KOBJRT_IS_STRUCT(type)	(__KOBJRT_TYPE_CLASS(type) / 2 == 6)
#define __KOBJRT_SIZE(type)		sizeof(__KOBJRT_VALUE(type))
#define __KOBJRT_ALIGN(type)		__alignof__(typeof(__KOBJRT_VALUE(type)))

#define __KOBJRT_NUMBER_CODE(type, code)				\
	type: (code), type *: '^' << 8 | (code),			\
	const type *: '^' << 8 | (code)

#ifdef __OBJC__
/* There, _Generic cannot tell a Class from an id, but overloading can. */
__attribute__((overloadable)) char (*__kobjrt_object_code(Class cls))['#'];
__attribute__((overloadable)) char (*__kobjrt_object_code(id obj))['@'];
__attribute__((overloadable)) char (*__kobjrt_object_code(...))['?'];
#define __KOBJRT_OBJC_CODES(type) id: sizeof(*__kobjrt_object_code(__KOBJRT_VALUE(type))),
#else
#define __KOBJRT_OBJC_CODES(type)
#endif

/* One character, or '^' and one in the low byte; zero for a struct. */
#define __KOBJRT_CODE(type)						\
	_Generic(__KOBJRT_VALUE(type),					\
		 __KOBJRT_NUMBER_CODE(bool, 'B'),			\
		 __KOBJRT_NUMBER_CODE(s8, 'c'),				\
		 __KOBJRT_NUMBER_CODE(u8, 'C'),				\
		 __KOBJRT_NUMBER_CODE(short, 's'),			\
		 __KOBJRT_NUMBER_CODE(unsigned short, 'S'),		\
		 __KOBJRT_NUMBER_CODE(int, __KOBJRT_IS(type, void) ? 'v' : 'i'), \
		 __KOBJRT_NUMBER_CODE(unsigned int, 'I'),		\
		 __KOBJRT_NUMBER_CODE(long, 'q'),			\
		 __KOBJRT_NUMBER_CODE(unsigned long, 'Q'),		\
		 __KOBJRT_NUMBER_CODE(long long, 'q'),			\
		 __KOBJRT_NUMBER_CODE(unsigned long long, 'Q'),		\
		 char: (char)-1 > 0 ? 'C' : 'c',			\
		 char *: '*', const char *: 'r' << 8 | '*',		\
		 struct objc_object *: '@', struct kobjrt_object *: '@', \
		 struct objc_class *: '#', SEL: ':', __KOBJRT_OBJC_CODES(type) \
		 default: __KOBJRT_IS_POINTER(type) ? '^' << 8 | 'v' : 0)

#define __KOBJRT_ENCODE(type)						\
	__KOBJRT_ENCODE_AS(__KOBJRT_CODE(type), __KOBJRT_IS_STRUCT(type), \
			   __KOBJRT_ALIGN(type),			\
			   (__KOBJRT_SIZE(type) / __KOBJRT_ALIGN(type)))

#define __KOBJRT_UNIT_CODE(align)					\
	((align) == 1 ? 'C' : (align) == 2 ? 'S' : (align) == 4 ? 'I' : 'Q')

/* "{?=[003Q]}", or the code among blanks. */
#define __KOBJRT_ENCODE_AS(code, is_struct, align, count)		\
	(is_struct) ? '{' : (code) >> 8 ?: ' ',				\
	(is_struct) ? '?' : (code) & 0xff,				\
	(is_struct) ? '=' : ' ',					\
	(is_struct) ? '[' : ' ',					\
	(is_struct) && (count) > 99 ? '0' + (count) / 100 % 10 : ' ',	\
	(is_struct) && (count) > 9 ? '0' + (count) / 10 % 10 : ' ',	\
	(is_struct) ? '0' + (count) % 10 : ' ',				\
	(is_struct) ? __KOBJRT_UNIT_CODE(align) : ' ',			\
	(is_struct) ? ']' : ' ',					\
	(is_struct) ? '}' : ' ',

/*
 * x86_64 passes a struct of up to 16 bytes in registers unless a member is misaligned,
 * which no constant expression can detect. va_arg() follows the same rule, so the loader
 * calls it and checks whether it consumed a register. Any other type consumes one.
 */
#define __KOBJRT_IS_SMALL_STRUCT(type)	(__KOBJRT_IS_STRUCT(type) && __KOBJRT_SIZE(type) <= 16)
#define __KOBJRT_SKIP_VALUE(args, type)					\
	((void)va_arg(args, typeof(__builtin_choose_expr(__KOBJRT_IS_SMALL_STRUCT(type), \
							 __KOBJRT_VALUE(type), 0L))))

#define __KOBJRT_CHECK_TYPE(type, what)					\
	static_assert(!__KOBJRT_IS_FLOAT(type),				\
		      what " is floating point, which the kernel cannot pass"); \
	static_assert(__KOBJRT_SIZE(type) - 1 < KOBJRT_MAX_VALUE_SIZE &&	\
		      __KOBJRT_ALIGN(type) <= sizeof(long) &&		\
		      (__KOBJRT_ALIGN(type) > 1 || __KOBJRT_SIZE(type) < 3 || \
		       __KOBJRT_SIZE(type) > 16),			\
		      what " is too large, packed or over-aligned: pass a pointer")

#endif /* __CHECKER__ */
#endif /* _KOBJRT_ENCODE_H */
