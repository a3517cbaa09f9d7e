/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_FRAME_H
#define _KOBJRT_FRAME_H

#include <kobjrt/selector.h>

#include "callconv.h"

/* A send that the assembly has stopped on its way to the method. */
struct kobjrt_frame {
	unsigned long regs[KOBJRT_FRAME_REGS];
	unsigned long *stack;		/* the arguments that got no register */
	unsigned long result[2];
};

/* What every message starts with. */
struct kobjrt_address {
	id receiver;
	SEL sel;
};

static inline struct kobjrt_address *kobjrt_frame_address(struct kobjrt_frame *frame)
{
	return (void *)&frame->regs[kobjrt_receiver_reg(frame->regs)];
}

/* Both result registers. */
struct kobjrt_result {
	unsigned long low, high;
};

static __always_inline struct kobjrt_result kobjrt_frame_get_result(struct kobjrt_frame *frame)
{
	return (struct kobjrt_result){ frame->result[0], frame->result[1] };
}

/* In arch/. */
struct kobjrt_result kobjrt_jump_to_link(id self, const struct kobjrt_link *link,
					 KOBJRT_REGISTER_PARAMETERS);
void kobjrt_msg_typed(void);
void kobjrt_frame_call(struct kobjrt_frame *frame, IMP imp, size_t stack_size);

/* Called from there. */
struct kobjrt_result kobjrt_call_link(id self, const struct kobjrt_link *link,
				      KOBJRT_REGISTER_PARAMETERS);
struct kobjrt_result kobjrt_call_next_link(id self, const struct kobjrt_link *link,
					   KOBJRT_REGISTER_PARAMETERS);
IMP kobjrt_dispatch(struct kobjrt_frame *frame, const struct kobjrt_selector *typed, Class cls);
IMP kobjrt_dispatch_unhandled(struct kobjrt_frame *frame);

#endif /* _KOBJRT_FRAME_H */
