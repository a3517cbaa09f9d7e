// SPDX-License-Identifier: GPL-2.0-only
/*
 * Unloading a module, after its exit function or its failed init.
 *
 * Instances do not pin their module, or a bound driver could never be removed.
 * And by now nothing can stop the module from being freed but not returning. So
 * this closes every way in, and then waits for whoever is still inside.
 */

#include <linux/seq_file.h>
#include <kobjrt/category.h>

#include "class/declaration.h"
#include "class/hold.h"
#include "class/hook.h"
#include "class/method.h"
#include "class/protocol.h"
#include "dispatch/direct.h"
#include "loader/loader.h"
#include "object/object.h"

#define POLL_INTERVAL	msecs_to_jiffies(10)
#define FIRST_REPORT	(HZ / 2)
#define REPORT_INTERVAL	(60 * HZ)

static bool is_held(struct kobjrt_image *image)
{
	struct kobjrt_hold *hold;
	bool held = false;

	raw_spin_lock_irq(&kobjrt_lock);
	kobjrt_for_each_hold(hold)
		held |= hold->target == image;
	raw_spin_unlock_irq(&kobjrt_lock);
	return held;
}

/* Any but a disposed one has a hold on its superclass, or links to it. */
static struct kobjrt_class_pair *disposed_subclass(struct kobjrt_image *image)
{
	struct kobjrt_class_pair *pair;
	struct class_rw_t *subclass;

	list_for_each_entry(pair, &image->classes, image_link)
		hlist_for_each_entry(subclass, &pair->meta_rw.subclasses, sibling)
			if (subclass->pair->image != image &&
			    subclass->pair->state == KOBJRT_CLASS_DISPOSED)
				return subclass->pair;
	return NULL;
}

static unsigned long sum_censuses(struct kobjrt_image *image,
				  unsigned long (*read)(struct kobjrt_census __percpu *))
{
	unsigned long sum = read(image->calls);
	struct kobjrt_class_pair *pair;

	list_for_each_entry(pair, &image->classes, image_link)
		sum += read(pair->instances);
	return sum;
}

/* A holder, a call or an instance can make instances, so the order matters. */
static bool is_in_use(struct kobjrt_image *image)
{
	struct kobjrt_class_pair *pair;
	unsigned long left;

	lockdep_assert_held(&kobjrt_mutex);

	/* A class may own instances, which would wait for it as it waits for them. */
	list_for_each_entry(pair, &image->classes, image_link)
		kobjrt_associations_remove_class(pair);
	if (is_held(image) || disposed_subclass(image))
		return true;
	left = sum_censuses(image, kobjrt_census_left);
	return sum_censuses(image, kobjrt_census_entered) != left ||
	       atomic_read_acquire(&image->disowned);
}

static __printf(3, 4) void say(struct kobjrt_image *image, struct seq_file *m,
			       const char *format, ...)
{
	struct va_format vaf = { .fmt = format };
	va_list args;

	va_start(args, format);
	vaf.va = &args;
	if (m)
		seq_printf(m, "  %pV\n", &vaf);
	else
		pr_warn("%s cannot finish unloading: %pV\n", kobjrt_image_name(image), &vaf);
	va_end(args);
}

/* Say what would hold @image up if it were to go now: to @m, or else in the log. */
void kobjrt_image_explain(struct kobjrt_image *image, struct seq_file *m)
{
	struct kobjrt_class_pair *pair;
	struct kobjrt_hold *hold;
	long count;

	lockdep_assert_held(&kobjrt_mutex);

	rcu_read_lock();
	kobjrt_for_each_hold(hold)
		if (hold->target == image)
			say(image, m, "%s by %s, which %s",
			    READ_ONCE(hold->pins) ? "pinned" : "held",
			    kobjrt_image_name(hold->holder), kobjrt_hold_explain(hold));
	rcu_read_unlock();

	pair = disposed_subclass(image);
	if (pair)
		say(image, m, "held by %s, whose disposed subclass %s has yet to go",
		    kobjrt_image_name(pair->image), pair->name.label);

	count = kobjrt_census_read(image->calls);
	if (count)
		say(image, m, "%ld call(s) in its methods in other modules' classes", count);

	count = atomic_read(&image->disowned);
	if (count)
		say(image, m, "%ld embedded object(s) whose memory it has to free", count);

	if (kobjrt_hooks_are_busy(image))
		say(image, m, "a call in one of its hooks");

	list_for_each_entry(pair, &image->classes, image_link) {
		if (m && seq_has_overflowed(m))
			break;
		count = kobjrt_class_instances(pair);
		if (count)
			say(image, m, "%ld instance(s) of %s", count, pair->name.label);
		count = atomic_long_read(&pair->former_instances);
		if (count)
			say(image, m, "%ld object(s) that once had the class %s",
			    count, pair->name.label);
	}
}

static void wait_while(bool (*busy)(struct kobjrt_image *), struct kobjrt_image *image)
{
	unsigned long next_report = jiffies + FIRST_REPORT;

	while (busy(image)) {
		if (time_after(jiffies, next_report)) {
			kobjrt_image_explain(image, NULL);
			next_report = jiffies + REPORT_INTERVAL;
		}
		mutex_unlock(&kobjrt_mutex);
		schedule_timeout_idle(POLL_INTERVAL);
		mutex_lock(&kobjrt_mutex);
	}
}

static bool is_being_called(struct kobjrt_image *image)
{
	return kobjrt_census_read(image->calls) || kobjrt_hooks_are_busy(image);
}

/*
 * Take the module's code out of other modules' classes. Its methods go only once
 * the last sender has left: after an exchange, one of them is how a hook that is
 * still running reaches the original.
 */
static void detach_image(struct kobjrt_image *image)
{
	mutex_lock(&kobjrt_mutex);
	raw_spin_lock_irq(&kobjrt_lock);
	WRITE_ONCE(image->going, true);
	raw_spin_unlock_irq(&kobjrt_lock);
	kobjrt_methods_revoke(image);
	kobjrt_members_revoke(image);
	kobjrt_hooks_detach(image);
	mutex_unlock(&kobjrt_mutex);

	/* Another thread may have removed a gate and not yet retired the chains that lead to it. */
	synchronize_rcu();
	/* Whoever found a gate, a hook or a class name has now been counted. */
	synchronize_rcu();

	mutex_lock(&kobjrt_mutex);
	wait_while(is_being_called, image);
	kobjrt_categories_detach(image);
	kobjrt_methods_remove_added(image);
	mutex_unlock(&kobjrt_mutex);
}

void __kobjrt_module_detach(struct module *module)
{
	might_sleep();
	detach_image(kobjrt_image_of(module));
}
EXPORT_SYMBOL_GPL(__kobjrt_module_detach);

/*
 * A method that frees its own receiver has yet to return when the count falls.
 * Without preemption, the grace periods that follow anyway wait for it.
 */
static void wait_for_returns(struct kobjrt_image *image)
{
	struct kobjrt_class_pair *pair;
	bool had_instances = false;

	if (!IS_ENABLED(CONFIG_PREEMPTION) || image->module == THIS_MODULE)
		return;
	list_for_each_entry(pair, &image->classes, image_link)
		had_instances |= !!kobjrt_census_entered(pair->instances);
	if (!had_instances)
		return;
	mutex_unlock(&kobjrt_mutex);
	synchronize_rcu_tasks();
	mutex_lock(&kobjrt_mutex);
}

static void remove_records(struct kobjrt_image *image)
{
	struct kobjrt_class_pair *pair, *previous;
	struct kobjrt_selector *declaration;

	kobjrt_direct_unload(image->module);
	kobjrt_for_each_record(declaration, image, KOBJRT_RECORD_SELECTOR)
		kobjrt_declaration_remove(declaration);
	list_for_each_entry_safe_reverse(pair, previous, &image->classes, image_link)
		kobjrt_class_destroy(pair);
	kobjrt_protocols_release(image);
}

/* Whether the runtime has never had anything of the module's. If so, it never will. */
static bool close_if_uninvolved(struct kobjrt_image *image)
{
	bool involved;

	raw_spin_lock_irq(&kobjrt_lock);
	involved = READ_ONCE(image->involved);
	if (!involved)
		WRITE_ONCE(image->going, true);
	raw_spin_unlock_irq(&kobjrt_lock);
	return !involved;
}

static void drain_image(struct kobjrt_image *image)
{
	/* What the exit function released may still need the module's methods. */
	kobjrt_flush_deallocs();
	kobjrt_holds_unpin_classes(image);
	detach_image(image);

	mutex_lock(&kobjrt_mutex);
	kobjrt_hooks_release_data(image);
	wait_while(is_in_use, image);
	kobjrt_hooks_release(image);
	wait_for_returns(image);
	remove_records(image);
	mutex_unlock(&kobjrt_mutex);
}

void kobjrt_module_unload(struct module *module)
{
	struct kobjrt_image *image = kobjrt_image_find(module);
	bool involved = image && !close_if_uninvolved(image);

	if (!image)
		return;
	if (involved)
		drain_image(image);
	kobjrt_weak_unload(module);
	kobjrt_associations_unload(module);
	kobjrt_holds_release(image);
	kobjrt_image_destroy(image);
	if (involved)
		rcu_barrier();
}

/* The modules that are left do not use the runtime, or it could not be going. */
void kobjrt_unload_all(void)
{
	struct kobjrt_image *image, *previous;

	kobjrt_module_unload(THIS_MODULE);
	list_for_each_entry_safe_reverse(image, previous, &kobjrt_images, link)
		kobjrt_image_destroy(image);
	rcu_barrier();
}
