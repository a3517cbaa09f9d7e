/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_STACK_H
#define _KOBJRT_STACK_H

#include <linux/sched/task_stack.h>

/* The bytes that are left of the task's stack; THREAD_SIZE or more on any other stack. */
static __always_inline unsigned long kobjrt_get_free_task_stack(void)
{
	return current_stack_pointer - (unsigned long)task_stack_page(current);
}

unsigned long kobjrt_get_free_stack(void);

#endif /* _KOBJRT_STACK_H */
