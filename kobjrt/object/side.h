/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the runtime knows of an object but has no room for inside it.
 *
 * A side table maps an object and a key to an entry. It is a fixed array of
 * trees, because rhashtable and xarray allocate as they insert, which a hard
 * interrupt on PREEMPT_RT cannot. All of an object's entries, in every table,
 * are under the lock of one stripe. It is the innermost lock of the runtime.
 */
#ifndef _KOBJRT_SIDE_H
#define _KOBJRT_SIDE_H

#include <linux/hash.h>
#include <linux/rbtree.h>
#include <linux/spinlock.h>
#include <kobjrt/types.h>

#define KOBJRT_STRIPE_BITS 6

struct kobjrt_stripe {
	raw_spinlock_t lock;
	struct hlist_head loans;
} ____cacheline_aligned_in_smp;

struct kobjrt_side_table {
	struct rb_root *trees;
	unsigned int bits;
};

#define KOBJRT_DEFINE_SIDE_TABLE(name, tree_bits)				\
	static_assert((tree_bits) >= KOBJRT_STRIPE_BITS, "a tree has one lock"); \
	static struct rb_root name##_trees[1 << (tree_bits)];			\
	static const struct kobjrt_side_table name = { name##_trees, tree_bits }

struct kobjrt_side_entry {
	struct rb_node node;
	id obj;
	const void *key;
};

extern struct kobjrt_stripe kobjrt_stripes[1 << KOBJRT_STRIPE_BITS];

static inline struct kobjrt_stripe *kobjrt_stripe(const void *address)
{
	return &kobjrt_stripes[hash_ptr(address, KOBJRT_STRIPE_BITS)];
}

/* hash_ptr() takes the top bits, so objects that share a tree share a stripe. */
static inline struct rb_root *kobjrt_side_tree(const struct kobjrt_side_table *table, id obj)
{
	return &table->trees[hash_ptr(obj, table->bits)];
}

/* Whether an entry for @obj and @key belongs to the left of @entry. */
static __always_inline bool kobjrt_side_precedes(id obj, const void *key,
						 const struct kobjrt_side_entry *entry)
{
	return obj == entry->obj ? key < entry->key : obj < entry->obj;
}

/*
 * Under the lock; or, if entries are freed by RCU, under that, in which case a
 * rotation can hide the entry.
 */
static __always_inline struct kobjrt_side_entry *
kobjrt_side_find(const struct kobjrt_side_table *table, id obj, const void *key)
{
	struct rb_node *node = rcu_dereference_raw(kobjrt_side_tree(table, obj)->rb_node);

	while (node) {
		struct kobjrt_side_entry *entry = rb_entry(node, typeof(*entry), node);

		if (obj == entry->obj && key == entry->key)
			return entry;
		if (kobjrt_side_precedes(obj, key, entry))
			node = rcu_dereference_raw(node->rb_left);
		else
			node = rcu_dereference_raw(node->rb_right);
	}
	return NULL;
}

/* Returns false if there is such an entry already. */
static __always_inline bool kobjrt_side_add(const struct kobjrt_side_table *table,
					    struct kobjrt_side_entry *entry, id obj,
					    const void *key)
{
	struct rb_root *tree = kobjrt_side_tree(table, obj);
	struct rb_node **link = &tree->rb_node, *parent = NULL;

	lockdep_assert_held(&kobjrt_stripe(obj)->lock);

	while (*link) {
		struct kobjrt_side_entry *other = rb_entry(*link, typeof(*other), node);

		if (obj == other->obj && key == other->key)
			return false;
		parent = *link;
		link = kobjrt_side_precedes(obj, key, other) ? &parent->rb_left : &parent->rb_right;
	}
	entry->obj = obj;
	entry->key = key;
	rb_link_node_rcu(&entry->node, parent, link);
	rb_insert_color(&entry->node, tree);
	return true;
}

static __always_inline void kobjrt_side_remove(const struct kobjrt_side_table *table,
					       struct kobjrt_side_entry *entry)
{
	lockdep_assert_held(&kobjrt_stripe(entry->obj)->lock);

	rb_erase(&entry->node, kobjrt_side_tree(table, entry->obj));
}

/* Under the lock. */
struct kobjrt_side_entry *kobjrt_side_take(const struct kobjrt_side_table *table, id obj);
id kobjrt_unlock_and_retain(struct kobjrt_stripe *stripe, unsigned long flags, id value)
	__releases(&stripe->lock);
id kobjrt_give_up(struct kobjrt_stripe *stripe, id value);

struct module;
void kobjrt_side_sweep(const struct kobjrt_side_table *table, const struct module *module,
		       void (*removed)(struct kobjrt_side_entry *entry));
void kobjrt_side_init(void);

#endif /* _KOBJRT_SIDE_H */
