/* SPDX-License-Identifier: GPL-2.0-only */
/* Between ops tables and classes, for a driver that converts one slot at a time. */
#ifndef _KOBJRT_OPS_H
#define _KOBJRT_OPS_H

#include <kobjrt/class.h>

/**
 * KOBJRT_OPS_SLOT() - define a function for an ops table that sends a message
 * @function: its name
 * @sender: the selector, whose result it returns
 * @receiver: an expression for the object, which may use the parameters
 * @type: the type of its first parameter, which is not passed on
 * @name: the name of that
 * @...: the other parameters, each as "type, name"; they are the selector's
 *
 * ::
 *
 *	KOBJRT_OPS_SLOT(nic_ndo_change_mtu, nic_set_mtu, netdev_priv(ndev),
 *			struct net_device *, ndev, int, mtu);
 */
#define KOBJRT_OPS_SLOT(function, sender, receiver, type, name, ...)	\
	static kobjrt_result__##sender function(type name __KOBJRT_PARAMETERS(__VA_ARGS__)) \
	{								\
		return sender(receiver __KOBJRT_ARGUMENTS(__VA_ARGS__)); \
	}								\
	__KOBJRT_ASSERT_PARAMETERS("slot", sender, ##__VA_ARGS__)

/**
 * KOBJRT_OPS_METHOD() - define a method that calls a slot of an old ops table
 * @cls: the class that the method belongs to
 * @sender: the selector
 * @slot: an expression for the function pointer, which may use "self"
 * @first: an expression for its first argument, which may use "self"
 * @...: the selector's parameters, each as "type, name"; they follow @first
 *
 * Where the slot is NULL, the superclass's method runs. List the selector in
 * KOBJRT_METHODS()::
 *
 *	KOBJRT_OPS_METHOD(old_nic, nic_set_mtu, self->ops->set_mtu, &self->hw, int, mtu);
 */
#define KOBJRT_OPS_METHOD(cls, sender, slot, first, ...)		\
	KOBJRT_METHOD(cls, sender, ##__VA_ARGS__)			\
	{								\
		typeof(slot) __slot = (slot);				\
									\
		if (__slot)						\
			return __slot(first __KOBJRT_ARGUMENTS(__VA_ARGS__)); \
		return kobjrt_dispatch__##sender((struct objc_object *)self, \
						 __kobjrt_above(__kobjrt_class, __kobjrt_is_a) \
						 __KOBJRT_ARGUMENTS(__VA_ARGS__)); \
	}								\
	struct kobjrt_selector

#endif /* _KOBJRT_OPS_H */
