/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Direct calls: how a typed send avoids a retpoline. Nothing here is for clients.
 *
 * Each selector has a few slots in each file that sends it. A slot is a guard,
 * which holds an IMP, and a jump instruction that has been patched to lead to
 * that same IMP. The send searches the cache as ever, and if it finds what a
 * guard holds it takes the jump instead of an indirect branch.
 *
 * So a slot never decides which method runs. Swizzles, categories and changes of
 * class need not know of slots, and all the heirs of a method share one.
 * kobjrt/dispatch/direct.c chooses what the slots hold.
 */
#ifndef _KOBJRT_DIRECT_H
#define _KOBJRT_DIRECT_H

#include <linux/jump_label.h>
#include <kobjrt/cache.h>
#include <kobjrt/macros.h>

#define KOBJRT_SLOTS 4

struct kobjrt_direct {
	IMP guards[KOBJRT_SLOTS];
	bool listening;			/* report the sends that no guard catches */
	struct kobjrt_slots *slots;	/* the runtime's side */

	void *jumps[KOBJRT_SLOTS];
	const struct kobjrt_selector *selector;
	IMP model;			/* a function of the methods' prototype */
	const struct kernel_param *record;
};

/* Call @imp with __self and the arguments that the parameter list names. */
#define __KOBJRT_INVOKE(sender, imp, ...)				\
	((kobjrt_imp__##sender *)(imp))(__self, kobjrt_sel(sender)	\
					__KOBJRT_ARGUMENTS(__VA_ARGS__))

#ifdef __KOBJRT_ARCH_DEFINE_JUMP

/* On if this boot's indirect branches are slow. */
DECLARE_STATIC_KEY_FALSE(kobjrt_direct_calls);

/* Out of line: two more jumps are little beside a retpoline, but much beside a plain call. */
#define kobjrt_has_direct_calls() static_branch_unlikely(&kobjrt_direct_calls)

void kobjrt_direct_sample(struct kobjrt_direct *direct, IMP imp);

#define __KOBJRT_EACH_SLOT(m, ...)					\
	m(0, __VA_ARGS__) m(1, __VA_ARGS__) m(2, __VA_ARGS__) m(3, __VA_ARGS__)

#define __KOBJRT_JUMP(slot, sender) kobjrt_jump##slot##__##sender
#define __KOBJRT_DECLARE_JUMP(slot, sender) kobjrt_imp__##sender __KOBJRT_JUMP(slot, sender);
#define __KOBJRT_JUMP_ADDRESS(slot, sender) __KOBJRT_JUMP(slot, sender),
#define __KOBJRT_DEFINE_JUMP(slot, sender)				\
	__KOBJRT_ARCH_DEFINE_JUMP(__stringify(__KOBJRT_JUMP(slot, sender)));
/* Unlikely, since a send that has a retpoline ahead has no jumps to spare. */
#define __KOBJRT_TRY_SLOT(slot, sender, ...)				\
	if (unlikely(READ_ONCE(kobjrt_direct__##sender.guards[slot]) == __imp))	\
		return __KOBJRT_INVOKE(sender, __KOBJRT_JUMP(slot, sender), __VA_ARGS__);

/*
 * The IMP arrives where the method wants its selector. The jumps are defined from
 * inside a function, so that they go with it if the file never sends.
 */
#define __KOBJRT_DIRECT_DEFINE(sender, type, ...)			\
	__KOBJRT_EACH_SLOT(__KOBJRT_DECLARE_JUMP, sender)		\
	static struct kobjrt_direct kobjrt_direct__##sender;		\
	static __KOBJRT_RECORD(kobjrt_direct_record__##sender, KOBJRT_RECORD_DIRECT, \
			       &kobjrt_direct__##sender);		\
	static struct kobjrt_direct kobjrt_direct__##sender = {		\
		.jumps = { __KOBJRT_EACH_SLOT(__KOBJRT_JUMP_ADDRESS, sender) }, \
		.selector = &kobjrt_selector__##sender.selector,	\
		.model = kobjrt_slow__##sender,				\
		.record = &kobjrt_direct_record__##sender,		\
	};								\
									\
	static __kobjrt_out_of_line type				\
	kobjrt_sampled__##sender(struct objc_object *__self, IMP __imp	\
				 __KOBJRT_PARAMETERS(__VA_ARGS__))	\
	{								\
		__KOBJRT_EACH_SLOT(__KOBJRT_DEFINE_JUMP, sender)	\
		kobjrt_direct_sample(&kobjrt_direct__##sender, __imp);	\
		return __KOBJRT_INVOKE(sender, __imp, __VA_ARGS__);	\
	}								\
									\
	static __kobjrt_out_of_line type				\
	kobjrt_guarded__##sender(struct objc_object *__self, IMP __imp	\
				 __KOBJRT_PARAMETERS(__VA_ARGS__))	\
	{								\
		__KOBJRT_EACH_SLOT(__KOBJRT_TRY_SLOT, sender, __VA_ARGS__) \
		if (unlikely(READ_ONCE(kobjrt_direct__##sender.listening))) \
			return kobjrt_sampled__##sender(__self, __imp	\
							__KOBJRT_ARGUMENTS(__VA_ARGS__)); \
		return __KOBJRT_INVOKE(sender, __imp, __VA_ARGS__);	\
	}

#define __KOBJRT_CALL_IMP(sender, ...)					\
	(kobjrt_has_direct_calls() ?					\
	 kobjrt_guarded__##sender(__self, __imp __KOBJRT_ARGUMENTS(__VA_ARGS__)) : \
	 __KOBJRT_INVOKE(sender, __imp, __VA_ARGS__))

#else /* A module cannot patch code here, and has no retpolines to avoid. */

#define __KOBJRT_DIRECT_DEFINE(sender, type, ...)
#define __KOBJRT_CALL_IMP(sender, ...) __KOBJRT_INVOKE(sender, __imp, __VA_ARGS__)

#endif
#endif /* _KOBJRT_DIRECT_H */
