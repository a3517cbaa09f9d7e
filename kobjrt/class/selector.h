/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_CLASS_SELECTOR_H
#define _KOBJRT_CLASS_SELECTOR_H

#include <kobjrt/object.h>

#include "lib/name.h"

/*
 * What the runtime itself sends. These are registered first, so are constants.
 * is_resolvable() relies on the order of the four steps of forwarding.
 */
#define KOBJRT_BUILTIN_SELECTORS(X)					\
	X(load, "load")							\
	X(initialize, "initialize")					\
	X(resolve_instance, "resolveInstanceMethod:")			\
	X(resolve_class, "resolveClassMethod:")				\
	X(forwarding_target, "forwardingTargetForSelector:")		\
	X(method_signature, "methodSignatureForSelector:")		\
	X(forward_invocation, "forwardInvocation:")			\
	X(does_not_recognize, "doesNotRecognizeSelector:")		\
	X(alloc, "alloc")						\
	X(alloc_with_zone, "allocWithZone:")				\
	X(init, "init")							\
	X(retain, "retain")						\
	X(release, "release")						\
	X(autorelease, "autorelease")					\
	X(copy, "copy")							\
	X(copy_with_zone, "copyWithZone:")				\
	X(mutable_copy_with_zone, "mutableCopyWithZone:")		\
	X(dealloc, "dealloc")						\
	X(cxx_destruct, ".cxx_destruct")				\
	X(class, "class")

#define KOBJRT_SELECTOR_NUMBER(token, name) KOBJRT_SELECTOR_##token,
enum { KOBJRT_SELECTOR_NONE, KOBJRT_BUILTIN_SELECTORS(KOBJRT_SELECTOR_NUMBER) };

/* Consecutive selectors fall into consecutive buckets. */
#define KOBJRT_SEL_STRIDE	sizeof(struct bucket_t)
#define KOBJRT_SEL(token)	((SEL)(KOBJRT_SELECTOR_##token * KOBJRT_SEL_STRIDE))

/* What a SEL stands for. It is never freed. */
struct kobjrt_selector_info {
	struct kobjrt_name name;
	SEL sel;
	bool is_permanent;			/* its registration can no longer fail */
	struct hlist_head declarations;		/* see declaration.c */
};

struct kobjrt_selector_info *kobjrt_selector_find(const char *name);
struct kobjrt_selector_info *kobjrt_selector_get(const char *name);
struct kobjrt_selector_info *kobjrt_selector_info(SEL sel);
const char *kobjrt_selector_label(SEL sel);

int kobjrt_selector_init(void);
void kobjrt_selector_exit(void);

#endif /* _KOBJRT_CLASS_SELECTOR_H */
