/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An object's properties as a directory of sysfs files, from kobjrt-device.ko.
 *
 *	err = devm_kobjrt_sysfs_add(&pdev->dev, nic, "nic",
 *				    .writable = KOBJRT_KEYS("rx_copybreak"),
 *				    .bytes = KOBJRT_KEYS("mac"));
 *
 * Each bool, integer and "const char *" that the object has or inherits gets a file.
 * Reads go through the getter and writes through the setter, and a change that anybody
 * makes through the setter wakes poll(). See docs/sysfs.md.
 */
#ifndef _KOBJRT_SYSFS_H
#define _KOBJRT_SYSFS_H

#include <kobjrt/keyvalue.h>

struct device;
struct kobjrt_sysfs;

/**
 * struct kobjrt_sysfs_spec - which files to make; it is copied
 * @name: the directory under the device
 * @writable: the properties that root may write
 * @bytes: the structs to show as "52:54:00:12:34:56". C cannot see into a struct, so
 *	this is the driver's word that they have no padding and no pointers.
 * @hidden: the properties that get no file, and whose setters are not observed
 *
 * Each list is NULL or from KOBJRT_KEYS().
 */
struct kobjrt_sysfs_spec {
	const char *name;
	const char *const *writable;
	const char *const *bytes;
	const char *const *hidden;
};

/**
 * kobjrt_sysfs_add() - show an object's properties under a device
 * @dev: a registered device
 * @obj: the object. It is not retained; once it has died its files give -ENODEV.
 * @...: the name of the directory, then other members of &struct kobjrt_sysfs_spec
 *
 * Context: Process context. May sleep.
 * Return: A handle for kobjrt_sysfs_remove(), or an ERR_PTR(): -ENOMEM; -ENODEV for
 * no device or no object; or, with the cause in the log, -EEXIST if the name is taken,
 * -ENOENT if a list has a key that is no property, -EPERM for a read-only one in
 * writable, and -EINVAL for a bad name or a type that cannot be what a list asks.
 */
#define kobjrt_sysfs_add(dev, obj, ...)					\
	__kobjrt_sysfs_add(dev, kobjrt_id(obj), &(struct kobjrt_sysfs_spec){ .name = __VA_ARGS__ })

/**
 * devm_kobjrt_sysfs_add() - kobjrt_sysfs_add() for files that go at unbind
 * @dev: the device
 * @obj: the object
 * @...: as for kobjrt_sysfs_add()
 *
 * Context: Process context. May sleep.
 * Return: 0, or the errno of kobjrt_sysfs_add().
 */
#define devm_kobjrt_sysfs_add(dev, obj, ...)				\
	__devm_kobjrt_sysfs_add(dev, kobjrt_id(obj),			\
				&(struct kobjrt_sysfs_spec){ .name = __VA_ARGS__ })

/**
 * kobjrt_sysfs_refresh() - make an object's files match the properties that it has now
 * @obj: the object
 *
 * For after kobjrt_become(), object_setClass() or class_addProperty(). Loading and
 * unloading a module does this by itself.
 *
 * Context: Process context, but not an accessor that sysfs has called. May sleep.
 * Return: 0, or -ENOMEM if some file is missing.
 */
#define kobjrt_sysfs_refresh(obj) __kobjrt_sysfs_refresh(kobjrt_id(obj))

void kobjrt_sysfs_remove(struct kobjrt_sysfs *sysfs);

struct kobjrt_sysfs *__kobjrt_sysfs_add(struct device *dev, id obj,
					const struct kobjrt_sysfs_spec *spec);
int __devm_kobjrt_sysfs_add(struct device *dev, id obj, const struct kobjrt_sysfs_spec *spec);
int __kobjrt_sysfs_refresh(id obj);

#endif /* _KOBJRT_SYSFS_H */
