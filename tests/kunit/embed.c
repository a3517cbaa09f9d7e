// SPDX-License-Identifier: GPL-2.0-only
/* Objects in their owner's memory, and changing an object's class. */

#include <kobjrt/hook.h>

#include "unit.h"

struct unit_script unit_script;

int unit_script_reset(struct kunit *test)
{
	kobjrt_flush_deallocs();
	unit_script = (struct unit_script){};
	return 0;
}

void unit_note(char event)
{
	strlcat(unit_script.history, (char[]){ event, 0 }, sizeof(unit_script.history));
}

void unit_free(const void *memory)
{
	might_sleep();
	unit_note('F');
	kfree(memory);
}

static int note_init(char letter, gfp_t gfp)
{
	unit_note(letter);
	unit_script.gfp = gfp;
	return unit_script.failing_init == letter ? -EIO : 0;
}

KOBJRT_INIT(unit)
{
	self->serial += 7;
	return note_init('U', gfp);
}

KOBJRT_DEALLOC(unit)
{
	might_sleep();
	if (unit_script.in_dealloc)
		unit_script.in_dealloc(self);
	unit_note('u');
}

KOBJRT_METHOD(unit, unit_kind)
{
	return 'U';
}

KOBJRT_METHOD(unit, unit_sleep_in, void *, function)
{
	return function ? ((int (*)(struct unit *))function)(self) : 0;
}

KOBJRT_METHOD(unit, unit_spin_in, void *, function)
{
	return ((int (*)(struct unit *))function)(self);
}

KOBJRT_METHOD(unit, unit_name)
{
	return "unit";
}

KOBJRT_METHOD(unit, unit_speed)
{
	return 100;
}

KOBJRT_DEFINE_CLASS(unit, KOBJRT_METHODS(init, dealloc, unit_kind, unit_sleep_in, unit_spin_in,
					 unit_name, unit_speed));

KOBJRT_PROPERTY(unit_a, part, KOBJRT_STRONG);

KOBJRT_INIT(unit_a)
{
	self->mark += 'A';
	return note_init('A', gfp);
}

KOBJRT_DEALLOC(unit_a)
{
	unit_note('a');
}

KOBJRT_METHOD(unit_a, unit_kind)
{
	return 'A';
}

KOBJRT_DEFINE_CLASS(unit_a, KOBJRT_METHODS(init, dealloc, unit_kind), KOBJRT_PROPERTIES(part));

KOBJRT_INIT(unit_a2)
{
	memset(self->more, 1, sizeof(self->more));
	return note_init('S', gfp);
}

KOBJRT_DEALLOC(unit_a2)
{
	unit_note('s');
}

KOBJRT_DEFINE_CLASS(unit_a2, KOBJRT_METHODS(init, dealloc));

KOBJRT_INIT(unit_b)
{
	self->mark += 'B';
	return note_init('B', gfp);
}

KOBJRT_DEALLOC(unit_b)
{
	unit_note('b');
}

KOBJRT_METHOD(unit_b, unit_kind)
{
	return 'B';
}

KOBJRT_DEFINE_CLASS(unit_b, KOBJRT_METHODS(init, dealloc, unit_kind));

struct unit_rcu {
	struct unit unit;
};

KOBJRT_DECLARE_CLASS(unit_rcu, unit);
KOBJRT_DEFINE_CLASS(unit_rcu, KOBJRT_CLASS_FLAGS(KOBJRT_RCU));
KOBJRT_MODULE_CLASSES(unit, unit_a, unit_a2, unit_b, unit_rcu);

KOBJRT_HOOK(count_kinds, unit, unit_kind)
{
	++*(int *)data;
	return kobjrt_next();
}

#define ROOM KOBJRT_ROOM(unit_a, unit_a2, unit_b)

/* Its memory is dirty, and is for the test to free. */
static struct unit *embed(struct kunit *test, Class cls, size_t room)
{
	void *memory = kmalloc(room, GFP_KERNEL);
	struct unit *unit;

	KUNIT_ASSERT_NOT_NULL(test, memory);
	unit = kobjrt_embed(unit, cls, memset(memory, 0xa5, room), room, GFP_KERNEL);
	KUNIT_ASSERT_PTR_EQ(test, (void *)unit, memory);
	return unit;
}

static void a_member_lives_and_dies_in_place(struct kunit *test)
{
	struct { long before; struct unit_a a; long after; } holder;

	memset(&holder, 0xff, sizeof(holder));
	KUNIT_ASSERT_EQ(test, kobjrt_embed_member(unit_a, &holder.a, GFP_NOIO), 0);
	KUNIT_EXPECT_EQ(test, unit_script.gfp, GFP_NOIO);
	KUNIT_EXPECT_EQ(test, holder.a.mark, 'A');
	KUNIT_EXPECT_EQ(test, unit_kind(&holder.a.unit), 'A');

	kobjrt_destroy(&holder.a);
	EXPECT_HISTORY(test, "UAau");
	KUNIT_EXPECT_EQ(test, holder.before & holder.after, -1L);
}

static void a_bad_place_or_class_is_refused(struct kunit *test)
{
	Class a = kobjrt_class(unit_a);
	struct unit_a2 memory;

#define EXPECT_REFUSED(err, base, cls, memory, room) \
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_embed(base, cls, memory, room, GFP_KERNEL)), err)
	EXPECT_REFUSED(-ENOSPC, unit, a, &memory, sizeof(struct unit_a) - 1);
	EXPECT_REFUSED(-EINVAL, unit_b, a, &memory, sizeof(memory));
	EXPECT_REFUSED(-EINVAL, unit, Nil, &memory, sizeof(memory));
	EXPECT_REFUSED(-EINVAL, NSObject, object_getClass((id)a), &memory, sizeof(memory));
	EXPECT_REFUSED(-EINVAL, unit, a, NULL, sizeof(memory));
	EXPECT_REFUSED(-EINVAL, unit, a, (char *)&memory + 1, sizeof(memory) - 1);
	EXPECT_HISTORY(test, "");
}

static void a_failed_init_gives_its_errno_and_the_memory(struct kunit *test)
{
	struct unit_a a;

	unit_script.failing_init = 'A';
	KUNIT_EXPECT_EQ(test, kobjrt_embed_member(unit_a, &a, GFP_KERNEL), -EIO);
	EXPECT_HISTORY(test, "UAau");
}

static bool try_to_embed(struct kunit *test, void *arg)
{
	struct unit_a a;
	struct unit *unit;

	unit_script_reset(test);
	test_start_failing();
	unit = kobjrt_embed_revocable(unit, kobjrt_class(unit_a), &a, sizeof(a), GFP_KERNEL);
	test_stop_failing();
	kobjrt_destroy(unit);
	EXPECT_HISTORY(test, IS_ERR(unit) ? "" : "UAau");
	return !IS_ERR(unit);
}

static void embedding_survives_each_failed_allocation(struct kunit *test)
{
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_to_embed, NULL), 3);
}

static struct {
	struct work_struct work;
	struct kunit *test;
	struct task_struct *destroyer;	/* NULL if no task waits for the release */
	struct unit *unit;
	KOBJRT_WEAK_REF(unit) weak;
	struct unit *loaded;
	int kind;
} holder;

static void use_and_release(struct work_struct *work)
{
	if (holder.destroyer)
		test_wait_until_polling(holder.test, holder.destroyer);
	holder.loaded = kobjrt_weak_load(&holder.weak);
	holder.kind = unit_kind(holder.unit);
	unit_note('R');
	kobjrt_release(holder.unit);
}

static void release_later(struct unit *unit)
{
	holder.unit = kobjrt_retain(unit);
	INIT_WORK(&holder.work, use_and_release);
	if (holder.destroyer)
		schedule_work(&holder.work);
}

static void destroy_waits_for_other_references(struct kunit *test)
{
	struct unit *unit = embed(test, kobjrt_class(unit_b), ROOM);

	KUNIT_EXPECT_EQ(test, kobjrt_weak_store(&holder.weak, unit), 0);
	holder.test = test;
	holder.destroyer = current;
	release_later(unit);
	kobjrt_destroy(unit);
	unit_free(unit);

	flush_work(&holder.work);
	EXPECT_HISTORY(test, "UBRbuF");
	KUNIT_EXPECT_EQ(test, holder.kind, 'B');
	KUNIT_EXPECT_NULL(test, holder.loaded);
	KUNIT_EXPECT_NULL(test, holder.weak.__weak_slot);
}

static void a_reference_that_dealloc_takes_keeps_the_memory(struct kunit *test)
{
	struct unit *unit = embed(test, kobjrt_class(unit), ROOM);

	holder.test = test;
	holder.destroyer = current;
	unit_script.in_dealloc = release_later;
	kobjrt_destroy(unit);
	unit_free(unit);
	flush_work(&holder.work);

	unit = embed(test, kobjrt_class(unit), ROOM);
	holder.destroyer = NULL;
	kobjrt_disown(unit, unit_free, unit);
	kobjrt_flush_deallocs();
	EXPECT_HISTORY(test, "UuRFUu");
	schedule_work(&holder.work);
	flush_work(&holder.work);
	kobjrt_flush_deallocs();
	EXPECT_HISTORY(test, "UuRFUuRF");
	KUNIT_EXPECT_EQ(test, holder.kind, -ENODEV);
}

static void release(void *unit)
{
	objc_release(unit);
}

static void the_last_reference_frees_what_was_disowned(struct kunit *test)
{
	for (enum test_context context = 0; context < TEST_CONTEXTS; context++) {
		struct unit *unit = kobjrt_retain(embed(test, kobjrt_class(unit_b), ROOM));

		kobjrt_disown(unit, unit_free, unit);
		KUNIT_EXPECT_EQ(test, unit_kind(unit), 'B');
		EXPECT_HISTORY(test, "UB");

		test_run_in(test, context, release, unit);
		kobjrt_flush_deallocs();
		EXPECT_HISTORY(test, "UBbuF");
		unit_script_reset(test);
	}
}

static void associations_and_hooks_end_with_it(struct kunit *test)
{
	struct unit *unit = embed(test, kobjrt_class(unit), ROOM);
	struct unit_b *value = make(test, unit_b);
	struct kobjrt_hook *hook;
	int sends = 0;

	test_associate(test, kobjrt_id(unit), &holder, kobjrt_id(value), OBJC_ASSOCIATION_RETAIN);
	kobjrt_release(value);
	hook = test_made(test, kobjrt_hook_object(unit, count_kinds, &sends));
	KUNIT_EXPECT_EQ(test, unit_kind(unit), 'U');
	kobjrt_destroy(unit);
	EXPECT_HISTORY(test, "UUBubu");

	/* Nothing of the first object clings to the address. */
	test_made(test, kobjrt_embed(unit, kobjrt_class(unit), unit, ROOM, GFP_KERNEL));
	KUNIT_EXPECT_EQ(test, unit_kind(unit), 'U');
	KUNIT_EXPECT_EQ(test, sends, 1);
	KUNIT_EXPECT_NULL(test, objc_getAssociatedObject(kobjrt_id(unit), &holder));
	kobjrt_disown(unit, kfree, unit);
	kobjrt_hook_remove(hook);
}

static void mistakes_change_nothing(struct kunit *test)
{
	struct unit *unit = embed(test, kobjrt_class(unit), ROOM);
	struct unit *allocated = make(test, unit);

	kobjrt_release(unit);
	kobjrt_revoke(unit);
	object_dispose(kobjrt_id(unit));
	kobjrt_destroy(allocated);
	kobjrt_disown(allocated, unit_free, allocated);
	kobjrt_destroy((struct unit *)NULL);
	kobjrt_revoke((struct unit *)ERR_PTR(-EIO));
	KUNIT_EXPECT_EQ(test, unit_kind(unit), 'U');
	EXPECT_HISTORY(test, "UU");

	kobjrt_destroy(unit);
	kobjrt_destroy(unit);
	unit_free(unit);
	kobjrt_release_sync(allocated);
	EXPECT_HISTORY(test, "UUuFu");
}

static void becoming_runs_only_what_differs(struct kunit *test)
{
	struct unit *unit = embed(test, kobjrt_class(unit), ROOM);
	struct unit *part = make(test, unit);
	struct kobjrt_hook *hook;
	int sends = 0;

	hook = test_made(test, kobjrt_hook_object(unit, count_kinds, &sends));
	unit_script_reset(test);
	KUNIT_EXPECT_EQ(test, kobjrt_become(unit, unit, kobjrt_class(unit_a2)), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_become(unit, unit, kobjrt_class(unit_a2)), 0);
	KUNIT_EXPECT_EQ(test, unit_kind(unit), 'A');
	EXPECT_HISTORY(test, "AS");

	unit_a_set_part(kobjrt_cast(unit_a, unit), &part->obj);
	kobjrt_release(part);
	KUNIT_EXPECT_EQ(test, kobjrt_become(unit, unit, kobjrt_class(unit_b)), 0);
	kobjrt_flush_deallocs();
	KUNIT_EXPECT_EQ(test, unit_kind(unit), 'B');
	KUNIT_EXPECT_EQ(test, kobjrt_cast(unit_b, unit)->mark, 'B');
	KUNIT_EXPECT_EQ(test, unit->serial, 7);
	KUNIT_EXPECT_EQ(test, sends, 2);

	kobjrt_disown(unit, kfree, unit);
	kobjrt_hook_remove(hook);
	/* The part's dealloc, a 'u', may have been left to the worker. */
	EXPECT_HISTORY(test, IS_ENABLED(CONFIG_PREEMPT_COUNT) ? "ASsauBbu" : "ASsaBubu");
}

static void a_failed_init_leaves_the_shared_class(struct kunit *test)
{
	struct unit *unit = embed(test, kobjrt_class(unit_b), ROOM);

	unit_script.failing_init = 'A';
	KUNIT_EXPECT_EQ(test, kobjrt_become(unit, unit, kobjrt_class(unit_a2)), -EIO);
	KUNIT_EXPECT_EQ(test, unit_kind(unit), 'U');
	kobjrt_disown(unit, kfree, unit);
	EXPECT_HISTORY(test, "UBbAsau");
}

static id raw_init(id self, SEL _cmd)
{
	return self;
}

static void what_it_cannot_become_changes_nothing(struct kunit *test)
{
	Class raw = test_class(test, kobjrt_class(unit), "unit_raw");
	struct unit *unit = embed(test, kobjrt_class(unit_b), sizeof(struct unit_b));
	struct unit *allocated = make(test, unit);

	test_add_method(test, raw, S("init"), raw_init, "@@:");
	KUNIT_EXPECT_EQ(test, kobjrt_become(unit, unit, raw), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, kobjrt_become(unit, unit, kobjrt_class(unit_a2)), -ENOSPC);
	KUNIT_EXPECT_EQ(test, kobjrt_become(allocated, unit, kobjrt_class(unit_b)), -ENOSPC);
	KUNIT_EXPECT_EQ(test, kobjrt_become(unit, unit, kobjrt_class(NSObject)), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_become(unit, unit, Nil), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_become(unit, unit, kobjrt_class(unit_rcu)), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_become((struct unit *)NULL, unit, raw), -ENODEV);
	KUNIT_EXPECT_EQ(test, unit_kind(unit), 'B');
	EXPECT_HISTORY(test, "UBU");

	kobjrt_disown(unit, kfree, unit);
	kobjrt_release_sync(allocated);
}

static bool try_to_become(struct kunit *test, void *arg)
{
	struct unit_a memory;
	struct unit *unit;
	int err;

	unit_script_reset(test);
	unit = kobjrt_embed_revocable(unit, kobjrt_class(unit_b), &memory, sizeof(memory),
				      GFP_KERNEL);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, unit);
	test_start_failing();
	err = kobjrt_become(unit, unit, kobjrt_class(unit_a));
	test_stop_failing();
	if (err)
		KUNIT_EXPECT_EQ(test, err, -ENOMEM);
	KUNIT_EXPECT_EQ(test, unit_kind(unit), err ? 'U' : 'A');
	kobjrt_destroy(unit);
	EXPECT_HISTORY(test, err ? "UBbu" : "UBbAau");
	return !err;
}

static void becoming_survives_each_failed_allocation(struct kunit *test)
{
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_to_become, NULL), 2);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_member_lives_and_dies_in_place),
	KUNIT_CASE(a_bad_place_or_class_is_refused),
	KUNIT_CASE(a_failed_init_gives_its_errno_and_the_memory),
	KUNIT_CASE(embedding_survives_each_failed_allocation),
	KUNIT_CASE(destroy_waits_for_other_references),
	KUNIT_CASE(a_reference_that_dealloc_takes_keeps_the_memory),
	KUNIT_CASE(the_last_reference_frees_what_was_disowned),
	KUNIT_CASE(associations_and_hooks_end_with_it),
	KUNIT_CASE(mistakes_change_nothing),
	KUNIT_CASE(becoming_runs_only_what_differs),
	KUNIT_CASE(a_failed_init_leaves_the_shared_class),
	KUNIT_CASE(what_it_cannot_become_changes_nothing),
	KUNIT_CASE(becoming_survives_each_failed_allocation),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-embed",
	.init = unit_script_reset,
	.test_cases = cases,
};

kunit_test_suite(suite);
