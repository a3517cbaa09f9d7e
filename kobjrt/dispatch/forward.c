// SPDX-License-Identifier: GPL-2.0-only
/* The last two steps for a message without a method: an invocation, or the log. */

#include "class/declaration.h"
#include "class/events.h"
#include "class/gate.h"
#include "dispatch/forward.h"
#include "dispatch/lookup.h"
#include "lib/block_cache.h"
#include "lib/scope.h"

struct forwarding {
	struct kobjrt_scope scope;
	/* The sender's declaration, while the receiver is being asked for a signature. */
	const struct kobjrt_selector *typed;
};

/* Instances of NSInvocation with one reference, and with no arguments or result in memory. */
static DEFINE_PER_CPU(struct kobjrt_block_cache, free_invocations);

/* Under RCU. */
static const struct kobjrt_selector *declaration_for(const struct kobjrt_address *to)
{
	Class cls = __kobjrt_class_of(to->receiver);

	return kobjrt_declaration_guess(kobjrt_class_is_loaded(cls) ? cls : Nil, to->sel);
}

static bool set_declared(struct kobjrt_frame *frame, const struct kobjrt_selector *declared)
{
	size_t size = declared->signature->result.type.size;

	if (size)
		memcpy(kobjrt_frame_result(frame, declared->signature), declared->unhandled, size);
	return declared->flags & KOBJRT_OPTIONAL;
}

/* Give @frame the result of a send that nobody handles. True if that is no error. */
static bool set_unhandled(struct kobjrt_frame *frame, const struct kobjrt_selector *typed)
{
	const struct kobjrt_selector *declared;

	memset(frame->result, 0, sizeof(frame->result));
	/* x86_64 returns the address of a result in memory. */
	if (kobjrt_receiver_reg(frame->regs))
		frame->result[0] = frame->regs[KOBJRT_RESULT_REG];

	if (typed)
		return set_declared(frame, typed);
	guard(rcu)();
	declared = declaration_for(kobjrt_frame_address(frame));
	if (declared && declared->flags & KOBJRT_RETURNS_ERRNO)
		return set_declared(frame, declared);
	return declared && declared->flags & KOBJRT_OPTIONAL;
}

/* The same for a send of the signature @sig. */
void kobjrt_frame_set_unhandled(struct kobjrt_frame *frame, const struct kobjrt_selector *typed,
				const struct kobjrt_signature *sig)
{
	set_unhandled(frame, typed);
	if (!typed && kobjrt_is_large(&sig->result))
		memset(kobjrt_frame_result(frame, sig), 0, sig->result.type.size);
}

static void complain(const struct kobjrt_address *to, const char *problem)
{
	pr_err_ratelimited(KOBJRT_METHOD_FMT ": %s\n",
			   KOBJRT_METHOD_ARGS(__kobjrt_class_of(to->receiver), to->sel), problem);
}

/* End a send that is going round in circles. */
void kobjrt_forward_cycle(struct kobjrt_frame *frame, const struct kobjrt_selector *typed)
{
	set_unhandled(frame, typed);
	complain(kobjrt_frame_address(frame), "forwarded too often; is there a cycle?");
}

/* The declaration of the typed send of @sel for which forwarding is asking, or NULL. */
static const struct kobjrt_selector *find_sender_declaration(SEL sel)
{
	struct kobjrt_scope *scope = kobjrt_scope_innermost(KOBJRT_SCOPE_FORWARDING);
	const struct kobjrt_selector *typed;

	if (!scope)
		return NULL;
	typed = container_of(scope, struct forwarding, scope)->typed;
	return typed && typed->sel == sel ? typed : NULL;
}

/* For a @sel without a method. @typed is the sender's declaration, or NULL. */
static struct kobjrt_signature *get_declared_signature(id obj, SEL sel,
						       const struct kobjrt_selector *typed)
{
	/* Unrelated classes may declare @sel differently, and a proxy is of none of them. */
	if (typed)
		return typed->signature;

	guard(rcu)();
	typed = declaration_for(&(struct kobjrt_address){ obj, sel });
	return typed ? typed->signature : NULL;
}

struct kobjrt_signature *kobjrt_root_method_signature(id self, SEL _cmd, SEL sel)
{
	return kobjrt_lookup_signature(__kobjrt_class_of(self), sel) ?:
	       get_declared_signature(self, sel, find_sender_declaration(sel));
}

void kobjrt_root_does_not_recognize(id self, SEL _cmd, SEL sel)
{
	complain(&(struct kobjrt_address){ self, sel }, "unrecognised selector");
}

/* Whether @obj has a method for @sel other than @root_default. */
static __always_inline bool overrides(id obj, SEL sel, IMP root_default)
{
	IMP imp = kobjrt_lookup(__kobjrt_class_of(obj), sel);

	return imp != kobjrt_stub_unhandled && imp != root_default;
}

static void not_recognized(id obj, SEL sel)
{
	trace_kobjrt_unrecognised(__kobjrt_class_of(obj), sel);
	if (overrides(obj, KOBJRT_SEL(does_not_recognize), kobjrt_root_does_not_recognize))
		send_with(obj, KOBJRT_SEL(does_not_recognize), sel);
	else
		kobjrt_root_does_not_recognize(obj, NULL, sel);
}

void kobjrt_root_forward_invocation(id self, SEL _cmd, struct kobjrt_invocation *invocation)
{
	if (invocation && !(invocation->typed && invocation->typed->flags & KOBJRT_OPTIONAL))
		not_recognized(self, kobjrt_invocation_selector(invocation));
}

/* A wrong signature would have the invocation write all over the sender's stack. */
static bool fits(const struct kobjrt_signature *sig, struct kobjrt_frame *frame,
		 const struct kobjrt_selector *typed)
{
	return sig->arguments[0].word == kobjrt_receiver_reg(frame->regs) &&
	       (!typed || kobjrt_signatures_agree(sig, typed->signature));
}

static bool is_objective_c(id obj, SEL sel)
{
	Method method = kobjrt_lookup_method(__kobjrt_class_of(obj), sel);

	guard(rcu)();
	return method && (kobjrt_method_code(method).image ?:
			  kobjrt_pair(method->cls)->image)->has_objective_c;
}

static bool has_only_registers(const struct kobjrt_signature *sig)
{
	return !sig->memory_size && !kobjrt_is_large(&sig->result);
}

/* As -copy, but without allocating if an earlier copy can be reused. */
static struct kobjrt_invocation *get_copy(struct kobjrt_invocation *invocation)
{
	struct kobjrt_invocation *copy = NULL;

	if (has_only_registers(invocation->signature))
		copy = kobjrt_block_cache_get(&free_invocations);
	if (!copy)
		return send_with((id)invocation, KOBJRT_SEL(copy), NULL);
	kobjrt_invocation_init(copy, invocation->signature, invocation);
	kobjrt_invocation_retain_arguments(copy, true);
	return copy;
}

/* Whether no other strong or weak reference, association or hook leads to @copy. */
static bool is_unshared(struct kobjrt_invocation *copy)
{
	/* The count before the isa; pairs with the release in __kobjrt_object_put(). */
	return atomic_read_acquire(&copy->obj.refs.refs) == 1 &&
	       READ_ONCE(copy->obj.base.isa) == (unsigned long)kobjrt_class(NSInvocation);
}

static void put_copy(struct kobjrt_invocation *copy)
{
	if (has_only_registers(copy->signature) && is_unshared(copy)) {
		kobjrt_invocation_retain_arguments(copy, false);
		if (kobjrt_block_cache_put(&free_invocations, copy))
			return;
	}
	objc_release((id)copy);
}

/*
 * Retaining an invocation that is on the stack gives a copy, but ARC retains every
 * argument and takes the result for the same object. So it gets the copy to begin with.
 */
static bool forward_copy(id receiver, struct kobjrt_invocation *invocation)
{
	struct kobjrt_invocation *copy = get_copy(invocation);

	if (!copy)
		return false;
	copy->typed = invocation->typed;
	send_with(receiver, KOBJRT_SEL(forward_invocation), copy);
	/* The sender's declaration may be unloaded while somebody keeps the copy. */
	copy->typed = NULL;
	kobjrt_invocation_set_result(invocation, kobjrt_invocation_result(copy),
				     invocation->signature->result.type.size);
	put_copy(copy);
	return true;
}

static struct kobjrt_signature *ask_for_signature(struct forwarding *forwarding,
						  const struct kobjrt_address *to,
						  const struct kobjrt_selector *typed)
{
	Class cls = __kobjrt_class_of(to->receiver);
	SEL ask = KOBJRT_SEL(method_signature);
	struct kobjrt_signature *sig;

	/* The cache has a stub if the selector is hooked. */
	if (kobjrt_cache_get(cls, ask) == kobjrt_root_method_signature)
		return kobjrt_lookup_signature(cls, to->sel) ?:
		       get_declared_signature(to->receiver, to->sel, typed);
	if (!overrides(to->receiver, ask, NULL))
		return NULL;
	forwarding->typed = typed;
	sig = send_with(to->receiver, ask, to->sel);
	forwarding->typed = NULL;
	return sig;
}

/* Returns false if the receiver has no use for an invocation. */
static bool forward_invocation(struct forwarding *forwarding, struct kobjrt_frame *frame,
			       const struct kobjrt_selector *typed)
{
	struct kobjrt_address to = *kobjrt_frame_address(frame);
	struct kobjrt_invocation invocation = {
		.obj.base.isa = (unsigned long)kobjrt_class(NSForwardedInvocation),
		.frame = frame,
		.typed = typed,
	};
	struct kobjrt_signature *sig;

	sig = ask_for_signature(forwarding, &to, typed);
	if (IS_ERR_OR_NULL(sig))
		return false;
	if (!fits(sig, frame, typed)) {
		complain(&to, "methodSignatureForSelector: gave the signature of something else");
		return true;
	}

	if (kobjrt_is_large(&sig->result))
		kobjrt_frame_set_unhandled(frame, typed, sig);
	invocation.signature = sig;
	trace_kobjrt_forward_invocation(__kobjrt_class_of(to.receiver), to.sel);
	if (is_objective_c(to.receiver, KOBJRT_SEL(forward_invocation)))
		return forward_copy(to.receiver, &invocation);
	send_with(to.receiver, KOBJRT_SEL(forward_invocation), &invocation);
	return true;
}

/* @frame has the result of a send that nobody handles. */
static void answer_as_nil(struct kobjrt_frame *frame, const struct kobjrt_selector *typed)
{
	if (typed ? typed->flags & (KOBJRT_RETURNS_ERRNO | KOBJRT_RETURNS_POINTER) :
		    (int)frame->result[0] == -EOPNOTSUPP && !kobjrt_receiver_reg(frame->regs))
		frame->result[0] = -ENODEV;
}

/* Leaves the result in @frame. */
void kobjrt_forward(struct kobjrt_frame *frame, const struct kobjrt_selector *typed)
{
	struct kobjrt_address to = *kobjrt_frame_address(frame);
	bool done = set_unhandled(frame, typed);
	bool forwards = overrides(to.receiver, KOBJRT_SEL(forward_invocation),
				  kobjrt_root_forward_invocation);
	struct forwarding forwarding = {};

	if (done && !forwards)
		return;
	if (unlikely(kobjrt_is_husk(to.receiver)))
		return answer_as_nil(frame, typed);

	kobjrt_scope_enter(&forwarding.scope, KOBJRT_SCOPE_FORWARDING);
	if (forwarding.scope.depth > KOBJRT_MAX_FORWARDING_DEPTH)
		kobjrt_forward_cycle(frame, typed);
	else if (!(forwards && forward_invocation(&forwarding, frame, typed)) && !done)
		not_recognized(to.receiver, to.sel);
	kobjrt_scope_leave(&forwarding.scope);
}

static void release_invocation(void *invocation)
{
	objc_release(invocation);
}

/* Before the runtime's own classes go, which waits for their instances. */
void kobjrt_forward_exit(void)
{
	kobjrt_block_cache_drain(&free_invocations, release_invocation);
}
