// SPDX-License-Identifier: GPL-2.0-only
/*
 * Choosing the methods that get a direct call; see <kobjrt/direct.h>.
 *
 * A send that a guard catches writes nothing, so only the others can be counted.
 * When there have been enough of those, a worker gives the frequent ones a free
 * slot. If there is none, it audits: it lowers the guards to count every send,
 * and evicts the methods that have gone cold. Then the selector rests for a
 * while, which bounds what one with many targets spends on all this.
 *
 * A guard and its jump cannot change together. A jump is patched before its guard
 * is raised, and not again until nobody can be between the two.
 */

#include <kobjrt/compat.h>

#include "class/selector.h"
#include "dispatch/direct.h"
#include "lib/context.h"
#include "lib/symbol.h"
#include "lib/work.h"

#define SAMPLES		256
#define CANDIDATES	(2 * KOBJRT_SLOTS)
#define HOT		(SAMPLES / 16)

enum slot_state { SLOT_FREE, SLOT_BOUND, SLOT_EVICTED, SLOT_DRAINING };

struct candidate {
	IMP imp;
	unsigned int count;
};

struct kobjrt_slots {
	struct list_head link;
	struct rcu_head rcu;
	struct kobjrt_direct *direct;
	IMP targets[KOBJRT_SLOTS];
	enum slot_state states[KOBJRT_SLOTS];
	bool auditing;
	bool resting;

	/* A sender owns these while it has the bit, the worker once they are full. */
	unsigned long sampling;
	unsigned int samples;
	struct candidate candidates[CANDIDATES];
};

DEFINE_STATIC_KEY_FALSE(kobjrt_direct_calls);
EXPORT_SYMBOL_GPL(kobjrt_direct_calls);

static unsigned int rest_ms = 250;
module_param_named(direct_rest_ms, rest_ms, uint, 0644);
MODULE_PARM_DESC(direct_rest_ms, "Milliseconds between two reviews of a selector's direct calls");

/* Protects all the slots, and nests inside kobjrt_mutex. */
static DEFINE_MUTEX(direct_mutex);
static LIST_HEAD(all_slots);
static unsigned long bindings, evictions;

static void review_all(struct work_struct *work);
static void wake_all(struct work_struct *work);
static KOBJRT_DEFINE_WORK(review_work, review_all);
static DECLARE_DEFERRABLE_WORK(wake_work, wake_all);

#define for_each_slot(i) for (i = 0; i < KOBJRT_SLOTS; i++)
#define for_each_candidate(c, slots) \
	for (c = (slots)->candidates; c < (slots)->candidates + CANDIDATES; c++)

static struct candidate *find_candidate(struct kobjrt_slots *slots, IMP imp)
{
	struct candidate *candidate;

	for_each_candidate(candidate, slots)
		if (candidate->count && candidate->imp == imp)
			return candidate;
	return NULL;
}

/* Misra and Gries: what makes up more than a ninth of the sends cannot be lost. */
static void count(struct kobjrt_slots *slots, IMP imp)
{
	struct candidate *candidate = find_candidate(slots, imp);

	if (candidate) {
		candidate->count++;
		return;
	}
	for_each_candidate(candidate, slots) {
		if (!candidate->count) {
			*candidate = (struct candidate){ imp, 1 };
			return;
		}
	}
	for_each_candidate(candidate, slots)
		candidate->count--;
}

/* Called by a send, in any context. It need not count, so it never waits. */
void kobjrt_direct_sample(struct kobjrt_direct *direct, IMP imp)
{
	struct kobjrt_slots *slots = direct->slots;

	if (test_and_set_bit_lock(0, &slots->sampling))
		return;

	count(slots, imp);
	if (slots->samples + 1 < SAMPLES) {
		WRITE_ONCE(slots->samples, slots->samples + 1);
		clear_bit_unlock(0, &slots->sampling);
		return;
	}
	WRITE_ONCE(direct->listening, false);
	/* Hands the counts, and the bit, to review_all(). */
	smp_store_release(&slots->samples, SAMPLES);
	kobjrt_work_queue(&review_work);
}
EXPORT_SYMBOL_GPL(kobjrt_direct_sample);

static void listen(struct kobjrt_slots *slots)
{
	memset(slots->candidates, 0, sizeof(slots->candidates));
	slots->samples = 0;
	slots->resting = false;
	WRITE_ONCE(slots->direct->listening, true);
	clear_bit_unlock(0, &slots->sampling);
}

static void rest(struct kobjrt_slots *slots)
{
	slots->resting = true;
	queue_delayed_work(system_dfl_wq, &wake_work, msecs_to_jiffies(READ_ONCE(rest_ms)));
}

static void set_guards(struct kobjrt_slots *slots)
{
	int i;

	for_each_slot(i)
		WRITE_ONCE(slots->direct->guards[i],
			   slots->states[i] == SLOT_BOUND && !slots->auditing ?
			   slots->targets[i] : NULL);
}

/* Nobody may be on the way to the slot's jump. A free one leads nowhere stale. */
static void point_slot(struct kobjrt_slots *slots, int i, IMP target)
{
	lockdep_assert_held(&direct_mutex);

	kobjrt_arch_patch_jump(slots->direct->jumps[i], target ?: (IMP)objc_msgSend);
	slots->targets[i] = target;
	slots->states[i] = target ? SLOT_BOUND : SLOT_FREE;
	set_guards(slots);
}

/* A direct jump is not checked, so it may lead only where an indirect one could. */
static bool may_bind(struct kobjrt_slots *slots, IMP imp)
{
	struct kobjrt_image *image;
	bool allowed;

	rcu_read_lock();
	image = kobjrt_image_at(imp);
	allowed = image && !READ_ONCE(image->going) && kobjrt_arch_is_branch_target(imp) &&
		  kobjrt_can_call(imp, slots->direct->model);
	rcu_read_unlock();
	return allowed;
}

static bool is_bound(struct kobjrt_slots *slots, IMP imp)
{
	int i;

	for_each_slot(i)
		if (slots->states[i] == SLOT_BOUND && slots->targets[i] == imp)
			return true;
	return false;
}

/* The most frequent method that deserves a slot and has none. */
static struct candidate *challenger(struct kobjrt_slots *slots)
{
	struct candidate *candidate, *best = NULL;

	for_each_candidate(candidate, slots)
		if (candidate->count >= (best ? best->count + 1 : HOT) &&
		    !is_bound(slots, candidate->imp) && may_bind(slots, candidate->imp))
			best = candidate;
	return best;
}

static bool fill_free_slots(struct kobjrt_slots *slots)
{
	unsigned long before = bindings;
	struct candidate *next;
	int i;

	for_each_slot(i) {
		next = slots->states[i] == SLOT_FREE ? challenger(slots) : NULL;
		if (next) {
			point_slot(slots, i, next->imp);
			bindings++;
		}
	}
	return bindings != before;
}

/* It takes twice the sends to win a slot, so that equals do not take turns. */
static bool evict_for(struct kobjrt_slots *slots, struct candidate *next)
{
	unsigned int fewest = DIV_ROUND_UP(next->count, 2);
	int i, coldest = -1;

	for_each_slot(i) {
		struct candidate *holder = find_candidate(slots, slots->targets[i]);
		unsigned int sends = holder ? holder->count : 0;

		if (slots->states[i] == SLOT_BOUND && sends < fewest) {
			fewest = sends;
			coldest = i;
		}
	}
	if (coldest < 0)
		return false;
	slots->states[coldest] = SLOT_EVICTED;
	evictions++;
	return true;
}

static void review(struct kobjrt_slots *slots)
{
	bool progress = fill_free_slots(slots);
	struct candidate *next;

	if (slots->auditing) {
		while ((next = challenger(slots)) && evict_for(slots, next))
			next->count = 0;
		slots->auditing = false;
		progress = false;
	} else if (KOBJRT_CAN_WAIT_FOR_SENDERS && challenger(slots)) {
		slots->auditing = true;
		progress = true;
	}
	set_guards(slots);

	if (progress)
		listen(slots);
	else
		rest(slots);
}

static void review_all(struct work_struct *work)
{
	struct kobjrt_slots *slots;

	mutex_lock(&direct_mutex);
	list_for_each_entry(slots, &all_slots, link)
		/* Pairs with the release in kobjrt_direct_sample(). */
		if (!slots->resting && smp_load_acquire(&slots->samples) == SAMPLES)
			review(slots);
	mutex_unlock(&direct_mutex);
}

static bool start_draining(void)
{
	struct kobjrt_slots *slots;
	bool any = false;
	int i;

	mutex_lock(&direct_mutex);
	list_for_each_entry(slots, &all_slots, link) {
		for_each_slot(i) {
			if (slots->states[i] == SLOT_EVICTED) {
				slots->states[i] = SLOT_DRAINING;
				any = true;
			}
		}
	}
	mutex_unlock(&direct_mutex);
	return any;
}

static void wake_all(struct work_struct *work)
{
	struct kobjrt_slots *slots;
	int i;

	if (start_draining())
		synchronize_rcu_tasks();

	mutex_lock(&direct_mutex);
	list_for_each_entry(slots, &all_slots, link) {
		for_each_slot(i)
			if (slots->states[i] == SLOT_DRAINING)
				point_slot(slots, i, NULL);
		if (slots->resting)
			listen(slots);
	}
	mutex_unlock(&direct_mutex);
}

int kobjrt_direct_add(struct kobjrt_direct *direct)
{
	struct kobjrt_slots *slots;

	if (!static_key_enabled(&kobjrt_direct_calls))
		return 0;
	slots = kzalloc(sizeof(*slots), GFP_KERNEL);
	if (!slots)
		return -ENOMEM;
	slots->direct = direct;
	direct->slots = slots;

	mutex_lock(&direct_mutex);
	listen(slots);
	list_add_tail(&slots->link, &all_slots);
	mutex_unlock(&direct_mutex);
	return 0;
}

/* Nobody is on the way into @module, but without preemption a method may have yet to return. */
void kobjrt_direct_unload(struct module *module)
{
	struct kobjrt_slots *slots, *next;
	int i;

	mutex_lock(&direct_mutex);
	list_for_each_entry_safe(slots, next, &all_slots, link) {
		if (slots->direct->record->mod == module) {
			WRITE_ONCE(slots->direct->listening, false);
			list_del(&slots->link);
			kfree_rcu(slots, rcu);
			continue;
		}
		for_each_slot(i)
			if (within_module_core((unsigned long)slots->targets[i], module))
				point_slot(slots, i, NULL);
	}
	mutex_unlock(&direct_mutex);
}

static void show_slots(struct seq_file *m, struct kobjrt_slots *slots)
{
	const struct kobjrt_selector *selector = slots->direct->selector;
	int i;

	seq_printf(m, KOBJRT_METHOD_FMT " sent by %s: %s\n",
		   KOBJRT_METHOD_ARGS(selector->receiver, selector->sel),
		   slots->direct->record->mod->name,
		   slots->resting ? "resting" : slots->auditing ? "auditing" : "listening");
	for_each_slot(i) {
		if (!slots->targets[i])
			continue;
		seq_printf(m, "  slot %d ", i);
		kobjrt_show_symbol(m, slots->targets[i], true);
		seq_puts(m, slots->states[i] == SLOT_BOUND ? "\n" : " evicted\n");
	}
}

void kobjrt_direct_show(struct seq_file *m)
{
	struct kobjrt_slots *slots;

	mutex_lock(&direct_mutex);
	seq_printf(m, "%s bindings=%lu evictions=%lu\n",
		   static_key_enabled(&kobjrt_direct_calls) ? "on" : "off", bindings, evictions);
	list_for_each_entry(slots, &all_slots, link)
		show_slots(m, slots);
	mutex_unlock(&direct_mutex);
}

void __init kobjrt_direct_init(void)
{
	if (kobjrt_arch_branches_are_slow())
		static_branch_enable(&kobjrt_direct_calls);
}

void kobjrt_direct_exit(void)
{
	kobjrt_work_finish(&review_work);
	cancel_delayed_work_sync(&wake_work);
}
