// SPDX-License-Identifier: GPL-2.0-only
/*
 * Running an interceptor chain; see class/chain.h.
 *
 * Each function here takes the receiver, a link and every other argument register, and
 * returns both result registers. So one function serves all signatures that have nothing
 * in memory, and passes the arguments on without moving them. What is rare is in functions
 * of its own, reached by tail calls, so that the common paths save few registers.
 */

#include <kobjrt/unwind.h>

#include "dispatch/intercept.h"
#include "dispatch/revocation.h"
#include "lib/stack.h"

/* Like any thunk, these are not what somebody who traces functions wants to see. */
#define DEFINE_LINK_FUNCTION(name)					\
	static noinline __noclone notrace struct kobjrt_result		\
	name(id self, const struct kobjrt_link *link, KOBJRT_REGISTER_PARAMETERS)

#define DEFINE_INLINE_LINK_FUNCTION(name)				\
	static __always_inline struct kobjrt_result			\
	name(id self, const struct kobjrt_link *link, KOBJRT_REGISTER_PARAMETERS)

static __always_inline struct kobjrt_result
call_function(id self, const struct kobjrt_link *link, const void *context,
	      KOBJRT_REGISTER_PARAMETERS)
{
	struct kobjrt_result (*function)(id self, const void *context, KOBJRT_REGISTER_PARAMETERS);

	/* This prototype is not the function's, so kCFI would trap. */
	if (KOBJRT_HAS_KCFI)
		return kobjrt_jump_to_link(self, link, KOBJRT_REGISTER_ARGUMENTS);
	function = link->function;
	return function(self, context, KOBJRT_REGISTER_ARGUMENTS);
}

#define call_method(self, link) \
	call_function(self, link, (link)->context, KOBJRT_REGISTER_ARGUMENTS)
#define call_typed_hook(self, link) call_function(self, link, link, KOBJRT_REGISTER_ARGUMENTS)

static inline void put_chain(void *chain)
{
	kobjrt_chain_put(chain);
}

/* The chain is out of date, so the method has to be looked up. */
DEFINE_LINK_FUNCTION(call_current_method)
{
	struct kobjrt_chain *chain = link->chain;
	struct kobjrt_frame frame = {
		.regs = { (long)self, (long)chain->route.sel, KOBJRT_REGISTER_ARGUMENTS },
	};
	struct kobjrt_undo undo;
	IMP imp;

	kobjrt_chain_get(chain);
	kobjrt_undo_push(&undo, put_chain, chain);
	imp = kobjrt_dispatch_hooked(&frame, chain->route.cls,
				     kobjrt_link_get_declaration(link), 0);
	if (imp)
		kobjrt_frame_call(&frame, imp, 0);
	kobjrt_undo_pop(&undo);
	kobjrt_chain_put(chain);
	return kobjrt_frame_get_result(&frame);
}

static inline void leave_module(void *calls)
{
	kobjrt_census_leave((struct kobjrt_census __percpu __force *)calls);
}

DEFINE_LINK_FUNCTION(call_counted_method)
{
	struct kobjrt_census __percpu *calls = (void __percpu __force *)link->data;
	struct kobjrt_result result;
	struct kobjrt_undo undo;

	/* Unloading retires the chain, and waits for a grace period before it reads the count. */
	rcu_read_lock_sched_notrace();
	if (unlikely(READ_ONCE(link->chain->is_retired))) {
		rcu_read_unlock_sched_notrace();
		return call_current_method(self, link, KOBJRT_REGISTER_ARGUMENTS);
	}
	kobjrt_census_enter(calls);
	rcu_read_unlock_sched_notrace();

	kobjrt_undo_push(&undo, leave_module, link->data);
	result = call_method(self, link);
	kobjrt_undo_pop(&undo);
	kobjrt_census_leave(calls);
	return result;
}

DEFINE_LINK_FUNCTION(call_handler_with_frame)
{
	struct kobjrt_chain *chain = link->chain;
	struct kobjrt_frame frame = {
		.regs = { (long)self, (long)chain->route.sel, KOBJRT_REGISTER_ARGUMENTS },
		.result = { chain->unhandled[link->is_raw][0], chain->unhandled[link->is_raw][1] },
	};
	struct kobjrt_undo undo;

	kobjrt_chain_get(chain);
	kobjrt_undo_push(&undo, put_chain, chain);
	kobjrt_intercept_link(&frame, link);
	kobjrt_undo_pop(&undo);
	kobjrt_chain_put(chain);
	return kobjrt_frame_get_result(&frame);
}

/* False in an interrupt too, where kobjrt_get_free_stack() has to estimate. */
static __always_inline bool has_task_stack_for_any_hook(void)
{
	return kobjrt_get_free_task_stack() - KOBJRT_STACK_FOR_OPTIONAL_HOOK <
	       THREAD_SIZE - KOBJRT_STACK_FOR_OPTIONAL_HOOK;
}

/* A skipped hook leaves no frame behind, or a recursive method would pay for it at each level. */
DEFINE_LINK_FUNCTION(call_handler_on_any_stack)
{
	if (kobjrt_get_free_stack() < KOBJRT_STACK_FOR_OPTIONAL_HOOK)
		link = kobjrt_skip_optional_links(link);
	if (!link->hook)
		return kobjrt_call_next_link(self, link, KOBJRT_REGISTER_ARGUMENTS);
	return call_handler_with_frame(self, link, KOBJRT_REGISTER_ARGUMENTS);
}

/* Any hook can be run like this, by its handler, or passed over if it has gone. */
DEFINE_LINK_FUNCTION(call_handler)
{
	if (unlikely(!has_task_stack_for_any_hook()))
		return call_handler_on_any_stack(self, link, KOBJRT_REGISTER_ARGUMENTS);
	return call_handler_with_frame(self, link, KOBJRT_REGISTER_ARGUMENTS);
}

/* These take and return the result, which the caller then need not save. */
static noinline __noclone notrace struct kobjrt_result notify_removers(struct kobjrt_result result)
{
	kobjrt_hook_notify_removers();
	return result;
}

static noinline __noclone notrace struct kobjrt_result free_chain(struct kobjrt_result result,
								  struct kobjrt_chain *chain)
{
	kobjrt_chain_free_later(chain);
	return result;
}

static noinline __noclone notrace struct kobjrt_result
leave_detached_hook(struct kobjrt_result result, struct kobjrt_chain *chain)
{
	kobjrt_hook_notify_removers();
	kobjrt_chain_put(chain);
	return result;
}

DEFINE_LINK_FUNCTION(skip_detached_hook)
{
	kobjrt_hook_leave(link->hook);
	return call_handler(self, link, KOBJRT_REGISTER_ARGUMENTS);
}

DEFINE_LINK_FUNCTION(call_hook)
{
	struct kobjrt_hook *hook = link->hook;
	struct kobjrt_result result;
	struct kobjrt_undo undo;

	if (unlikely(kobjrt_hook_count_call(hook, 1)))
		return skip_detached_hook(self, link, KOBJRT_REGISTER_ARGUMENTS);
	kobjrt_undo_push(&undo, kobjrt_hook_undo_enter, hook);
	result = call_typed_hook(self, link);
	kobjrt_undo_pop(&undo);
	if (unlikely(kobjrt_hook_count_call(hook, -1)))
		return notify_removers(result);
	return result;
}

static inline void leave_first_hook(void *data)
{
	const struct kobjrt_link *link = data;

	kobjrt_hook_leave(link->hook);
	kobjrt_chain_put(link->chain);
}

/* call_hook() with a reference to the chain, in one stack frame. */
DEFINE_INLINE_LINK_FUNCTION(run_first_hook)
{
	struct kobjrt_result result;
	struct kobjrt_undo undo;

	if (unlikely(kobjrt_hook_count_call(link->hook, 1)))
		return skip_detached_hook(self, link, KOBJRT_REGISTER_ARGUMENTS);
	kobjrt_chain_get(link->chain);
	kobjrt_undo_push(&undo, leave_first_hook, (void *)link);
	result = call_typed_hook(self, link);
	kobjrt_undo_pop(&undo);
	if (unlikely(kobjrt_hook_count_call(link->hook, -1)))
		return leave_detached_hook(result, link->chain);
	if (unlikely(atomic_dec_and_test(&link->chain->refs)))
		return free_chain(result, link->chain);
	return result;
}

/* In an interrupt, or with much of the task's stack in use. */
DEFINE_LINK_FUNCTION(call_first_hook_on_any_stack)
{
	if (kobjrt_get_free_stack() < KOBJRT_STACK_FOR_OPTIONAL_HOOK)
		return call_handler_on_any_stack(self, link, KOBJRT_REGISTER_ARGUMENTS);
	return run_first_hook(self, link, KOBJRT_REGISTER_ARGUMENTS);
}

DEFINE_LINK_FUNCTION(call_first_hook)
{
	if (unlikely(!has_task_stack_for_any_hook()))
		return call_first_hook_on_any_stack(self, link, KOBJRT_REGISTER_ARGUMENTS);
	return run_first_hook(self, link, KOBJRT_REGISTER_ARGUMENTS);
}

static noinline __noclone notrace struct kobjrt_result
release_revoked_object(struct kobjrt_result result, struct kobjrt_revocation *state)
{
	__kobjrt_object_put(state->obj, false);
	return result;
}

/* Without a reference, @state may be freed as soon as it has no caller. */
static __always_inline struct kobjrt_result leave_revocable(struct kobjrt_result result,
							    struct kobjrt_revocation *state)
{
	if (unlikely(xchg(&state->caller, 0) & KOBJRT_CALLER_HAS_REFERENCE))
		return release_revoked_object(result, state);
	return result;
}

static inline void undo_revocable(void *state)
{
	leave_revocable((struct kobjrt_result){}, state);
}

/* The object has a caller already, or is being revoked. */
DEFINE_LINK_FUNCTION(call_busy_revocable)
{
	struct kobjrt_revocation *state = link->data;

	if (READ_ONCE(state->caller) == (unsigned long)current &&
	    READ_ONCE(state->admission) == KOBJRT_OPEN)
		return kobjrt_call_next_link(self, link + KOBJRT_LINK_STRIDE,
					     KOBJRT_REGISTER_ARGUMENTS);
	return call_handler(self, link, KOBJRT_REGISTER_ARGUMENTS);
}

DEFINE_LINK_FUNCTION(call_revocable)
{
	struct kobjrt_revocation *state = link->data;
	struct kobjrt_result result;
	struct kobjrt_undo undo;
	unsigned long nobody = 0;

	/* The caller before the admission; pairs with kobjrt_mark_dying() in the revoker. */
	if (unlikely(!try_cmpxchg(&state->caller, &nobody, (unsigned long)current)))
		return call_busy_revocable(self, link, KOBJRT_REGISTER_ARGUMENTS);
	if (unlikely(READ_ONCE(state->admission) != KOBJRT_OPEN)) {
		/* The handler decides, and must not take this task for one that is inside. */
		smp_store_release(&state->caller, 0);
		return call_handler(self, link, KOBJRT_REGISTER_ARGUMENTS);
	}

	kobjrt_undo_push(&undo, undo_revocable, state);
	link += KOBJRT_LINK_STRIDE;
	if (likely(link->kind == KOBJRT_LINK_METHOD))
		result = call_method(self, link);
	else
		result = kobjrt_call_link(self, link, KOBJRT_REGISTER_ARGUMENTS);
	kobjrt_undo_pop(&undo);
	return leave_revocable(result, state);
}

/* Run @link, which no hook comes before, and those after it. */
noinline notrace struct kobjrt_result kobjrt_call_link(id self, const struct kobjrt_link *link,
						       KOBJRT_REGISTER_PARAMETERS)
{
	if (likely(link->kind == KOBJRT_LINK_COUNTED_METHOD))
		return call_counted_method(self, link, KOBJRT_REGISTER_ARGUMENTS);
	if (likely(link->kind == KOBJRT_LINK_REVOCATION))
		return call_revocable(self, link, KOBJRT_REGISTER_ARGUMENTS);
	if (likely(link->kind == KOBJRT_LINK_FIRST_HOOK))
		return call_first_hook(self, link, KOBJRT_REGISTER_ARGUMENTS);
	return call_handler(self, link, KOBJRT_REGISTER_ARGUMENTS);
}
EXPORT_SYMBOL_GPL(kobjrt_call_link);

/* The same for any link, with those first that follow a hook. */
noinline notrace struct kobjrt_result kobjrt_call_next_link(id self, const struct kobjrt_link *link,
							    KOBJRT_REGISTER_PARAMETERS)
{
	if (likely(link->kind == KOBJRT_LINK_METHOD))
		return call_method(self, link);
	if (likely(link->kind == KOBJRT_LINK_HOOK))
		return call_hook(self, link, KOBJRT_REGISTER_ARGUMENTS);
	return kobjrt_call_link(self, link, KOBJRT_REGISTER_ARGUMENTS);
}
EXPORT_SYMBOL_GPL(kobjrt_call_next_link);
