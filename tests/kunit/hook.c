// SPDX-License-Identifier: GPL-2.0-only
/* Hooks on objects, on classes and on everything. */

#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/prandom.h>
#include <kobjrt/hook.h>

#include "buckets.h"

/* Methods and hooks each add a letter to the trail of the door that got the message. */
struct door {
	struct kobjrt_object obj;
	char trail[40];
	struct kobjrt_object *next;
};

struct fire_door { struct door door; };
struct trap_door { struct door door; };
struct door_plate { long rows[4]; };

KOBJRT_DECLARE_CLASS(door, NSObject);
KOBJRT_DECLARE_CLASS(fire_door, door);
KOBJRT_DECLARE_CLASS(trap_door, door);
KOBJRT_SELECTOR_ERRNO(door, door_open, KOBJRT_ATOMIC, int, angle);
KOBJRT_SELECTOR_VOID(door, door_slam, KOBJRT_ATOMIC);
KOBJRT_SELECTOR_POINTER(door, door_key, KOBJRT_ATOMIC, char *);
KOBJRT_SELECTOR_VALUE(door, door_plate, KOBJRT_ATOMIC, struct door_plate, (struct door_plate){},
		      struct door_plate, plate, s8, step);
KOBJRT_SELECTOR_ERRNO(door, door_lock, KOBJRT_OPTIONAL);
KOBJRT_SELECTOR_VALUE(KOBJRT_META(door), door_width, KOBJRT_ATOMIC, int, 0);

static void mark(struct door *door, char letter)
{
	size_t length = strlen(door->trail);

	if (length < sizeof(door->trail) - 1)
		door->trail[length] = letter;
}

KOBJRT_METHOD(door, door_open, int, angle)
{
	mark(self, 'D');
	return angle;
}

KOBJRT_METHOD(door, door_slam)
{
	door_open(self, 0);
}

KOBJRT_METHOD(door, door_key)
{
	return self->trail;
}

KOBJRT_METHOD(door, door_plate, struct door_plate, plate, s8, step)
{
	plate.rows[3] += step;
	return plate;
}

KOBJRT_METHOD(door, kobjrt_forwarding_target, SEL, sel)
{
	return self->next;
}

KOBJRT_CLASS_METHOD(door, door_width)
{
	return 80;
}

KOBJRT_METHOD(fire_door, door_open, int, angle)
{
	mark(&self->door, 'F');
	return kobjrt_super(door_open, angle);
}

KOBJRT_DEFINE_CLASS(door, KOBJRT_CLASS_METHODS(door_width),
		    KOBJRT_METHODS(door_open, door_slam, door_key, door_plate,
				   kobjrt_forwarding_target));
KOBJRT_DEFINE_CLASS(fire_door, KOBJRT_METHODS(door_open));
KOBJRT_DEFINE_CLASS(trap_door);
KOBJRT_MODULE_CLASSES(door, fire_door, trap_door);

KOBJRT_HOOK(letter, door, door_open, int, angle)
{
	mark(self, *(char *)data);
	return kobjrt_next(angle);
}

KOBJRT_HOOK(doubler, door, door_open, int, angle)
{
	return kobjrt_next(angle * 2) + 1;
}

KOBJRT_HOOK(engraver, door, door_plate, struct door_plate, plate, s8, step)
{
	plate.rows[0] = 7;
	plate = kobjrt_next(plate, -step);
	plate.rows[1] = 8;
	return plate;
}

KOBJRT_HOOK(muffler, door, door_slam)
{
	mark(self, 'm');
	kobjrt_next();
}

KOBJRT_HOOK(locksmith, door, door_lock)
{
	mark(self, 'l');
	return data ? 0 : kobjrt_next();
}

KOBJRT_HOOK(widener, KOBJRT_META(door), door_width)
{
	return kobjrt_next() + 10;
}

#define new_door(test, cls) ((struct door *)test_instance(test, kobjrt_class(cls)))

static const char *opening(struct door *door)
{
	memset(door->trail, 0, sizeof(door->trail));
	door_open(door, 0);
	return door->trail;
}

static bool is_cached_after_send(struct door *door)
{
	opening(door);
	return test_probes(__kobjrt_class_of(door), kobjrt_sel(door_open)) || !TEST_HAS_CHAINS;
}

/* With the cache as it is, and again once that has the method or its chain. */
#define EXPECT_TRAIL(test, door, trail) do {				\
	typeof(door) __door = (door);					\
									\
	KUNIT_EXPECT_STREQ(test, opening(__door), trail);		\
	test_wait_until(test, is_cached_after_send(__door));		\
	KUNIT_EXPECT_STREQ(test, opening(__door), trail);		\
} while (0)

static void pass_on(void *letter, struct kobjrt_invocation *send)
{
	mark((void *)kobjrt_invocation_target(send), *(char *)letter);
	kobjrt_hook_next(send);
}

static struct kobjrt_hook *add(struct kunit *test, struct kobjrt_hook_spec spec)
{
	spec.handler = spec.handler ?: pass_on;
	return test_hook(test, kobjrt_hook_add(&spec));
}

#define ADD(test, ...) add(test, (struct kobjrt_hook_spec){ __VA_ARGS__ })

static void one_object_is_hooked_and_others_stay_cached(struct kunit *test)
{
	struct door *door = new_door(test, door), *other = new_door(test, door);
	struct kobjrt_hook *hook;

	EXPECT_TRAIL(test, door, "D");
	hook = test_hook(test, kobjrt_hook_object(door, letter, "a"));
	KUNIT_EXPECT_GT(test, test_probes(kobjrt_class(door), kobjrt_sel(door_open)), 0);
	EXPECT_TRAIL(test, door, "aD");
	EXPECT_TRAIL(test, other, "D");
	KUNIT_EXPECT_GT(test, test_probes(kobjrt_class(door), kobjrt_sel(door_open)), 0);

	test_unhook(test, hook);
	EXPECT_TRAIL(test, door, "D");
	KUNIT_EXPECT_GT(test, test_probes(__kobjrt_class_of(door), kobjrt_sel(door_open)), 0);
}

static void the_subclass_is_hidden(struct kunit *test)
{
	struct door *door = new_door(test, fire_door);
	Class cls = kobjrt_class(fire_door);
	id obj = kobjrt_id(door);

	test_hook(test, kobjrt_hook_object(door, letter, "a"));
	KUNIT_EXPECT_PTR_NE(test, __kobjrt_class_of(obj), cls);
	KUNIT_EXPECT_PTR_EQ(test, __kobjrt_class_of(obj)->superclass, cls);
	KUNIT_EXPECT_PTR_EQ(test, object_getClass(obj), cls);
	KUNIT_EXPECT_PTR_EQ(test, (Class)send_id(obj, S("class")), cls);
	KUNIT_EXPECT_PTR_EQ(test, (Class)send_id(obj, S("superclass")), kobjrt_class(door));
	KUNIT_EXPECT_TRUE(test, send_ask(obj, S("isMemberOfClass:"), cls));
	KUNIT_EXPECT_NOT_NULL(test, kobjrt_cast(fire_door, door));
	KUNIT_EXPECT_NULL(test, kobjrt_cast(trap_door, door));
}

static void sends_to_self_are_seen(struct kunit *test)
{
	struct door *door = new_door(test, door);

	test_hook(test, kobjrt_hook_object(door, letter, "a"));
	test_hook(test, kobjrt_hook_object(door, muffler, NULL));
	door_slam(door);
	KUNIT_EXPECT_STREQ(test, door->trail, "maD");
}

static void arguments_and_results_can_be_changed(struct kunit *test)
{
	struct door *door = new_door(test, door);
	struct door_plate plate = { { 1, 2, 3, 4 } };

	test_hook(test, kobjrt_hook_object(door, doubler, NULL));
	test_hook(test, kobjrt_hook_object(door, doubler, NULL));
	KUNIT_EXPECT_EQ(test, door_open(door, -5), -18);

	test_hook(test, kobjrt_hook_object(door, engraver, NULL));
	plate = door_plate(door, plate, 3);
	KUNIT_EXPECT_MEMEQ(test, plate.rows, ((long[]){ 7, 8, 3, 1 }), sizeof(plate));
}

static void inherited_method_is_hooked_for_one_subclass(struct kunit *test)
{
	test_hook(test, kobjrt_hook_class(trap_door, letter, "t"));
	EXPECT_TRAIL(test, new_door(test, trap_door), "tD");
	EXPECT_TRAIL(test, new_door(test, door), "D");
	EXPECT_TRAIL(test, new_door(test, fire_door), "FD");
}

static void base_and_subclass_hooks_each_run_once(struct kunit *test)
{
	struct door *fire = new_door(test, fire_door);

	test_hook(test, kobjrt_hook_object(fire, letter, "o"));
	test_hook(test, kobjrt_hook_class(fire_door, letter, "f"));
	test_hook(test, kobjrt_hook_class(trap_door, letter, "t"));
	test_hook(test, kobjrt_hook_class(door, letter, "d"));
	EXPECT_TRAIL(test, fire, "ofFdD");
	EXPECT_TRAIL(test, new_door(test, trap_door), "tdD");
}

static void class_methods_are_hooked(struct kunit *test)
{
	test_hook(test, kobjrt_hook_class(KOBJRT_META(fire_door), widener, NULL));
	KUNIT_EXPECT_EQ(test, door_width(kobjrt_class(fire_door)), 90);
	KUNIT_EXPECT_EQ(test, door_width(kobjrt_class(door)), 80);
}

static void priority_comes_before_age_and_owner(struct kunit *test)
{
	struct door *door = new_door(test, door);
	SEL sel = kobjrt_sel(door_open);

	ADD(test, .cls = kobjrt_class(door), .sel = sel, .data = "w",
	    .priority = KOBJRT_HOOK_WATCHES);
	ADD(test, .object = kobjrt_id(door), .data = "1");
	ADD(test, .object = kobjrt_id(door), .sel = sel, .data = "2");
	ADD(test, .object = kobjrt_id(door), .sel = sel, .data = "r",
	    .priority = KOBJRT_HOOK_REPLACES);
	ADD(test, .sel = sel, .data = "g", .priority = KOBJRT_HOOK_GUARDS);
	EXPECT_TRAIL(test, door, "wg21rD");
}

static void hooks_come_off_in_any_order(struct kunit *test)
{
	static const char letters[] = "abcdefgh";
	struct kobjrt_hook *hooks[8] = {};
	struct door *door = new_door(test, door);
	char on_object[10] = "", on_class[10] = "", expected[20];
	struct rnd_state random;

	prandom_seed_state(&random, 6);
	for (int step = 0; step < 200; step++) {
		u32 i = prandom_u32_state(&random) % ARRAY_SIZE(hooks);
		char *order = i % 2 ? on_class : on_object;
		void *data = (void *)&letters[i];

		if (hooks[i]) {
			char *at = strchr(order, letters[i]);

			test_unhook(test, hooks[i]);
			hooks[i] = NULL;
			memmove(at, at + 1, strlen(at));
		} else {
			hooks[i] = test_hook(test, i % 2 ? kobjrt_hook_class(door, letter, data) :
							   kobjrt_hook_object(door, letter, data));
			memmove(order + 1, order, strlen(order) + 1);
			order[0] = letters[i];
		}
		snprintf(expected, sizeof(expected), "%s%sD", on_object, on_class);
		EXPECT_TRAIL(test, door, expected);
	}
}

static int other_open(id self, SEL sel, int angle)
{
	mark((void *)self, 'X');
	return 0;
}

static void methods_change_under_hooks(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(door), "hook_swizzled");
	struct door *door = (void *)test_instance(test, cls);
	SEL sel = kobjrt_sel(door_open);

	test_hook(test, kobjrt_hook_object(door, letter, "o"));
	test_hook(test, kobjrt_hook_class(door, letter, "d"));
	EXPECT_TRAIL(test, door, "odD");
	KUNIT_ASSERT_TRUE(test, class_addMethod(object_getClass(kobjrt_id(door)), sel, other_open,
						NULL));
	EXPECT_TRAIL(test, door, "oX");
	KUNIT_EXPECT_PTR_EQ(test, class_getMethodImplementation(kobjrt_class(door), sel),
			    (IMP)door__door_open);
}

static void object_takes_its_hooks_to_a_new_class(struct kunit *test)
{
	Class unrelated = test_class(test, kobjrt_class(NSObject), "hook_unrelated");
	struct door *door = new_door(test, trap_door);
	id obj = kobjrt_id(door);
	struct kobjrt_hook *hook = test_hook(test, kobjrt_hook_object(door, letter, "a"));

	KUNIT_EXPECT_PTR_EQ(test, object_setClass(obj, kobjrt_class(fire_door)),
			    kobjrt_class(trap_door));
	KUNIT_EXPECT_PTR_EQ(test, object_getClass(obj), kobjrt_class(fire_door));
	EXPECT_TRAIL(test, door, "aFD");
	test_hook(test, kobjrt_hook_object(door, letter, "b"));
	test_set_class(test, obj, kobjrt_class(trap_door));
	EXPECT_TRAIL(test, door, "baD");
	test_unhook(test, hook);
	EXPECT_TRAIL(test, door, "bD");

	/* A typed hook is not shown what is no door. */
	test_add_method(test, unrelated, kobjrt_sel(door_open), other_open, "i@:i");
	test_set_class(test, obj, unrelated);
	EXPECT_TRAIL(test, door, "X");
}

static void absent_method_is_hooked_but_stays_absent(struct kunit *test)
{
	struct door *door = new_door(test, door);

	KUNIT_EXPECT_EQ(test, door_lock(door), -EOPNOTSUPP);
	test_hook(test, kobjrt_hook_class(door, locksmith, NULL));
	KUNIT_EXPECT_EQ(test, door_lock(door), -EOPNOTSUPP);
	test_hook(test, kobjrt_hook_object(door, locksmith, "succeed"));
	KUNIT_EXPECT_EQ(test, door_lock(door), 0);
	KUNIT_EXPECT_EQ(test, send_int(kobjrt_id(door), kobjrt_sel(door_lock)), 0);
	KUNIT_EXPECT_STREQ(test, door->trail, "lll");
	KUNIT_EXPECT_FALSE(test, kobjrt_responds(door, door_lock));
	KUNIT_EXPECT_TRUE(test, kobjrt_responds(door, door_open));
}

static void forwarding_cycle_through_hooks_ends(struct kunit *test)
{
	struct door *a = new_door(test, door), *b = new_door(test, door);

	a->next = &b->obj;
	b->next = &a->obj;
	test_hook(test, kobjrt_hook_class(door, locksmith, NULL));
	KUNIT_EXPECT_EQ(test, door_lock(a), -EOPNOTSUPP);
	KUNIT_EXPECT_STREQ(test, a->trail, "llll");
	KUNIT_EXPECT_STREQ(test, b->trail, "llll");
}

static bool wants_fire_doors(void *data, Class cls, SEL sel)
{
	return cls == kobjrt_class(fire_door);
}

static void hook_on_everything_picks_its_sends(struct kunit *test)
{
	struct door *plain = new_door(test, door), *fire = new_door(test, fire_door);

	EXPECT_TRAIL(test, fire, "FD");
	ADD(test, .wants = wants_fire_doors, .data = "e");
	EXPECT_TRAIL(test, fire, "eFD");
	EXPECT_TRAIL(test, plain, "D");
	KUNIT_EXPECT_GT(test, test_probes(kobjrt_class(door), kobjrt_sel(door_open)), 0);

	send_id(kobjrt_id(fire), S("self"));
	KUNIT_EXPECT_STREQ(test, fire->trail, "eFD");

	/* Super sends too, and a class that comes later. */
	ADD(test, .kind = kobjrt_class(door), .data = "k");
	EXPECT_TRAIL(test, fire, "keFkD");
	plain = (void *)test_instance(test, test_class(test, kobjrt_class(door), "hook_later"));
	EXPECT_TRAIL(test, plain, "kD");
}

static void do_nothing(void *data, struct kobjrt_invocation *send)
{
}

static void fail(void *err, struct kobjrt_invocation *send)
{
	kobjrt_hook_fail(send, PTR_ERR(err));
}

static void hook_that_does_not_go_on_gives_no_success(struct kunit *test)
{
	struct door *door = new_door(test, door);

	ADD(test, .object = kobjrt_id(door), .handler = do_nothing);
	KUNIT_EXPECT_EQ(test, door_open(door, 0), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, PTR_ERR(door_key(door)), -EOPNOTSUPP);

	ADD(test, .object = kobjrt_id(door), .handler = fail, .data = ERR_PTR(-EIO));
	KUNIT_EXPECT_EQ(test, door_open(door, 0), -EIO);
	KUNIT_EXPECT_EQ(test, PTR_ERR(door_key(door)), -EIO);
	KUNIT_EXPECT_EQ(test, send_long(kobjrt_id(door), kobjrt_sel(door_key)), -EIO);
	KUNIT_EXPECT_EQ(test, door_plate(door, (struct door_plate){ { 1 } }, 1).rows[0], 0);
}

static void lose_target_and_fail(void *data, struct kobjrt_invocation *send)
{
	kobjrt_invocation_set_target(send, nil);
	kobjrt_hook_fail(send, -EIO);
}

static void failing_ignores_a_changed_target(struct kunit *test)
{
	id door = test_instance(test, kobjrt_class(door));

	add(test, (struct kobjrt_hook_spec){ .object = door, .handler = lose_target_and_fail });
	KUNIT_EXPECT_EQ(test, send_int(door, kobjrt_sel(door_open)), -EIO);
}

static void redirect(void *other, struct kobjrt_invocation *send)
{
	kobjrt_invocation_set_target(send, other);
	kobjrt_invocation_set_selector(send, kobjrt_sel(door_key));
	kobjrt_hook_next(send);
}

static void next_keeps_the_receiver(struct kunit *test)
{
	struct door *door = new_door(test, door), *other = new_door(test, door);
	struct kobjrt_invocation *made;

	ADD(test, .object = kobjrt_id(door), .handler = redirect, .data = other);
	EXPECT_TRAIL(test, door, "D");
	KUNIT_EXPECT_STREQ(test, other->trail, "");

	made = kobjrt_invocation_new(kobjrt_signature_get("v@:"), GFP_KERNEL);
	test_release_later(test, (id)made);
	kobjrt_hook_next(made);
	KUNIT_EXPECT_NULL(test, kobjrt_hook_start(made));
}

static void open_door(void *door)
{
	door_open(door, 0);
}

static void hooks_run_in_every_context(struct kunit *test)
{
	struct door *door = new_door(test, door);

	test_hook(test, kobjrt_hook_object(door, letter, "a"));
	for (int context = TEST_CONTEXTS - 1; context >= 0; context--)
		test_run_in(test, context, open_door, door);
	KUNIT_EXPECT_STREQ(test, door->trail, "aDaDaDaD");
}

struct once {
	struct kobjrt_hook *hooks[2];
	struct completion released;
};

static void remove_both(void *data, struct kobjrt_invocation *send)
{
	struct once *once = data;

	kobjrt_hook_remove_nowait(once->hooks[0]);
	kobjrt_hook_remove_nowait(once->hooks[1]);
	pass_on("1", send);
}

static void note_release(void *data)
{
	complete(&((struct once *)data)->released);
}

static void hook_removes_itself_and_another(struct kunit *test)
{
	struct door *door = new_door(test, door);
	struct once once;

	init_completion(&once.released);
	test_hook(test, kobjrt_hook_object(door, letter, "a"));
	once.hooks[0] = test_made(test, kobjrt_hook_object(door, letter, "b"));
	once.hooks[1] = kobjrt_hook_add(&(struct kobjrt_hook_spec){
		.object = kobjrt_id(door), .handler = remove_both, .release = note_release,
		.data = &once,
	});
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, once.hooks[1]);
	test_run_in(test, TEST_HARDIRQ, open_door, door);
	KUNIT_EXPECT_STREQ(test, door->trail, "1aD");
	EXPECT_TRAIL(test, door, "aD");
	wait_for_completion(&once.released);
}

struct hook_removal {
	struct kunit *test;
	struct task_struct *task;
	struct completion entered;
};

static void doze(void *data, struct kobjrt_invocation *send)
{
	struct hook_removal *removal = data;

	complete(&removal->entered);
	test_wait_until_blocked(removal->test, removal->task);
	kobjrt_hook_next(send);
}

static int open_in_thread(void *door)
{
	open_door(door);
	while (!kthread_should_stop())
		msleep(20);
	return 0;
}

static void removal_waits_for_a_sleeping_call(struct kunit *test)
{
	struct door *door = new_door(test, door);
	struct hook_removal removal = { .test = test, .task = current };
	struct kobjrt_hook *hook = ADD(test, .object = kobjrt_id(door), .handler = doze,
				       .data = &removal);
	struct task_struct *thread;

	init_completion(&removal.entered);
	thread = test_thread(test, open_in_thread, door);
	wait_for_completion(&removal.entered);
	test_unhook(test, hook);
	KUNIT_EXPECT_STREQ(test, door->trail, "D");
	kthread_stop(thread);
}

static void count(void *counter, struct kobjrt_invocation *send)
{
	++*(int *)counter;
	kobjrt_hook_next(send);
}

static void short_cuts_give_way_to_hooks(struct kunit *test)
{
	struct door *door = make(test, door);
	int retains = 0, deallocs = 0;

	ADD(test, .object = kobjrt_id(door), .sel = S("retain"), .handler = count,
	    .data = &retains);
	ADD(test, .object = kobjrt_id(door), .sel = S("dealloc"), .handler = count,
	    .data = &deallocs);
	test_set_class(test, kobjrt_id(door), kobjrt_class(trap_door));
	kobjrt_release(kobjrt_retain(door));
	kobjrt_release_sync(door);
	KUNIT_EXPECT_EQ(test, retains, 1);
	KUNIT_EXPECT_EQ(test, deallocs, 1);
	KUNIT_EXPECT_TRUE(test, __kobjrt_class_flags(kobjrt_class(door)) & KOBJRT_CLASS_PLAIN_REFS);
}

static void release_object(void *obj)
{
	objc_release(obj);
}

static void hook_keeps_neither_object_nor_class(struct kunit *test)
{
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		Class cls = test_allocate_class(test, kobjrt_class(door), "hook_fleeting", 0);
		struct door *door;

		objc_registerClassPair(cls);
		door = test_made(test, kobjrt_new_subclass(door, cls, GFP_KERNEL));
		test_hook(test, kobjrt_hook_object(door, letter, "o"));
		ADD(test, .cls = cls, .data = "c");
		EXPECT_TRAIL(test, door, "ocD");
		test_run_in(test, context, release_object, door);
		KUNIT_ASSERT_EQ(test, objc_disposeClassPair(cls), 0);
	}
}

static void bad_hooks_are_refused(struct kunit *test)
{
	Class raw = test_unregistered_class(test, kobjrt_class(door), "hook_unregistered");
	struct door *door = new_door(test, door), *none = NULL;
	const struct kobjrt_hook_spec bad[] = {
		{ .object = kobjrt_id(door) },
		{ .handler = pass_on, .object = kobjrt_id(door), .cls = kobjrt_class(door) },
		{ .handler = pass_on, .object = (id)kobjrt_class(door) },
		{ .handler = pass_on, .object = (id)kobjrt_signature_get("v@:") },
		{ .handler = pass_on, .cls = raw },
		{ .handler = pass_on, .kind = raw },
		{ .handler = pass_on, .sel = (SEL)8 },
		{ .handler = pass_on, .priority = 3 },
	};

	for (int i = 0; i < ARRAY_SIZE(bad); i++)
		KUNIT_EXPECT_EQ_MSG(test, PTR_ERR(kobjrt_hook_add(&bad[i])), -EINVAL, "case %d", i);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_hook_add(NULL)), -EINVAL);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_hook_object(none, letter, "a")), -ENODEV);
	kobjrt_hook_remove(ERR_PTR(-ENODEV));
	kobjrt_hook_remove_nowait(NULL);
	EXPECT_TRAIL(test, door, "D");

	for (int i = 0; i < KOBJRT_MAX_HOOKS; i++)
		test_hook(test, kobjrt_hook_object(door, letter, "a"));
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_hook_object(door, letter, "b")), -E2BIG);
	KUNIT_EXPECT_EQ(test, strlen(opening(door)), KOBJRT_MAX_HOOKS + 1);
}

static bool try_to_hook(struct kunit *test, void *unused)
{
	struct door *door = new_door(test, door);
	struct kobjrt_hook *hook;
	bool moved;

	test_start_failing();
	hook = kobjrt_hook_object(door, letter, "a");
	moved = object_setClass(kobjrt_id(door), kobjrt_class(fire_door));
	test_stop_failing();
	KUNIT_EXPECT_STREQ(test, opening(door), &(moved ? "aFD" : "aD")[IS_ERR(hook)]);
	kobjrt_hook_remove(hook);
	return moved && !IS_ERR(hook);
}

static void allocation_failures_change_nothing(struct kunit *test)
{
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_to_hook, NULL), 4);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(one_object_is_hooked_and_others_stay_cached),
	KUNIT_CASE(the_subclass_is_hidden),
	KUNIT_CASE(sends_to_self_are_seen),
	KUNIT_CASE(arguments_and_results_can_be_changed),
	KUNIT_CASE(inherited_method_is_hooked_for_one_subclass),
	KUNIT_CASE(base_and_subclass_hooks_each_run_once),
	KUNIT_CASE(class_methods_are_hooked),
	KUNIT_CASE(priority_comes_before_age_and_owner),
	KUNIT_CASE(hooks_come_off_in_any_order),
	KUNIT_CASE(methods_change_under_hooks),
	KUNIT_CASE(object_takes_its_hooks_to_a_new_class),
	KUNIT_CASE(absent_method_is_hooked_but_stays_absent),
	KUNIT_CASE(forwarding_cycle_through_hooks_ends),
	KUNIT_CASE(hook_on_everything_picks_its_sends),
	KUNIT_CASE(hook_that_does_not_go_on_gives_no_success),
	KUNIT_CASE(failing_ignores_a_changed_target),
	KUNIT_CASE(next_keeps_the_receiver),
	KUNIT_CASE(hooks_run_in_every_context),
	KUNIT_CASE(hook_removes_itself_and_another),
	KUNIT_CASE(removal_waits_for_a_sleeping_call),
	KUNIT_CASE(short_cuts_give_way_to_hooks),
	KUNIT_CASE(hook_keeps_neither_object_nor_class),
	KUNIT_CASE(bad_hooks_are_refused),
	KUNIT_CASE(allocation_failures_change_nothing),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-hook", .test_cases = cases };
kunit_test_suite(suite);
