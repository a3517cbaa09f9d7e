// SPDX-License-Identifier: GPL-2.0-only
/* Zeroing weak references. */

#include "mortal.h"

#define ROUNDS	5000
#define MANY	20000

static void typed_references_do_not_keep(struct kunit *test)
{
	struct tallied *heir = make(test, tallied);
	struct mortal *first = make(test, mortal);
	KOBJRT_WEAK_REF(mortal) weak = {};

	KUNIT_EXPECT_NULL(test, kobjrt_weak_load(&weak));
	KUNIT_EXPECT_EQ(test, kobjrt_weak_store(&weak, first), 0);
	KUNIT_EXPECT_EQ(test, refs_of(first), 1);
	KUNIT_EXPECT_PTR_EQ(test, kobjrt_weak_load(&weak), first);
	KUNIT_EXPECT_EQ(test, refs_of(first), 2);
	kobjrt_release(first);

	KUNIT_EXPECT_EQ(test, kobjrt_weak_store(&weak, heir), 0);
	kobjrt_release_sync(first);
	KUNIT_EXPECT_PTR_EQ(test, kobjrt_weak_load(&weak), &heir->mortal);
	KUNIT_EXPECT_EQ(test, heir->retains, 1);
	KUNIT_EXPECT_EQ(test, refs_of(heir), 2);
	KUNIT_EXPECT_FALSE(test, heir->saw_lock);
	kobjrt_release(heir);
	kobjrt_release(heir);
	KUNIT_EXPECT_NULL(test, kobjrt_weak_load(&weak));
	kobjrt_weak_clear(&weak);
}

static void copy_move_and_destroy(struct kunit *test)
{
	id obj = kobjrt_id(make(test, mortal)), a, b, c, d;

	KUNIT_EXPECT_PTR_EQ(test, objc_initWeak(&a, obj), obj);
	KUNIT_EXPECT_PTR_EQ(test, objc_storeWeak(&a, obj), obj);
	objc_copyWeak(&b, &a);
	objc_moveWeak(&c, &a);
	objc_copyWeak(&d, &c);
	objc_destroyWeak(&d);
	KUNIT_EXPECT_NULL(test, a);
	KUNIT_EXPECT_NULL(test, d);
	scoped_guard(kobjrt_pool) {
		KUNIT_EXPECT_PTR_EQ(test, objc_loadWeak(&b), obj);
		KUNIT_EXPECT_PTR_EQ(test, objc_loadWeak(&c), obj);
		KUNIT_EXPECT_EQ(test, refs_of(obj), 3);
	}

	/* These two are ordinary variables again. */
	a = obj;
	d = obj;
	kobjrt_release_sync(obj);
	KUNIT_EXPECT_PTR_EQ(test, a, obj);
	KUNIT_EXPECT_NULL(test, b);
	KUNIT_EXPECT_NULL(test, c);
	KUNIT_EXPECT_PTR_EQ(test, d, obj);
}

static void store_self(struct mortal *self)
{
	objc_storeWeak(self->data, kobjrt_id(self));
	*(id *)self->data = *(id *)self->data ? ERR_PTR(-EEXIST) : nil;
}

static void storing_the_dying_stores_nil(struct kunit *test)
{
	struct mortal *mortal = make(test, mortal);
	id weak;

	test_init_weak(test, &weak, test_instance(test, kobjrt_class(NSObject)));
	mortal->last_words = store_self;
	mortal->data = &weak;
	kobjrt_release_sync(mortal);
	KUNIT_EXPECT_NULL(test, weak);
}

static void bad_input_is_refused(struct kunit *test)
{
	id uncounted = test_instance(test, test_class(test, Nil, "WeakRoot"));
	id obj = test_instance(test, kobjrt_class(NSObject)), weak;

	test_init_weak(test, &weak, obj);
	KUNIT_EXPECT_NULL(test, objc_storeWeak(&weak, (id)kobjrt_class(mortal)));
	KUNIT_EXPECT_NULL(test, weak);
	KUNIT_EXPECT_NULL(test, objc_storeWeak(&weak, ERR_PTR(-EIO)));
	KUNIT_EXPECT_NULL(test, objc_storeWeak(&weak, uncounted));
	KUNIT_EXPECT_NULL(test, objc_initWeak(NULL, obj));
	KUNIT_EXPECT_NULL(test, objc_loadWeakRetained(NULL));
	objc_copyWeak(&weak, NULL);
	objc_moveWeak(&weak, NULL);
	objc_moveWeak(NULL, &weak);
	objc_destroyWeak(NULL);
	KUNIT_EXPECT_NULL(test, weak);
}

static void use_and_release(void *obj)
{
	struct mortal *mortal = obj;
	id weak, loaded;

	objc_initWeak(&weak, obj);
	objc_moveWeak(mortal->data, &weak);
	loaded = objc_loadWeakRetained(mortal->data);
	if (loaded == obj) {
		objc_release(loaded);
		objc_release(obj);
	}
}

static void works_in_every_context(struct kunit *test)
{
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		struct mortal *mortal = make(test, mortal);
		id weak;

		mortal->data = &weak;
		test_run_in(test, context, use_and_release, mortal);
		KUNIT_EXPECT_NULL(test, objc_loadWeakRetained(&weak));
		KUNIT_EXPECT_EQ(test, deaths(), context + 1);
		KUNIT_EXPECT_NULL(test, weak);
	}
}

static void survives_a_change_of_class(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(mortal), "WeakHeir");
	id obj = kobjrt_id(make(test, mortal)), weak;

	test_init_weak(test, &weak, obj);
	test_set_class(test, obj, cls);
	test_set_class(test, obj, kobjrt_class(mortal));
	kobjrt_release_sync(obj);
	KUNIT_EXPECT_NULL(test, weak);
}

static bool try_store(struct kunit *test, void *unused)
{
	KOBJRT_AUTO(mortal, old, make(test, mortal));
	KOBJRT_AUTO(mortal, new, make(test, mortal));
	KOBJRT_WEAK_REF(mortal) weak = {};
	struct mortal *loaded;
	int err;

	KUNIT_EXPECT_EQ(test, kobjrt_weak_store(&weak, old), 0);
	test_start_failing();
	err = kobjrt_weak_store(&weak, new);
	test_stop_failing();
	loaded = kobjrt_weak_load(&weak);
	KUNIT_EXPECT_PTR_EQ(test, loaded, err ? old : new);
	kobjrt_release(loaded);
	kobjrt_weak_clear(&weak);
	return !err;
}

static void no_memory_changes_nothing(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, test_fail_each_allocation(test, try_store, NULL), 1);
}

static void many_slots_on_one_object(struct kunit *test)
{
	id *slots = kunit_kcalloc(test, MANY, sizeof(id), GFP_KERNEL);
	id obj = kobjrt_id(make(test, mortal));
	int i, stored = 0;

	KUNIT_ASSERT_NOT_NULL(test, slots);
	for (i = 0; i < MANY; i++)
		stored += objc_initWeak(&slots[i], obj) == obj;
	for (i = 0; i < MANY; i += 3)
		objc_destroyWeak(&slots[i]);
	KUNIT_EXPECT_EQ(test, stored, MANY);
	kobjrt_release_sync(obj);
	KUNIT_EXPECT_NULL(test, memchr_inv(slots, 0, MANY * sizeof(id)));
}

static id shared;
static atomic_t found, found_dead;

static void mark_dead(struct mortal *self)
{
	WRITE_ONCE(self->number, 1);
}

static void load_shared(void)
{
	KOBJRT_AUTO(mortal, mortal, kobjrt_cast(mortal, objc_loadWeakRetained(&shared)));

	if (mortal) {
		atomic_inc(&found);
		atomic_add(READ_ONCE(mortal->number), &found_dead);
	}
}

static void store_short_lived(void)
{
	KOBJRT_AUTO(mortal, mortal, kobjrt_new(mortal, GFP_KERNEL));

	if (WARN_ON(IS_ERR(mortal)))
		return;
	mortal->last_words = mark_dead;
	objc_storeWeak(&shared, kobjrt_id(mortal));
	load_shared();
}

static void race_with(struct kunit *test, void (*function)(void))
{
	struct task_struct *rival = start_rival(test, function);
	unsigned long deadline = jiffies + 20 * HZ;
	int rounds;

	atomic_set(&found, 0);
	atomic_set(&found_dead, 0);
	/* Any more finds than rounds are the rival's. */
	for (rounds = 0; rounds < ROUNDS || atomic_read(&found) <= rounds + 100; rounds++) {
		store_short_lived();
		if (time_after(jiffies, deadline))
			break;
	}
	stop_rival(rival);
	KUNIT_EXPECT_GT(test, atomic_read(&found), rounds);
	KUNIT_EXPECT_EQ(test, atomic_read(&found_dead), 0);
	kobjrt_flush_deallocs();
	KUNIT_EXPECT_NULL(test, shared);
}

static void loads_race_the_last_release(struct kunit *test)
{
	race_with(test, load_shared);
}

static void stores_race_each_other(struct kunit *test)
{
	race_with(test, store_short_lived);
}

/* More of them than the reserve has blocks, and with no dealloc to give them a link. */
static void last_releases_in_nmi_need_no_memory(struct kunit *test)
{
	Class cls = test_allocate_class(test, kobjrt_class(NSObject), "weak_in_nmi", 0);
	const int count = 500;
	id *slots = kunit_kcalloc(test, count, sizeof(*slots), GFP_KERNEL);
	int i;

	KUNIT_ASSERT_NOT_NULL(test, slots);
	objc_registerClassPair(cls);
	for (i = 0; i < count; i++)
		test_init_weak(test, &slots[i], class_createInstance(cls, 0));

	/* To the runtime, this is an NMI. */
	local_irq_disable();
	__preempt_count_add(NMI_OFFSET + HARDIRQ_OFFSET);
	for (i = 0; i < count; i++)
		objc_release(READ_ONCE(slots[i]));
	__preempt_count_sub(NMI_OFFSET + HARDIRQ_OFFSET);
	local_irq_enable();

	kobjrt_flush_deallocs();
	KUNIT_EXPECT_NULL(test, memchr_inv(slots, 0, count * sizeof(*slots)));
	KUNIT_EXPECT_EQ(test, objc_disposeClassPair(cls), 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(typed_references_do_not_keep),
	KUNIT_CASE(copy_move_and_destroy),
	KUNIT_CASE(storing_the_dying_stores_nil),
	KUNIT_CASE(bad_input_is_refused),
	KUNIT_CASE(works_in_every_context),
	KUNIT_CASE(survives_a_change_of_class),
	KUNIT_CASE(no_memory_changes_nothing),
	KUNIT_CASE_SLOW(many_slots_on_one_object),
	KUNIT_CASE_SLOW(loads_race_the_last_release),
	KUNIT_CASE_SLOW(stores_race_each_other),
	KUNIT_CASE(last_releases_in_nmi_need_no_memory),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-weak",
	.init = mortals_init,
	.exit = mortals_exit,
	.test_cases = cases,
};

kunit_test_suite(suite);
