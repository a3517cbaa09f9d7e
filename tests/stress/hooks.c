// SPDX-License-Identifier: GPL-2.0-only
/* Hooks and observers come and go, on objects that change their class and die. */

#include <linux/delay.h>
#include <kobjrt/hook.h>
#include <kobjrt/observe.h>

#include "stress.h"

struct stress_prey { struct kobjrt_object obj; long mood; };
struct stress_other_prey { struct stress_prey prey; };
struct stress_onlooker { struct kobjrt_object obj; };

KOBJRT_DECLARE_CLASS(stress_prey, NSObject);
KOBJRT_DECLARE_CLASS(stress_other_prey, stress_prey);
KOBJRT_DECLARE_CLASS(stress_onlooker, NSObject);
/* Answers @value. Each hook that it passes sets its own flag if @seen is that flag. */
KOBJRT_SELECTOR_VALUE(stress_prey, stress_echo, KOBJRT_ATOMIC, long, 0, long, value, bool *, seen,
		      bool, may_sleep);
KOBJRT_PROPERTY(stress_prey, mood, KOBJRT_ASSIGN);

KOBJRT_METHOD(stress_prey, stress_echo, long, value, bool *, seen, bool, may_sleep)
{
	return value;
}

KOBJRT_METHOD(stress_other_prey, stress_echo, long, value, bool *, seen, bool, may_sleep)
{
	return kobjrt_super(stress_echo, value + 1, seen, may_sleep) - 1;
}

/* The context is freed as soon as the observation has ended, for KASAN to watch. */
KOBJRT_METHOD(stress_onlooker, kobjrt_value_changed, const struct kobjrt_value_change *, change)
{
	if (change->context)
		atomic_inc(change->context);
	else
		kobjrt_unobserve(self, change->object, "mood");
	stress_count(COUNT_observer_told, 1);
}

KOBJRT_DEFINE_CLASS(stress_prey, KOBJRT_METHODS(stress_echo), KOBJRT_PROPERTIES(mood));
KOBJRT_DEFINE_CLASS(stress_other_prey, KOBJRT_METHODS(stress_echo));
KOBJRT_DEFINE_CLASS(stress_onlooker, KOBJRT_METHODS(kobjrt_value_changed));
KOBJRT_MODULE_CLASSES(stress_prey, stress_other_prey, stress_onlooker);

/* Likewise freed once the hook has been removed. */
struct snare {
	atomic_t calls;
	bool seen;
};

KOBJRT_HOOK(snare, stress_prey, stress_echo, long, value, bool *, seen, bool, may_sleep)
{
	struct snare *snare = data;
	long answer;

	if (seen == &snare->seen)
		*seen = true;
	if (may_sleep) {
		usleep_range(100, 2000);
		stress_count(COUNT_asleep_in_hook, 1);
	}
	answer = kobjrt_next(-value, seen, may_sleep);
	atomic_inc(&snare->calls);
	stress_count(COUNT_send_hooked, 1);
	return -answer;
}

static struct stress_slot slot;

static struct stress_prey *get_prey(void)
{
	return (void *)stress_slot_get(&slot);
}

static void echo(struct stress_prey *prey, struct rnd_state *rnd, bool *seen, bool may_sleep)
{
	long value = stress_random(rnd, 1000);

	if (stress_echo(prey, value, seen, may_sleep) != value)
		stress_fail("a hooked send got the wrong answer");
}

static void send(struct rnd_state *rnd)
{
	KOBJRT_AUTO(stress_prey, prey, get_prey());

	if (prey && kobjrt_is_chain(kobjrt_cache_get(__kobjrt_class_of(prey),
						     kobjrt_sel(stress_echo))))
		stress_count(COUNT_send_chained, 1);
	echo(prey, rnd, NULL, false);
	stress_prey_set_mood(prey, 1);
}

static void send_and_sleep(struct rnd_state *rnd)
{
	KOBJRT_AUTO(stress_prey, prey, get_prey());

	echo(prey, rnd, NULL, true);
	msleep(20);
}

static void free_snare(void *snare)
{
	kfree(snare);
}

static void hook_for_a_while(struct rnd_state *rnd)
{
	struct snare *data = kzalloc(sizeof(*data), GFP_KERNEL | __GFP_NOFAIL);
	struct kobjrt_hook_spec spec = __KOBJRT_HOOK_SPEC(snare, data, .release = free_snare);
	struct stress_prey *prey = get_prey();
	u32 owner = stress_random(rnd, 4);
	struct kobjrt_hook *hook;

	spec.object = owner > 1 ? kobjrt_id(prey) : nil;
	spec.cls = owner == 1 ? kobjrt_class(stress_prey) : Nil;
	hook = kobjrt_hook_add(&spec);
	echo(prey, rnd, &data->seen, false);
	if (!data->seen)
		stress_fail("a send went past a new hook: %pe", hook);
	kobjrt_release(prey);

	msleep(stress_random(rnd, 40));
	if (stress_random(rnd, 2))
		kobjrt_hook_remove(hook);
	else
		kobjrt_hook_remove_nowait(hook);
	stress_count(COUNT_hook_removed, 1);
}

static void observe_for_a_while(struct rnd_state *rnd)
{
	KOBJRT_AUTO(stress_onlooker, onlooker, kobjrt_new(stress_onlooker, GFP_KERNEL));
	KOBJRT_AUTO(stress_prey, prey, get_prey());
	unsigned int flags = stress_random(rnd, 4) ? 0 : KOBJRT_OBSERVE_DEFERRED;
	atomic_t *told = stress_random(rnd, 2) ? kzalloc(sizeof(*told), GFP_KERNEL) : NULL;

	if (kobjrt_observe(onlooker, prey, "mood", flags, told))
		stress_fail("no new observation");
	if (told) {
		stress_prey_set_mood(prey, 2);
		if (!flags && !atomic_read(told))
			stress_fail("a set went past a new observer");
	}
	msleep(stress_random(rnd, 40));
	/* The others end themselves, or die. */
	if (told && kobjrt_unobserve(onlooker, prey, "mood"))
		stress_fail("an observation was lost");
	kfree(told);
}

static void change_class(struct rnd_state *rnd)
{
	KOBJRT_AUTO(stress_prey, prey, get_prey());

	if (object_setClass(kobjrt_id(prey), stress_random(rnd, 2) ? kobjrt_class(stress_prey) :
			    kobjrt_class(stress_other_prey)))
		stress_count(COUNT_hooked_set_class, 1);
}

static int setup(void)
{
	KOBJRT_AUTO(stress_prey, prey, kobjrt_new(stress_prey, GFP_KERNEL));

	if (!IS_ERR(prey))
		stress_slot_set(&slot, &prey->obj);
	return PTR_ERR_OR_ZERO(prey);
}

static void replace(struct rnd_state *rnd)
{
	setup();
	msleep(stress_random(rnd, 100));
}

static void teardown(void)
{
	stress_slot_set(&slot, NULL);
}

const struct stress_part stress_hooks = {
	setup, teardown, {
		{ send, ANYWHERE, .weight = 2 },
		{ change_class, BELOW_NMI, .weight = 1 },
		{ send_and_sleep, IN_TASK, .threads = 1 },
		{ hook_for_a_while, IN_TASK, .threads = 2 },
		{ observe_for_a_while, IN_TASK, .threads = 2 },
		{ replace, IN_TASK, .threads = 1 },
	}
};
