// SPDX-License-Identifier: GPL-2.0-only
/* What the accessors of properties call, and copying. */

#include "mortal.h"

#define ROUNDS	5000
#define NEXT	offsetof(struct mortal, next)

struct copied {
	struct mortal mortal;
	gfp_t gfp;
	int inherited;
};

KOBJRT_DECLARE_CLASS(copied, mortal);

KOBJRT_COPIER(copied)
{
	copy->gfp = gfp;
	copy->inherited = copy->mortal.number;
	return 0;
}

KOBJRT_DEFINE_CLASS(copied, KOBJRT_METHODS(copy));
KOBJRT_MODULE_CLASSES(copied);

static void copiers_run_from_the_root_down(struct kunit *test)
{
	KOBJRT_AUTO(copied, original, kobjrt_new(copied, GFP_KERNEL));
	struct copied *copy;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, original);
	original->mortal.number = 5;
	copy = kobjrt_copy(original, GFP_NOWAIT);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, copy);
	KUNIT_EXPECT_PTR_NE(test, copy, original);
	KUNIT_EXPECT_PTR_EQ(test, object_getClass(kobjrt_id(copy)), kobjrt_class(copied));
	KUNIT_EXPECT_EQ(test, copy->inherited, 5);
	KUNIT_EXPECT_TRUE(test, copy->gfp == GFP_NOWAIT);
	kobjrt_release(copy);

	copy = kobjrt_cast(copied, send_id(kobjrt_id(original), S("copy")));
	KUNIT_ASSERT_NOT_NULL(test, copy);
	KUNIT_EXPECT_EQ(test, copy->inherited, 5);
	kobjrt_release(copy);
}

static void copies_can_fail(struct kunit *test)
{
	KOBJRT_AUTO(copied, original, kobjrt_new(copied, GFP_KERNEL));
	id plain = test_instance(test, kobjrt_class(NSObject)), nothing = nil;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, original);
	original->mortal.number = -EIO;
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_copy(original, GFP_KERNEL)), -EIO);
	KUNIT_EXPECT_EQ(test, deaths(), 1);
	KUNIT_EXPECT_NULL(test, send_id(kobjrt_id(original), S("copy")));
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjrt_copy(plain, GFP_KERNEL)), -EOPNOTSUPP);
	KUNIT_EXPECT_NULL(test, kobjrt_copy(nothing, GFP_KERNEL));
}

static void bytes_are_copied_only_without_a_dealloc(struct kunit *test)
{
	id obj = class_createInstance(kobjrt_class(NSObject), 8), copy, weak;
	KOBJRT_AUTO(mortal, mortal, make(test, mortal));

	test_release_later(test, obj);
	((long *)obj)[2] = 42;
	test_init_weak(test, &weak, objc_retain(obj));
	copy = object_copy(obj, 64);
	objc_destroyWeak(&weak);
	objc_release(obj);
	test_release_later(test, copy);
	KUNIT_EXPECT_EQ(test, ((long *)copy)[2], 42);
	KUNIT_EXPECT_EQ(test, refs_of(copy), 1);
	KUNIT_EXPECT_EQ(test, copy->isa, (unsigned long)kobjrt_class(NSObject));

	KUNIT_EXPECT_NULL(test, object_copy(kobjrt_id(mortal), 0));
	KUNIT_EXPECT_NULL(test, object_copy((id)kobjrt_class(mortal), 0));
	KUNIT_EXPECT_NULL(test, object_copy(nil, 0));
}

static void setters_retain_or_copy(struct kunit *test)
{
	static void (*const setters[])(id, SEL, id, ptrdiff_t) = {
		objc_setProperty_atomic, objc_setProperty_nonatomic,
		objc_setProperty_atomic_copy, objc_setProperty_nonatomic_copy,
	};
	KOBJRT_AUTO(mortal, owner, make(test, mortal));
	KOBJRT_AUTO(mortal, value, make(test, mortal));
	id self = kobjrt_id(owner), got;

	for (int i = 0; i < ARRAY_SIZE(setters); i++) {
		setters[i](self, NULL, kobjrt_id(value), NEXT);
		got = objc_getProperty(self, NULL, NEXT, NO);
		KUNIT_EXPECT_EQ(test, got == kobjrt_id(value), i < 2);
		KUNIT_EXPECT_EQ(test, refs_of(got), i < 2 ? 2 : 1);
		setters[i](nil, NULL, got, NEXT);
	}

	value->number = -EIO;
	objc_setProperty(self, NULL, NEXT, kobjrt_id(value), YES, 1);
	objc_setProperty(self, NULL, NEXT, kobjrt_id(value), YES, 2);
	KUNIT_EXPECT_EQ(test, kobjrt_strong_store(&owner->next, ERR_PTR(-EIO), true), -EIO);
	objc_storeStrong(&owner->next, got);
	KUNIT_EXPECT_PTR_EQ(test, objc_getProperty(self, NULL, NEXT, YES), got);
	KUNIT_EXPECT_EQ(test, refs_of(got), 1);
	scoped_guard(kobjrt_pool)
		KUNIT_EXPECT_EQ(test, refs_of(objc_getProperty(self, NULL, NEXT, YES)), 2);
	KUNIT_EXPECT_NULL(test, objc_getProperty(nil, NULL, NEXT, YES));
}

static id shared;

static void clear_shared(struct tallied *self)
{
	kobjrt_strong_store(&shared, nil, true);
}

static void a_setter_cannot_overtake_own_retain(struct kunit *test)
{
	struct tallied *value = make(test, tallied);

	shared = kobjrt_id(value);
	value->on_retain = clear_shared;
	KUNIT_EXPECT_PTR_EQ(test, kobjrt_strong_load(&shared, true), kobjrt_id(value));
	KUNIT_ASSERT_EQ(test, deaths(), 0);
	KUNIT_EXPECT_NULL(test, shared);
	KUNIT_EXPECT_EQ(test, value->releases, 1);
	KUNIT_EXPECT_EQ(test, refs_of(value), 1);
	KUNIT_EXPECT_FALSE(test, value->saw_lock);
	kobjrt_release(value);
}

static struct wide {
	long words[16];
} wide;

static void write_both(void)
{
	KOBJRT_AUTO(mortal, value, kobjrt_new(mortal, GFP_KERNEL));
	static u8 pattern;
	struct wide next;

	WARN_ON(kobjrt_strong_store(&shared, kobjrt_id(value), true));
	memset(&next, ++pattern, sizeof(next));
	objc_copyStruct(&wide, &next, sizeof(wide), YES, NO);
}

static void getters_race_setters(struct kunit *test)
{
	struct task_struct *rival = start_rival(test, write_both);
	unsigned long deadline;
	struct wide seen;
	int wrong = 0;

	test_wait_until(test, deaths() > 1);
	deadline = jiffies + HZ / 2;
	for (int i = 0; i < ROUNDS || time_before(jiffies, deadline); i++) {
		id value = kobjrt_strong_load(&shared, true);

		wrong += value && !refs_of(value);
		objc_release(value);
		objc_copyStruct(&seen, &wide, sizeof(wide), YES, NO);
		wrong += !!memchr_inv(&seen, (u8)seen.words[0], sizeof(seen));
	}
	stop_rival(rival);
	objc_storeStrong(&shared, nil);
	KUNIT_EXPECT_EQ(test, wrong, 0);
	KUNIT_EXPECT_GT(test, deaths(), 1);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(copiers_run_from_the_root_down),
	KUNIT_CASE(copies_can_fail),
	KUNIT_CASE(bytes_are_copied_only_without_a_dealloc),
	KUNIT_CASE(setters_retain_or_copy),
	KUNIT_CASE(a_setter_cannot_overtake_own_retain),
	KUNIT_CASE_SLOW(getters_race_setters),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-ownership",
	.init = mortals_init,
	.exit = mortals_exit,
	.test_cases = cases,
};

kunit_test_suite(suite);
