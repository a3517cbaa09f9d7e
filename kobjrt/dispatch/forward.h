/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_FORWARD_H
#define _KOBJRT_FORWARD_H

#include <kobjrt/forwarding.h>

#include "class/shadow.h"
#include "class/signature.h"
#include "dispatch/frame.h"

struct kobjrt_invocation {
	struct kobjrt_object obj;
	struct kobjrt_signature *signature;
	/* The sender's own while it is being forwarded; else it follows this. */
	struct kobjrt_frame *frame;
	const struct kobjrt_selector *typed;
	bool retains_arguments;
	bool is_hooked;			/* it is part of what intercept.c keeps */
};

/* What is left of an embedded object after its dealloc. */
__KOBJRT_DECLARE_OPAQUE(kobjrt_husk, struct kobjrt_object, NSObject);

static inline bool kobjrt_is_husk(id obj)
{
	Class cls = kobjrt_is_nil(obj) ? Nil : __kobjrt_class_of(obj);

	return cls && kobjrt_unshadowed(cls) == kobjrt_class(kobjrt_husk);
}

/* The class of an invocation that is on the sender's stack. */
__KOBJRT_DECLARE_OPAQUE(NSForwardedInvocation, struct kobjrt_invocation, NSInvocation);

void *send_with(id self, SEL sel, void *argument) KOBJRT_ALIAS(objc_msgSend);

/* Where the result of the send in @frame goes. */
static inline void *kobjrt_frame_result(struct kobjrt_frame *frame,
					const struct kobjrt_signature *sig)
{
	return kobjrt_is_large(&sig->result) ? (void *)frame->regs[KOBJRT_RESULT_REG] :
					       frame->result;
}

void *kobjrt_frame_detach(struct kobjrt_frame *to, struct kobjrt_frame *from,
			  const struct kobjrt_signature *sig, void *memory);
void kobjrt_frame_set_unhandled(struct kobjrt_frame *frame, const struct kobjrt_selector *typed,
				const struct kobjrt_signature *sig);
void kobjrt_forward(struct kobjrt_frame *frame, const struct kobjrt_selector *typed);
void kobjrt_forward_cycle(struct kobjrt_frame *frame, const struct kobjrt_selector *typed);
void kobjrt_forward_exit(void);

size_t kobjrt_invocation_extra_size(const struct kobjrt_signature *sig);
void kobjrt_invocation_init(struct kobjrt_invocation *invocation, struct kobjrt_signature *sig,
			    const struct kobjrt_invocation *model);
void kobjrt_invocation_retain_arguments(struct kobjrt_invocation *invocation, bool retain);

/* What the root classes do. */
id kobjrt_root_forwarding_target(id self, SEL _cmd, SEL sel);
struct kobjrt_signature *kobjrt_root_method_signature(id self, SEL _cmd, SEL sel);
void kobjrt_root_forward_invocation(id self, SEL _cmd, struct kobjrt_invocation *invocation);
void kobjrt_root_does_not_recognize(id self, SEL _cmd, SEL sel);

#endif /* _KOBJRT_FORWARD_H */
