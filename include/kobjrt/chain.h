/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What compiled code needs to know of interceptor chains. Nothing here is for clients;
 * kobjrt/class/chain.h explains the mechanism.
 */
#ifndef _KOBJRT_CHAIN_H
#define _KOBJRT_CHAIN_H

#include <kobjrt/types.h>

/* A cache holds a chain as the address of its first link plus this. */
#define KOBJRT_CHAIN_TAG	1

/* A chain has two interleaved sequences of links: for typed senders, and for raw ones. */
#define KOBJRT_LINK_STRIDE	2

/* One step of a chain. It never changes. */
struct kobjrt_link {
	IMP function;		/* a typed hook or the method */
	const void *context;	/* its second argument: this link, or the SEL */
	void *data;		/* the hook's, or the count of calls in the method's module */
	struct kobjrt_hook *hook;
	struct kobjrt_chain *chain;
	u8 kind;
	bool is_raw;
};

/*
 * Declare @name as @function, kobjrt_call_link or kobjrt_call_next_link. They take the
 * link where a method takes its selector, so the arguments stay in their registers.
 */
#define __KOBJRT_DECLARE_LINK_CALL(function, type, name, ...)		\
	type name(struct objc_object *, const struct kobjrt_link *	\
		  __KOBJRT_PARAMETERS(__VA_ARGS__)) KOBJRT_ALIAS(function)

#endif /* _KOBJRT_CHAIN_H */
