/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_DISPATCH_SIGNATURE_H
#define _KOBJRT_DISPATCH_SIGNATURE_H

#include "dispatch/lookup.h"

/*
 * kobjrt_lookup_signature() for a @sel that usually has a method. The Method is in the cache
 * even if @sel is hooked, as an observed setter is, whereas the IMP would take a search.
 */
static __always_inline struct kobjrt_signature *kobjrt_get_method_signature(Class cls, SEL sel)
{
	Method method = kobjrt_lookup_method(cls, sel);

	return likely(method) ? READ_ONCE(method->signature) : kobjrt_lookup_signature(cls, sel);
}

#endif /* _KOBJRT_DISPATCH_SIGNATURE_H */
