// SPDX-License-Identifier: GPL-2.0-only
/*
 * How much stack is left. The kernel does not tell a module where its interrupt stacks
 * are, but each CPU's stay where they are, so the highest stack pointer that has been
 * seen on one stands in for its top.
 */

#include <linux/percpu.h>

#include "lib/stack.h"

/* x86 has several stacks for in_nmi(), such as that of #DB, less than THREAD_SIZE apart. */
#define NMI_STACK_SIZE		(IS_ENABLED(CONFIG_X86) ? THREAD_SIZE / 2 : THREAD_SIZE)

/* What is taken to be free below the top. */
#define IRQ_STACK_BUDGET	(THREAD_SIZE * 3 / 4)
#define NMI_STACK_BUDGET	(THREAD_SIZE * 7 / 16)

static DEFINE_PER_CPU(unsigned long, irq_stack_top);
static DEFINE_PER_CPU(unsigned long, nmi_stack_top);

/* In bytes: exact on a task's stack, and an estimate on any other. Any context. */
unsigned long kobjrt_get_free_stack(void)
{
	unsigned long __percpu *top = in_nmi() ? &nmi_stack_top : &irq_stack_top;
	unsigned long budget = in_nmi() ? NMI_STACK_BUDGET : IRQ_STACK_BUDGET;
	unsigned long used, free = kobjrt_get_free_task_stack();

	if (free < THREAD_SIZE)
		return free;

	used = this_cpu_read(*top) - current_stack_pointer;
	if (used >= (in_nmi() ? NMI_STACK_SIZE : THREAD_SIZE)) {
		this_cpu_write(*top, current_stack_pointer);
		used = 0;
	}
	return budget - min(used, budget);
}
