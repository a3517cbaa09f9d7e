// SPDX-License-Identifier: GPL-2.0-only
/*
 * Archives that wait here while their module is reloaded. They are only bytes, so nothing
 * leads back into that module.
 */

#include <linux/hashtable.h>
#include <linux/mutex.h>
#include <linux/stringhash.h>
#include <kobjrt/archive.h>
#include <kobjrt/label.h>

struct stashed {
	struct hlist_node link;
	const char *module, *name;
	void *data;
	size_t size;
};

/* Not held while an archive is made or read, since that runs the client's code. */
static DEFINE_MUTEX(stash_mutex);
static DEFINE_HASHTABLE(stash, 8);

static unsigned int hash_of(const char *name)
{
	return full_name_hash(NULL, name, strlen(name));
}

static void discard(struct stashed *entry)
{
	if (!entry)
		return;
	kvfree(entry->data);
	kfree(entry->name);
	kfree(entry->module);
	kfree(entry);
}

static struct stashed *find(const char *module, const char *name)
{
	struct stashed *entry;

	lockdep_assert_held(&stash_mutex);
	hash_for_each_possible(stash, entry, link, hash_of(name))
		if (!strcmp(entry->name, name) && !strcmp(entry->module, module))
			return entry;
	return NULL;
}

static struct stashed *take(const char *module, const char *name)
{
	struct stashed *entry;

	guard(mutex)(&stash_mutex);
	entry = find(module, name);
	if (entry)
		hash_del(&entry->link);
	return entry;
}

/* If another has taken its name meanwhile, that one stays. */
static void put(struct stashed *entry)
{
	guard(mutex)(&stash_mutex);
	if (find(entry->module, entry->name))
		discard(entry);
	else
		hash_add(stash, &entry->link, hash_of(entry->name));
}

int __kobjrt_stash(const char *module, const char *name, id root,
		   const struct kobjrt_archive_options *options)
{
	struct stashed *entry;
	size_t size;
	void *data;

	if (!module || !name)
		return -EINVAL;
	discard(take(module, name));

	data = __kobjrt_archive(root, &size, options);
	if (IS_ERR(data))
		return PTR_ERR(data);
	entry = kmalloc(sizeof(*entry), GFP_KERNEL);
	if (!entry) {
		kvfree(data);
		return -ENOMEM;
	}
	entry->data = data;
	entry->size = size;
	entry->module = kstrdup(module, GFP_KERNEL);
	entry->name = kstrdup(name, GFP_KERNEL);
	if (!entry->module || !entry->name) {
		discard(entry);
		return -ENOMEM;
	}
	put(entry);
	return 0;
}
EXPORT_SYMBOL_GPL(__kobjrt_stash);

int __kobjrt_unstash(const char *module, const char *name, id root,
		     const struct kobjrt_archive_options *options)
{
	struct stashed *entry;
	int err;

	if (!module || !name)
		return -EINVAL;
	entry = take(module, name);
	if (!entry)
		return -ENOENT;

	err = __kobjrt_restore(root, entry->data, entry->size, options);
	if (err)
		put(entry);
	else
		discard(entry);
	return err;
}
EXPORT_SYMBOL_GPL(__kobjrt_unstash);

static void __exit stash_exit(void)
{
	struct hlist_node *next;
	struct stashed *entry;
	unsigned int bucket;

	hash_for_each_safe(stash, bucket, next, entry, link) {
		pr_notice("dropping what %s stashed as \"%*pE\"\n", entry->module,
			  KOBJRT_ESCAPED(entry->name));
		discard(entry);
	}
}
module_exit(stash_exit);

MODULE_DESCRIPTION("Archives of kobjrt's object graphs");
MODULE_LICENSE("GPL");
