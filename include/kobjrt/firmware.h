/* SPDX-License-Identifier: GPL-2.0-only */
/* Properties from a device tree, ACPI or a software node, from kobjrt-device.ko. */
#ifndef _KOBJRT_FIRMWARE_H
#define _KOBJRT_FIRMWARE_H

#include <linux/property.h>
#include <kobjrt/keyvalue.h>

/**
 * kobjrt_firmware_fill() - set properties from a firmware node
 * @obj: the object
 * @fwnode: the node, as from dev_fwnode(); NULL stands for one without properties
 * @...: the names that firmware may set, as the binding spells them
 *
 * "acme,rx-ring-size" sets the property rx_ring_size, and "local-mac-address=mac" sets
 * mac. What the node does not have is left alone. Every value is checked before the
 * first is set. A string is lent by the node, as by fwnode_property_read_string().
 *
 * Context: Process context. May sleep.
 * Return: 0; -ENOMEM; -ENODEV for a nil @obj; or, with the cause in the log and nothing
 * changed, -ENOENT for a name that leads to no property, -EPERM for a read-only one,
 * -EINVAL for a type that firmware cannot set or a value of another form, -ERANGE for a
 * number that does not fit, or what kobjrt_validate_value() returned.
 */
#define kobjrt_firmware_fill(obj, fwnode, ...)				\
	__kobjrt_firmware_fill(kobjrt_id(obj), fwnode, KOBJRT_KEYS(__VA_ARGS__))

int __kobjrt_firmware_fill(id obj, const struct fwnode_handle *fwnode, const char *const *names);

#endif /* _KOBJRT_FIRMWARE_H */
