// SPDX-License-Identifier: GPL-2.0-only
/* Side tables, and the locks that they share with atomic properties. */

#include "object/object.h"
#include "object/side.h"

struct kobjrt_stripe kobjrt_stripes[1 << KOBJRT_STRIPE_BITS];

static struct kobjrt_side_entry *to_entry(const struct rb_node *node)
{
	return rb_entry_safe((struct rb_node *)node, struct kobjrt_side_entry, node);
}

static int compare_object(const void *obj, const struct rb_node *node)
{
	const void *other = to_entry(node)->obj;

	return (obj > other) - (obj < other);
}

/* Remove any one entry of @obj. */
struct kobjrt_side_entry *kobjrt_side_take(const struct kobjrt_side_table *table, id obj)
{
	struct kobjrt_side_entry *entry;

	entry = to_entry(rb_find(obj, kobjrt_side_tree(table, obj), compare_object));
	if (entry)
		kobjrt_side_remove(table, entry);
	return entry;
}

static bool is_static_data(const void *address, const struct module *module)
{
#ifdef CONFIG_SMP
	int cpu;

	for_each_possible_cpu(cpu)
		if ((size_t)(address - per_cpu_ptr(module->percpu, cpu)) < module->percpu_size)
			return true;
#endif
	return within_module((unsigned long)address, module);
}

/* Remove the entries whose keys point into @module. @removed runs under the lock. */
void kobjrt_side_sweep(const struct kobjrt_side_table *table, const struct module *module,
		       void (*removed)(struct kobjrt_side_entry *entry))
{
	unsigned int i, shift = table->bits - KOBJRT_STRIPE_BITS;

	for (i = 0; i < 1U << table->bits; i++) {
		raw_spinlock_t *lock = &kobjrt_stripes[i >> shift].lock;
		struct rb_node *node, *next;

		/* Most are empty, and nobody adds keys of a module that is going. */
		if (RB_EMPTY_ROOT(&table->trees[i]))
			continue;
		raw_spin_lock_irq(lock);
		for (node = rb_first(&table->trees[i]); node; node = next) {
			next = rb_next(node);
			if (!is_static_data(to_entry(node)->key, module))
				continue;
			kobjrt_side_remove(table, to_entry(node));
			removed(to_entry(node));
		}
		raw_spin_unlock_irq(lock);
		cond_resched();
	}
}

/*
 * A getter must retain a value before a setter releases it, but may not send a
 * client's -retain under the lock. So it leaves a note, and a setter that finds
 * the note leaves its release to the getter.
 */
struct loan {
	struct hlist_node link;
	id value;
	unsigned long releases;
};

/* @value's owner is done with it. Returns it, or nil if a getter will release it. */
id kobjrt_give_up(struct kobjrt_stripe *stripe, id value)
{
	struct loan *loan;

	lockdep_assert_held(&stripe->lock);

	hlist_for_each_entry(loan, &stripe->loans, link) {
		if (loan->value == value) {
			loan->releases++;
			return nil;
		}
	}
	return value;
}

static noinline id retain_on_loan(struct kobjrt_stripe *stripe, unsigned long flags, id value)
	__releases(&stripe->lock)
{
	struct loan loan = { .value = value };
	id retained;

	hlist_add_head(&loan.link, &stripe->loans);
	raw_spin_unlock_irqrestore(&stripe->lock, flags);

	retained = objc_retain(value);

	raw_spin_lock_irqsave(&stripe->lock, flags);
	hlist_del(&loan.link);
	while (loan.releases && !kobjrt_give_up(stripe, value))
		loan.releases--;
	raw_spin_unlock_irqrestore(&stripe->lock, flags);

	while (loan.releases--)
		objc_release(value);
	return retained;
}

/* @value was read under the lock, and its owner uses kobjrt_give_up(). */
id kobjrt_unlock_and_retain(struct kobjrt_stripe *stripe, unsigned long flags, id value)
	__releases(&stripe->lock)
{
	if (!kobjrt_is_nil(value)) {
		if (unlikely(!(kobjrt_object_flags(value) & KOBJRT_CLASS_PLAIN_REFS)))
			return retain_on_loan(stripe, flags, value);
		__kobjrt_object_get(value);
	}
	raw_spin_unlock_irqrestore(&stripe->lock, flags);
	return value;
}

void __init kobjrt_side_init(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(kobjrt_stripes); i++)
		raw_spin_lock_init(&kobjrt_stripes[i].lock);
}
