/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_CLASS_PROPERTY_H
#define _KOBJRT_CLASS_PROPERTY_H

#include <linux/hash.h>
#include <kobjrt/keyvalue.h>

#include "class/member.h"

/* The type may be as long as any encoding. */
#define KOBJRT_MAX_ATTRIBUTES (2 * KOBJRT_MAX_ENCODING)

struct objc_property {
	struct kobjrt_name entry;	/* the key's number, then the attributes */
	SEL key;
	const char *attributes;
	struct kobjrt_property_info info;
};

/* For a list that <kobjrt/property.h> made; NULL for one of clang's. */
static inline const struct typed_property_t *
kobjrt_typed_properties(const struct property_list_t *list)
{
	return list && list->header.entsize == sizeof(struct typed_property_t) ?
	       (const void *)list->entries : NULL;
}

#define KOBJRT_PROPERTY_CACHE_BITS 8

/*
 * The result of one lookup. Not a seqlock_t: any context may write, and neither a reader nor
 * a writer waits for one that it interrupted. They do without the cache instead.
 */
struct kobjrt_cached_property {
	unsigned long sequence;		/* odd during a write */
	unsigned long generation;	/* kobjrt_property_generation before the search */
	Class cls;
	SEL key;
	objc_property_t property;
};

extern struct kobjrt_cached_property kobjrt_property_cache[1 << KOBJRT_PROPERTY_CACHE_BITS];

objc_property_t kobjrt_property_lookup_uncached(Class cls, SEL key,
						struct kobjrt_cached_property *entry);

/* The property that @cls, which is no shadow, has or inherits for @key, or NULL. Any context. */
static __always_inline objc_property_t kobjrt_property_lookup(Class cls, SEL key)
{
	u32 index = hash_long((unsigned long)cls + (unsigned long)key, KOBJRT_PROPERTY_CACHE_BITS);
	struct kobjrt_cached_property *entry = &kobjrt_property_cache[index];
	/* Pairs with the release in kobjrt_property_lookup_uncached(). */
	unsigned long sequence = smp_load_acquire(&entry->sequence) & ~1UL;
	objc_property_t property = READ_ONCE(entry->property);

	if (likely(READ_ONCE(entry->cls) == cls && READ_ONCE(entry->key) == key &&
		   READ_ONCE(entry->generation) == READ_ONCE(kobjrt_property_generation))) {
		/* The contents before the sequence; pairs with the writer's cmpxchg(). */
		smp_rmb();
		if (likely(READ_ONCE(entry->sequence) == sequence))
			return property;
	}
	return kobjrt_property_lookup_uncached(cls, key, entry);
}

/* attributes.c */
char *kobjrt_attributes_join(const objc_property_attribute_t *attributes, unsigned int count);
int kobjrt_attributes_interpret(objc_property_t property);

/* Under kobjrt_mutex. */
objc_property_t kobjrt_property_build(const char *name, const objc_property_attribute_t *attributes,
				      unsigned int count);
int kobjrt_property_add(struct hlist_head *owner, int kind, objc_property_t property,
			struct kobjrt_image *guest);
int kobjrt_properties_load(struct hlist_head *owner, int kind, const struct property_list_t *list,
			   struct kobjrt_image *guest);

static inline int kobjrt_properties_attach(Class cls, const struct property_list_t *list,
					   struct kobjrt_image *image)
{
	return kobjrt_properties_load(kobjrt_class_members(cls), KOBJRT_MEMBER_PROPERTY, list,
				      kobjrt_guest(image, cls));
}

int kobjrt_property_init(void);
void kobjrt_property_exit(void);

#endif /* _KOBJRT_CLASS_PROPERTY_H */
