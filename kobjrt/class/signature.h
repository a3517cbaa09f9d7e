/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_SIGNATURE_H
#define _KOBJRT_SIGNATURE_H

#include <linux/rbtree_latch.h>
#include <kobjrt/forwarding.h>

#include "class/encoding.h"

/* The receiver and the selector count, as everywhere in Objective-C. */
#define KOBJRT_MAX_ARGUMENTS 32
/* A send may copy those that are not in registers, and has little stack for it. */
#define KOBJRT_MAX_ARGUMENT_MEMORY 512

/* An argument or a result, and where a call has the argument. */
struct kobjrt_value {
	struct kobjrt_type type;
	u16 word;		/* which register, or which word of the stack */
	bool on_stack;
	bool by_reference;	/* what is there points to a copy */
};

/* A parsed method encoding. There is one for each, and it is never freed. */
struct kobjrt_signature {
	struct kobjrt_object obj;
	struct latch_tree_node node;
	const char *types;
	const char *pieces;	/* each type again, as a string of its own */
	u16 stack_size;
	u16 memory_size;	/* that, and the copies that are passed by reference */
	u16 count;
	struct kobjrt_value result;
	struct kobjrt_value arguments[];
};

int kobjrt_type_get(const char *text, struct kobjrt_type *type);
bool kobjrt_signatures_agree(const struct kobjrt_signature *a,
			     const struct kobjrt_signature *b);
void kobjrt_signature_exit(void);

/* In arch/, with the help of what follows. */
void kobjrt_place_arguments(struct kobjrt_signature *sig);

static inline unsigned int kobjrt_words(const struct kobjrt_value *value)
{
	return DIV_ROUND_UP(value->type.size, sizeof(long));
}

/* Whether @value is passed in memory however many registers are free. A packed one may be small. */
static inline bool kobjrt_is_large(const struct kobjrt_value *value)
{
	return value->type.in_memory;
}

static inline void kobjrt_place_on_stack(struct kobjrt_signature *sig,
					 struct kobjrt_value *arg, unsigned int words)
{
	arg->on_stack = true;
	arg->word = sig->stack_size / sizeof(long);
	sig->stack_size += words * sizeof(long);
}

#endif /* _KOBJRT_SIGNATURE_H */
