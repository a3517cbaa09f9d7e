/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Interceptor chains: all that one selector meets on one class, worked out once and
 * cached in place of the method.
 *
 *	bucket -> [revocation] -> [hook] -> ... -> [hook] -> [method]
 *
 * Categories, swizzles, observers, unbind, tracing, faults and mocks all end up as links.
 * A chain is immutable. A worker builds it (dispatch/chain_build.c), and until then sends
 * search for each hook in turn (dispatch/intercept.c), as they always do if an argument
 * or the result is in memory. dispatch/chain_call.c runs it.
 *
 * Whatever invalidates a bucket retires its chain. The cache's reference then lasts for
 * a Tasks RCU grace period, so a sender needs one of its own only to use the chain after
 * it may have slept: while it is in a hook.
 */
#ifndef _KOBJRT_CLASS_CHAIN_H
#define _KOBJRT_CLASS_CHAIN_H

#include <linux/llist.h>
#include <kobjrt/cache.h>
#include <kobjrt/selector.h>

enum kobjrt_link_kind {
	KOBJRT_LINK_METHOD,
	KOBJRT_LINK_COUNTED_METHOD,	/* behind a gate */
	KOBJRT_LINK_HOOK,		/* typed, after a link that has a reference to the chain */
	KOBJRT_LINK_FIRST_HOOK,		/* typed */
	KOBJRT_LINK_REVOCATION,
	KOBJRT_LINK_HANDLER,		/* a hook that takes an invocation */
};

/* What is the same for all the hooks of a send. */
struct kobjrt_route {
	SEL sel;
	Class cls;			/* where the search starts */
	Class real;			/* the same, but no shadow, which goes with its object */
	Method method;			/* what it finds, or NULL */
	struct kobjrt_signature *signature;
};

struct kobjrt_chain {
	atomic_t refs;
	bool is_retired;
	unsigned int link_count;
	IMP imp;			/* what the bucket would hold without hooks */
	struct kobjrt_route route;
	/* A copy of the typed senders' declaration, whose module may go first. */
	struct kobjrt_selector declaration;
	/* The result of a send that nobody handles, for a typed sender and for a raw one. */
	unsigned long unhandled[KOBJRT_LINK_STRIDE][2];
	struct llist_node node;
	struct kobjrt_link links[];
};

static inline IMP kobjrt_chain_to_imp(struct kobjrt_chain *chain)
{
	return (void *)chain->links + KOBJRT_CHAIN_TAG;
}

/* The chain that a bucket holds, or NULL. The caller may use it until it sleeps. */
static inline struct kobjrt_chain *kobjrt_imp_to_chain(IMP imp)
{
	if (!kobjrt_is_chain(imp))
		return NULL;
	return imp - KOBJRT_CHAIN_TAG - offsetof(struct kobjrt_chain, links);
}

/* All in any context, but kobjrt_chain_free(). */
void kobjrt_chain_retire(struct kobjrt_chain *chain);
void kobjrt_chain_free_later(struct kobjrt_chain *chain);
void kobjrt_chain_free(struct kobjrt_chain *chain);
void kobjrt_chain_exit(void);

static inline void kobjrt_chain_get(struct kobjrt_chain *chain)
{
	atomic_inc(&chain->refs);
}

static inline void kobjrt_chain_put(struct kobjrt_chain *chain)
{
	if (unlikely(atomic_dec_and_test(&chain->refs)))
		kobjrt_chain_free_later(chain);
}

#endif /* _KOBJRT_CLASS_CHAIN_H */
