/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An observed object owns a watch for each observed property, and a watch is one hook
 * on the setter. Each observer owns its observations, which the watches list. Owning
 * is done with an association, whose end is how either side's death is noticed.
 */
#ifndef _KOBJRT_OBSERVE_PRIVATE_H
#define _KOBJRT_OBSERVE_PRIVATE_H

#include <linux/completion.h>
#include <linux/workqueue.h>
#include <kobjrt/hook.h>
#include <kobjrt/lifetime.h>
#include <kobjrt/observe.h>

struct kobjrt_watch {
	struct kobjrt_object obj;
	Class cls;			/* the object's, when this was made */
	const struct kobjrt_property_info *property;
	id object;			/* weak */

	/* Under observe_mutex. */
	struct kobjrt_hook *hook;
	unsigned int members;

	raw_spinlock_t lock;		/* this list, and what says so in an observation */
	struct list_head observations;
};

struct kobjrt_observation {
	struct kobjrt_object obj;
	struct kobjrt_watch *watch;
	id observer;			/* weak */
	void *context;
	unsigned int flags;

	/* Under the watch's lock. It stays in the list until it has ended and is idle. */
	struct list_head link;
	unsigned int visitors;
	bool ended;
	bool pending;			/* @old is waiting for the worker */

	struct completion gone;		/* from the list */
	struct work_struct tidy;
	struct work_struct deliver;
	union kobjrt_datum *old;	/* if it is deferred */
};

/* An associated object that reports its own end. */
struct kobjrt_tether {
	struct kobjrt_object obj;
	id held;
	void (*cut)(id held);
};

KOBJRT_DECLARE_CLASS(kobjrt_watch, NSObject);
KOBJRT_DECLARE_CLASS(kobjrt_observation, NSObject);
KOBJRT_DECLARE_CLASS(kobjrt_tether, NSObject);

extern struct workqueue_struct *kobjrt_observe_queue;

static inline void kobjrt_release_data(void *obj)
{
	objc_release(obj);
}

/* tether.c */
int kobjrt_tether_tie(id owner, const void *key, id held, void (*cut)(id held));
void *kobjrt_tether_get(id owner, const void *key);
void kobjrt_tether_untie(id owner, const void *key, id held);

/* notify.c */
struct kobjrt_observation *kobjrt_watch_next(struct kobjrt_watch *watch,
					     struct kobjrt_observation *visited);
bool kobjrt_observation_stop(struct kobjrt_observation *observation);
void kobjrt_watch_handler(void *data, struct kobjrt_invocation *send);
void kobjrt_observation_deliver(struct work_struct *work);
bool kobjrt_watch_suits(const struct kobjrt_watch *watch,
			const struct kobjrt_property_info *property);
bool kobjrt_in_observer(void);

/* Each that has not ended, with no lock held. The loop must run to its end. */
#define kobjrt_for_each_observation(observation, watch)			\
	for (observation = NULL; (observation = kobjrt_watch_next(watch, observation));)

#endif /* _KOBJRT_OBSERVE_PRIVATE_H */
