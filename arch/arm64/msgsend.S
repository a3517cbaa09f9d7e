/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Message sends on arm64. <kobjrt/cache.h> gives the rules for readers.
 *
 * A send leaves x0 to x8 alone on its way to the method. x15 holds the class
 * being searched, which is how the slow path learns it. Jumps go through x17, which
 * a function's "bti c" accepts.
 */

#include <linux/linkage.h>
#include <asm/assembler.h>

#include "kobjrt-offsets.h"

/* Jump to what the class in x15 has cached for x1. */
.macro	search_cache
	find_bucket x1
	ldp	x9, x17, [x12, #BUCKET_SEL]
	cmp	x9, x1
	b.ne	1f
	/* If this half of the pair is older than the other, it is a stub. */
3:	tst	x17, #3
	b.ne	kobjrt_msg_stub
	br	x17

1:	mov	x13, x1
2:	cmp	x9, #BUCKET_EMPTY
	b.eq	.Lmiss
	add	x13, x13, #BUCKET_SIZE
	find_bucket x13
	ldp	x9, x17, [x12, #BUCKET_SEL]
	cmp	x9, x1
	b.ne	2b
	b	3b
.endm

.macro	find_bucket, offset
	ldr	w11, [x15, #CLASS_MASK]
	/* Adds zero; the dependency orders the mask before the buckets. */
	add	x10, x15, x11, lsr #32
	ldr	x10, [x10, #CLASS_BUCKETS]
	and	x11, x11, \offset
	add	x12, x10, x11
.endm

/* Bit 55 is set in every kernel address, whatever its tag. */
.macro	branch_if_nil, label
	add	x9, x0, #MAX_ERRNO
	tbz	x9, #55, \label
.endm

.macro	return_nil
	mov	x0, #0
	mov	x1, #0
	ret
.endm

.macro	msg_send_super, name, climb
SYM_FUNC_START(\name)
	ldr	x15, [x0, #SUPER_CLASS]
	ldr	x0, [x0, #SUPER_RECEIVER]
	branch_if_nil 9f
.if \climb
	ldr	x15, [x15, #CLASS_SUPERCLASS]
.endif
	/* Above a root class there is nothing to find. */
	cbz	x15, .Lunhandled
	search_cache
9:	return_nil
SYM_FUNC_END(\name)
.endm

/* The prologue and the epilogue that the compiler would write. */
.macro	enter_frame
#ifdef CONFIG_ARM64_PTR_AUTH_KERNEL
	hint	#25				// paciasp
#endif
#if defined(CONFIG_SHADOW_CALL_STACK) && !defined(CONFIG_DYNAMIC_SCS)
	str	x30, [x18], #8
#endif
	stp	x29, x30, [sp, #-16]!
	mov	x29, sp
.endm

.macro	leave_frame
	mov	sp, x29
	ldp	x29, x30, [sp], #16
#if defined(CONFIG_SHADOW_CALL_STACK) && !defined(CONFIG_DYNAMIC_SCS)
	ldr	x30, [x18, #-8]!
#endif
#ifdef CONFIG_ARM64_PTR_AUTH_KERNEL
	hint	#29				// autiasp
#endif
.endm

/* x8 is followed by the pointer to the arguments on the stack. */
.macro	for_arguments, op, frame, stack
	\op	x0, x1, [\frame, #FRAME_REGS + 0*8]
	\op	x2, x3, [\frame, #FRAME_REGS + 2*8]
	\op	x4, x5, [\frame, #FRAME_REGS + 4*8]
	\op	x6, x7, [\frame, #FRAME_REGS + 6*8]
	\op	x8, \stack, [\frame, #FRAME_STACK - 8]
.endm

	.text

SYM_FUNC_START(objc_msgSend)
	branch_if_nil 9f
	ldr	x15, [x0]
	and	x15, x15, #~ISA_FLAGS
	search_cache
9:	return_nil
SYM_FUNC_END(objc_msgSend)

msg_send_super objc_msgSendSuper, 0
msg_send_super objc_msgSendSuper2, 1

SYM_FUNC_START(_objc_msgForward)
	branch_if_nil 1f
	b	.Lunhandled
1:	return_nil
SYM_FUNC_END(_objc_msgForward)

/* A result in memory has x8 to itself, so nothing else moves. */
SYM_FUNC_ALIAS(objc_msgSend_stret, objc_msgSend)
SYM_FUNC_ALIAS(objc_msgSendSuper_stret, objc_msgSendSuper)
SYM_FUNC_ALIAS(objc_msgSendSuper2_stret, objc_msgSendSuper2)
SYM_FUNC_ALIAS(_objc_msgForward_stret, _objc_msgForward)

SYM_FUNC_START(kobjrt_msg_typed)
	ldr	x15, [x0, #TYPED_CLASS]
	ldr	x14, [x0, #TYPED_SELECTOR]
	ldr	x0, [x0, #TYPED_RECEIVER]
	b	.Lslow
SYM_FUNC_END(kobjrt_msg_typed)

.macro	enter_dispatch
	mov	x9, sp
	enter_frame
	sub	sp, sp, #FRAME_SIZE_ALIGNED
	for_arguments stp, sp, x9
	mov	x0, sp
.endm

.macro	leave_dispatch
	cbz	x0, 1f
	mov	x17, x0
	for_arguments ldp, sp, xzr
	leave_frame
	br	x17

1:	ldp	x0, x1, [sp, #FRAME_RESULT]
	leave_frame
	ret
.endm

/* A bucket holds what is in x17 in place of a method. */
SYM_CODE_START_LOCAL(kobjrt_msg_stub)
	tbz	x17, #0, 1f
	add	x1, x17, #CHAIN_TO_RAW_LINK
	b	kobjrt_call_link

1:	cmp	x17, #STUB_UNHANDLED_LOW_BYTE
	b.ne	.Lmiss
.Lunhandled:
	enter_dispatch
	bl	kobjrt_dispatch_unhandled
	leave_dispatch

.Lmiss:	mov	x14, #0
	/* x14 has the sender's declaration, or NULL. */
.Lslow:	enter_dispatch
	mov	x1, x14
	mov	x2, x15
	bl	kobjrt_dispatch
	leave_dispatch
SYM_CODE_END(kobjrt_msg_stub)

/* Call the function of the link in x1, whatever its kCFI type. */
SYM_FUNC_START(kobjrt_jump_to_link)
	ldr	x17, [x1, #LINK_FUNCTION]
	ldr	x1, [x1, #LINK_CONTEXT]
	br	x17
SYM_FUNC_END(kobjrt_jump_to_link)

/* void kobjrt_frame_call(struct kobjrt_frame *frame, IMP imp, size_t stack_size) */
SYM_FUNC_START(kobjrt_frame_call)
	enter_frame
	str	x0, [sp, #-16]!
	mov	x9, x0
	mov	x17, x1
	mov	x10, x2
	for_arguments ldp, x9, x11

	sub	x12, sp, x10
	and	sp, x12, #~15
	b	2f
1:	ldr	x12, [x11, x10]
	str	x12, [sp, x10]
2:	subs	x10, x10, #8
	b.hs	1b

	blr	x17

	ldr	x9, [x29, #-16]
	stp	x0, x1, [x9, #FRAME_RESULT]
	leave_frame
	ret
SYM_FUNC_END(kobjrt_frame_call)

emit_aarch64_feature_1_and
