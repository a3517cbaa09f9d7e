// SPDX-License-Identifier: GPL-2.0-only
/* From a class and a selector to a method, by way of the cache. */

#include "class/events.h"
#include "class/gate.h"
#include "dispatch/intercept.h"
#include "dispatch/lookup.h"
#include "lib/scope.h"

BOOL send_resolve(Class self, SEL _cmd, SEL sel) KOBJRT_ALIAS(objc_msgSend);

static IMP search(Class cls, SEL sel)
{
	struct kobjrt_code code = {};
	Method method;

	rcu_read_lock();
	/* If the method falls vacant just now, there is another answer. */
	while (!code.imp && (method = kobjrt_method_find(cls, sel)))
		code = kobjrt_method_code(method);
	rcu_read_unlock();

	if (!code.imp || code.imp == _objc_msgForward || code.imp == _objc_msgForward_stret)
		return kobjrt_stub_unhandled;
	return code.image ? kobjrt_stub_gated : code.imp;
}

struct resolution {
	struct kobjrt_scope scope;
	Class cls;
	SEL sel;
};

/* A resolver may well ask whether its class responds to the very selector. */
static bool is_reentered(struct resolution *resolution)
{
	struct kobjrt_scope *scope = &resolution->scope;

	if (scope->depth > KOBJRT_MAX_FORWARDING_DEPTH)
		return true;
	while ((scope = scope->outer)) {
		struct resolution *outer = container_of(scope, typeof(*outer), scope);

		if (outer->cls == resolution->cls && outer->sel == resolution->sel)
			return true;
	}
	return false;
}

/* The runtime's own questions about a missing method are not messages to resolve. */
static bool is_resolvable(SEL sel)
{
	return sel < KOBJRT_SEL(resolve_instance) || sel > KOBJRT_SEL(does_not_recognize);
}

/* Let @cls add a method for @sel. Returns false if it wants to, and cannot be asked. */
static bool resolve(Class cls, SEL sel)
{
	SEL ask = kobjrt_is_meta(cls) ? KOBJRT_SEL(resolve_class) : KOBJRT_SEL(resolve_instance);
	struct resolution resolution = { .cls = cls, .sel = sel };
	struct kobjrt_class_pair *pair = kobjrt_pair(cls);
	bool asked;

	if (!is_resolvable(sel) || !kobjrt_method_is_clients(pair->meta_rw.cls, ask))
		return true;
	if (in_nmi())
		return false;

	kobjrt_scope_enter(&resolution.scope, KOBJRT_SCOPE_RESOLVER);
	asked = !is_reentered(&resolution);
	if (asked) {
		BOOL answer = send_resolve(pair->rw.cls, ask, sel);

		trace_kobjrt_resolve(cls, sel, answer);
	}
	kobjrt_scope_leave(&resolution.scope);
	return asked;
}

IMP kobjrt_lookup_uncached(Class cls, SEL sel)
{
	struct kobjrt_cache_writer *cache;
	u32 generation, resolved;
	SEL key = sel;
	IMP imp;

	if (!kobjrt_class_is_loaded(cls))
		return kobjrt_stub_unhandled;

	cache = &kobjrt_rw(cls)->cache;
	atomic_long_inc(&cache->misses);
	trace_kobjrt_cache_miss(cls, sel);
	generation = kobjrt_cache_generation(cache);
	if (kobjrt_any_hooks() && kobjrt_is_hooked(cls, sel))
		key = kobjrt_hooked_key(sel);
	imp = search(cls, sel);
	/* The resolver has had its turn. */
	if (key != sel && imp == kobjrt_stub_unhandled && kobjrt_cache_get(cls, key) == imp)
		return imp;
	if (imp == kobjrt_stub_unhandled) {
		/* Neither answer may be cached. */
		if (!kobjrt_selector_info(sel) || !resolve(cls, sel))
			return imp;
		resolved = kobjrt_cache_generation(cache);
		imp = search(cls, sel);
		/* One that tried and failed is to be asked again. One may have added a hook. */
		if (imp != kobjrt_stub_unhandled && !kobjrt_any_hooks())
			generation = resolved;
	}
	kobjrt_cache_fill(cache, key, imp, generation);
	return imp;
}

BOOL __class_respondsToSelector(Class cls, SEL sel)
{
	return kobjrt_lookup(cls, sel) != kobjrt_stub_unhandled;
}
EXPORT_SYMBOL_GPL(__class_respondsToSelector);

static Method find_method(Class cls, SEL sel)
{
	Method method;

	rcu_read_lock();
	method = kobjrt_method_find(cls, sel);
	rcu_read_unlock();
	return method;
}

Method kobjrt_lookup_method_uncached(Class cls, SEL sel)
{
	struct kobjrt_cache_writer *cache;
	u32 generation;
	Method method;

	if (!kobjrt_class_is_loaded(cls))
		return NULL;

	cache = &kobjrt_rw(cls)->cache;
	generation = kobjrt_cache_generation(cache);
	method = find_method(cls, sel);
	if (method)
		kobjrt_cache_fill(cache, kobjrt_method_key(sel), method, generation);
	return method;
}

/* The signature of the method that a send would find, or NULL. */
struct kobjrt_signature *kobjrt_lookup_signature(Class cls, SEL sel)
{
	Method method;

	/* Unhandled may be a method whose IMP is _objc_msgForward. */
	if (kobjrt_lookup(cls, sel) != kobjrt_stub_unhandled)
		method = kobjrt_lookup_method(cls, sel);
	else
		method = kobjrt_class_is_loaded(cls) ? find_method(cls, sel) : NULL;
	return method ? READ_ONCE(method->signature) : NULL;
}

/**
 * class_getInstanceMethod() - find a method that a class has or inherits
 * @cls: the class
 * @sel: the selector
 *
 * Context: Any context. May run the class's resolver.
 * Return: The method, which may be an ancestor's and lasts as long as @cls, or NULL.
 */
Method class_getInstanceMethod(Class cls, SEL sel)
{
	Method method;

	if (!kobjrt_class_is_loaded(cls))
		return NULL;

	method = find_method(cls, sel);
	if (!method && kobjrt_lookup(cls, sel) != kobjrt_stub_unhandled)
		method = find_method(cls, sel);
	return method;
}
EXPORT_SYMBOL_GPL(class_getInstanceMethod);

/**
 * class_getClassMethod() - find a class method that a class has or inherits
 * @cls: the class or its metaclass
 * @sel: the selector
 *
 * Context: Any context. May run the class's resolver.
 * Return: As class_getInstanceMethod().
 */
Method class_getClassMethod(Class cls, SEL sel)
{
	if (!kobjrt_class_is_loaded(cls))
		return NULL;
	return class_getInstanceMethod(kobjrt_pair(cls)->meta_rw.cls, sel);
}
EXPORT_SYMBOL_GPL(class_getClassMethod);

IMP __class_getMethodImplementation(Class cls, SEL sel, struct module *caller)
{
	IMP imp;

	if (kobjrt_is_nil(cls) || !sel)
		return NULL;

	imp = kobjrt_lookup(cls, sel);
	if (imp == kobjrt_stub_gated)
		return __method_getImplementation(class_getInstanceMethod(cls, sel), caller);
	return imp == kobjrt_stub_unhandled ? (IMP)_objc_msgForward : imp;
}
EXPORT_SYMBOL_GPL(__class_getMethodImplementation);

IMP __class_getMethodImplementation_stret(Class cls, SEL sel, struct module *caller)
{
	IMP imp = __class_getMethodImplementation(cls, sel, caller);

	return imp == _objc_msgForward ? (IMP)_objc_msgForward_stret : imp;
}
EXPORT_SYMBOL_GPL(__class_getMethodImplementation_stret);
