/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What happens to a message that finds no method. A class takes part by
 * defining methods for the selectors below, which are tried in this order. They
 * run in the sender's context.
 */
#ifndef _KOBJRT_FORWARDING_H
#define _KOBJRT_FORWARDING_H

#include <kobjrt/object.h>

/* How often one message may change hands, and how deeply invocations may nest. */
#define KOBJRT_MAX_FORWARDING_HOPS	64
#define KOBJRT_MAX_FORWARDING_DEPTH	8

/* A parsed type encoding. It lasts as long as the runtime. */
struct kobjrt_signature;
/* A message with its arguments and its result. */
struct kobjrt_invocation;

/* 1. A class method that may call class_addMethod(). Not sent in NMI. */
KOBJRT_SELECTOR_NAMED(KOBJRT_META(NSObject), kobjrt_resolve_instance_method,
		      "resolveInstanceMethod:", KOBJRT_ATOMIC, bool, false, SEL, sel);
KOBJRT_SELECTOR_NAMED(KOBJRT_META(NSObject), kobjrt_resolve_class_method,
		      "resolveClassMethod:", KOBJRT_ATOMIC, bool, false, SEL, sel);

/* 2. Another object to send the message to, which the receiver keeps alive; or NULL. */
KOBJRT_SELECTOR_NAMED(NSObject, kobjrt_forwarding_target, "forwardingTargetForSelector:",
		      KOBJRT_ATOMIC, struct kobjrt_object *, NULL, SEL, sel);

/*
 * 3. The message as an invocation, unless there is no signature for it. The root
 * classes know that of every method and of every typed selector.
 */
KOBJRT_SELECTOR_NAMED(NSObject, kobjrt_method_signature, "methodSignatureForSelector:",
		      KOBJRT_ATOMIC, struct kobjrt_signature *, NULL, SEL, sel);
KOBJRT_SELECTOR_NAMED_VOID(NSObject, kobjrt_forward_invocation, "forwardInvocation:",
			   KOBJRT_ATOMIC, struct kobjrt_invocation *, invocation);

/* 4. The root classes log the class and the selector. */
KOBJRT_SELECTOR_NAMED_VOID(NSObject, kobjrt_does_not_recognize, "doesNotRecognizeSelector:",
			   KOBJRT_ATOMIC, SEL, sel);

/* To Objective-C, and to objc_retain(), the two structs are instances of these. */
__KOBJRT_DECLARE_OPAQUE(NSMethodSignature, struct kobjrt_signature, NSObject);
__KOBJRT_DECLARE_OPAQUE(NSInvocation, struct kobjrt_invocation, NSObject);

struct kobjrt_signature *kobjrt_signature_get(const char *types);
unsigned int kobjrt_signature_count(const struct kobjrt_signature *sig);
const char *kobjrt_signature_argument_type(const struct kobjrt_signature *sig,
					   unsigned int index);
const char *kobjrt_signature_result_type(const struct kobjrt_signature *sig);
enum kobjrt_type_kind kobjrt_signature_argument_kind(const struct kobjrt_signature *sig,
						     unsigned int index);
enum kobjrt_type_kind kobjrt_signature_result_kind(const struct kobjrt_signature *sig);
size_t kobjrt_signature_argument_size(const struct kobjrt_signature *sig, unsigned int index);
size_t kobjrt_signature_result_size(const struct kobjrt_signature *sig);

struct kobjrt_invocation *kobjrt_invocation_new(struct kobjrt_signature *sig, gfp_t gfp);
struct kobjrt_invocation *kobjrt_invocation_keep(const struct kobjrt_invocation *invocation,
						 gfp_t gfp);
void kobjrt_invocation_release(struct kobjrt_invocation *invocation);
struct kobjrt_signature *kobjrt_invocation_signature(const struct kobjrt_invocation *invocation);
id kobjrt_invocation_target(const struct kobjrt_invocation *invocation);
void kobjrt_invocation_set_target(struct kobjrt_invocation *invocation, id target);
SEL kobjrt_invocation_selector(const struct kobjrt_invocation *invocation);
void kobjrt_invocation_set_selector(struct kobjrt_invocation *invocation, SEL sel);
const void *kobjrt_invocation_argument(const struct kobjrt_invocation *invocation,
				       unsigned int index);
const void *kobjrt_invocation_result(const struct kobjrt_invocation *invocation);
int kobjrt_invocation_get_argument(const struct kobjrt_invocation *invocation,
				   unsigned int index, void *value, size_t size);
int kobjrt_invocation_set_argument(struct kobjrt_invocation *invocation,
				   unsigned int index, const void *value, size_t size);
int kobjrt_invocation_get_result(const struct kobjrt_invocation *invocation,
				 void *value, size_t size);
int kobjrt_invocation_set_result(struct kobjrt_invocation *invocation,
				 const void *value, size_t size);
int kobjrt_invocation_invoke(struct kobjrt_invocation *invocation, id target);

#endif /* _KOBJRT_FORWARDING_H */
