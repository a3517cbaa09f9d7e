/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_INTERCEPT_H
#define _KOBJRT_INTERCEPT_H

#include "class/chain.h"
#include "class/hook.h"
#include "dispatch/frame.h"

/* The free stack, in bytes, below which a send passes over a hook that it can do without. */
#define KOBJRT_STACK_FOR_OPTIONAL_HOOK	(THREAD_SIZE * 3 / 8)
/* Below this it fails at any other hook. What is left has to do for the log. */
#define KOBJRT_STACK_FOR_HOOK		(THREAD_SIZE * 3 / 16)

static inline bool kobjrt_any_hooks(void)
{
	return unlikely(READ_ONCE(kobjrt_hook_count));
}

/* The sender's declaration, as far as a chain knows it. */
static inline const struct kobjrt_selector *
kobjrt_link_get_declaration(const struct kobjrt_link *link)
{
	const struct kobjrt_selector *declaration = &link->chain->declaration;

	return !link->is_raw && declaration->sel ? declaration : NULL;
}

struct kobjrt_hook *kobjrt_hook_enter_next(const struct kobjrt_route *route,
					   struct kobjrt_hook *previous);

/* Each hook of a send, in order. Under RCU; the loop must run to its end. */
#define kobjrt_for_each_hook_of_send(hook, route) \
	for (hook = NULL; (hook = kobjrt_hook_enter_next(route, hook));)

static inline void kobjrt_hook_undo_enter(void *hook)
{
	kobjrt_hook_leave(hook);
}

bool kobjrt_hook_applies(const struct kobjrt_hook *hook, Class cls, Method method);
bool kobjrt_is_hooked(Class cls, SEL sel);
bool kobjrt_intercept(struct kobjrt_frame *frame, Class cls, const struct kobjrt_selector *typed,
		      unsigned int hops);
void kobjrt_intercept_link(struct kobjrt_frame *frame, const struct kobjrt_link *link);
const struct kobjrt_link *kobjrt_skip_optional_links(const struct kobjrt_link *link);
IMP kobjrt_dispatch_hooked(struct kobjrt_frame *frame, Class cls,
			   const struct kobjrt_selector *typed, unsigned int hops);

/* chain_build.c */
void kobjrt_chains_build(struct kobjrt_cache_writer *writer);

/* Run a chain from @link on, with the arguments of @frame, and leave the result there. */
static __always_inline void kobjrt_frame_call_link(struct kobjrt_frame *frame, id receiver,
						   const struct kobjrt_link *link)
{
	struct kobjrt_result result;

	result = kobjrt_call_next_link(receiver, link, KOBJRT_FRAME_ARGUMENTS(frame->regs));
	frame->result[0] = result.low;
	frame->result[1] = result.high;
}

#endif /* _KOBJRT_INTERCEPT_H */
