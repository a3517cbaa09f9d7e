// SPDX-License-Identifier: GPL-2.0-only
/* The class tree and the table of class names. */

#include <linux/rhashtable.h>

#include "class/class.h"
#include "class/cursor.h"
#include "class/hold.h"
#include "class/hook.h"
#include "class/method.h"
#include "class/property.h"
#include "class/protocol.h"
#include "lib/work.h"

#define ROOT_FLAGS (KOBJRT_CLASS_COUNTED | KOBJRT_CLASS_PLAIN_REFS |	\
		    KOBJRT_CLASS_PLAIN_INIT | KOBJRT_CLASS_PLAIN_DEALLOC | \
		    KOBJRT_CLASS_ATOMIC_DEALLOC | KOBJRT_CLASS_PLAIN_FORWARDING)

static struct rhashtable classes;

/* In any state but disposed. Under RCU or kobjrt_mutex. */
struct kobjrt_class_pair *kobjrt_class_find(const char *name)
{
	struct kobjrt_name *found = kobjrt_name_find(&classes, name);

	return found ? container_of(found, struct kobjrt_class_pair, name) : NULL;
}

/* Whether @pair is one, given what would be its name's hash. Under RCU. */
bool kobjrt_class_exists(const struct kobjrt_class_pair *pair, u64 hashlen)
{
	return kobjrt_name_is_in(&classes, &pair->name, hashlen);
}

static Class linked_class(struct hlist_node __rcu **link)
{
	struct hlist_node *node;

	node = rcu_dereference_check(*link, lockdep_is_held(&kobjrt_mutex));
	return node ? container_of(node, struct class_rw_t, sibling)->cls : Nil;
}

Class kobjrt_next_heir(Class heir, Class cls)
{
	Class next = linked_class(&hlist_first_rcu(&kobjrt_rw(heir)->subclasses));

	for (; !next && heir != cls; heir = heir->superclass)
		next = linked_class(&hlist_next_rcu(&kobjrt_rw(heir)->sibling));
	return next;
}

/* Flags promise that a short cut is safe, so once lost they stay lost. */
void kobjrt_rw_invalidate(struct class_rw_t *rw, SEL sel, u32 lost_flags)
{
	if (lost_flags) {
		unsigned long flags;

		raw_spin_lock_irqsave(&kobjrt_lock, flags);
		WRITE_ONCE(rw->cls->cache.flags, rw->cls->cache.flags & ~lost_flags);
		raw_spin_unlock_irqrestore(&kobjrt_lock, flags);
	}
	kobjrt_cache_invalidate(&rw->cache, sel);
}

/* Have @cls and its shadows forget @sel. */
void kobjrt_class_invalidate(Class cls, SEL sel, u32 lost_flags)
{
	struct class_rw_t *rw = kobjrt_rw(cls);
	struct hlist_head *shadows = &rw->pair->shadows;

	kobjrt_rw_invalidate(rw, sel, lost_flags);
	if (likely(hlist_empty(shadows)) || kobjrt_is_meta(cls))
		return;
	guard(rcu)();
	hlist_for_each_entry_rcu(rw, shadows, sibling)
		kobjrt_rw_invalidate(rw, sel, lost_flags);
}

/* Have every class forget @sel. Under kobjrt_mutex. */
void kobjrt_classes_invalidate(SEL sel)
{
	struct kobjrt_class_pair *pair;
	struct kobjrt_image *image;

	kobjrt_for_each_image(image) {
		list_for_each_entry(pair, &image->classes, image_link) {
			kobjrt_class_invalidate(pair->rw.cls, sel, 0);
			kobjrt_class_invalidate(pair->meta_rw.cls, sel, 0);
			cond_resched();
		}
	}
}

/* Work out the flags of a new class, whose compiled methods are in place. */
void kobjrt_class_set_flags(Class cls)
{
	u32 compiled = kobjrt_ro(cls)->flags;
	u32 lost = kobjrt_methods_cost_flags(cls);
	u32 flags = 0;

	if (compiled & RO_ATOMIC_DEALLOC)
		lost &= ~KOBJRT_CLASS_ATOMIC_DEALLOC;

	/* The lock orders this with a change that is working its way down. */
	raw_spin_lock_irq(&kobjrt_lock);
	if (cls->superclass)
		flags = cls->superclass->cache.flags & ~lost;
	else if (compiled & RO_COUNTED_ROOT)
		flags = ROOT_FLAGS;
	if (compiled & RO_RCU)
		flags |= KOBJRT_CLASS_RCU;
	WRITE_ONCE(cls->cache.flags, flags);
	raw_spin_unlock_irq(&kobjrt_lock);
}

static int claim_name(struct kobjrt_class_pair *pair, const char *name)
{
	struct kobjrt_class_pair *owner;
	int err = kobjrt_name_init(&pair->name, name, "class");

	if (err)
		return err;

	owner = kobjrt_class_find(name);
	if (owner) {
		pr_err("%s: class %s is already defined by %s\n",
		       kobjrt_image_name(pair->image), pair->name.label,
		       kobjrt_image_name(owner->image));
		return -EEXIST;
	}
	return kobjrt_name_insert(&classes, &pair->name);
}

/* Tie @cls, a class, a metaclass or a shadow of @pair, to a zeroed @rw. */
void kobjrt_rw_init(struct class_rw_t *rw, Class cls, const struct class_ro_t *ro,
		    struct kobjrt_class_pair *pair)
{
	rw->ro = ro;
	rw->cls = cls;
	rw->pair = pair;
	rw->ancestors = pair->ancestors;
	rw->ancestor_count = rw == &pair->meta_rw ? 0 : pair->depth + 1;
	rw->depth = pair->depth;
	seqcount_latch_init(&rw->added_methods.seq);
	kobjrt_cache_init(&rw->cache, &cls->cache);
	cls->bits = (void *)rw + CLASS_BITS_LOADED;
}

static void link_side(struct kobjrt_class_pair *pair, struct class_rw_t *rw, Class cls)
{
	kobjrt_rw_init(rw, cls, cls->bits, pair);
	if (!cls->superclass)
		return;

	/* A method change either finds this class or is seen by its searches. */
	raw_spin_lock_irq(&kobjrt_lock);
	hlist_add_head_rcu(&rw->sibling, &kobjrt_rw(cls->superclass)->subclasses);
	raw_spin_unlock_irq(&kobjrt_lock);
}

static void link_pair(struct kobjrt_class_pair *pair, Class cls)
{
	Class super = cls->superclass;
	Class meta = __kobjrt_class_of(cls);

	if (super)
		memcpy(pair->ancestors, kobjrt_pair(super)->ancestors,
		       pair->depth * sizeof(Class));
	pair->ancestors[pair->depth] = cls;

	meta->obj.isa = (unsigned long)__kobjrt_class_of(pair->ancestors[0]);
	meta->superclass = super ? __kobjrt_class_of(super) : cls;
	meta->cache.flags = KOBJRT_CLASS_META;

	link_side(pair, &pair->rw, cls);
	link_side(pair, &pair->meta_rw, meta);
	list_add_tail(&pair->image_link, &pair->image->classes);
}

static void free_pair(struct rcu_head *rcu)
{
	struct kobjrt_class_pair *pair = container_of(rcu, typeof(*pair), rcu);

	free_percpu(pair->instances);
	kobjrt_name_free(&pair->name);
	kvfree(pair->records);
	kfree(pair->ancestors);
	kfree(pair);
}

/* Put @cls, whose superclass is loaded, into the tree: unregistered and empty. */
int kobjrt_class_create(Class cls, struct kobjrt_image *image)
{
	u32 depth = cls->superclass ? kobjrt_pair(cls->superclass)->depth + 1 : 0;
	const char *name = kobjrt_ro(cls)->name;
	struct kobjrt_class_pair *pair;
	int err;

	lockdep_assert_held(&kobjrt_mutex);

	if (depth > KOBJRT_MAX_CLASS_DEPTH) {
		pr_err("%s: class %*pE has more than %d superclasses\n",
		       kobjrt_image_name(image), KOBJRT_ESCAPED(name),
		       KOBJRT_MAX_CLASS_DEPTH);
		return -E2BIG;
	}

	pair = kzalloc(sizeof(*pair), GFP_KERNEL);
	if (!pair)
		return -ENOMEM;
	pair->depth = depth;
	pair->image = image;
	pair->instances = alloc_percpu(struct kobjrt_census);
	pair->ancestors = kcalloc(depth + 1, sizeof(Class), GFP_KERNEL);
	err = pair->instances && pair->ancestors ? claim_name(pair, name) : -ENOMEM;
	if (err) {
		free_pair(&pair->rcu);
		return err;
	}
	link_pair(pair, cls);
	return 0;
}

/* Let @cls be found and instantiated. */
void kobjrt_class_register(Class cls)
{
	struct kobjrt_class_pair *pair = kobjrt_pair(cls);

	lockdep_assert_held(&kobjrt_mutex);

	/* Without memory these start out empty, and grow later like any other. */
	kobjrt_cache_reserve(&pair->rw.cache, kobjrt_methods_likely_used(cls));
	kobjrt_cache_reserve(&pair->meta_rw.cache,
			     kobjrt_methods_likely_used(pair->meta_rw.cls));

	/* The class before its state; pairs with kobjrt_class_is_registered(). */
	smp_store_release(&pair->state, KOBJRT_CLASS_REGISTERED);
}

/*
 * The superclass's module may own the objects that keep a disposed class, so it
 * is no longer pinned. Its unloading waits for subclasses instead.
 */
static void mark_disposed(struct kobjrt_class_pair *pair)
{
	Class super = pair->rw.cls->superclass;

	lockdep_assert_held(&kobjrt_mutex);
	if (pair->state == KOBJRT_CLASS_DISPOSED)
		return;

	kobjrt_name_remove(&classes, &pair->name);
	if (pair->records && super)
		kobjrt_hold_put(pair->image->module, kobjrt_pair(super)->image,
				KOBJRT_HOLD_SUPERCLASS);
	/* The state before the census; pairs with kobjrt_class_forget_former(). */
	smp_store_mb(pair->state, KOBJRT_CLASS_DISPOSED);
}

static void unlink_side(struct class_rw_t *rw)
{
	raw_spin_lock_irq(&kobjrt_lock);
	hlist_del_init_rcu(&rw->sibling);
	raw_spin_unlock_irq(&kobjrt_lock);
	kobjrt_hook_set_detach(rw->hooks);
	kobjrt_methods_stop(rw);
	kobjrt_members_remove(&rw->members, NULL);
	kobjrt_cache_stop(&rw->cache);
}

static void free_side(struct class_rw_t *rw)
{
	kfree(rw->hooks);
	kobjrt_methods_free(rw);
	kobjrt_cache_free(&rw->cache);
}

static void free_linked_pair(struct rcu_head *rcu)
{
	struct kobjrt_class_pair *pair = container_of(rcu, typeof(*pair), rcu);

	free_side(&pair->meta_rw);
	free_side(&pair->rw);
	free_pair(rcu);
}

static void reap_disposed(struct work_struct *work);
static KOBJRT_DEFINE_WORK(reap_work, reap_disposed);

/*
 * For a class without instances or subclasses. A compiled class must stay in
 * memory until rcu_barrier() has returned.
 */
void kobjrt_class_destroy(struct kobjrt_class_pair *pair)
{
	Class super = pair->rw.cls->superclass;

	mark_disposed(pair);
	kobjrt_cursors_evict(pair);
	list_del(&pair->image_link);
	if (super && kobjrt_pair(super)->state == KOBJRT_CLASS_DISPOSED)
		kobjrt_work_queue(&reap_work);
	unlink_side(&pair->meta_rw);
	unlink_side(&pair->rw);
	call_rcu(&pair->rcu, free_linked_pair);
}

static bool is_unneeded(struct kobjrt_class_pair *pair)
{
	return pair->state == KOBJRT_CLASS_DISPOSED &&
	       hlist_empty(&pair->meta_rw.subclasses) &&
	       !kobjrt_census_read(pair->instances);
}

static void reap_disposed(struct work_struct *work)
{
	struct kobjrt_class_pair *pair, *previous;
	struct kobjrt_image *image;

	mutex_lock(&kobjrt_mutex);
	list_for_each_entry_reverse(image, &kobjrt_images, link)
		list_for_each_entry_safe_reverse(pair, previous, &image->classes, image_link)
			if (is_unneeded(pair))
				kobjrt_class_destroy(pair);
	mutex_unlock(&kobjrt_mutex);
}

/*
 * For a class without instances or subclasses in use. An object that has left
 * it for another class may still be in one of its methods, so the memory stays
 * until all of those have died.
 */
void kobjrt_class_dispose(struct kobjrt_class_pair *pair)
{
	mark_disposed(pair);
	if (is_unneeded(pair))
		kobjrt_class_destroy(pair);
}

/* One of the objects that have left the class has died. */
void kobjrt_class_forget_former(struct kobjrt_class_pair *pair)
{
	bool disposed;

	rcu_read_lock();
	/* In this order, kobjrt_class_instances() is never too low. */
	atomic_long_dec(&pair->former_instances);
	kobjrt_census_leave(pair->instances);
	/* The census before the state; pairs with mark_disposed(). */
	smp_mb();
	disposed = READ_ONCE(pair->state) == KOBJRT_CLASS_DISPOSED;
	rcu_read_unlock();
	if (disposed)
		kobjrt_work_queue(&reap_work);
}

int __init kobjrt_class_init(void)
{
	int err = rhashtable_init(&classes, &kobjrt_name_params);

	if (err)
		return err;
	err = kobjrt_member_init();
	if (err)
		goto out_classes;
	err = kobjrt_property_init();
	if (!err)
		return 0;

	kobjrt_member_exit();
out_classes:
	rhashtable_destroy(&classes);
	return err;
}

void kobjrt_class_exit(void)
{
	kobjrt_work_finish(&reap_work);
	kobjrt_hook_exit();
	kobjrt_protocol_exit();
	kobjrt_property_exit();
	kobjrt_member_exit();
	rhashtable_destroy(&classes);
}
