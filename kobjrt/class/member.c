// SPDX-License-Identifier: GPL-2.0-only
/*
 * Members: the ivars, properties, protocols and categories of classes, and all that
 * protocols consist of. They share one hash table, so an owner pays one pointer for
 * having none, and a lookup takes the same time however many it has.
 *
 * Where two modules have set the same member the newer one counts, and the older
 * comes back when that goes. Writers hold kobjrt_mutex. A value lasts at least as
 * long as its owner, so readers need RCU only to find it.
 */

#include <linux/hash.h>
#include <linux/rhashtable.h>

#include "class/events.h"
#include "class/member.h"
#include "class/signature.h"
#include "lib/copy.h"

static struct rhltable members;
unsigned long kobjrt_property_generation;

static void invalidate_lookups(int kind)
{
	lockdep_assert_held(&kobjrt_mutex);

	if (kind == KOBJRT_MEMBER_PROPERTY)
		/* Pairs with the acquire in kobjrt_property_lookup_uncached(). */
		smp_store_release(&kobjrt_property_generation, kobjrt_property_generation + 1);
}

/* Clients choose none of the three, so this need not withstand them. */
static u32 hash_id(const void *data, u32 len, u32 seed)
{
	const struct kobjrt_member_id *what = data;

	return hash_64(((u64)what->owner ^ seed) * GOLDEN_RATIO_64 + (u64)what->key + what->kind,
		       32);
}

static int compare_id(struct rhashtable_compare_arg *arg, const void *member)
{
	const struct kobjrt_member_id *a = arg->key;
	const struct kobjrt_member_id *b = &((const struct kobjrt_member *)member)->id;

	return a->owner != b->owner || a->key != b->key || a->kind != b->kind;
}

static const struct rhashtable_params params = {
	.head_offset = offsetof(struct kobjrt_member, node),
	.key_offset = offsetof(struct kobjrt_member, id),
	.key_len = sizeof(struct kobjrt_member_id),
	.hashfn = hash_id,
	.obj_cmpfn = compare_id,
	.automatic_shrinking = true,
};

/* As kobjrt_member_key(), but for adding a member; an ERR_PTR() if none can be. */
SEL kobjrt_member_new_key(const char *name, const char *what)
{
	int err = kobjrt_name_check(name ?: "", what);

	return err ? ERR_PTR(err) : sel_registerName(name) ?: ERR_PTR(-ENOMEM);
}

/* The member that counts, or with @guest the one that *@guest has set. */
static __always_inline struct kobjrt_member *find(struct hlist_head *owner, int kind,
						  const void *key, struct kobjrt_image **guest)
{
	struct kobjrt_member_id wanted = { owner, key, kind };
	struct rhlist_head *position, *newest;
	struct kobjrt_member *member;

	newest = rhltable_lookup(&members, &wanted, params);
	rhl_for_each_entry_rcu(member, position, newest, node)
		if (!guest || member->guest == *guest)
			return member;
	return NULL;
}

static struct kobjrt_member *find_locked(struct hlist_head *owner, int kind, const void *key,
					 struct kobjrt_image **guest)
{
	struct kobjrt_member *member;

	lockdep_assert_held(&kobjrt_mutex);

	rcu_read_lock();
	member = find(owner, kind, key, guest);
	rcu_read_unlock();
	return member;
}

/* Whether no newer one hides it. */
bool kobjrt_member_counts(struct kobjrt_member *member)
{
	return find_locked(member->id.owner, member->id.kind, member->id.key, NULL) == member;
}

/* The next newer one, or with no @member the oldest. */
struct kobjrt_member *kobjrt_member_after(struct hlist_head *owner, struct kobjrt_member *member)
{
	struct hlist_node **link = member ? member->link.pprev : &owner->first;

	lockdep_assert_held(&kobjrt_mutex);

	while (!member && *link)
		link = &(*link)->next;
	return link == &owner->first ? NULL : container_of(link, struct kobjrt_member, link.next);
}

/* Any context. NULL for no @owner, too. */
void *kobjrt_member_get(struct hlist_head *owner, int kind, const void *key)
{
	struct kobjrt_member *member;
	void *value;

	if (!owner || hlist_empty(owner))
		return NULL;

	rcu_read_lock();
	member = find(owner, kind, key, NULL);
	/* Pairs with the release in kobjrt_member_set(). */
	value = member ? smp_load_acquire(&member->value) : NULL;
	rcu_read_unlock();
	return value;
}

/* Whether @guest has set the member, even if another has done so since. */
bool kobjrt_member_is_set(struct hlist_head *owner, int kind, const void *key,
			  struct kobjrt_image *guest)
{
	return find_locked(owner, kind, key, &guest);
}

/* From @cls or its nearest superclass that has one. @found_in may be NULL. */
void *kobjrt_member_inherited(Class cls, int kind, const void *key, Class *found_in)
{
	for (; kobjrt_class_is_loaded(cls); cls = cls->superclass) {
		void *value = kobjrt_member_get(&kobjrt_rw(cls)->members, kind, key);

		if (value && found_in)
			*found_in = cls;
		if (value)
			return value;
	}
	return NULL;
}

/* Uses up @member, which may be the start of a larger block from kmalloc(). */
int kobjrt_member_insert(struct kobjrt_member *member, struct hlist_head *owner, int kind,
			 const void *key)
{
	int err;

	lockdep_assert_held(&kobjrt_mutex);

	member->id = (struct kobjrt_member_id){ owner, key, kind };
	err = rhltable_insert(&members, &member->node, params);
	if (err) {
		kfree(member);
		return err;
	}
	hlist_add_head_rcu(&member->link, owner);
	if (member->guest)
		hlist_add_head(&member->guest_link, &member->guest->guests);
	invalidate_lookups(kind);
	return 0;
}

static void remove(struct kobjrt_member *member)
{
	if (member->id.kind == KOBJRT_MEMBER_CATEGORY)
		trace_kobjrt_category_detach(member->value, member->guest);
	rhltable_remove(&members, &member->node, params);
	hlist_del_rcu(&member->link);
	hlist_del_init(&member->guest_link);
	invalidate_lookups(member->id.kind);
	kfree_rcu(member, rcu);
}

/* Add a member, or replace the one that @guest has set before. */
int kobjrt_member_set(struct hlist_head *owner, int kind, const void *key, void *value,
		      struct kobjrt_image *guest)
{
	struct kobjrt_member *member, *old = find_locked(owner, kind, key, &guest);
	int err;

	if (guest && guest->going) {
		pr_err_ratelimited("%s has detached, and can add nothing to others' classes\n",
				   kobjrt_image_name(guest));
		return -ENODEV;
	}

	if (old && kobjrt_member_counts(old)) {
		/* Pairs with the acquire in kobjrt_member_get(). */
		smp_store_release(&old->value, value);
		invalidate_lookups(kind);
		return 0;
	}

	member = kzalloc(sizeof(*member), GFP_KERNEL);
	if (!member)
		return -ENOMEM;
	member->value = value;
	member->guest = guest;
	err = kobjrt_member_insert(member, owner, kind, key);
	if (!err && old)
		remove(old);
	return err;
}

/* Remove all that are newer than @first_kept, which was @owner->first or is NULL. */
void kobjrt_members_remove(struct hlist_head *owner, struct hlist_node *first_kept)
{
	lockdep_assert_held(&kobjrt_mutex);

	while (owner->first != first_kept)
		remove(hlist_entry(owner->first, struct kobjrt_member, link));
	/* A new class may get the address of @owner's, and inherit other properties. */
	invalidate_lookups(KOBJRT_MEMBER_PROPERTY);
}

/* Take what @image has added out of other modules' classes. */
void kobjrt_members_revoke(struct kobjrt_image *image)
{
	lockdep_assert_held(&kobjrt_mutex);

	while (image->guests.first)
		remove(hlist_entry(image->guests.first, struct kobjrt_member, guest_link));
}

/* Those that count, oldest first; methods as descriptions. */
static void list_members(struct kobjrt_copy *copy, const void *what)
{
	const struct kobjrt_member_id *wanted = what;
	struct kobjrt_member *member;

	mutex_lock(&kobjrt_mutex);
	kobjrt_for_each_member_in_order(member, wanted->owner, wanted->kind) {
		if (wanted->kind < KOBJRT_MEMBER_METHOD)
			kobjrt_copy_item(copy, &member->value);
		else
			kobjrt_copy_item(copy, &(struct objc_method_description){
				(SEL)member->id.key,
				((struct kobjrt_signature *)member->value)->types
			});
	}
	mutex_unlock(&kobjrt_mutex);
}

/* For a public copy function. @owner may be NULL. */
void *kobjrt_members_copy(struct hlist_head *owner, int kind, unsigned int *count)
{
	struct kobjrt_member_id wanted = { .owner = owner, .kind = kind };
	size_t size = kind < KOBJRT_MEMBER_METHOD ? sizeof(void *) :
						    sizeof(struct objc_method_description);

	return kobjrt_copy(list_members, owner ? &wanted : NULL, size, count);
}

int __init kobjrt_member_init(void)
{
	return rhltable_init(&members, &params);
}

void kobjrt_member_exit(void)
{
	rhltable_destroy(&members);
}
