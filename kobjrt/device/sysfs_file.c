// SPDX-License-Identifier: GPL-2.0-only
/* One property's file: reading it, writing it and waking those who poll it. */

#include <linux/srcu.h>
#include <kobjrt/embed.h>
#include <kobjrt/observe.h>

#include "property.h"
#include "sysfs.h"

/* A getter may return a string in its module, which has to stay until that is copied. */
DEFINE_STATIC_SRCU(strings_srcu);

void kobjrt_sysfs_wait_for_strings(void)
{
	synchronize_srcu(&strings_srcu);
}

static struct kobjrt_sysfs_file *to_file(struct kobj_attribute *attribute)
{
	return container_of(attribute, struct kobjrt_sysfs_file, attribute);
}

/* False once the object has died, or has lost the property to a change of class. */
static bool still_has(id obj, const struct kobjrt_property_info *property)
{
	return kobjrt_class_has_property(object_getClass(obj), property);
}

static ssize_t print_line(id obj, const struct kobjrt_property_info *property, char *page)
{
	union kobjrt_datum value;
	ssize_t length;

	length = kobjrt_property_read(obj, property, &value) ?:
		 kobjrt_datum_format(page, PAGE_SIZE - 1, property->kind, property->size, &value);
	return length < 0 ? length : length + sysfs_emit_at(page, length, "\n");
}

static ssize_t print_text(id obj, const struct kobjrt_property_info *property, char *page)
{
	struct kobjrt_visit visit;
	ssize_t length;

	/* The string may be one that dealloc frees, and unbind waits for no reference. */
	if (!kobjrt_enter(obj, &visit))
		return -ENODEV;
	scoped_guard(srcu, &strings_srcu)
		length = print_line(obj, property, page);
	kobjrt_leave(&visit);
	return length;
}

static ssize_t show_property(struct kobject *kobj, struct kobj_attribute *attribute, char *page)
{
	struct kobjrt_sysfs_file *file = to_file(attribute);
	DECLARE_DIRECTORY_OBJECT(obj, file->directory);

	if (!still_has(obj, file->property))
		return -ENODEV;
	return is_text(file->property) ? print_text(obj, file->property, page) :
					 print_line(obj, file->property, page);
}

static const char *complaint(const struct kobjrt_property_info *property, int err)
{
	if (property->kind == KOBJRT_TYPE_BOOL)
		return "is not 0, 1, y, n, yes, no, on, off, true or false";
	if (!is_number(property))
		return "is not two hexadecimal digits for each byte";
	return err == -ERANGE ? "is out of range" : "is not a whole number";
}

static ssize_t store_property(struct kobject *kobj, struct kobj_attribute *attribute,
			      const char *text, size_t length)
{
	struct kobjrt_sysfs_file *file = to_file(attribute);
	DECLARE_DIRECTORY_OBJECT(obj, file->directory);
	const struct kobjrt_property_info *property = file->property;
	union kobjrt_datum value;
	int err;

	if (!still_has(obj, property))
		return -ENODEV;
	err = kobjrt_datum_parse(text, length, property->kind, property->size, &value);
	if (err) {
		dev_err_ratelimited(file->directory->dev, "%s/%s: \"%*pE\" %s\n",
				    kobject_name(kobj), property->name, KOBJRT_ESCAPED(text),
				    complaint(property, err));
		return err;
	}
	return kobjrt_property_write(obj, property, &value) ?: length;
}

KOBJRT_METHOD(kobjrt_sysfs_file, kobjrt_value_changed, const struct kobjrt_value_change *, change)
{
	sysfs_notify_dirent(self->node);
}

KOBJRT_DEALLOC(kobjrt_sysfs_file)
{
	sysfs_put(self->node);
}

KOBJRT_DEFINE_CLASS(kobjrt_sysfs_file, KOBJRT_METHODS(kobjrt_value_changed, dealloc));

static int observe(struct kobjrt_sysfs_file *file, id obj)
{
	/* Waking takes locks that sleep on PREEMPT_RT, and a setter may hold any lock. */
	unsigned int flags = KOBJRT_OBSERVE_DEFERRED;

	if (!file->property->setter)
		return 0;
	/* The same pointer may lead to new text. */
	if (!is_text(file->property))
		flags |= KOBJRT_OBSERVE_CHANGES;
	return kobjrt_observe(file, obj, file->property->name, flags, NULL);
}

int kobjrt_sysfs_file_add(struct kobjrt_sysfs *directory, id obj,
			  const struct kobjrt_property_info *property, bool writable)
{
	struct kobjrt_sysfs_file *file = kobjrt_new(kobjrt_sysfs_file, GFP_KERNEL);
	int err;

	if (IS_ERR(file))
		return PTR_ERR(file);
	file->directory = directory;
	file->property = property;
	file->attribute = (struct kobj_attribute){
		.attr = { .name = property->name, .mode = writable ? 0644 : 0444 },
		.show = show_property,
		.store = writable ? store_property : NULL,
	};
	sysfs_attr_init(&file->attribute.attr);

	err = sysfs_create_file(directory->kobj, &file->attribute.attr);
	if (err) {
		kobjrt_release_sync(file);
		return err;
	}
	list_add_tail(&file->link, &directory->files);

	file->node = sysfs_get_dirent(directory->kobj->sd, property->name);
	err = file->node ? observe(file, obj) : -ENODEV;
	if (err)
		kobjrt_sysfs_file_remove(file, obj);
	else	/* For whoever read it before it was observed. */
		sysfs_notify_dirent(file->node);
	return err;
}

/* Waits for reads and writes in progress. @obj is nil if it has died. */
void kobjrt_sysfs_file_remove(struct kobjrt_sysfs_file *file, id obj)
{
	sysfs_remove_file(file->directory->kobj, &file->attribute.attr);
	if (obj)
		kobjrt_unobserve(file, obj, file->property->name);
	list_del(&file->link);
	kobjrt_release_sync(file);
}
