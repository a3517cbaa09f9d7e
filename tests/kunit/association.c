// SPDX-License-Identifier: GPL-2.0-only
/* Associated objects. */

#include "mortal.h"

#define CHAIN	5000
#define MANY	2000
#define ROUNDS	5000

static char key, other_key;

static const objc_AssociationPolicy policies[] = {
	OBJC_ASSOCIATION_ASSIGN, OBJC_ASSOCIATION_RETAIN_NONATOMIC, OBJC_ASSOCIATION_RETAIN,
	OBJC_ASSOCIATION_COPY_NONATOMIC, OBJC_ASSOCIATION_COPY,
};

static id new_owner(struct kunit *test)
{
	id owner = class_createInstance(kobjrt_class(NSObject), 0);

	KUNIT_ASSERT_NOT_NULL(test, owner);
	return owner;
}

/* Leave @value to @owner alone. */
static void give(id owner, const void *key, void *value)
{
	objc_setAssociatedObject(owner, key, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
	WARN_ON(objc_getAssociatedObject(owner, key) != value);
	objc_release(value);
}

static void all_five_policies(struct kunit *test)
{
	KOBJRT_AUTO(mortal, value, make(test, mortal));

	value->number = 7;
	for (int i = 0; i < ARRAY_SIZE(policies); i++) {
		bool retains = i == 1 || i == 2, copies = i > 2, atomic = i == 2 || i == 4;
		id owner = new_owner(test);
		int before = deaths();
		struct mortal *got;

		objc_setAssociatedObject(owner, &key, kobjrt_id(value), policies[i]);
		got = kobjrt_cast(mortal, objc_getAssociatedObject(owner, &key));
		KUNIT_ASSERT_NOT_NULL(test, got);
		KUNIT_EXPECT_EQ(test, got != value, copies);
		KUNIT_EXPECT_EQ(test, got->number, 7);
		KUNIT_EXPECT_EQ(test, refs_of(value), 1 + retains);
		scoped_guard(kobjrt_pool)
			KUNIT_EXPECT_EQ(test, refs_of(objc_getAssociatedObject(owner, &key)),
					1 + retains + atomic);
		objc_release(owner);
		KUNIT_EXPECT_EQ(test, deaths() - before, copies);
		KUNIT_EXPECT_EQ(test, refs_of(value), 1);
	}
}

static void keys_are_addresses_and_nil_removes(struct kunit *test)
{
	id owner = test_instance(test, kobjrt_class(NSObject));
	struct mortal *a = make(test, mortal), *b = make(test, mortal);

	give(owner, &key, a);
	give(owner, NULL, b);
	KUNIT_EXPECT_PTR_EQ(test, objc_getAssociatedObject(owner, &key), kobjrt_id(a));
	KUNIT_EXPECT_PTR_EQ(test, objc_getAssociatedObject(owner, NULL), kobjrt_id(b));
	KUNIT_EXPECT_NULL(test, objc_getAssociatedObject(owner, &other_key));

	objc_setAssociatedObject(owner, &key, kobjrt_id(a), OBJC_ASSOCIATION_RETAIN);
	KUNIT_EXPECT_EQ(test, deaths(), 0);
	objc_setAssociatedObject(owner, &key, nil, OBJC_ASSOCIATION_ASSIGN);
	KUNIT_EXPECT_EQ(test, deaths(), 1);
	KUNIT_EXPECT_NULL(test, objc_getAssociatedObject(owner, &key));
	objc_removeAssociatedObjects(owner);
	KUNIT_EXPECT_EQ(test, deaths(), 2);
	KUNIT_EXPECT_NULL(test, kobjrt_associated(owner, NULL));
}

static void many_keys_on_one_owner(struct kunit *test)
{
	id owner = new_owner(test);
	long i, right = 0;

	for (i = 1; i <= MANY; i++)
		objc_setAssociatedObject(owner, (void *)i, (id)(i * 8), OBJC_ASSOCIATION_ASSIGN);
	for (i = 1; i <= MANY; i++)
		right += objc_getAssociatedObject(owner, (void *)i) == (id)(i * 8);
	KUNIT_EXPECT_EQ(test, right, MANY);
	objc_release(owner);
}

static void attach_another(struct mortal *self)
{
	give(self->data, &other_key, kobjrt_new(mortal, GFP_KERNEL));
}

static struct mortal *new_attacher(struct kunit *test, id owner)
{
	struct mortal *value = make(test, mortal);

	value->last_words = attach_another;
	value->data = owner;
	return value;
}

static void deallocs_may_attach_more(struct kunit *test)
{
	id owner = new_owner(test);

	give(owner, &key, new_attacher(test, owner));
	give(owner, &key, new_attacher(test, owner));
	KUNIT_EXPECT_EQ(test, deaths(), 1);
	KUNIT_EXPECT_NOT_NULL(test, objc_getAssociatedObject(owner, &other_key));
	kobjrt_release_sync(owner);
	KUNIT_EXPECT_EQ(test, deaths(), 4);
}

static void values_die_before_their_owner(struct kunit *test)
{
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		id owner = new_owner(test);

		give(owner, &key, new_attacher(test, owner));
		test_run_in(test, context, release_object, owner);
		KUNIT_EXPECT_EQ(test, deaths(), 2 * (context + 1));
	}
}

static void long_chains_fit_the_stack(struct kunit *test)
{
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		id head = kobjrt_id(make(test, mortal));

		for (int i = 0; i < CHAIN; i++) {
			id owner = new_owner(test);

			give(owner, &key, head);
			head = owner;
		}
		test_run_in(test, context, release_object, head);
		KUNIT_EXPECT_EQ(test, deaths(), context + 1);
	}
}

static void attach_to_data(void *arg)
{
	struct mortal *value = arg;

	objc_setAssociatedObject(value->data, &key, arg, OBJC_ASSOCIATION_RETAIN);
	value->number += objc_getAssociatedObject(value->data, &key) == arg;
	objc_removeAssociatedObjects(value->data);
}

static void works_in_every_context(struct kunit *test)
{
	KOBJRT_AUTO(mortal, value, make(test, mortal));

	value->data = test_instance(test, kobjrt_class(NSObject));
	for (int context = 0; context < TEST_CONTEXTS; context++)
		test_run_in(test, context, attach_to_data, value);
	KUNIT_EXPECT_EQ(test, value->number, TEST_CONTEXTS);
}

static void former_classes_are_no_associations(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "FormerOwner");
	id owner = test_instance(test, cls);

	test_set_class(test, owner, kobjrt_class(NSObject));
	KUNIT_EXPECT_NULL(test, objc_getAssociatedObject(owner, cls));
	give(owner, cls, make(test, mortal));
	objc_removeAssociatedObjects(owner);
	KUNIT_EXPECT_EQ(test, deaths(), 1);
	KUNIT_EXPECT_TRUE(test, owner->isa & ISA_HAS_ASSOCIATIONS);
}

static void classes_can_own(struct kunit *test)
{
	Class cls = objc_allocateClassPair(kobjrt_class(NSObject), "OwningClass", 0);

	KUNIT_ASSERT_NOT_NULL(test, cls);
	objc_registerClassPair(cls);
	give((id)cls, &key, make(test, mortal));
	give((id)object_getClass((id)cls), &key, make(test, mortal));
	KUNIT_EXPECT_NOT_NULL(test, objc_getAssociatedObject((id)cls, &key));
	KUNIT_EXPECT_PTR_EQ(test, send_id((id)cls, S("class")), (id)cls);
	KUNIT_EXPECT_EQ(test, objc_disposeClassPair(cls), 0);
	KUNIT_EXPECT_EQ(test, deaths(), 2);
}

static void bad_input_changes_nothing(struct kunit *test)
{
	id owner = test_instance(test, kobjrt_class(NSObject));

	test_associate(test, owner, &key, owner, OBJC_ASSOCIATION_ASSIGN);
	KUNIT_EXPECT_EQ(test, kobjrt_associate(owner, &key, nil, 2, GFP_KERNEL), -EINVAL);
	KUNIT_EXPECT_EQ(test, kobjrt_associate(owner, &key, owner, OBJC_ASSOCIATION_COPY,
					       GFP_KERNEL), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, kobjrt_associate(owner, &key, ERR_PTR(-EIO), OBJC_ASSOCIATION_RETAIN,
					       GFP_KERNEL), -EIO);
	KUNIT_EXPECT_EQ(test, kobjrt_associate(nil, &key, owner, OBJC_ASSOCIATION_RETAIN,
					       GFP_KERNEL), -ENODEV);
	KUNIT_EXPECT_PTR_EQ(test, objc_getAssociatedObject(owner, &key), owner);
	KUNIT_EXPECT_NULL(test, objc_getAssociatedObject(nil, &key));
	objc_removeAssociatedObjects(nil);
}

static bool try_copy(struct kunit *test, void *value)
{
	id owner = new_owner(test);
	int err;

	test_start_failing();
	err = kobjrt_associate(owner, &key, value, OBJC_ASSOCIATION_COPY, GFP_KERNEL);
	test_stop_failing();
	KUNIT_EXPECT_EQ(test, err, objc_getAssociatedObject(owner, &key) ? 0 : -ENOMEM);
	objc_release(owner);
	return !err;
}

static bool try_without_an_errno(struct kunit *test, void *value)
{
	id owner = new_owner(test), stored;

	test_start_failing();
	objc_setAssociatedObject(owner, &key, value, OBJC_ASSOCIATION_COPY);
	test_stop_failing();
	stored = objc_getAssociatedObject(owner, &key);
	KUNIT_EXPECT_TRUE(test, stored || test_allocation_failed());
	objc_release(owner);
	return stored;
}

static void no_memory_changes_nothing(struct kunit *test)
{
	test_require_failslab(test);

	KOBJRT_AUTO(mortal, value, make(test, mortal));

	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_copy, value), 2);
	KUNIT_EXPECT_GE(test, test_fail_each_allocation(test, try_without_an_errno, value), 1);
}

static void remove_from_data(struct tallied *self)
{
	objc_removeAssociatedObjects(self->mortal.data);
}

static void own_retain_runs_unlocked(struct kunit *test)
{
	id owner = test_instance(test, kobjrt_class(NSObject));
	struct tallied *value = make(test, tallied);

	give(owner, &key, value);
	value->mortal.data = owner;
	value->on_retain = remove_from_data;
	KUNIT_EXPECT_PTR_EQ(test, kobjrt_associated(owner, &key), kobjrt_id(value));
	KUNIT_ASSERT_EQ(test, deaths(), 0);
	KUNIT_EXPECT_EQ(test, refs_of(value), 1);
	KUNIT_EXPECT_FALSE(test, value->saw_lock);
	kobjrt_release(value);
}

static id shared;

/* Rotates the tree above the entry that the test reads. */
static void churn(void)
{
	for (long i = 1; i < 32; i++)
		objc_setAssociatedObject(shared, (void *)i, shared, OBJC_ASSOCIATION_ASSIGN);
	give(shared, &key, kobjrt_new(mortal, GFP_KERNEL));
	for (long i = 1; i < 32; i++)
		objc_setAssociatedObject(shared, (void *)i, nil, OBJC_ASSOCIATION_ASSIGN);
}

static void readers_race_writers(struct kunit *test)
{
	struct task_struct *rival;
	unsigned long deadline;
	int wrong = 0;

	shared = test_instance(test, kobjrt_class(NSObject));
	test_associate(test, shared, NULL, shared, OBJC_ASSOCIATION_ASSIGN);
	rival = start_rival(test, churn);
	/* On a busy host the rival may be slow to start. */
	test_wait_until(test, deaths() > 1);
	deadline = jiffies + HZ / 2;
	for (int i = 0; i < ROUNDS || time_before(jiffies, deadline); i++) {
		id value = kobjrt_associated(shared, &key);

		wrong += value && !refs_of(value);
		wrong += objc_getAssociatedObject(shared, NULL) != shared;
		objc_release(value);
	}
	stop_rival(rival);
	KUNIT_EXPECT_EQ(test, wrong, 0);
	objc_removeAssociatedObjects(shared);
	KUNIT_EXPECT_GT(test, deaths(), 1);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(all_five_policies),
	KUNIT_CASE(keys_are_addresses_and_nil_removes),
	KUNIT_CASE_SLOW(many_keys_on_one_owner),
	KUNIT_CASE(deallocs_may_attach_more),
	KUNIT_CASE(values_die_before_their_owner),
	KUNIT_CASE_SLOW(long_chains_fit_the_stack),
	KUNIT_CASE(works_in_every_context),
	KUNIT_CASE(former_classes_are_no_associations),
	KUNIT_CASE(classes_can_own),
	KUNIT_CASE(bad_input_changes_nothing),
	KUNIT_CASE(no_memory_changes_nothing),
	KUNIT_CASE(own_retain_runs_unlocked),
	KUNIT_CASE_SLOW(readers_race_writers),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-association",
	.init = mortals_init,
	.exit = mortals_exit,
	.test_cases = cases,
};

kunit_test_suite(suite);
