// SPDX-License-Identifier: GPL-2.0-only
/*
 * Holds. Once the runtime has given one module a pointer to another's class or
 * code, it cannot see that pointer being used, so it pins the owner. A pin does
 * not stop a module whose init fails, so unloading waits for the holds as well.
 *
 * The caller finds the target and takes the hold in one RCU read-side section.
 * Unloading makes the target unfindable and waits for a grace period before it
 * looks at the holds.
 */

#include "class/hold.h"
#include "lib/memory.h"

LIST_HEAD(kobjrt_holds);

/* Everybody depends on the runtime already. */
static bool needs_hold(struct module *caller, struct kobjrt_image *target)
{
	return target && target->module != caller && target->module != THIS_MODULE;
}

/* What tells one hold from another. An IMP needs no target, as it implies one. */
struct hold_key {
	struct module *caller;
	struct kobjrt_image *target;
	enum kobjrt_hold_reason reason;
	IMP imp;
};

static struct kobjrt_hold *find(const struct hold_key *key)
{
	struct kobjrt_hold *hold;

	kobjrt_for_each_hold(hold)
		if (hold->holder->module == key->caller && hold->reason == key->reason &&
		    hold->imp == key->imp && (!key->target || hold->target == key->target))
			return hold;
	return NULL;
}

/* Count one more on the existing hold, or else use up *@spare if there is one. */
static bool try_take(const struct hold_key *key, struct kobjrt_hold **spare)
{
	struct kobjrt_hold *hold;
	unsigned long flags;

	lockdep_assert(rcu_read_lock_held());
	if (!needs_hold(key->caller, key->target))
		return true;

	raw_spin_lock_irqsave(&kobjrt_lock, flags);
	hold = find(key);
	if (!hold && *spare) {
		swap(hold, *spare);
		hold->holder = kobjrt_image_of(key->caller);
		hold->target = key->target;
		hold->reason = key->reason;
		hold->imp = key->imp;
		hold->pins = try_module_get(key->target->module);
		list_add_tail_rcu(&hold->link, &kobjrt_holds);
	}
	if (hold)
		hold->count++;
	raw_spin_unlock_irqrestore(&kobjrt_lock, flags);
	return hold;
}

/* For callers that learn what to hold only after their point of no return. */
struct kobjrt_hold *kobjrt_hold_reserve(void)
{
	return kobjrt_zalloc(sizeof(struct kobjrt_hold));
}

/* Uses up @spare, and cannot fail if there is one. */
static int take(const struct hold_key *key, struct kobjrt_hold *spare)
{
	bool taken = try_take(key, &spare);

	if (!taken) {
		spare = kobjrt_hold_reserve();
		taken = try_take(key, &spare);
	}
	kobjrt_free(spare);
	return taken ? 0 : -ENOMEM;
}

int kobjrt_hold(struct module *caller, struct kobjrt_image *target,
		enum kobjrt_hold_reason reason)
{
	return take(&(struct hold_key){ caller, target, reason }, NULL);
}

int kobjrt_hold_code(struct module *caller, struct kobjrt_code code)
{
	return take(&(struct hold_key){ caller, code.image, KOBJRT_HOLD_IMP, code.imp }, NULL);
}

/* Uses up @reserved. */
void kobjrt_hold_commit(struct kobjrt_hold *reserved, struct module *caller,
			struct kobjrt_code code)
{
	take(&(struct hold_key){ caller, code.image, KOBJRT_HOLD_IMP, code.imp }, reserved);
}

static void unpin(struct kobjrt_hold *hold)
{
	lockdep_assert_held(&kobjrt_lock);

	if (hold->pins)
		module_put(hold->target->module);
	WRITE_ONCE(hold->pins, false);
}

static void destroy(struct kobjrt_hold *hold)
{
	unpin(hold);
	list_del_rcu(&hold->link);
	kfree_rcu(hold, rcu);
}

static void put(const struct hold_key *key)
{
	struct kobjrt_hold *hold;
	unsigned long flags;

	raw_spin_lock_irqsave(&kobjrt_lock, flags);
	hold = find(key);
	if (hold && !--hold->count)
		destroy(hold);
	raw_spin_unlock_irqrestore(&kobjrt_lock, flags);
}

void kobjrt_hold_put(struct module *caller, struct kobjrt_image *target,
		     enum kobjrt_hold_reason reason)
{
	put(&(struct hold_key){ caller, target, reason });
}

/* Most IMPs need no hold, and putting one of those must not undo another's. */
void kobjrt_hold_put_imp(struct module *caller, IMP imp)
{
	put(&(struct hold_key){ caller, NULL, KOBJRT_HOLD_IMP, imp });
}

/*
 * @holder is about to wait for its instances. If they belong to a module that
 * it pins, the exit function that releases them could never run.
 */
void kobjrt_holds_unpin_classes(struct kobjrt_image *holder)
{
	struct kobjrt_hold *hold;

	raw_spin_lock_irq(&kobjrt_lock);
	kobjrt_for_each_hold(hold)
		if (hold->holder == holder && hold->reason != KOBJRT_HOLD_IMP)
			unpin(hold);
	raw_spin_unlock_irq(&kobjrt_lock);
}

void kobjrt_holds_release(struct kobjrt_image *holder)
{
	struct kobjrt_hold *hold, *next;

	raw_spin_lock_irq(&kobjrt_lock);
	list_for_each_entry_safe(hold, next, &kobjrt_holds, link)
		if (hold->holder == holder)
			destroy(hold);
	raw_spin_unlock_irq(&kobjrt_lock);
}

/* What the holder did, to follow its name. */
const char *kobjrt_hold_explain(const struct kobjrt_hold *hold)
{
	static const char *const reasons[] = {
		[KOBJRT_HOLD_CLASS] = "looked up one of its classes",
		[KOBJRT_HOLD_SUPERCLASS] = "subclassed one of its classes at run time",
		[KOBJRT_HOLD_IMP] = "has the IMP of one of its methods",
	};

	return reasons[hold->reason];
}
