/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Objects that belong to a device, and classes in device-id tables.
 *
 *	{ PCI_VDEVICE(INTEL, 0x100e), .driver_data = KOBJRT_DRIVER_DATA(e1000) },
 *
 *	nic = devm_kobjrt_new_subclass(&pdev->dev, nic,
 *				       kobjrt_match_class(nic, id->driver_data), 0);
 *
 * At unbind, in devres order, such an object goes through kobjrt_revoke(): its
 * dealloc has run and its methods have returned before the resources that probe
 * got earlier go. A reference that outlives the device keeps only a husk.
 */
#ifndef _KOBJRT_DEVICE_H
#define _KOBJRT_DEVICE_H

#include <linux/mod_devicetable.h>
#include <kobjrt/embed.h>

struct device;
struct net_device;

/**
 * KOBJRT_DRIVER_DATA() - a class as the driver_data of a device id
 * @cls: the class
 *
 * Where the table has a pointer, as &struct of_device_id does, use kobjrt_class().
 */
#define KOBJRT_DRIVER_DATA(cls) ((kernel_ulong_t)kobjrt_class(cls))

/**
 * kobjrt_match_class() - get the class out of a device id
 * @base: the class that it has to be a kind of
 * @data: its driver_data or data, or the result of device_get_match_data()
 *
 * @data is compared and not followed, so other entries of the table may still hold
 * an index or an ops table.
 *
 * Context: Any context.
 * Return: The Class, or Nil if @data is neither @base nor a subclass of it.
 */
#define kobjrt_match_class(base, data)					\
	__kobjrt_find_subclass(kobjrt_class(base), (unsigned long)(data))

/**
 * devm_kobjrt_new() - kobjrt_new() for an object that ends at unbind
 * @dev: the device
 * @cls: the class
 *
 * Context: Process context. May sleep.
 * Return: The object, whose one reference is the device's; or an ERR_PTR().
 */
#define devm_kobjrt_new(dev, cls) devm_kobjrt_new_subclass(dev, cls, kobjrt_class(cls), 0)

/**
 * devm_kobjrt_new_subclass() - devm_kobjrt_new() for a class that is chosen at run time
 * @dev: the device
 * @base: the class to return it as
 * @cls: a Class: @base or one of its subclasses
 * @room: 0, or the KOBJRT_ROOM() of the classes that it may kobjrt_become()
 *
 * Context: Process context. May sleep.
 * Return: As devm_kobjrt_new(); ERR_PTR(-EINVAL) if @cls is not a kind of @base.
 */
#define devm_kobjrt_new_subclass(dev, base, cls, room)			\
	((kobjrt_instance__##base *)__devm_kobjrt_new(dev, kobjrt_class(base), cls, room))

/**
 * devm_kobjrt_embed() - kobjrt_embed() for an object that ends at unbind
 * @dev: the device
 * @base: the class to return it as
 * @cls: a Class: @base or one of its subclasses
 * @memory: where; it is zeroed first
 * @room: how many bytes there are
 * @free: frees the memory, as for kobjrt_disown(); called on failure too. If it is
 *	NULL, unbind waits for the last reference, so @memory may be devm memory.
 * @data: for @free
 *
 * Context: Process context. May sleep.
 * Return: As kobjrt_embed().
 */
#define devm_kobjrt_embed(dev, base, cls, memory, room, free, data)	\
	((kobjrt_instance__##base *)__devm_kobjrt_embed(dev, kobjrt_class(base), cls, memory, \
							room, free, data, THIS_MODULE))

/**
 * devm_kobjrt_embed_netdev() - make an object that ends at unbind in netdev_priv()
 * @dev: the device
 * @base: the class to return it as
 * @cls: a Class: @base or one of its subclasses
 * @ndev: from alloc_etherdev() or the like, not its devm form; NULL gives -ENOMEM
 *
 * Takes @ndev over: free_netdev() is called after the object's last reference, or on
 * failure. Register @ndev afterwards, and unregister it in remove() or a devm action.
 *
 * Context: Process context. May sleep.
 * Return: As kobjrt_embed().
 */
#define devm_kobjrt_embed_netdev(dev, base, cls, ndev)			\
	((kobjrt_instance__##base *)__devm_kobjrt_embed_netdev(dev, kobjrt_class(base), cls, ndev))

id __devm_kobjrt_new(struct device *dev, Class base, Class cls, size_t room);
id __devm_kobjrt_embed(struct device *dev, Class base, Class cls, void *memory, size_t room,
		       void (*free)(const void *data), const void *data, struct module *caller);
id __devm_kobjrt_embed_netdev(struct device *dev, Class base, Class cls, struct net_device *ndev);

#endif /* _KOBJRT_DEVICE_H */
