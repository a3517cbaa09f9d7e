// SPDX-License-Identifier: GPL-2.0-only
/* Telling the observers, from the hook on a setter or from a worker. */

#include <linux/sched/task_stack.h>
#include <kobjrt/embed.h>
#include <kobjrt/label.h>
#include <kobjrt/property.h>
#include <kobjrt/unwind.h>

#include "observe.h"

/* The kind of scope that each struct notification is. */
static const char in_observer;

/* One change on its way to the observers. */
struct notification {
	struct kobjrt_scope scope;
	struct kobjrt_watch *watch;
	const struct kobjrt_value_change *change;
	/* The observation that is being notified, or NULL once the later ones have been. */
	struct kobjrt_observation *cursor;
	bool is_unchanged;
	/* The nesting limit was reached, so sets in this scope reach only deferred observers. */
	bool has_overflowed;
	bool is_deferred_only;
};

static struct notification *to_notification(struct kobjrt_scope *scope)
{
	return container_of(scope, struct notification, scope);
}

bool kobjrt_in_observer(void)
{
	return kobjrt_scope_innermost(&in_observer);
}

/* Returns true if the caller has to release the list's reference. */
static bool unlink_if_over(struct kobjrt_observation *observation)
{
	lockdep_assert_held(&observation->watch->lock);

	if (likely(!observation->ended || observation->visitors))
		return false;
	list_del(&observation->link);
	complete(&observation->gone);
	return true;
}

/* Leave @visited, unless it is NULL, and visit the next. Any context but NMI. */
struct kobjrt_observation *kobjrt_watch_next(struct kobjrt_watch *watch,
					     struct kobjrt_observation *visited)
{
	struct kobjrt_observation *next = list_prepare_entry(visited, &watch->observations, link);
	unsigned long flags;
	bool over = false;

	raw_spin_lock_irqsave(&watch->lock, flags);
	list_for_each_entry_continue(next, &watch->observations, link)
		if (!next->ended)
			break;
	if (list_entry_is_head(next, &watch->observations, link))
		next = NULL;
	else
		next->visitors++;
	if (visited) {
		visited->visitors--;
		over = unlink_if_over(visited);
	}
	raw_spin_unlock_irqrestore(&watch->lock, flags);

	if (over)
		kobjrt_release(visited);
	return next;
}

static void end_visit(void *data)
{
	struct kobjrt_observation *observation = data;
	bool over;

	scoped_guard(raw_spinlock_irqsave, &observation->watch->lock) {
		observation->visitors--;
		over = unlink_if_over(observation);
	}
	if (over)
		kobjrt_release(observation);
}

/* Let no new visitor in. Returns true for the one caller that did this. */
bool kobjrt_observation_stop(struct kobjrt_observation *observation)
{
	bool over;

	scoped_guard(raw_spinlock_irqsave, &observation->watch->lock) {
		if (observation->ended)
			return false;
		observation->ended = true;
		over = unlink_if_over(observation);
	}
	if (over)
		kobjrt_release(observation);
	return true;
}

/* An object that is merely assigned may be long gone. */
static bool is_retained(const struct kobjrt_property_info *property)
{
	return property->kind == KOBJRT_TYPE_OBJECT && property->flags & __KOBJRT_OWNING;
}

/* Whether the values of @property are what @watch takes them for. */
bool kobjrt_watch_suits(const struct kobjrt_watch *watch,
			const struct kobjrt_property_info *property)
{
	return property && property->kind == watch->property->kind &&
	       property->size == watch->property->size &&
	       is_retained(property) == is_retained(watch->property);
}

static noinline int take_object(id obj, const struct kobjrt_property_info *property,
				union kobjrt_datum *value)
{
	int err;

	/* The pool keeps the value from a setter on another CPU. */
	guard(kobjrt_pool)();
	err = kobjrt_property_read(obj, property, value);
	if (!err)
		objc_retain(value->object);
	return err;
}

static __always_inline int take_value(const struct kobjrt_watch *watch, id obj,
				      union kobjrt_datum *value)
{
	const struct kobjrt_property_info *property = watch->property;
	Class cls = object_getClass(obj);

	/* A new class may mean something else by the name. */
	if (unlikely(cls != watch->cls) &&
	    !kobjrt_watch_suits(watch, kobjrt_property_find(cls, property->name)))
		return -EINVAL;
	if (likely(!is_retained(property)))
		return kobjrt_property_read(obj, property, value);
	return take_object(obj, property, value);
}

static __always_inline void drop_value(const struct kobjrt_property_info *property,
				       union kobjrt_datum *value)
{
	if (is_retained(property))
		objc_release(value->object);
}

static size_t value_size(const struct kobjrt_property_info *property)
{
	return kobjrt_kind_is_integer(property->kind) ? max(sizeof(u64), property->size) :
							property->size;
}

static __always_inline void tell(struct kobjrt_observation *observation,
				 struct kobjrt_value_change *change)
{
	id observer = objc_loadWeakRetained(&observation->observer);
	struct kobjrt_visit visit;
	struct kobjrt_undo undo;

	change->context = observation->context;
	kobjrt_undo_push(&undo, kobjrt_release_data, observer);
	/* A deferred observer may sleep, which unbind cannot tell from the selector. */
	if (kobjrt_enter(observer, &visit)) {
		kobjrt_value_changed((struct kobjrt_object *)observer, change);
		kobjrt_leave(&visit);
	}
	kobjrt_undo_pop(&undo);
	objc_release(observer);
}

/* Sets that the worker has not caught up with become one, so this needs no memory. */
static void tell_later(struct kobjrt_observation *observation, const union kobjrt_datum *old)
{
	const struct kobjrt_property_info *property = observation->watch->property;
	id kept = is_retained(property) ? objc_retain(old->object) : nil;

	scoped_guard(raw_spinlock_irqsave, &observation->watch->lock) {
		if (observation->pending || observation->ended)
			break;
		observation->pending = true;
		memcpy(observation->old, old, value_size(property));
		kept = nil;
		kobjrt_retain(observation);
		queue_work(kobjrt_observe_queue, &observation->deliver);
	}
	objc_release(kept);
}

/* Notify the observations after @observation, whose visit this ends, or all if that is NULL. */
static __always_inline void notify_remaining(struct notification *notification,
					     struct kobjrt_observation *observation)
{
	/* The context differs, and an observer further up the stack still has its own. */
	struct kobjrt_value_change change = *notification->change;
	struct kobjrt_undo undo;

	do {
		notification->cursor = NULL;
		observation = kobjrt_watch_next(notification->watch, observation);
		if (!observation)
			return;
		notification->cursor = observation;
		if (notification->is_unchanged && observation->flags & KOBJRT_OBSERVE_CHANGES)
			continue;
		kobjrt_undo_push(&undo, end_visit, observation);
		if (observation->flags & KOBJRT_OBSERVE_DEFERRED)
			tell_later(observation, change.old);
		else if (likely(!notification->is_deferred_only))
			tell(observation, &change);
		kobjrt_undo_pop(&undo);
	} while (likely(notification->cursor));
	end_visit(observation);
}

static bool is_unchanged(const struct kobjrt_value_change *change)
{
	size_t size = value_size(change->property);

	if (size == sizeof(u64))
		return change->old->number == change->new->number;
	return !memcmp(change->old, change->new, size);
}

static void notify_all(struct kobjrt_watch *watch, const struct kobjrt_value_change *change,
		       bool is_too_deep)
{
	struct notification notification = {
		.watch = watch,
		.change = change,
		.is_unchanged = is_unchanged(change),
		.has_overflowed = is_too_deep,
		.is_deferred_only = is_too_deep,
	};

	kobjrt_scope_enter(&notification.scope, &in_observer);
	notify_remaining(&notification, NULL);
	kobjrt_scope_leave(&notification.scope);
}

/*
 * An observer is about to set the property of @watch. If that is being notified in @scope or
 * around it, the later observers get the earlier change now, or they would get it last.
 */
static noinline void finish_outer_notification(struct kobjrt_scope *scope,
					       struct kobjrt_watch *watch)
{
	struct notification nested = {}, *outer;

	for (; scope; scope = scope->outer) {
		outer = to_notification(scope);
		if (outer->watch == watch && outer->cursor)
			break;
	}
	if (!scope)
		return;

	/* The observer at the cursor is still running, so the outer loop keeps its visit. */
	scoped_guard(raw_spinlock_irqsave, &watch->lock)
		outer->cursor->visitors++;
	/* These observers run on top of that one, which counts as nesting. */
	kobjrt_scope_enter(&nested.scope, &in_observer);
	notify_remaining(outer, outer->cursor);
	kobjrt_scope_leave(&nested.scope);
}

/* Whether the stack can take another level of observers inside @scope. */
static bool has_stack_space(struct kobjrt_scope *scope)
{
	unsigned long free = current_stack_pointer - (unsigned long)task_stack_page(current);

	if (free < THREAD_SIZE)
		return free > THREAD_SIZE / 3;

	/* A module cannot find the end of an interrupt stack, which softirqs share. */
	while (scope->outer)
		scope = scope->outer;
	return (unsigned long)scope - current_stack_pointer < THREAD_SIZE / 4;
}

/* Whether the observers of @change may run inside @outer. Logs it if not. */
static noinline bool check_nesting(struct kobjrt_scope *outer,
				   const struct kobjrt_value_change *change)
{
	if (to_notification(outer)->has_overflowed)
		return false;
	if (outer->depth < KOBJRT_MAX_OBSERVER_DEPTH && has_stack_space(outer))
		return true;

	pr_err_ratelimited("not notifying the observers of \"%*pE\" of a %s inside %u others; is there a cycle?\n",
			   KOBJRT_ESCAPED(change->property->name),
			   kobjrt_label_of_class(object_getClass(change->object)), outer->depth);
	/* Otherwise a cycle of several observers would take exponential time to end. */
	for (; outer->outer; outer = outer->outer)
		to_notification(outer)->has_overflowed = true;
	return false;
}

/* What the hook on a setter holds. */
struct setting {
	const struct kobjrt_property_info *property;
	id kept;
	union kobjrt_datum old, new;
};

static __always_inline void drop_setting(void *data)
{
	struct setting *setting = data;

	drop_value(setting->property, &setting->new);
	drop_value(setting->property, &setting->old);
	objc_release(setting->kept);
}

void kobjrt_watch_handler(void *data, struct kobjrt_invocation *send)
{
	struct kobjrt_watch *watch = data;
	struct kobjrt_scope *outer = kobjrt_scope_innermost(&in_observer);
	bool is_too_deep = false;
	struct kobjrt_undo undo;
	struct setting setting;
	struct kobjrt_value_change change = {
		.object = kobjrt_invocation_target(send),
		.property = watch->property,
		.old = &setting.old,
		.new = &setting.new,
	};

	if (unlikely(outer)) {
		is_too_deep = !check_nesting(outer, &change);
		if (!is_too_deep)
			finish_outer_notification(outer, watch);
	}
	if (in_nmi() || take_value(watch, change.object, &setting.old)) {
		kobjrt_hook_next(send);
		return;
	}

	setting.property = watch->property;
	setting.new.object = nil;
	/* An observer may let go of the object while others have yet to be told. */
	setting.kept = objc_tryRetain(change.object);
	kobjrt_undo_push(&undo, drop_setting, &setting);
	kobjrt_hook_next(send);
	if (!take_value(watch, change.object, &setting.new))
		notify_all(watch, &change, is_too_deep);
	kobjrt_undo_pop(&undo);
	drop_setting(&setting);
}

static void tell_now(struct kobjrt_observation *observation, const union kobjrt_datum *old)
{
	union kobjrt_datum new;
	struct kobjrt_value_change change = {
		.object = objc_loadWeakRetained(&observation->watch->object),
		.property = observation->watch->property,
		.old = old,
		.new = &new,
	};
	struct notification notification = {};
	struct kobjrt_visit visit;

	kobjrt_scope_enter(&notification.scope, &in_observer);
	/* The getter may sleep, which unbind cannot tell from the selector. */
	if (kobjrt_enter(change.object, &visit)) {
		/* Read here, the value cannot be older than one that has been told. */
		if (!take_value(observation->watch, change.object, &new)) {
			tell(observation, &change);
			drop_value(change.property, &new);
		}
		kobjrt_leave(&visit);
	}
	objc_release(change.object);
	kobjrt_scope_leave(&notification.scope);
}

void kobjrt_observation_deliver(struct work_struct *work)
{
	struct kobjrt_observation *observation = container_of(work, typeof(*observation), deliver);
	struct kobjrt_watch *watch = observation->watch;
	union kobjrt_datum old;
	bool ended;

	scoped_guard(raw_spinlock_irq, &watch->lock) {
		memcpy(&old, observation->old, value_size(watch->property));
		observation->pending = false;
		ended = observation->ended;
		observation->visitors += !ended;
	}
	if (!ended) {
		tell_now(observation, &old);
		end_visit(observation);
	}
	drop_value(watch->property, &old);
	kobjrt_release(observation);
}
