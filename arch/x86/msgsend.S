/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Message sends on x86_64. <kobjrt/cache.h> gives the rules for readers.
 *
 * A send may touch only rax, r10 and r11 on its way to the method. r10 holds
 * the class being searched, which is how the slow path learns it.
 *
 * A result in memory takes rdi and moves the receiver and the selector along to
 * rsi and rdx. Receivers are negative and selectors positive, so off the hit
 * path the sign of rsi tells the two conventions apart.
 */

#include <linux/linkage.h>
#include <asm/nospec-branch.h>
#include <kobjrt/compat.h>

#include "kobjrt-offsets.h"

/*
 * FineIBT moves a C function's ENDBR into a preamble, which checks the type that the
 * caller has in r10d or eax. A raw send knows no type, so it brings the preamble's own;
 * see kobjrt_cfi_type(). Assembly keeps its ENDBR.
 */
.macro AIM_AT_IMP
	ANNOTATE_NOCFI_SYM
#ifdef CONFIG_FINEIBT
	cmpb	$0xf3, (%r11)
	je	.Laimed\@
	sub	$16, %r11
	mov	5(%r11), %eax
	mov	7(%r11), %r10d
.Laimed\@:
#endif
.endm

/* Jump to what the class in r10 has cached for \sel. */
.macro SEARCH_CACHE sel, sel32
	mov	\sel32, %eax
1:	and	CLASS_MASK(%r10), %eax
	add	CLASS_BUCKETS(%r10), %rax
	cmp	\sel, BUCKET_SEL(%rax)
	jne	2f
	mov	BUCKET_IMP(%rax), %r11
	/* As kobjrt_is_stub(). */
	cmp	$-0x80000000, %r11
	jl	kobjrt_msg_stub
	AIM_AT_IMP
	JMP_NOSPEC r11

2:	cmpq	$BUCKET_EMPTY, BUCKET_SEL(%rax)
	je	kobjrt_msg_miss
	/* If the table has just grown this is any bucket, which will do. */
	sub	CLASS_BUCKETS(%r10), %rax
	add	$BUCKET_SIZE, %eax
	jmp	1b
.endm

/* Nil comes right after the error pointers. */
.macro JUMP_IF_NIL self, label
	lea	MAX_ERRNO(\self), %rax
	cmp	$MAX_ERRNO, %rax
	jbe	\label
.endm

.macro RETURN_NIL stret
.if \stret
	mov	%rdi, %rax
.else
	xor	%eax, %eax
	xor	%edx, %edx
.endif
	RET
.endm

.macro MSG_SEND name, self, sel, sel32, stret
SYM_FUNC_START(\name)
	KOBJRT_LANDING_PAD
	JUMP_IF_NIL \self, 9f
	mov	(\self), %r10
	and	$~ISA_FLAGS, %r10
	SEARCH_CACHE \sel, \sel32
9:	RETURN_NIL \stret
SYM_FUNC_END(\name)
.endm

.macro MSG_SEND_SUPER name, self, sel, sel32, stret, climb
SYM_FUNC_START(\name)
	KOBJRT_LANDING_PAD
	mov	SUPER_CLASS(\self), %r10
	mov	SUPER_RECEIVER(\self), \self
	JUMP_IF_NIL \self, 9f
.if \climb
	mov	CLASS_SUPERCLASS(%r10), %r10
.endif
	/* Above a root class there is nothing to find. */
	test	%r10, %r10
	jz	kobjrt_msg_unhandled
	SEARCH_CACHE \sel, \sel32
9:	RETURN_NIL \stret
SYM_FUNC_END(\name)
.endm

	.text

MSG_SEND	objc_msgSend,		 %rdi, %rsi, %esi, 0
MSG_SEND	objc_msgSend_stret,	 %rsi, %rdx, %edx, 1
MSG_SEND_SUPER	objc_msgSendSuper,	 %rdi, %rsi, %esi, 0, 0
MSG_SEND_SUPER	objc_msgSendSuper_stret, %rsi, %rdx, %edx, 1, 0
MSG_SEND_SUPER	objc_msgSendSuper2,	 %rdi, %rsi, %esi, 0, 1
MSG_SEND_SUPER	objc_msgSendSuper2_stret, %rsi, %rdx, %edx, 1, 1

SYM_FUNC_START(_objc_msgForward)
	KOBJRT_LANDING_PAD
	JUMP_IF_NIL %rdi, 1f
	jmp	kobjrt_msg_unhandled
1:	RETURN_NIL 0
SYM_FUNC_END(_objc_msgForward)

SYM_FUNC_START(_objc_msgForward_stret)
	KOBJRT_LANDING_PAD
	JUMP_IF_NIL %rsi, 1f
	jmp	kobjrt_msg_unhandled
1:	RETURN_NIL 1
SYM_FUNC_END(_objc_msgForward_stret)

.macro UNPACK_TYPED_SEND self
	mov	TYPED_CLASS(\self), %r10
	mov	TYPED_SELECTOR(\self), %rax
	mov	TYPED_RECEIVER(\self), \self
	jmp	kobjrt_msg_slow
.endm

SYM_FUNC_START(kobjrt_msg_typed)
	KOBJRT_LANDING_PAD
	test	%rsi, %rsi
	js	1f
	UNPACK_TYPED_SEND %rdi
1:	UNPACK_TYPED_SEND %rsi
SYM_FUNC_END(kobjrt_msg_typed)

/* A bucket holds what is in r11 in place of a method. */
SYM_FUNC_START_LOCAL(kobjrt_msg_stub)
	cmp	$STUB_UNHANDLED_LOW_BYTE, %r11b
	je	kobjrt_msg_unhandled
	test	$CHAIN_TAG, %r11b
	jz	kobjrt_msg_miss
	lea	CHAIN_TO_RAW_LINK(%r11), %rsi
	jmp	kobjrt_call_link
SYM_FUNC_END(kobjrt_msg_stub)

SYM_FUNC_START_LOCAL(kobjrt_msg_miss)
	xor	%eax, %eax
	jmp	kobjrt_msg_slow
SYM_FUNC_END(kobjrt_msg_miss)

/* Call the function of the link in rsi, whatever its kCFI type. */
SYM_FUNC_START(kobjrt_jump_to_link)
	KOBJRT_LANDING_PAD
	mov	LINK_FUNCTION(%rsi), %r11
	mov	LINK_CONTEXT(%rsi), %rsi
	AIM_AT_IMP
	JMP_NOSPEC r11
SYM_FUNC_END(kobjrt_jump_to_link)

.macro LOAD_ARGUMENTS frame
	mov	FRAME_REGS + 0*8(\frame), %rdi
	mov	FRAME_REGS + 1*8(\frame), %rsi
	mov	FRAME_REGS + 2*8(\frame), %rdx
	mov	FRAME_REGS + 3*8(\frame), %rcx
	mov	FRAME_REGS + 4*8(\frame), %r8
	mov	FRAME_REGS + 5*8(\frame), %r9
.endm

.macro ENTER_DISPATCH
	push	%rbp
	mov	%rsp, %rbp
	sub	$FRAME_SIZE_ALIGNED, %rsp
	mov	%rdi, FRAME_REGS + 0*8(%rsp)
	mov	%rsi, FRAME_REGS + 1*8(%rsp)
	mov	%rdx, FRAME_REGS + 2*8(%rsp)
	mov	%rcx, FRAME_REGS + 3*8(%rsp)
	mov	%r8,  FRAME_REGS + 4*8(%rsp)
	mov	%r9,  FRAME_REGS + 5*8(%rsp)
	lea	2*8(%rbp), %r11
	mov	%r11, FRAME_STACK(%rsp)
	mov	%rsp, %rdi
.endm

.macro LEAVE_DISPATCH
	test	%rax, %rax
	jz	1f

	LOAD_ARGUMENTS %rsp
	leave
	mov	%rax, %r11
	AIM_AT_IMP
	JMP_NOSPEC r11

1:	mov	FRAME_RESULT + 0*8(%rsp), %rax
	mov	FRAME_RESULT + 1*8(%rsp), %rdx
	leave
	RET
.endm

/* rax has the sender's declaration, or NULL. */
SYM_FUNC_START_LOCAL(kobjrt_msg_slow)
	ENTER_DISPATCH
	mov	%rax, %rsi
	mov	%r10, %rdx
	call	kobjrt_dispatch
	LEAVE_DISPATCH
SYM_FUNC_END(kobjrt_msg_slow)

SYM_FUNC_START_LOCAL(kobjrt_msg_unhandled)
	ENTER_DISPATCH
	call	kobjrt_dispatch_unhandled
	LEAVE_DISPATCH
SYM_FUNC_END(kobjrt_msg_unhandled)

/* void kobjrt_frame_call(struct kobjrt_frame *frame, IMP imp, size_t stack_size) */
SYM_FUNC_START(kobjrt_frame_call)
	KOBJRT_LANDING_PAD
	push	%rbp
	mov	%rsp, %rbp
	push	%rdi
	mov	%rdi, %r10
	mov	%rsi, %r11

	sub	%rdx, %rsp
	mov	FRAME_STACK(%r10), %rsi
	jmp	2f
1:	mov	(%rsi, %rdx), %rax
	mov	%rax, (%rsp, %rdx)
2:	sub	$8, %rdx
	jae	1b

	LOAD_ARGUMENTS %r10
	AIM_AT_IMP
	CALL_NOSPEC r11

	mov	-8(%rbp), %r10
	mov	%rax, FRAME_RESULT + 0*8(%r10)
	mov	%rdx, FRAME_RESULT + 1*8(%r10)
	leave
	RET
SYM_FUNC_END(kobjrt_frame_call)
