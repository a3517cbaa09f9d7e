/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_DEVICE_SYSFS_H
#define _KOBJRT_DEVICE_SYSFS_H

#include <linux/device.h>
#include <kobjrt/lifetime.h>
#include <kobjrt/sysfs.h>

enum kobjrt_sysfs_option {
	KOBJRT_SYSFS_WRITABLE = BIT(0),
	KOBJRT_SYSFS_BYTES = BIT(1),
	KOBJRT_SYSFS_HIDDEN = BIT(2),
};

/* One object's directory. */
struct kobjrt_sysfs {
	struct device *dev;
	id object;			/* weak */
	/* Unlike a group, this stays usable while the device is being removed. */
	struct kobject *kobj;

	/* Under directories_mutex, for as long as it is in the list. */
	struct list_head link;
	struct list_head files;

	/* What the spec's lists say. Equal names of properties are one pointer. */
	size_t choice_count;
	struct {
		const char *name;
		enum kobjrt_sysfs_option option;
	} choices[];
};

/* An object, so that it can observe its property. */
struct kobjrt_sysfs_file {
	struct kobjrt_object obj;
	struct kobjrt_sysfs *directory;
	const struct kobjrt_property_info *property;
	struct kobj_attribute attribute;
	struct kernfs_node *node;
	struct list_head link;
};

KOBJRT_DECLARE_CLASS(kobjrt_sysfs_file, NSObject);

/* A dealloc may remove the directory, which would wait for us. */
DEFINE_FREE(kobjrt_sysfs_object, id, kobjrt_release_nowait(_T))

/* Declare a reference to the object of @directory, which is nil if that has died. */
#define DECLARE_DIRECTORY_OBJECT(name, directory) \
	id name __free(kobjrt_sysfs_object) = objc_loadWeakRetained(&(directory)->object)

/* sysfs_file.c */
int kobjrt_sysfs_file_add(struct kobjrt_sysfs *directory, id obj,
			  const struct kobjrt_property_info *property, bool writable);
void kobjrt_sysfs_file_remove(struct kobjrt_sysfs_file *file, id obj);
void kobjrt_sysfs_wait_for_strings(void);

/* sysfs.c */
int kobjrt_sysfs_init(void);
void kobjrt_sysfs_exit(void);

#endif /* _KOBJRT_DEVICE_SYSFS_H */
