/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_MEMBER_H
#define _KOBJRT_MEMBER_H

#include "class/class.h"
#include "class/selector.h"

/* What a member's key and value are. A name is the selector that is spelled so. */
enum kobjrt_member_kind {
	KOBJRT_MEMBER_IVAR,		/* name: Ivar */
	KOBJRT_MEMBER_DESCRIPTION,	/* Method: its objc_method_description */
	KOBJRT_MEMBER_ADOPTED,		/* Protocol: the same; directly adopted */
	KOBJRT_MEMBER_CONFORMS,		/* Protocol: the same; adopted or inherited */
	KOBJRT_MEMBER_DEFINED,		/* name: Protocol */
	KOBJRT_MEMBER_CATEGORY,		/* category_t: the same */
	/* Protocols have four of each of these; see kobjrt_protocol_kind(). */
	KOBJRT_MEMBER_PROPERTY = 8,	/* name: objc_property_t */
	KOBJRT_MEMBER_METHOD = 12,	/* SEL: signature */
};

struct kobjrt_member_id {
	struct hlist_head *owner;	/* which lists them, newest first */
	const void *key;
	unsigned long kind;
};

struct kobjrt_member {
	struct rhlist_head node;
	struct kobjrt_member_id id;
	void *value;
	struct hlist_node link;
	/* The module that it goes with, unless that is the owner's. */
	struct kobjrt_image *guest;
	struct hlist_node guest_link;
	struct rcu_head rcu;
};

#define kobjrt_for_each_member(member, owner, wanted)			\
	hlist_for_each_entry_rcu(member, owner, link, lockdep_is_held(&kobjrt_mutex)) \
		if ((member)->id.kind == (wanted))

/* Those that count, oldest first. Under kobjrt_mutex. */
#define kobjrt_for_each_member_in_order(member, owner, wanted)		\
	for (member = NULL; (member = kobjrt_member_after(owner, member));) \
		if ((member)->id.kind == (wanted) && kobjrt_member_counts(member))

/* For kobjrt_member_set(), when @image changes @cls. */
static inline struct kobjrt_image *kobjrt_guest(struct kobjrt_image *image, Class cls)
{
	return kobjrt_pair(cls)->image == image ? NULL : image;
}

/* The key for a name; NULL if no member can have it. */
static inline SEL kobjrt_member_key(const char *name)
{
	struct kobjrt_selector_info *info = name ? kobjrt_selector_find(name) : NULL;

	return info ? info->sel : NULL;
}

/* Advances after each change that can affect the lookup of a class's property. */
extern unsigned long kobjrt_property_generation;

SEL kobjrt_member_new_key(const char *name, const char *what);
bool kobjrt_member_counts(struct kobjrt_member *member);
struct kobjrt_member *kobjrt_member_after(struct hlist_head *owner, struct kobjrt_member *member);
void *kobjrt_member_get(struct hlist_head *owner, int kind, const void *key);
bool kobjrt_member_is_set(struct hlist_head *owner, int kind, const void *key,
			  struct kobjrt_image *guest);
void *kobjrt_member_inherited(Class cls, int kind, const void *key, Class *found_in);
int kobjrt_member_insert(struct kobjrt_member *member, struct hlist_head *owner, int kind,
			 const void *key);
int kobjrt_member_set(struct hlist_head *owner, int kind, const void *key, void *value,
		      struct kobjrt_image *guest);
void kobjrt_members_remove(struct hlist_head *owner, struct hlist_node *first_kept);
void kobjrt_members_revoke(struct kobjrt_image *image);
void *kobjrt_members_copy(struct hlist_head *owner, int kind, unsigned int *count);

static inline struct hlist_head *kobjrt_class_members(Class cls)
{
	return kobjrt_class_is_loaded(cls) ? &kobjrt_rw(cls)->members : NULL;
}

int kobjrt_member_init(void);
void kobjrt_member_exit(void);

#endif /* _KOBJRT_MEMBER_H */
