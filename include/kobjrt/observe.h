/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Key-value observing, from kobjrt-observe.ko. An observer is an object with a
 * method for kobjrt_value_changed():
 *
 *	KOBJRT_METHOD(led, kobjrt_value_changed, const struct kobjrt_value_change *, change)
 *	{
 *		led_switch(self, change->new->number);
 *	}
 *
 *	err = kobjrt_observe(led, nic, "link", KOBJRT_OBSERVE_CHANGES, NULL);
 */
#ifndef _KOBJRT_OBSERVE_H
#define _KOBJRT_OBSERVE_H

#include <kobjrt/keyvalue.h>

/**
 * struct kobjrt_value_change - what an observer is told; it lasts for the call
 * @object: the observed object
 * @property: which of its properties
 * @old: what the getter gave before the setter ran
 * @new: what it gave afterwards
 * @context: as it was given to kobjrt_observe()
 */
struct kobjrt_value_change {
	__kobjrt_unretained id object;
	const struct kobjrt_property_info *property;
	const union kobjrt_datum *old;
	const union kobjrt_datum *new;
	void *context;
};

KOBJRT_SELECTOR_VOID(NSObject, kobjrt_value_changed, KOBJRT_MAY_SLEEP,
		     const struct kobjrt_value_change *, change);

/* Tell the observer from a worker, where it may sleep, and not in the setter's context. */
#define KOBJRT_OBSERVE_DEFERRED	BIT(0)
/* Pass over a set that leaves the value as it was. */
#define KOBJRT_OBSERVE_CHANGES	BIT(1)

/* How deeply observers may run inside each other. A lack of stack lowers the limit. */
#define KOBJRT_MAX_OBSERVER_DEPTH 8

int __kobjrt_observe(id observer, id obj, const char *key, unsigned int flags, void *context);
int __kobjrt_unobserve(id observer, id obj, const char *key);

/**
 * kobjrt_observe() - have an object told when a property of another is set
 * @observer: who gets kobjrt_value_changed()
 * @obj: the object to observe
 * @key: the name of one of its properties that has a setter
 * @flags: %KOBJRT_OBSERVE_DEFERRED, %KOBJRT_OBSERVE_CHANGES, both or neither
 * @context: for the observer
 *
 * Neither object is retained, and the observation ends when either dies.
 *
 * Context: Process context. May sleep.
 * Return: 0; -ENOMEM; -ENODEV for nil; or, with the cause in the log, -ENOENT for an
 * unknown @key, -EPERM for a read-only one, -EOPNOTSUPP if @observer has no method
 * to be told by, -EEXIST if it observes this already, or -EBUSY while others observe the
 * key as a former class of the object declared it.
 */
#define kobjrt_observe(observer, obj, key, flags, context)		\
	__kobjrt_observe(kobjrt_id(observer), kobjrt_id(obj), key, flags, context)

/**
 * kobjrt_unobserve() - end an observation
 * @observer: as it was given to kobjrt_observe()
 * @obj: likewise
 * @key: likewise
 *
 * The observer is not told again. This waits for the calls of it that are in
 * progress, unless it is itself called from an observer's method.
 *
 * Context: Process context, where it may sleep; or any observer's method.
 * Return: 0, or -ENOENT if there is no such observation.
 */
#define kobjrt_unobserve(observer, obj, key)				\
	__kobjrt_unobserve(kobjrt_id(observer), kobjrt_id(obj), key)

#endif /* _KOBJRT_OBSERVE_H */
