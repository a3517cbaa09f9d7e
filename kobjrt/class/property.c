// SPDX-License-Identifier: GPL-2.0-only
/*
 * Properties. There is one for each combination of a name and attributes, and as
 * with selectors and signatures it is never freed. So whoever has kept one needs
 * to hold on to nothing, and a module that comes back finds its old ones.
 */

#include <linux/rhashtable.h>

#include "class/encoding.h"
#include "class/property.h"

static struct rhashtable properties;
struct kobjrt_cached_property kobjrt_property_cache[1 << KOBJRT_PROPERTY_CACHE_BITS];

static void destroy(void *entry, void *unused)
{
	objc_property_t property = container_of(entry, struct objc_property, entry);

	kfree(property->info.class_name);
	kfree(property->info.type);
	kobjrt_name_free(&property->entry);
	kfree(property);
}

/* Uses up @text. */
static objc_property_t create(SEL key, const char *text)
{
	objc_property_t property = kzalloc(sizeof(*property), GFP_KERNEL);
	int err;

	if (!property) {
		kfree(text);
		return ERR_PTR(-ENOMEM);
	}
	property->entry.text = text;
	property->key = key;
	property->attributes = strchr(text, ':') + 1;
	property->info.name = sel_getName(key);
	err = kobjrt_attributes_interpret(property) ?:
	      kobjrt_name_insert(&properties, &property->entry);
	if (err)
		destroy(&property->entry, NULL);
	return err ? ERR_PTR(err) : property;
}

static objc_property_t get(const char *name, const char *attributes, bool drop_blanks)
{
	SEL key = kobjrt_member_new_key(name, "property");
	struct kobjrt_name *known;
	char *text;

	lockdep_assert_held(&kobjrt_mutex);
	if (IS_ERR(key))
		return ERR_CAST(key);

	text = kasprintf(GFP_KERNEL, "%lx:%s", (unsigned long)key, attributes);
	if (!text)
		return ERR_PTR(-ENOMEM);
	if (drop_blanks)
		kobjrt_drop_blanks(text, text);

	known = kobjrt_name_find(&properties, text);
	if (!known)
		return create(key, text);
	kfree(text);
	return container_of(known, struct objc_property, entry);
}

/* May return an ERR_PTR(). */
objc_property_t kobjrt_property_build(const char *name, const objc_property_attribute_t *attributes,
				      unsigned int count)
{
	char *text = kobjrt_attributes_join(attributes, count);
	objc_property_t property;

	if (IS_ERR(text))
		return ERR_CAST(text);
	property = get(name, text, false);
	kfree(text);
	return property;
}

/* @property may be an ERR_PTR(). */
int kobjrt_property_add(struct hlist_head *owner, int kind, objc_property_t property,
			struct kobjrt_image *guest)
{
	return PTR_ERR_OR_ZERO(property) ?:
	       kobjrt_member_set(owner, kind, property->key, property, guest);
}

int kobjrt_properties_load(struct hlist_head *owner, int kind, const struct property_list_t *list,
			   struct kobjrt_image *guest)
{
	const struct typed_property_t *typed = kobjrt_typed_properties(list);
	int err = 0;
	u32 i;

	for (i = 0; list && i < list->header.count && !err; i++) {
		const struct property_t *source = typed ? &typed[i].property : &list->entries[i];

		err = kobjrt_property_add(owner, kind,
					  get(source->name, source->attributes, typed), guest);
	}
	return err;
}

int __class_setProperty(Class cls, const char *name, const objc_property_attribute_t *attributes,
			unsigned int count, bool replace, struct module *caller)
{
	int err = -EEXIST;

	might_sleep();
	if (!kobjrt_class_is_loaded(cls))
		return -EINVAL;

	mutex_lock(&kobjrt_mutex);
	if (!kobjrt_member_inherited(cls, KOBJRT_MEMBER_PROPERTY, kobjrt_member_key(name), &cls) ||
	    replace)
		err = kobjrt_property_add(kobjrt_class_members(cls), KOBJRT_MEMBER_PROPERTY,
					  kobjrt_property_build(name, attributes, count),
					  kobjrt_guest(kobjrt_image_of(caller), cls));
	mutex_unlock(&kobjrt_mutex);
	return err;
}
EXPORT_SYMBOL_GPL(__class_setProperty);

objc_property_t kobjrt_property_lookup_uncached(Class cls, SEL key,
						struct kobjrt_cached_property *entry)
{
	/* A search that has the new generation sees the change; pairs with member.c. */
	unsigned long generation = smp_load_acquire(&kobjrt_property_generation);
	objc_property_t property = kobjrt_member_inherited(cls, KOBJRT_MEMBER_PROPERTY, key, NULL);
	unsigned long sequence = READ_ONCE(entry->sequence) & ~1UL;

	/* For a class that has been disposed of, no later generation would end the entry. */
	if (!property || !kobjrt_class_is_registered(cls) ||
	    cmpxchg(&entry->sequence, sequence, sequence + 1) != sequence)
		return property;
	WRITE_ONCE(entry->generation, generation);
	WRITE_ONCE(entry->cls, cls);
	WRITE_ONCE(entry->key, key);
	WRITE_ONCE(entry->property, property);
	/* Pairs with the acquire in kobjrt_property_lookup(). */
	smp_store_release(&entry->sequence, sequence + 2);
	return property;
}

/**
 * class_getProperty() - find a property that a class has or inherits
 * @cls: the class; its metaclass for a class property
 * @name: the property's name
 *
 * Context: Any context.
 * Return: The property, or NULL.
 */
objc_property_t class_getProperty(Class cls, const char *name)
{
	return kobjrt_property_lookup(cls, kobjrt_member_key(name));
}
EXPORT_SYMBOL_GPL(class_getProperty);

/**
 * class_copyPropertyList() - list the properties that a class itself has
 * @cls: the class; its metaclass for the class properties
 * @count: where to store their number; may be NULL
 *
 * Context: Process context. May sleep.
 * Return: One property for each name, oldest first, then NULL; NULL if there are
 * none, or without memory.
 */
objc_property_t *class_copyPropertyList(Class cls, unsigned int *count)
{
	return kobjrt_members_copy(kobjrt_class_members(cls), KOBJRT_MEMBER_PROPERTY, count);
}
EXPORT_SYMBOL_GPL(class_copyPropertyList);

/**
 * property_getName() - get the name of a property
 * @property: the property
 *
 * Context: Any context.
 * Return: The name.
 */
const char *property_getName(objc_property_t property)
{
	return property ? property->info.name : NULL;
}
EXPORT_SYMBOL_GPL(property_getName);

/**
 * property_getAttributes() - get the attributes of a property as one string
 * @property: the property
 *
 * Context: Any context.
 * Return: The string, such as "TI,N,Vrpm".
 */
const char *property_getAttributes(objc_property_t property)
{
	return property ? property->attributes : NULL;
}
EXPORT_SYMBOL_GPL(property_getAttributes);

/**
 * kobjrt_property_info() - get what the attributes of a property say
 * @property: the property
 *
 * Context: Any context.
 * Return: The info, which like the property outlives classes and modules.
 */
const struct kobjrt_property_info *kobjrt_property_info(objc_property_t property)
{
	return property ? &property->info : NULL;
}
EXPORT_SYMBOL_GPL(kobjrt_property_info);

/**
 * kobjrt_property_find() - class_getProperty() and kobjrt_property_info() in one
 * @cls: the class
 * @name: the property's name
 *
 * Context: Any context.
 * Return: The info, or NULL.
 */
const struct kobjrt_property_info *kobjrt_property_find(Class cls, const char *name)
{
	return kobjrt_property_info(class_getProperty(cls, name));
}
EXPORT_SYMBOL_GPL(kobjrt_property_find);

/**
 * kobjrt_class_has_property() - check whether a class has or inherits a given property
 * @cls: the class
 * @info: from kobjrt_property_find() or another function of the runtime
 *
 * Context: Any context.
 * Return: true if kobjrt_property_find() gives @info for its name. This is faster.
 */
bool kobjrt_class_has_property(Class cls, const struct kobjrt_property_info *info)
{
	const struct objc_property *property = container_of(info, struct objc_property, info);

	return info && kobjrt_property_lookup(cls, property->key) == property;
}
EXPORT_SYMBOL_GPL(kobjrt_class_has_property);

/* Count the properties of @cls, and store them downwards from @end unless that is NULL. */
static unsigned int list_inherited(Class cls, const struct kobjrt_property_info **end)
{
	struct kobjrt_member *member;
	unsigned int count = 0;
	Class owner, nearest;

	lockdep_assert_held(&kobjrt_mutex);

	for (owner = cls; owner; owner = owner->superclass) {
		kobjrt_for_each_member(member, kobjrt_class_members(owner),
				       KOBJRT_MEMBER_PROPERTY) {
			kobjrt_member_inherited(cls, KOBJRT_MEMBER_PROPERTY, member->id.key,
						&nearest);
			if (nearest != owner || !kobjrt_member_counts(member))
				continue;
			if (end)
				*--end = kobjrt_property_info(member->value);
			count++;
		}
	}
	return count;
}

/**
 * kobjrt_copy_properties() - list the properties that a class has or inherits
 * @cls: the class
 * @count: where to store their number; may be NULL
 *
 * Context: Process context. May sleep.
 * Return: For kvfree(), what kobjrt_property_find() gives for each name, the root
 * class's first, then NULL; ERR_PTR(-ENOMEM), or ERR_PTR(-EINVAL) for no such class.
 */
const struct kobjrt_property_info **kobjrt_copy_properties(Class cls, unsigned int *count)
{
	const struct kobjrt_property_info **properties;
	unsigned int total;

	might_sleep();
	if (!kobjrt_class_is_loaded(cls))
		return ERR_PTR(-EINVAL);

	mutex_lock(&kobjrt_mutex);
	total = list_inherited(cls, NULL);
	properties = kvcalloc(total + 1, sizeof(*properties), GFP_KERNEL);
	if (properties)
		list_inherited(cls, properties + total);
	mutex_unlock(&kobjrt_mutex);

	if (count)
		*count = properties ? total : 0;
	return properties ?: ERR_PTR(-ENOMEM);
}
EXPORT_SYMBOL_GPL(kobjrt_copy_properties);

int __init kobjrt_property_init(void)
{
	return rhashtable_init(&properties, &kobjrt_name_params);
}

void kobjrt_property_exit(void)
{
	rhashtable_free_and_destroy(&properties, destroy, NULL);
}
