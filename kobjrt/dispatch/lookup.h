/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_LOOKUP_H
#define _KOBJRT_LOOKUP_H

#include "class/chain.h"
#include "class/method.h"

IMP kobjrt_lookup_uncached(Class cls, SEL sel);

/* A method to jump to, kobjrt_stub_gated or kobjrt_stub_unhandled. Any context. */
static __always_inline IMP kobjrt_lookup(Class cls, SEL sel)
{
	IMP imp = kobjrt_cache_get(cls, sel);

	if (unlikely(kobjrt_is_chain(imp)))
		return kobjrt_imp_to_chain(imp)->imp;
	return likely(imp != kobjrt_stub_miss) ? imp : kobjrt_lookup_uncached(cls, sel);
}

Method kobjrt_lookup_method_uncached(Class cls, SEL sel);
struct kobjrt_signature *kobjrt_lookup_signature(Class cls, SEL sel);

/* The Method, or NULL, for sends that need more than its IMP. Runs no resolver. */
static __always_inline Method kobjrt_lookup_method(Class cls, SEL sel)
{
	void *method = kobjrt_cache_get(cls, kobjrt_method_key(sel));

	return likely(method != kobjrt_stub_miss) ? method :
						    kobjrt_lookup_method_uncached(cls, sel);
}

#endif /* _KOBJRT_LOOKUP_H */
