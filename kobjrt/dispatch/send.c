// SPDX-License-Identifier: GPL-2.0-only
/* The sends that the cache alone cannot answer. */

#include <kobjrt/unwind.h>

#include "class/events.h"
#include "class/gate.h"
#include "dispatch/forward.h"
#include "dispatch/intercept.h"
#include "dispatch/lookup.h"

/* Assembly cannot export symbols with CONFIG_MODVERSIONS. */
EXPORT_SYMBOL_GPL(objc_msgSend);
EXPORT_SYMBOL_GPL(objc_msgSend_stret);
EXPORT_SYMBOL_GPL(objc_msgSendSuper);
EXPORT_SYMBOL_GPL(objc_msgSendSuper_stret);
EXPORT_SYMBOL_GPL(objc_msgSendSuper2);
EXPORT_SYMBOL_GPL(objc_msgSendSuper2_stret);
EXPORT_SYMBOL_GPL(_objc_msgForward);
EXPORT_SYMBOL_GPL(_objc_msgForward_stret);
EXPORT_SYMBOL_GPL(kobjrt_msg_typed);

id kobjrt_root_forwarding_target(id self, SEL _cmd, SEL sel)
{
	return nil;
}

static inline void leave_image(void *image)
{
	kobjrt_census_leave(((struct kobjrt_image *)image)->calls);
}

/* Returns false if @method is not behind a gate, or no longer. See gate.c. */
static __always_inline bool call_gated(struct kobjrt_frame *frame, Method method)
{
	struct kobjrt_undo undo;
	struct kobjrt_code code;

	if (!method)
		return false;

	rcu_read_lock();
	code = kobjrt_method_code(method);
	if (code.image)
		kobjrt_census_enter(code.image->calls);
	rcu_read_unlock();
	if (!code.image)
		return false;

	kobjrt_undo_push(&undo, leave_image, code.image);
	kobjrt_frame_call(frame, code.imp, READ_ONCE(method->signature)->stack_size);
	kobjrt_undo_pop(&undo);
	leave_image(code.image);
	return true;
}

/* The object that the receiver of @to would rather have the message, or nil. */
static __always_inline id forwarding_target(const struct kobjrt_address *to)
{
	SEL ask = KOBJRT_SEL(forwarding_target);
	Class cls = __kobjrt_class_of(to->receiver);
	IMP imp = kobjrt_cache_get(cls, ask);
	id (*method)(id self, SEL _cmd, SEL sel) = imp;
	id target;

	if (likely(kobjrt_can_call(imp, kobjrt_root_forwarding_target)))
		target = method(to->receiver, ask, to->sel);
	else if (class_respondsToSelector(cls, ask))
		target = send_with(to->receiver, ask, to->sel);
	else
		return nil;
	return kobjrt_is_nil(target) || target == to->receiver ? nil : target;
}

/* Pass the message on once. Returns what the new receiver has for it, or NULL. */
static __always_inline IMP hop(struct kobjrt_frame *frame, struct kobjrt_address *to,
			       const struct kobjrt_selector *typed)
{
	id target = forwarding_target(to);

	if (unlikely(!target)) {
		kobjrt_forward(frame, typed);
		return NULL;
	}
	if (trace_kobjrt_forward_target_enabled())
		trace_kobjrt_forward_target(__kobjrt_class_of(to->receiver), to->sel,
					    __kobjrt_class_of(target));
	to->receiver = target;
	return kobjrt_cache_get(__kobjrt_class_of(target), to->sel);
}

/*
 * Carry on from @imp, which is what the cache of @cls had, until it is no stub. The send
 * has been forwarded @hops times, and with @past_hooks has been through the hooks of @cls.
 */
static noinline IMP settle(struct kobjrt_frame *frame, Class cls,
			   const struct kobjrt_selector *typed, IMP imp, unsigned int hops,
			   bool past_hooks)
{
	struct kobjrt_address *to = kobjrt_frame_address(frame);

	if (imp == kobjrt_stub_gated && call_gated(frame, kobjrt_lookup_method(cls, to->sel)))
		return NULL;

	/* This may have interrupted an invalidation, so it cannot wait for the cache. */
	while (kobjrt_is_stub(imp)) {
		/* A chain has its class's declaration, which a forwarded send need not share. */
		if (kobjrt_is_chain(imp) && !(typed && hops)) {
			kobjrt_frame_call_link(frame, to->receiver,
					       kobjrt_imp_to_chain(imp)->links + !typed);
			return NULL;
		} else if (imp != kobjrt_stub_unhandled) {
			if (kobjrt_any_hooks() && !past_hooks &&
			    kobjrt_intercept(frame, cls, typed, hops))
				return NULL;
			imp = kobjrt_lookup_uncached(cls, to->sel);
			if (imp == kobjrt_stub_gated &&
			    call_gated(frame, kobjrt_lookup_method_uncached(cls, to->sel)))
				return NULL;
		} else if (hops++ < KOBJRT_MAX_FORWARDING_HOPS) {
			imp = hop(frame, to, typed);
			cls = imp ? __kobjrt_class_of(to->receiver) : Nil;
			past_hooks = false;
		} else {
			kobjrt_forward_cycle(frame, typed);
			return NULL;
		}
	}
	return imp;
}

/* kobjrt_dispatch() for a send that has been through its hooks. */
IMP kobjrt_dispatch_hooked(struct kobjrt_frame *frame, Class cls,
			   const struct kobjrt_selector *typed, unsigned int hops)
{
	IMP imp = kobjrt_cache_get(cls, kobjrt_hooked_key(kobjrt_frame_address(frame)->sel));

	return kobjrt_is_stub(imp) ? settle(frame, cls, typed, imp, hops, true) : imp;
}

static __always_inline IMP dispatch_unhandled(struct kobjrt_frame *frame,
					      const struct kobjrt_selector *typed)
{
	struct kobjrt_address *to = kobjrt_frame_address(frame);
	IMP imp = hop(frame, to, typed);

	if (unlikely(kobjrt_is_stub(imp)))
		return settle(frame, __kobjrt_class_of(to->receiver), typed, imp, 1, false);
	return imp;
}

/* kobjrt_dispatch() for a raw send that is known to have no method. */
notrace IMP kobjrt_dispatch_unhandled(struct kobjrt_frame *frame)
{
	return dispatch_unhandled(frame, NULL);
}

/*
 * @typed is the sender's declaration, if it has one, and @cls is where the search
 * starts. Returns the method to jump to with the registers of @frame, or NULL to
 * return the result in @frame.
 */
IMP kobjrt_dispatch(struct kobjrt_frame *frame, const struct kobjrt_selector *typed, Class cls)
{
	IMP imp = kobjrt_cache_get(cls, kobjrt_frame_address(frame)->sel);

	if (imp == kobjrt_stub_unhandled)
		return dispatch_unhandled(frame, typed);
	return kobjrt_is_stub(imp) ? settle(frame, cls, typed, imp, 0, false) : imp;
}
