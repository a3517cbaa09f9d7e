// SPDX-License-Identifier: GPL-2.0-only
/* Signatures and invocations as objects: their lifetime, and Foundation's names. */

#include "dispatch/forward.h"
#include "object/method_list.h"
#include "object/object.h"

static struct kobjrt_invocation *create(struct kobjrt_signature *sig,
					const struct kobjrt_invocation *model, gfp_t gfp)
{
	Class cls = kobjrt_class(NSInvocation);
	struct kobjrt_invocation *invocation;
	size_t extra;

	if (kobjrt_is_nil(sig))
		return ERR_PTR(-EINVAL);
	extra = kobjrt_invocation_extra_size(sig);
	invocation = (void *)(gfpflags_allow_blocking(gfp) ? kobjrt_object_create(cls, extra, gfp) :
			      kobjrt_object_create_anywhere(cls, extra));
	if (!IS_ERR(invocation))
		kobjrt_invocation_init(invocation, sig, model);
	return invocation;
}

/**
 * kobjrt_invocation_new() - make an invocation whose arguments are all zero
 * @sig: its signature
 * @gfp: how to allocate
 *
 * Context: Whatever @gfp allows.
 * Return: The invocation, for kobjrt_invocation_release(), or an ERR_PTR().
 */
struct kobjrt_invocation *kobjrt_invocation_new(struct kobjrt_signature *sig, gfp_t gfp)
{
	return create(sig, NULL, gfp);
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_new);

/**
 * kobjrt_invocation_keep() - copy an invocation, to use it after forwarding ends
 * @invocation: the invocation
 * @gfp: how to allocate
 *
 * The copy retains its target and the arguments that are encoded as objects. What
 * other pointers lead to is the caller's to keep alive.
 *
 * Context: Whatever @gfp allows.
 * Return: The copy, for kobjrt_invocation_release(), or an ERR_PTR().
 */
struct kobjrt_invocation *kobjrt_invocation_keep(const struct kobjrt_invocation *invocation,
						 gfp_t gfp)
{
	struct kobjrt_invocation *copy;

	copy = create(kobjrt_invocation_signature(invocation), invocation, gfp);
	if (!IS_ERR(copy))
		kobjrt_invocation_retain_arguments(copy, true);
	return copy;
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_keep);

/**
 * kobjrt_invocation_release() - drop a reference to an invocation
 * @invocation: the invocation, NULL or an ERR_PTR()
 *
 * Context: Any context.
 */
void kobjrt_invocation_release(struct kobjrt_invocation *invocation)
{
	objc_release((id)invocation);
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_release);

static id or_nil(void *obj)
{
	return IS_ERR(obj) ? nil : obj;
}

static id no_instance(id self, SEL _cmd)
{
	pr_err_ratelimited("a %s is made from a signature, not with +alloc\n",
			   kobjrt_class_label((Class)self));
	return nil;
}

static id signature_with_types(id self, SEL _cmd, const char *types)
{
	return or_nil(kobjrt_signature_get(types));
}

static unsigned long signature_count(struct kobjrt_signature *self, SEL _cmd)
{
	return self->count;
}

static const char *signature_argument_type(struct kobjrt_signature *self, SEL _cmd,
					   unsigned long index)
{
	return kobjrt_signature_argument_type(self, min(index, UINT_MAX));
}

static const char *signature_result_type(struct kobjrt_signature *self, SEL _cmd)
{
	return kobjrt_signature_result_type(self);
}

static unsigned long signature_result_size(struct kobjrt_signature *self, SEL _cmd)
{
	return self->result.type.size;
}

static const struct method_list_t signature_methods =
	METHOD_LIST(METHOD("retain", "@@:", kobjrt_root_self),
		    METHOD("release", "v@:", kobjrt_root_nothing),
		    METHOD("numberOfArguments", "Q@:", signature_count),
		    METHOD("getArgumentTypeAtIndex:", "r*@:Q", signature_argument_type),
		    METHOD("methodReturnType", "r*@:", signature_result_type),
		    METHOD("methodReturnLength", "Q@:", signature_result_size));

static const struct method_list_t signature_class_methods =
	METHOD_LIST(METHOD("alloc", "@@:", no_instance),
		    METHOD("signatureWithObjCTypes:", "@@:r*", signature_with_types));

static void invocation_dealloc(struct kobjrt_invocation *self, SEL _cmd)
{
	if (self->signature)
		kobjrt_invocation_retain_arguments(self, false);
	object_dispose((id)self);
}

static id invocation_new(id self, SEL _cmd, struct kobjrt_signature *sig)
{
	return or_nil(kobjrt_invocation_new(sig, GFP_KERNEL));
}

static id invocation_keep(struct kobjrt_invocation *self, SEL _cmd)
{
	return or_nil(kobjrt_invocation_keep(self, GFP_ATOMIC));
}

static struct kobjrt_signature *invocation_signature(struct kobjrt_invocation *self, SEL _cmd)
{
	return self->signature;
}

static id invocation_target(struct kobjrt_invocation *self, SEL _cmd)
{
	return kobjrt_invocation_target(self);
}

static void invocation_set_target(struct kobjrt_invocation *self, SEL _cmd, id target)
{
	kobjrt_invocation_set_target(self, target);
}

static SEL invocation_selector(struct kobjrt_invocation *self, SEL _cmd)
{
	return kobjrt_invocation_selector(self);
}

static void invocation_set_selector(struct kobjrt_invocation *self, SEL _cmd, SEL sel)
{
	kobjrt_invocation_set_selector(self, sel);
}

static void invocation_get_argument(struct kobjrt_invocation *self, SEL _cmd, void *value,
				    unsigned long index)
{
	index = min(index, UINT_MAX);
	kobjrt_invocation_get_argument(self, index, value,
				       kobjrt_signature_argument_size(self->signature, index));
}

static void invocation_set_argument(struct kobjrt_invocation *self, SEL _cmd, void *value,
				    unsigned long index)
{
	index = min(index, UINT_MAX);
	kobjrt_invocation_set_argument(self, index, value,
				       kobjrt_signature_argument_size(self->signature, index));
}

static void invocation_get_result(struct kobjrt_invocation *self, SEL _cmd, void *value)
{
	kobjrt_invocation_get_result(self, value, self->signature->result.type.size);
}

static void invocation_set_result(struct kobjrt_invocation *self, SEL _cmd, void *value)
{
	kobjrt_invocation_set_result(self, value, self->signature->result.type.size);
}

static void invocation_invoke(struct kobjrt_invocation *self, SEL _cmd)
{
	kobjrt_invocation_invoke(self, kobjrt_invocation_target(self));
}

static void invocation_invoke_with(struct kobjrt_invocation *self, SEL _cmd, id target)
{
	kobjrt_invocation_set_target(self, target);
	kobjrt_invocation_invoke(self, target);
}

static void invocation_retain_arguments(struct kobjrt_invocation *self, SEL _cmd)
{
	kobjrt_invocation_retain_arguments(self, true);
}

static const struct method_list_t invocation_methods =
	METHOD_LIST(METHOD("dealloc", "v@:", invocation_dealloc),
		    METHOD("copy", "@@:", invocation_keep),
		    METHOD("methodSignature", "@@:", invocation_signature),
		    METHOD("target", "@@:", invocation_target),
		    METHOD("setTarget:", "v@:@", invocation_set_target),
		    METHOD("selector", ":@:", invocation_selector),
		    METHOD("setSelector:", "v@::", invocation_set_selector),
		    METHOD("getArgument:atIndex:", "v@:^vq", invocation_get_argument),
		    METHOD("setArgument:atIndex:", "v@:^vq", invocation_set_argument),
		    METHOD("getReturnValue:", "v@:^v", invocation_get_result),
		    METHOD("setReturnValue:", "v@:^v", invocation_set_result),
		    METHOD("invoke", "v@:", invocation_invoke),
		    METHOD("invokeWithTarget:", "v@:@", invocation_invoke_with),
		    METHOD("retainArguments", "v@:", invocation_retain_arguments));

static const struct method_list_t invocation_class_methods =
	METHOD_LIST(METHOD("alloc", "@@:", no_instance),
		    METHOD("newWithMethodSignature:", "@@:@", invocation_new));

/* Like a block on the stack, it cannot be kept; what -retain returns can. */
static const struct method_list_t forwarded_methods =
	METHOD_LIST(METHOD("retain", "@@:", invocation_keep),
		    METHOD("release", "v@:", kobjrt_root_nothing),
		    METHOD("autorelease", "@@:", kobjrt_root_self),
		    METHOD("retainArguments", "v@:", kobjrt_root_nothing));

__KOBJRT_DEFINE_CLASS(NSMethodSignature, kobjrt_class(NSObject), sizeof(struct kobjrt_object),
		      WITH(instance.methods, &signature_methods),
		      WITH(meta.methods, &signature_class_methods));
KOBJRT_EXPORT_CLASS(NSMethodSignature);

__KOBJRT_DEFINE_CLASS(NSInvocation, kobjrt_class(NSObject), sizeof(struct kobjrt_object),
		      KOBJRT_CLASS_FLAGS(KOBJRT_ATOMIC_DEALLOC),
		      WITH(instance.methods, &invocation_methods),
		      WITH(meta.methods, &invocation_class_methods));
KOBJRT_EXPORT_CLASS(NSInvocation);

__KOBJRT_DEFINE_CLASS(NSForwardedInvocation, kobjrt_class(NSInvocation),
		      sizeof(struct kobjrt_invocation),
		      WITH(instance.methods, &forwarded_methods));

KOBJRT_MODULE_CLASSES(NSMethodSignature, NSInvocation, NSForwardedInvocation);
