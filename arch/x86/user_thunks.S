/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel's retpolines, for the user-space benchmark in tests/native/ to link
 * the modules' code against. This is not part of any module.
 */

	.text
	.balign	64
	.globl	user_thunks
user_thunks:
/* In the order of the registers' numbers, 32 bytes apart, as in the kernel. */
.irp reg, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
	.globl	__x86_indirect_thunk_\reg
__x86_indirect_thunk_\reg:
	call	1f
	int3
1:	mov	%\reg, (%rsp)
	ret
	.balign	32, 0xcc
.endr

	.section .note.GNU-stack, "", @progbits
