// SPDX-License-Identifier: GPL-2.0-only
/*
 * Running hooks that take an invocation: as links of a chain, or without one.
 *
 * Until a hooked selector has its chain, the cache has its method under a second key, so
 * each send misses and comes here to search for one hook after another.
 */

#include <kobjrt/unwind.h>

#include "class/declaration.h"
#include "class/shadow.h"
#include "dispatch/forward.h"
#include "dispatch/intercept.h"
#include "dispatch/lookup.h"
#include "lib/stack.h"

/* A hop that passes a hook takes up stack, so it counts for more, unless the hook is optional. */
#define HOOKED_HOP (KOBJRT_MAX_FORWARDING_HOPS / KOBJRT_MAX_FORWARDING_DEPTH)

/* One send in one hook. */
struct hook_call {
	struct kobjrt_invocation send;
	const struct kobjrt_route *route;
	id receiver;
	const struct kobjrt_link *link;		/* NULL without a chain; then the rest is used */
	u64 rank;
	u16 hops;
	bool is_costly;				/* it is inside a hook that is not optional */
};

static bool is_runtimes_own(Method method)
{
	return method && !rcu_access_pointer(method->gate) &&
	       kobjrt_pair(method->cls)->image->module == THIS_MODULE;
}

static __always_inline bool applies(const struct kobjrt_hook_spec *spec, Class cls, Method method)
{
	if (!spec->sel && is_runtimes_own(method))
		return false;
	/* A subclass's method answers before the search reaches the hooked class. */
	if (spec->cls && method && !kobjrt_class_descends(spec->cls, method->cls))
		return false;
	return !spec->kind || kobjrt_class_descends(cls, spec->kind);
}

/* Whether a hook on the way from @cls to @method gets the send, if it wants to. */
bool kobjrt_hook_applies(const struct kobjrt_hook *hook, Class cls, Method method)
{
	return applies(&hook->spec, cls, method);
}

/* Returns false if @hook has been detached, or filters the send out. */
static __always_inline bool enter_hook(struct kobjrt_hook *hook, const struct kobjrt_route *route)
{
	const struct kobjrt_hook_spec *spec = &hook->spec;

	if (!kobjrt_hook_enter(hook))
		return false;
	if (!spec->wants)
		return true;
	scoped_guard(rcu)
		if (spec->wants(spec->data, route->real, route->sel))
			return true;
	kobjrt_hook_leave(hook);
	return false;
}

/* Enter the first hook below @rank that gets the send. */
static struct kobjrt_hook *enter_below(const struct kobjrt_route *route, u64 rank)
{
	struct kobjrt_hook *hook;

	guard(rcu)();
	for (; (hook = kobjrt_hook_below(route->cls, route->sel, rank)); rank = hook->rank)
		if (applies(&hook->spec, route->cls, route->method) && enter_hook(hook, route))
			break;
	return hook;
}

/* Leave @previous, unless it is NULL, and enter the hook after it. Under RCU. */
struct kobjrt_hook *kobjrt_hook_enter_next(const struct kobjrt_route *route,
					   struct kobjrt_hook *previous)
{
	if (!previous)
		return enter_below(route, KOBJRT_RANK_TOP);
	kobjrt_hook_leave(previous);
	return enter_below(route, previous->rank);
}

/* This decides what is cached, so it does not trust the cache for the method. */
bool kobjrt_is_hooked(Class cls, SEL sel)
{
	struct kobjrt_route route = { .sel = sel, .cls = cls, .real = kobjrt_unshadowed(cls) };
	struct kobjrt_hook *hook;

	guard(rcu)();
	if (!kobjrt_hook_below(cls, sel, KOBJRT_RANK_TOP))
		return false;
	route.method = kobjrt_method_find(cls, sel);
	hook = enter_below(&route, KOBJRT_RANK_TOP);
	if (hook)
		kobjrt_hook_leave(hook);
	return hook;
}

/* Returns true if the send is to go on without @hook, and false if it has failed. */
static noinline bool handle_low_stack(struct kobjrt_hook *hook, const struct kobjrt_route *route)
{
	if (hook->spec.skipped) {
		hook->spec.skipped(hook->spec.data, route->real, route->sel);
		return true;
	}
	pr_err_ratelimited(KOBJRT_METHOD_FMT ": only %lu bytes of stack are left for hook %llu of %s; is there a cycle?\n",
			   KOBJRT_METHOD_ARGS(route->real, route->sel), kobjrt_get_free_stack(),
			   kobjrt_hook_number(hook), kobjrt_image_name(hook->image));
	return false;
}

/*
 * Run @hook, which has been entered, and leave it. @frame has the result of a send that
 * nobody handles. Returns false if the send is to go on without it.
 */
static __always_inline bool run_handler(struct kobjrt_hook *hook, struct hook_call *call,
					struct kobjrt_frame *frame,
					const struct kobjrt_selector *typed)
{
	const struct kobjrt_hook_spec *spec = &hook->spec;
	struct kobjrt_undo undo;
	bool is_skipped = false;

	call->send.obj.base.isa = (unsigned long)kobjrt_class(NSForwardedInvocation);
	call->send.signature = call->route->signature;
	call->send.frame = frame;
	call->send.typed = typed;
	call->send.is_hooked = true;

	/* Revocation cannot recurse by itself, and must not fail a send that would have worked. */
	if (unlikely(kobjrt_get_free_stack() <
		     (spec->skipped ? KOBJRT_STACK_FOR_OPTIONAL_HOOK : KOBJRT_STACK_FOR_HOOK)) &&
	    spec->priority != KOBJRT_HOOK_OUTERMOST) {
		is_skipped = handle_low_stack(hook, call->route);
	} else {
		kobjrt_undo_push(&undo, kobjrt_hook_undo_enter, hook);
		spec->handler(spec->data, &call->send);
		kobjrt_undo_pop(&undo);
	}
	kobjrt_hook_leave(hook);
	return !is_skipped;
}

/*
 * Run the hook of @link, or else the next link. @frame has the arguments and the result
 * of a send that nobody handles. The caller has a reference to the chain.
 */
void kobjrt_intercept_link(struct kobjrt_frame *frame, const struct kobjrt_link *link)
{
	struct kobjrt_chain *chain = link->chain;
	struct hook_call call = {
		.route = &chain->route,
		.receiver = (id)frame->regs[0],
		.link = link,
	};

	if (likely(enter_hook(link->hook, &chain->route))) {
		if (likely(run_handler(link->hook, &call, frame,
				       kobjrt_link_get_declaration(link))))
			return;
	} else if (!READ_ONCE(chain->is_retired) && !in_nmi()) {
		kobjrt_cache_invalidate(&kobjrt_rw(chain->route.cls)->cache, chain->route.sel);
		/* If that was the last hook, the next send is a hit. */
		kobjrt_lookup_uncached(chain->route.cls, chain->route.sel);
	}
	kobjrt_frame_call_link(frame, call.receiver, link + KOBJRT_LINK_STRIDE);
}

/* Tell the optional hooks from @link on that the send skips them. Returns the link after them. */
const struct kobjrt_link *kobjrt_skip_optional_links(const struct kobjrt_link *link)
{
	/* Only Tasks RCU keeps the chain, so nothing here may sleep, on PREEMPT_RT either. */
	guard(preempt)();
	for (; link->hook && link->hook->spec.skipped; link += KOBJRT_LINK_STRIDE) {
		if (!kobjrt_hook_enter(link->hook))
			continue;
		handle_low_stack(link->hook, &link->chain->route);
		kobjrt_hook_leave(link->hook);
	}
	return link;
}

/* Run the hooks below the one of @outer. Returns false if the send is to go to its method. */
static __always_inline bool run_hooks_below(const struct hook_call *outer,
					    struct kobjrt_frame *frame)
{
	struct hook_call call = {
		.route = outer->route,
		.receiver = outer->receiver,
		.rank = outer->rank,
		.hops = outer->hops,
	};
	struct kobjrt_hook *hook;

	while ((hook = enter_below(call.route, call.rank))) {
		call.rank = hook->rank;
		call.is_costly = outer->is_costly || !hook->spec.skipped;
		kobjrt_frame_set_unhandled(frame, outer->send.typed, call.route->signature);
		if (run_handler(hook, &call, frame, outer->send.typed))
			return true;
	}
	return false;
}

static struct kobjrt_signature *declared_signature(const struct kobjrt_route *route,
						   const struct kobjrt_selector *typed)
{
	const struct kobjrt_selector *declared;

	guard(rcu)();
	declared = typed ?: kobjrt_declaration_find(route->cls, route->sel);
	return declared ? declared->signature : NULL;
}

static bool find_method(struct kobjrt_route *route, const struct kobjrt_selector *typed)
{
	route->method = kobjrt_lookup_method(route->cls, route->sel);
	/* A resolver may add it. */
	if (!route->method && kobjrt_lookup(route->cls, route->sel) != kobjrt_stub_unhandled)
		route->method = kobjrt_lookup_method(route->cls, route->sel);
	route->signature = route->method ? READ_ONCE(route->method->signature) :
					   declared_signature(route, typed);
	return route->signature;
}

/* Returns false if no hook has taken the send. Otherwise its result is in @frame. */
noinline bool kobjrt_intercept(struct kobjrt_frame *frame, Class cls,
			       const struct kobjrt_selector *typed, unsigned int hops)
{
	struct kobjrt_route route = {
		.sel = kobjrt_frame_address(frame)->sel,
		.cls = cls,
		.real = kobjrt_unshadowed(cls),
	};
	struct hook_call start = {
		.send.typed = typed,
		.route = &route,
		.receiver = kobjrt_frame_address(frame)->receiver,
		.rank = KOBJRT_RANK_TOP,
		.hops = hops,
	};

	/* Hooked sends leave this behind. Others must not fill the cache with methods. */
	if (kobjrt_cache_get(cls, kobjrt_hooked_key(route.sel)) == kobjrt_stub_miss &&
	    !(kobjrt_class_is_loaded(cls) && kobjrt_is_hooked(cls, route.sel)))
		return false;
	return find_method(&route, typed) && run_hooks_below(&start, frame);
}

/* Restore the receiver and the selector in @frame; a hook may have modified them. */
static __always_inline void restore_message_header(struct kobjrt_frame *frame,
						   const struct hook_call *call)
{
	struct kobjrt_address *header;

	header = (void *)&frame->regs[call->route->signature->arguments[0].word];
	header->receiver = call->receiver;
	header->sel = call->route->sel;
}

static __always_inline void go_on(const struct hook_call *from, struct kobjrt_frame *frame)
{
	const struct kobjrt_route *route = from->route;
	IMP imp;

	restore_message_header(frame, from);
	if (!run_hooks_below(from, frame)) {
		imp = kobjrt_dispatch_hooked(frame, route->cls, from->send.typed,
					     from->hops + (from->is_costly ? HOOKED_HOP : 0));
		if (imp)
			kobjrt_frame_call(frame, imp, route->signature->stack_size);
	}
	memcpy(from->send.frame->result, frame->result, sizeof(frame->result));
}

static noinline void go_on_in_registers(const struct hook_call *from)
{
	struct kobjrt_frame frame = *from->send.frame;

	go_on(from, &frame);
}

/* What follows may write to its arguments, and this hook may use them again. */
static noinline void go_on_with_copy(const struct hook_call *from)
{
	unsigned long memory[KOBJRT_MAX_ARGUMENT_MEMORY / sizeof(long)];
	struct kobjrt_frame frame = *from->send.frame;

	kobjrt_frame_detach(&frame, from->send.frame, from->send.signature, memory);
	go_on(from, &frame);
}

/* The same, in less stack, which each further hook multiplies. */
static noinline void go_on_with_small_copy(const struct hook_call *from)
{
	unsigned long memory[KOBJRT_FRAME_REGS];
	struct kobjrt_frame frame = *from->send.frame;

	kobjrt_frame_detach(&frame, from->send.frame, from->send.signature, memory);
	go_on(from, &frame);
}

static const struct hook_call *to_hook_call(const struct kobjrt_invocation *send)
{
	if (likely(!kobjrt_is_nil(send) && send->is_hooked))
		return container_of(send, struct hook_call, send);
	pr_err_ratelimited("that invocation is not the one that a hook was given\n");
	return NULL;
}

/**
 * kobjrt_hook_next() - from a hook, call the next hook or else the method
 * @send: what the hook was given; its result is replaced
 *
 * The arguments are those that @send has now, but the receiver and the selector stay
 * the sender's. If there is no method the message is forwarded as usual. A hook may do
 * this any number of times.
 *
 * Context: That of the hook.
 */
void kobjrt_hook_next(struct kobjrt_invocation *send)
{
	const struct hook_call *call = to_hook_call(send);

	if (!call)
		return;
	if (likely(call->link))
		kobjrt_frame_call_link(send->frame, call->receiver,
				       call->link + KOBJRT_LINK_STRIDE);
	else if (likely(!send->signature->memory_size))
		go_on_in_registers(call);
	else if (send->signature->memory_size <= KOBJRT_FRAME_REGS * sizeof(long))
		go_on_with_small_copy(call);
	else
		go_on_with_copy(call);
}
EXPORT_SYMBOL_GPL(kobjrt_hook_next);

/**
 * kobjrt_hook_start() - get the class at which the search of a hooked send starts
 * @send: what the hook was given
 *
 * Context: That of the hook.
 * Return: The receiver's class, or for a super send one of its superclasses.
 */
Class kobjrt_hook_start(const struct kobjrt_invocation *send)
{
	const struct hook_call *call = to_hook_call(send);

	return call ? call->route->real : Nil;
}
EXPORT_SYMBOL_GPL(kobjrt_hook_start);

/**
 * kobjrt_hook_fail() - give a hooked send an error for its result
 * @send: what the hook was given
 * @err: a negative errno
 *
 * A selector that is declared to return an errno or a pointer gets @err, and any other
 * its default. So -ENODEV makes it look like a send to nil.
 *
 * Context: That of the hook, while the receiver is alive.
 */
void kobjrt_hook_fail(struct kobjrt_invocation *send, int err)
{
	const struct hook_call *call = to_hook_call(send);
	int flags;

	if (!call)
		return;
	restore_message_header(send->frame, call);
	kobjrt_frame_set_unhandled(send->frame, send->typed, send->signature);
	flags = send->typed ? send->typed->flags :
			      kobjrt_selector_flags(call->route->real, call->route->sel);
	if (flags > 0 && flags & (KOBJRT_RETURNS_ERRNO | KOBJRT_RETURNS_POINTER))
		send->frame->result[0] = (long)err;
}
EXPORT_SYMBOL_GPL(kobjrt_hook_fail);
