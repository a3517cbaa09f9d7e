/* SPDX-License-Identifier: GPL-2.0-only */
/* Preprocessor loops for the typed layer. Nothing here is for clients. */
#ifndef _KOBJRT_MACROS_H
#define _KOBJRT_MACROS_H

#include <linux/compiler.h>

#define __KOBJRT_UNWRAP(...)		__VA_ARGS__
#define __KOBJRT_CALL(macro, ...)	macro(__VA_ARGS__)
#define __KOBJRT_NOTHING(...)

/*
 * __KOBJRT_PAIRS(m, type, name, type, name, ...) gives m(type, name) for each
 * of up to 12 pairs, as SYSCALL_DEFINEx() does with its parameters.
 */
#define __KOBJRT_PAIRS(m, ...)						\
	__KOBJRT_PAIRS_PICK(, ##__VA_ARGS__, 12, ODD, 11, ODD, 10, ODD,	\
			    9, ODD, 8, ODD, 7, ODD, 6, ODD, 5, ODD,	\
			    4, ODD, 3, ODD, 2, ODD, 1, ODD, 0)(m, __VA_ARGS__)
#define __KOBJRT_PAIRS_PICK(_0, _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, \
			    _12, _13, _14, _15, _16, _17, _18, _19, _20, _21, \
			    _22, _23, _24, n, ...) __KOBJRT_PAIRS_##n
#define __KOBJRT_PAIRS_ODD(...)	, kobjrt_parameters_are_pairs_of_type_and_name error
#define __KOBJRT_PAIRS_0(...)
#define __KOBJRT_PAIRS_1(m, t, n)	m(t, n)
#define __KOBJRT_PAIRS_2(m, t, n, ...)	m(t, n) __KOBJRT_PAIRS_1(m, __VA_ARGS__)
#define __KOBJRT_PAIRS_3(m, t, n, ...)	m(t, n) __KOBJRT_PAIRS_2(m, __VA_ARGS__)
#define __KOBJRT_PAIRS_4(m, t, n, ...)	m(t, n) __KOBJRT_PAIRS_3(m, __VA_ARGS__)
#define __KOBJRT_PAIRS_5(m, t, n, ...)	m(t, n) __KOBJRT_PAIRS_4(m, __VA_ARGS__)
#define __KOBJRT_PAIRS_6(m, t, n, ...)	m(t, n) __KOBJRT_PAIRS_5(m, __VA_ARGS__)
#define __KOBJRT_PAIRS_7(m, t, n, ...)	m(t, n) __KOBJRT_PAIRS_6(m, __VA_ARGS__)
#define __KOBJRT_PAIRS_8(m, t, n, ...)	m(t, n) __KOBJRT_PAIRS_7(m, __VA_ARGS__)
#define __KOBJRT_PAIRS_9(m, t, n, ...)	m(t, n) __KOBJRT_PAIRS_8(m, __VA_ARGS__)
#define __KOBJRT_PAIRS_10(m, t, n, ...)	m(t, n) __KOBJRT_PAIRS_9(m, __VA_ARGS__)
#define __KOBJRT_PAIRS_11(m, t, n, ...)	m(t, n) __KOBJRT_PAIRS_10(m, __VA_ARGS__)
#define __KOBJRT_PAIRS_12(m, t, n, ...)	m(t, n) __KOBJRT_PAIRS_11(m, __VA_ARGS__)

#define __KOBJRT_PARAMETER(type, name)	, type name
#define __KOBJRT_ARGUMENT(type, name)	, name
#define __KOBJRT_PARAMETERS(...) __KOBJRT_PAIRS(__KOBJRT_PARAMETER, ##__VA_ARGS__)
#define __KOBJRT_ARGUMENTS(...)	 __KOBJRT_PAIRS(__KOBJRT_ARGUMENT, ##__VA_ARGS__)

/*
 * __KOBJRT_PARTS(owner, (m, a...), (m, b...), ...) gives m(owner, a...)
 * m(owner, b...) and so on, for up to 8 parts. @owner is itself a list.
 */
#define __KOBJRT_PARTS(owner, ...)					\
	__KOBJRT_PARTS_8(owner, ##__VA_ARGS__, __KOBJRT_NO_PART,	\
			 __KOBJRT_NO_PART, __KOBJRT_NO_PART,		\
			 __KOBJRT_NO_PART, __KOBJRT_NO_PART,		\
			 __KOBJRT_NO_PART, __KOBJRT_NO_PART,		\
			 __KOBJRT_NO_PART, __KOBJRT_NO_PART)
#define __KOBJRT_NO_PART (__KOBJRT_NOTHING, 0)
#define __KOBJRT_PARTS_8(o, a, b, c, d, e, f, g, h, ...)		\
	__KOBJRT_PART(o, a) __KOBJRT_PART(o, b) __KOBJRT_PART(o, c)	\
	__KOBJRT_PART(o, d) __KOBJRT_PART(o, e) __KOBJRT_PART(o, f)	\
	__KOBJRT_PART(o, g) __KOBJRT_PART(o, h)
#define __KOBJRT_PART(owner, part)					\
	__KOBJRT_CALL(__KOBJRT_PART_APPLY, owner, __KOBJRT_UNWRAP part)
#define __KOBJRT_PART_APPLY(owner, m, ...)				\
	__KOBJRT_PART_EXPAND(m, __KOBJRT_UNWRAP owner, __VA_ARGS__)
#define __KOBJRT_PART_EXPAND(m, ...) m(__VA_ARGS__)

/*
 * __KOBJRT_EACH(m, context, a, b, ...) gives m(context, a) m(context, b) and so
 * on, for up to 256 identifiers. A macro cannot call itself, so each step
 * leaves the next one unexpanded and __KOBJRT_RESCAN() comes back for it. The
 * list ends at the first item that starts with a parenthesis.
 */
#define __KOBJRT_EACH(m, context, ...)					\
	__KOBJRT_RESCAN(__KOBJRT_EACH_STEP(m, context, __VA_ARGS__, (), ()))
#define __KOBJRT_EACH_STEP(m, context, item, next, ...)			\
	m(context, item)						\
	__KOBJRT_SECOND(__KOBJRT_EACH_END next, __KOBJRT_EACH_AGAIN, 0)	\
	__KOBJRT_NOTHING()()(m, context, next, __VA_ARGS__)
#define __KOBJRT_EACH_END()		0, __KOBJRT_EACH_STOP
#define __KOBJRT_EACH_AGAIN()		__KOBJRT_EACH_STEP
#define __KOBJRT_EACH_STOP()		__KOBJRT_NOTHING
#define __KOBJRT_SECOND(...)		__KOBJRT_SECOND_OF(__VA_ARGS__)
#define __KOBJRT_SECOND_OF(a, b, ...)	b

#define __KOBJRT_RESCAN(...)	__KOBJRT_RESCAN_64(__KOBJRT_RESCAN_64(	\
				__KOBJRT_RESCAN_64(__KOBJRT_RESCAN_64(__VA_ARGS__))))
#define __KOBJRT_RESCAN_64(...)	__KOBJRT_RESCAN_16(__KOBJRT_RESCAN_16(	\
				__KOBJRT_RESCAN_16(__KOBJRT_RESCAN_16(__VA_ARGS__))))
#define __KOBJRT_RESCAN_16(...)	__KOBJRT_RESCAN_4(__KOBJRT_RESCAN_4(	\
				__KOBJRT_RESCAN_4(__KOBJRT_RESCAN_4(__VA_ARGS__))))
#define __KOBJRT_RESCAN_4(...)	__KOBJRT_RESCAN_1(__KOBJRT_RESCAN_1(	\
				__KOBJRT_RESCAN_1(__KOBJRT_RESCAN_1(__VA_ARGS__))))
#define __KOBJRT_RESCAN_1(...)	__VA_ARGS__

#define __KOBJRT_PLUS_ONE(context, item) + 1
#define __KOBJRT_COUNT(...) (0 __KOBJRT_EACH(__KOBJRT_PLUS_ONE, , __VA_ARGS__))

#endif /* _KOBJRT_MACROS_H */
