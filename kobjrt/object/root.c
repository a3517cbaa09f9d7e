// SPDX-License-Identifier: GPL-2.0-only
/*
 * The root classes. Their instance methods answer class messages too, so a class
 * method is needed only where a class does something else.
 */

#include <kobjrt/keyvalue.h>

#include "dispatch/forward.h"
#include "dispatch/lookup.h"
#include "object/method_list.h"
#include "object/object.h"

id send_objects(id self, SEL sel, id first, id second) KOBJRT_ALIAS(objc_msgSend);

id kobjrt_root_self(id self, SEL _cmd)
{
	return self;
}

void kobjrt_root_nothing(id self, SEL _cmd)
{
}

static id root_alloc_with_zone(id self, SEL _cmd, struct kobjrt_zone *zone)
{
	id obj = kobjrt_object_create((Class)self, 0, __kobjrt_zone_gfp(zone));

	return IS_ERR(obj) ? nil : obj;
}

static id root_alloc(id self, SEL _cmd)
{
	SEL sel = KOBJRT_SEL(alloc_with_zone);

	if (kobjrt_lookup(__kobjrt_class_of(self), sel) != root_alloc_with_zone)
		return send_objects(self, sel, NULL, nil);
	return class_createInstance((Class)self, 0);
}

static id root_new(id self, SEL _cmd)
{
	return kobjrt_send(kobjrt_send(self, KOBJRT_SEL(alloc)), KOBJRT_SEL(init));
}

static id root_retain(id self, SEL _cmd)
{
	__kobjrt_object_get(self);
	return self;
}

static void root_release(id self, SEL _cmd)
{
	__kobjrt_object_put(self, false);
}

static unsigned long root_retain_count(id self, SEL _cmd)
{
	int refs;

	if (object_isClass(self))
		return ULONG_MAX;
	refs = refcount_read(&kobjrt_counted(self)->refs);
	return kobjrt_refs_are_dying(refs) ? 0 : refs;
}

static void root_dealloc(id self, SEL _cmd)
{
	object_dispose(self);
}

static Class root_class(id self, SEL _cmd)
{
	return object_isClass(self) ? (Class)self : object_getClass(self);
}

static Class root_superclass(id self, SEL _cmd)
{
	return class_getSuperclass((Class)kobjrt_send(self, KOBJRT_SEL(class)));
}

static unsigned long root_hash(id self, SEL _cmd)
{
	return (unsigned long)self;
}

static BOOL root_is_equal(id self, SEL _cmd, id other)
{
	return self == other;
}

static BOOL root_is_kind_of(id self, SEL _cmd, Class cls)
{
	return kobjrt_is_kind_of(self, cls);
}

static BOOL root_is_member_of(id self, SEL _cmd, Class cls)
{
	if (object_isClass(self))
		return object_getClass(self) == cls;
	return (Class)kobjrt_send(self, KOBJRT_SEL(class)) == cls;
}

static BOOL root_is_subclass_of(id self, SEL _cmd, Class cls)
{
	return kobjrt_class_is_loaded(cls) && kobjrt_class_descends((Class)self, cls);
}

static BOOL root_responds(id self, SEL _cmd, SEL sel)
{
	return class_respondsToSelector(object_getClass(self), sel);
}

static BOOL root_conforms(id self, SEL _cmd, Protocol *protocol)
{
	return kobjrt_class_conforms(object_getClass(self), protocol);
}

static BOOL root_instances_respond(id self, SEL _cmd, SEL sel)
{
	return class_respondsToSelector((Class)self, sel);
}

/* Nothing would keep another module's method loaded, so for that this is a send. */
static IMP lasting_imp(Class cls, SEL sel)
{
	struct kobjrt_signature *sig = kobjrt_lookup_signature(cls, sel);
	IMP imp = kobjrt_lookup(cls, sel);

	if (!kobjrt_is_stub(imp))
		return imp;
	return sig && kobjrt_is_large(&sig->result) ? (IMP)objc_msgSend_stret : (IMP)objc_msgSend;
}

static IMP root_method_for(id self, SEL _cmd, SEL sel)
{
	return lasting_imp(object_getClass(self), sel);
}

static IMP root_instance_method_for(id self, SEL _cmd, SEL sel)
{
	return lasting_imp((Class)self, sel);
}

static BOOL root_resolve(id self, SEL _cmd, SEL sel)
{
	return NO;
}

int kobjrt_root_validate(id self, SEL _cmd, const struct kobjrt_property_info *property,
			 const union kobjrt_datum *value)
{
	return 0;
}

static BOOL root_is_proxy(id self, SEL _cmd)
{
	return kobjrt_is_kind_of(self, kobjrt_class(NSProxy));
}

/* More arguments, or a result in memory, would be taken from whatever is around. */
static id perform(id self, SEL sel, unsigned int count, id first, id second)
{
	struct kobjrt_signature *sig = kobjrt_root_method_signature(self, NULL, sel);

	if (!sig || (sig->count <= 2 + count && !kobjrt_is_large(&sig->result)))
		return send_objects(self, sel, first, second);

	pr_err_ratelimited(KOBJRT_METHOD_FMT " cannot be performed with %u object(s)\n",
			   KOBJRT_METHOD_ARGS(object_getClass(self), sel), count);
	return nil;
}

static id root_perform(id self, SEL _cmd, SEL sel)
{
	return perform(self, sel, 0, nil, nil);
}

static id root_perform_1(id self, SEL _cmd, SEL sel, id first)
{
	return perform(self, sel, 1, first, nil);
}

static id root_perform_2(id self, SEL _cmd, SEL sel, id first, id second)
{
	return perform(self, sel, 2, first, second);
}

static struct kobjrt_signature *root_instance_signature(id self, SEL _cmd, SEL sel)
{
	return kobjrt_lookup_signature((Class)self, sel);
}

#define COMMON_METHODS							\
	METHOD("init", "@@:", kobjrt_root_self),				\
	METHOD("self", "@@:", kobjrt_root_self),				\
	METHOD("retain", "@@:", root_retain),				\
	METHOD("release", "v@:", root_release),				\
	METHOD("autorelease", "@@:", kobjrt_root_autorelease),		\
	METHOD("retainCount", "Q@:", root_retain_count),		\
	METHOD("dealloc", "v@:", root_dealloc),				\
	METHOD("class", "#@:", root_class),				\
	METHOD("superclass", "#@:", root_superclass),			\
	METHOD("isProxy", "B@:", root_is_proxy),			\
	METHOD("performSelector:", "@@::", root_perform),		\
	METHOD("performSelector:withObject:", "@@::@", root_perform_1),	\
	METHOD("performSelector:withObject:withObject:", "@@::@@", root_perform_2), \
	METHOD("forwardingTargetForSelector:", "@@::", kobjrt_root_forwarding_target), \
	METHOD("methodSignatureForSelector:", "@@::", kobjrt_root_method_signature), \
	METHOD("forwardInvocation:", "v@:@", kobjrt_root_forward_invocation), \
	METHOD("doesNotRecognizeSelector:", "v@::", kobjrt_root_does_not_recognize), \
	METHOD("kobjrt_validate_value::", "i@:^v^v", kobjrt_root_validate), \
	METHOD("methodForSelector:", "^?@::", root_method_for),		\
	METHOD("hash", "Q@:", root_hash),				\
	METHOD("isEqual:", "B@:@", root_is_equal)

/* A proxy forwards these, but its class answers them. */
#define QUESTIONS							\
	METHOD("isKindOfClass:", "B@:#", root_is_kind_of),		\
	METHOD("isMemberOfClass:", "B@:#", root_is_member_of),		\
	METHOD("conformsToProtocol:", "B@:@", root_conforms),		\
	METHOD("respondsToSelector:", "B@::", root_responds)

#define CLASS_METHODS							\
	METHOD("initialize", "v@:", kobjrt_root_nothing),		\
	METHOD("alloc", "@@:", root_alloc),				\
	METHOD("allocWithZone:", "@@:^v", root_alloc_with_zone),	\
	METHOD("instanceMethodForSelector:", "^?@::", root_instance_method_for), \
	METHOD("new", "@@:", root_new),					\
	METHOD("retain", "@@:", kobjrt_root_self),			\
	METHOD("release", "v@:", kobjrt_root_nothing),			\
	METHOD("autorelease", "@@:", kobjrt_root_self),			\
	METHOD("copy", "@@:", kobjrt_root_self),			\
	METHOD("resolveInstanceMethod:", "B@::", root_resolve),		\
	METHOD("resolveClassMethod:", "B@::", root_resolve),		\
	METHOD("isSubclassOfClass:", "B@:#", root_is_subclass_of),	\
	METHOD("instanceMethodSignatureForSelector:", "@@::", root_instance_signature), \
	METHOD("instancesRespondToSelector:", "B@::", root_instances_respond)

static const struct method_list_t object_methods =
	METHOD_LIST(COMMON_METHODS, METHOD("copy", "@@:", kobjrt_root_copy), QUESTIONS);
static const struct method_list_t object_class_methods = METHOD_LIST(CLASS_METHODS);
static const struct method_list_t proxy_methods = METHOD_LIST(COMMON_METHODS);
static const struct method_list_t proxy_class_methods = METHOD_LIST(CLASS_METHODS, QUESTIONS);

__KOBJRT_DEFINE_CLASS(NSObject, Nil, 0, KOBJRT_CLASS_FLAGS(RO_ROOT | RO_COUNTED_ROOT),
		      WITH(instance.methods, &object_methods),
		      WITH(meta.methods, &object_class_methods));
KOBJRT_EXPORT_CLASS(NSObject);

__KOBJRT_DEFINE_CLASS(NSProxy, Nil, 0, KOBJRT_CLASS_FLAGS(RO_ROOT | RO_COUNTED_ROOT),
		      WITH(instance.methods, &proxy_methods),
		      WITH(meta.methods, &proxy_class_methods));
KOBJRT_EXPORT_CLASS(NSProxy);

KOBJRT_MODULE_CLASSES(NSObject, NSProxy);
