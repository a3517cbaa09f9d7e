// SPDX-License-Identifier: GPL-2.0-only
/* Directories of properties: which files they have, as classes and modules change. */

#include <linux/ctype.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "property.h"
#include "sysfs.h"

static DEFINE_MUTEX(directories_mutex);
static LIST_HEAD(directories);

static bool is_file_name(const char *name)
{
	size_t length = strnlen(name, NAME_MAX + 1);

	for (size_t i = 0; i < length; i++)
		if (!isascii(name[i]) || !isgraph(name[i]) || name[i] == '/')
			return false;
	return length && length <= NAME_MAX && strcmp(name, ".") && strcmp(name, "..");
}

static bool has_entry(struct kernfs_node *parent, const char *name)
{
	struct kernfs_node *node = sysfs_get_dirent(parent, name);

	sysfs_put(node);
	return node;
}

static unsigned int options_of(struct kobjrt_sysfs *directory,
			       const struct kobjrt_property_info *property)
{
	unsigned int options = 0;

	for (size_t i = 0; i < directory->choice_count; i++)
		if (directory->choices[i].name == property->name)
			options |= directory->choices[i].option;
	return options;
}

static bool has_text(const struct kobjrt_property_info *property, unsigned int options)
{
	return !(options & KOBJRT_SYSFS_HIDDEN) &&
	       (is_number(property) || is_text(property) ||
		(options & KOBJRT_SYSFS_BYTES && may_be_bytes(property)));
}

static int offer(struct kobjrt_sysfs *directory, id obj,
		 const struct kobjrt_property_info *property)
{
	unsigned int options = options_of(directory, property);

	if (!has_text(property, options) || has_entry(directory->kobj->sd, property->name))
		return 0;
	if (is_file_name(property->name))
		return kobjrt_sysfs_file_add(directory, obj, property,
					     options & KOBJRT_SYSFS_WRITABLE && property->setter &&
					     !is_text(property));
	/* Once, and not again for each module that is loaded. */
	if (list_empty(&directory->link))
		dev_warn_ratelimited(directory->dev, "%s: \"%*pE\" cannot be the name of a file\n",
				     kobject_name(directory->kobj),
				     KOBJRT_ESCAPED(property->name));
	return 0;
}

/* Files that stay are not touched, so whoever has one open notices nothing. */
static int refresh(struct kobjrt_sysfs *directory, id obj)
{
	const struct kobjrt_property_info **properties;
	struct kobjrt_sysfs_file *file, *next;
	Class cls = object_getClass(obj);
	int err = 0;

	lockdep_assert_held(&directories_mutex);
	if (!obj || !device_is_registered(directory->dev))
		return 0;

	list_for_each_entry_safe(file, next, &directory->files, link)
		if (!kobjrt_class_has_property(cls, file->property))
			kobjrt_sysfs_file_remove(file, obj);

	properties = kobjrt_copy_properties(cls, NULL);
	if (IS_ERR(properties))
		return PTR_ERR(properties);
	for (size_t i = 0; properties[i]; i++)
		err = offer(directory, obj, properties[i]) ?: err;
	kvfree(properties);
	return err;
}

/* The directories of @only, or all for nil. */
static int refresh_all(id only)
{
	struct kobjrt_sysfs *directory;
	int err = 0;

	guard(mutex)(&directories_mutex);
	list_for_each_entry(directory, &directories, link) {
		DECLARE_DIRECTORY_OBJECT(obj, directory);

		if (!only || obj == only)
			err = refresh(directory, obj) ?: err;
	}
	return err;
}

int __kobjrt_sysfs_refresh(id obj)
{
	might_sleep();
	return kobjrt_is_nil(obj) ? 0 : refresh_all(obj);
}
EXPORT_SYMBOL_GPL(__kobjrt_sysfs_refresh);

static int refuse(struct device *dev, const char *name, int err, const char *why)
{
	dev_err_ratelimited(dev, "cannot add sysfs files: \"%*pE\" %s\n",
			    KOBJRT_ESCAPED(name), why);
	return err;
}

static int choose(struct kobjrt_sysfs *directory, id obj, const char *const *keys,
		  enum kobjrt_sysfs_option option)
{
	struct device *dev = directory->dev;

	for (; keys && *keys; keys++) {
		const struct kobjrt_property_info *property;

		property = kobjrt_property_find(object_getClass(obj), *keys);
		if (!property)
			return refuse(dev, *keys, -ENOENT, "is not a property of the object");
		directory->choices[directory->choice_count].name = property->name;
		directory->choices[directory->choice_count++].option = option;

		if (option == KOBJRT_SYSFS_HIDDEN)
			continue;
		if (option == KOBJRT_SYSFS_BYTES && !may_be_bytes(property))
			return refuse(dev, *keys, -EINVAL, "is no struct, or may hold a pointer");
		if (!has_text(property, options_of(directory, property)) || !is_file_name(*keys))
			return refuse(dev, *keys, -EINVAL, "has no file");
		if (option == KOBJRT_SYSFS_WRITABLE && !property->setter)
			return refuse(dev, *keys, -EPERM, "is read-only");
		if (option == KOBJRT_SYSFS_WRITABLE && is_text(property))
			return refuse(dev, *keys, -EINVAL, "is a string, which nobody would own");
	}
	return 0;
}

static int publish(struct kobjrt_sysfs *directory, id obj, const char *name)
{
	struct kobject *parent = &directory->dev->kobj;
	int err;

	guard(mutex)(&directories_mutex);
	/* sysfs would dump the stack. */
	if (has_entry(parent->sd, name))
		return refuse(directory->dev, name, -EEXIST, "exists already");
	directory->kobj = kobject_create_and_add(name, parent);
	err = directory->kobj ? refresh(directory, obj) : -ENOMEM;
	if (!err)
		list_add_tail(&directory->link, &directories);
	return err;
}

static int set_up(struct kobjrt_sysfs *directory, id obj, const struct kobjrt_sysfs_spec *spec)
{
	return choose(directory, obj, spec->hidden, KOBJRT_SYSFS_HIDDEN) ?:
	       choose(directory, obj, spec->bytes, KOBJRT_SYSFS_BYTES) ?:
	       choose(directory, obj, spec->writable, KOBJRT_SYSFS_WRITABLE) ?:
	       PTR_ERR_OR_ZERO(__kobjrt_weak_store(&directory->object, obj)) ?:
	       publish(directory, obj, spec->name);
}

struct kobjrt_sysfs *__kobjrt_sysfs_add(struct device *dev, id obj,
					const struct kobjrt_sysfs_spec *spec)
{
	const char *name = spec && spec->name ? spec->name : "";
	struct kobjrt_sysfs *directory;
	size_t choices;
	int err;

	might_sleep();
	if (IS_ERR_OR_NULL(dev) || !device_is_registered(dev) || kobjrt_is_nil(obj))
		return ERR_PTR(-ENODEV);
	if (!is_file_name(name))
		return ERR_PTR(refuse(dev, name, -EINVAL, "cannot be the name of a directory"));

	choices = count_keys(spec->writable) + count_keys(spec->bytes) + count_keys(spec->hidden);
	directory = kzalloc(struct_size(directory, choices, choices), GFP_KERNEL);
	if (!directory)
		return ERR_PTR(-ENOMEM);
	directory->dev = get_device(dev);
	INIT_LIST_HEAD(&directory->link);
	INIT_LIST_HEAD(&directory->files);

	err = set_up(directory, obj, spec);
	if (!err)
		return directory;
	kobjrt_sysfs_remove(directory);
	return ERR_PTR(err);
}
EXPORT_SYMBOL_GPL(__kobjrt_sysfs_add);

static void remove_files(struct kobjrt_sysfs *directory)
{
	DECLARE_DIRECTORY_OBJECT(obj, directory);
	struct kobjrt_sysfs_file *file, *next;

	list_for_each_entry_safe(file, next, &directory->files, link)
		kobjrt_sysfs_file_remove(file, obj);
}

/**
 * kobjrt_sysfs_remove() - remove an object's directory
 * @sysfs: what kobjrt_sysfs_add() returned, or NULL
 *
 * Waits for the reads and writes in progress. A file that is still open wakes its
 * pollers and gives -ENODEV. The object's dealloc may call this.
 *
 * Context: Process context, but not an accessor that sysfs has called. May sleep.
 */
void kobjrt_sysfs_remove(struct kobjrt_sysfs *sysfs)
{
	might_sleep();
	if (IS_ERR_OR_NULL(sysfs))
		return;

	mutex_lock(&directories_mutex);
	list_del(&sysfs->link);
	mutex_unlock(&directories_mutex);

	remove_files(sysfs);
	kobject_del(sysfs->kobj);
	kobject_put(sysfs->kobj);
	objc_destroyWeak(&sysfs->object);
	put_device(sysfs->dev);
	kfree(sysfs);
}
EXPORT_SYMBOL_GPL(kobjrt_sysfs_remove);

static void remove_at_unbind(void *directory)
{
	kobjrt_sysfs_remove(directory);
}

int __devm_kobjrt_sysfs_add(struct device *dev, id obj, const struct kobjrt_sysfs_spec *spec)
{
	struct kobjrt_sysfs *directory = __kobjrt_sysfs_add(dev, obj, spec);

	if (IS_ERR(directory))
		return PTR_ERR(directory);
	return devm_add_action_or_reset(dev, remove_at_unbind, directory);
}
EXPORT_SYMBOL_GPL(__devm_kobjrt_sysfs_add);

/* The runtime's notifiers have added or removed the module's categories by now. */
static int follow_module(struct notifier_block *nb, unsigned long state, void *module)
{
	int err = 0;

	if (state == MODULE_STATE_GOING)
		kobjrt_sysfs_wait_for_strings();
	if (state == MODULE_STATE_LIVE || state == MODULE_STATE_GOING)
		err = refresh_all(nil);
	if (err)
		pr_err_ratelimited("some properties have no sysfs file: %pe\n", ERR_PTR(err));
	return NOTIFY_DONE;
}

static struct notifier_block module_follower = { .notifier_call = follow_module };

int __init kobjrt_sysfs_init(void)
{
	return register_module_notifier(&module_follower);
}

void kobjrt_sysfs_exit(void)
{
	unregister_module_notifier(&module_follower);
}
