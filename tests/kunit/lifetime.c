// SPDX-License-Identifier: GPL-2.0-only
/* Counts, deallocs, teardown, and memory that the caller owns. */

#include <linux/delay.h>
#include <linux/kthread.h>

#include "mortal.h"

#define CHAIN 20000

static atomic_t born, died;

KOBJRT_INIT(mortal)
{
	atomic_inc(&born);
	return 0;
}

KOBJRT_DEALLOC(mortal)
{
	might_sleep();
	if (self->last_words)
		self->last_words(self);
	objc_release(self->next);
	atomic_inc(&died);
}

KOBJRT_COPIER(mortal)
{
	copy->number = self->number;
	return self->number < 0 ? self->number : 0;
}

KOBJRT_DEFINE_CLASS(mortal, KOBJRT_METHODS(init, dealloc, copy));

KOBJRT_SELECTOR_NAMED(tallied, tallied_retain, "retain", KOBJRT_ATOMIC, id, NULL);
KOBJRT_SELECTOR_NAMED_VOID(tallied, tallied_release, "release", KOBJRT_ATOMIC);

KOBJRT_METHOD(tallied, tallied_retain)
{
	void (*on_retain)(struct tallied *self) = self->on_retain;

	self->on_retain = NULL;
	self->saw_lock |= irqs_disabled();
	if (on_retain)
		on_retain(self);
	self->retains++;
	return kobjrt_super(tallied_retain);
}

KOBJRT_METHOD(tallied, tallied_release)
{
	self->saw_lock |= irqs_disabled();
	self->releases++;
	kobjrt_super(tallied_release);
}

KOBJRT_DEFINE_CLASS(tallied, KOBJRT_METHODS(tallied_retain, tallied_release));

struct brisk {
	struct kobjrt_object obj;
	struct brisk *next;
};

KOBJRT_DECLARE_CLASS(brisk, NSObject);

static atomic_t brisk_deaths;

KOBJRT_DEALLOC(brisk)
{
	atomic_inc(&brisk_deaths);
	kobjrt_release(self->next);
}

KOBJRT_DEFINE_CLASS(brisk, KOBJRT_METHODS(dealloc), KOBJRT_CLASS_FLAGS(KOBJRT_ATOMIC_DEALLOC));

struct findable {
	struct mortal mortal;
};

KOBJRT_DECLARE_CLASS(findable, mortal);
KOBJRT_DEFINE_CLASS(findable, KOBJRT_CLASS_FLAGS(KOBJRT_RCU));
KOBJRT_MODULE_CLASSES(mortal, tallied, brisk, findable);

int deaths(void)
{
	kobjrt_flush_deallocs();
	return atomic_read(&died);
}

int mortals_init(struct kunit *test)
{
	atomic_set(&born, 0);
	atomic_set(&died, 0);
	return 0;
}

void mortals_exit(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, deaths(), atomic_read(&born));
}

static int rival_thread(void *function)
{
	while (!kthread_should_stop()) {
		((void (*)(void))function)();
		cond_resched();
	}
	return 0;
}

struct task_struct *start_rival(struct kunit *test, void (*function)(void))
{
	return test_thread(test, rival_thread, function);
}

void stop_rival(struct task_struct *rival)
{
	kthread_stop(rival);
}

static void counts_go_up_and_down(struct kunit *test)
{
	struct mortal *mortal = make(test, mortal);

	KUNIT_EXPECT_PTR_EQ(test, kobjrt_retain(mortal), mortal);
	KUNIT_EXPECT_EQ(test, refs_of(mortal), 2);
	kobjrt_release(mortal);
	KUNIT_EXPECT_EQ(test, deaths(), 0);
	kobjrt_release_sync(mortal);
	KUNIT_EXPECT_EQ(test, atomic_read(&died), 1);

	KUNIT_EXPECT_NULL(test, objc_retain(nil));
	KUNIT_EXPECT_EQ(test, PTR_ERR(objc_retain(ERR_PTR(-EIO))), -EIO);
	objc_release(ERR_PTR(-EIO));
}

static void counts_saturate(struct kunit *test)
{
	struct mortal *mortal = make(test, mortal);
	refcount_t *refs = &mortal->obj.refs;

	refcount_set(refs, INT_MAX);
	kobjrt_retain(mortal);
	KUNIT_EXPECT_EQ(test, (int)refcount_read(refs), REFCOUNT_SATURATED);
	kobjrt_release(mortal);
	KUNIT_EXPECT_EQ(test, (int)refcount_read(refs), REFCOUNT_SATURATED);
	KUNIT_EXPECT_PTR_EQ(test, kobjrt_try_retain(mortal), mortal);
	KUNIT_EXPECT_EQ(test, deaths(), 0);

	refcount_set(refs, 1);
	kobjrt_release(mortal);
}

/* KASAN would see the use, or the free, of one that the runtime had freed. */
static void expect_leaked(struct kunit *test, id obj)
{
	KUNIT_EXPECT_EQ(test, deaths(), 1);
	KUNIT_EXPECT_PTR_EQ(test, object_getClass(obj), kobjrt_class(NSObject));
	objc_release(obj);
	object_dispose(obj);
	KUNIT_EXPECT_NULL(test, objc_tryRetain(obj));
	kfree(obj);
}

static void release_self(struct mortal *self)
{
	kobjrt_release(self);
}

static void retain_self(struct mortal *self)
{
	kobjrt_retain(self);
}

static void over_release_in_dealloc_leaks(struct kunit *test)
{
	struct mortal *mortal = make(test, mortal);

	mortal->last_words = release_self;
	kobjrt_release(mortal);
	expect_leaked(test, kobjrt_id(mortal));
}

static void resurrection_leaks(struct kunit *test)
{
	struct mortal *mortal = make(test, mortal);

	mortal->last_words = retain_self;
	kobjrt_release(mortal);
	expect_leaked(test, kobjrt_id(mortal));
}

static void wait_for_data(struct mortal *self)
{
	wait_for_completion(self->data);
}

static void over_release_while_queued_leaks(struct kunit *test)
{
	struct mortal *mortal = make(test, mortal);
	DECLARE_COMPLETION_ONSTACK(go);

	mortal->last_words = wait_for_data;
	mortal->data = &go;
	test_run_in(test, TEST_HARDIRQ, release_object, mortal);
	kobjrt_release(mortal);
	kobjrt_release(mortal);
	complete(&go);
	expect_leaked(test, kobjrt_id(mortal));
}

static void borrow_self(struct mortal *self)
{
	kobjrt_release(kobjrt_retain(self));
	*(bool *)self->data = !kobjrt_try_retain(self) && !refs_of(self);
}

static void dealloc_may_retain_and_release(struct kunit *test)
{
	struct mortal *mortal = make(test, mortal);
	bool stayed_dying = false;

	mortal->last_words = borrow_self;
	mortal->data = &stayed_dying;
	kobjrt_release(mortal);
	KUNIT_EXPECT_EQ(test, deaths(), 1);
	KUNIT_EXPECT_TRUE(test, stayed_dying);
}

static void doze(struct mortal *self)
{
	usleep_range(100, 200);
}

static void dealloc_may_sleep_after_any_release(struct kunit *test)
{
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		struct mortal *mortal = make(test, mortal);

		mortal->last_words = doze;
		test_run_in(test, context, release_object, mortal);
		KUNIT_EXPECT_EQ(test, deaths(), context + 1);
	}
}

static void long_chains_fit_the_stack(struct kunit *test)
{
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		struct brisk *brisk = NULL;
		id head = nil;

		for (int i = 0; i < CHAIN / TEST_CONTEXTS; i++) {
			struct brisk *link = kobjrt_new(brisk, GFP_KERNEL);
			struct mortal *mortal = make(test, mortal);

			KUNIT_ASSERT_NOT_ERR_OR_NULL(test, link);
			link->next = brisk;
			brisk = link;
			mortal->next = head;
			head = kobjrt_id(mortal);
		}
		atomic_set(&brisk_deaths, 0);
		test_run_in(test, context, release_object, head);
		test_run_in(test, context, release_object, brisk);
		KUNIT_EXPECT_EQ(test, deaths(), (context + 1) * CHAIN / TEST_CONTEXTS);
		KUNIT_EXPECT_EQ(test, atomic_read(&brisk_deaths), CHAIN / TEST_CONTEXTS);
	}
}

static int deaths_on_return;

static void release_and_look(void *obj)
{
	objc_release(obj);
	deaths_on_return = atomic_read(&brisk_deaths);
}

static void atomic_dealloc_runs_in_place(struct kunit *test)
{
	atomic_set(&brisk_deaths, 0);
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		test_run_in(test, context, release_and_look, make(test, brisk));
		KUNIT_EXPECT_EQ(test, deaths_on_return, context + 1);
	}
}

static unsigned long grace_period;

static void check_grace_period(struct mortal *self)
{
	struct kunit *test = self->data;

	KUNIT_EXPECT_TRUE(test, poll_state_synchronize_rcu(grace_period));
}

static void rcu_readers_outlast_the_last_release(struct kunit *test)
{
	struct findable *found = kobjrt_new(findable, GFP_KERNEL);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, found);
	found->mortal.last_words = check_grace_period;
	found->mortal.data = test;
	rcu_read_lock();
	grace_period = get_state_synchronize_rcu();
	KUNIT_EXPECT_PTR_EQ(test, kobjrt_try_retain(found), found);
	kobjrt_release(found);
	kobjrt_release(found);
	mdelay(50);
	KUNIT_EXPECT_NULL(test, kobjrt_try_retain(found));
	KUNIT_EXPECT_EQ(test, atomic_read(&died), 0);
	rcu_read_unlock();
	KUNIT_EXPECT_EQ(test, deaths(), 1);
}

static struct {
	char steps[8];
	id weak;
	bool weak_was_nil, weak_was_set;
} teardown;

static void note(const char *step)
{
	strlcat(teardown.steps, step, sizeof(teardown.steps));
}

static void note_dealloc(struct mortal *self)
{
	note("d");
	teardown.weak_was_nil = !objc_loadWeakRetained(&teardown.weak);
}

static void destruct_sub(id self, SEL _cmd)
{
	note("s");
}

static void destruct_base(id self, SEL _cmd)
{
	note("b");
}

static void note_association(struct mortal *self)
{
	note("a");
	teardown.weak_was_set = teardown.weak;
}

static void teardown_is_in_order(struct kunit *test)
{
	Class base = test_class(test, kobjrt_class(mortal), "TeardownBase");
	Class sub = test_class(test, base, "TeardownSub");
	struct mortal *value = make(test, mortal), *owner;

	memset(&teardown, 0, sizeof(teardown));
	test_add_method(test, base, S(".cxx_destruct"), destruct_base, "v@:");
	test_add_method(test, sub, S(".cxx_destruct"), destruct_sub, "v@:");
	owner = kobjrt_new_subclass(mortal, sub, GFP_KERNEL);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, owner);
	owner->last_words = note_dealloc;
	value->last_words = note_association;
	test_associate(test, kobjrt_id(owner), test, kobjrt_id(value), OBJC_ASSOCIATION_RETAIN);
	kobjrt_release(value);
	test_init_weak(test, &teardown.weak, kobjrt_id(owner));

	kobjrt_release_sync(owner);
	KUNIT_EXPECT_STREQ(test, &teardown.steps[0], "dsba");
	KUNIT_EXPECT_TRUE(test, teardown.weak_was_nil);
	KUNIT_EXPECT_TRUE(test, teardown.weak_was_set);
	KUNIT_EXPECT_NULL(test, teardown.weak);
}

static void callers_memory_is_not_freed(struct kunit *test)
{
	static struct mortal mortal;

	for (int context = 0; context < TEST_CONTEXTS; context++) {
		id obj, weak;

		memset(&mortal, 0, sizeof(mortal));
		obj = send_id(objc_constructInstance(kobjrt_class(mortal), &mortal), S("init"));
		KUNIT_ASSERT_PTR_EQ(test, obj, kobjrt_id(&mortal));
		KUNIT_EXPECT_PTR_EQ(test, object_getClass(obj), kobjrt_class(mortal));
		test_init_weak(test, &weak, obj);
		test_run_in(test, context, release_object, obj);
		KUNIT_EXPECT_EQ(test, deaths(), context + 1);
		KUNIT_EXPECT_NULL(test, weak);
	}
}

static void destruct_sends_no_dealloc(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(mortal), "Destructed");
	struct mortal mortal = {}, *value = make(test, mortal);
	id obj = test_made(test, objc_constructInstance(cls, &mortal));

	test_associate(test, obj, test, kobjrt_id(value), OBJC_ASSOCIATION_RETAIN);
	KUNIT_EXPECT_EQ(test, objc_disposeClassPair(cls), -EBUSY);
	KUNIT_EXPECT_PTR_EQ(test, objc_destructInstance(obj), (void *)&mortal);
	objc_destructInstance(obj);
	KUNIT_EXPECT_EQ(test, deaths(), 0);
	KUNIT_EXPECT_EQ(test, refs_of(value), 1);
	kobjrt_release(value);
}

static void construct_refuses_bad_input(struct kunit *test)
{
	Class cls = kobjrt_class(NSObject);
	long bytes[4] = {};

	KUNIT_EXPECT_NULL(test, objc_constructInstance(cls, NULL));
	KUNIT_EXPECT_NULL(test, objc_constructInstance(Nil, bytes));
	KUNIT_EXPECT_NULL(test, objc_constructInstance(object_getClass((id)cls), bytes));
	KUNIT_EXPECT_NULL(test, objc_constructInstance(cls, (void *)bytes + 4));
	KUNIT_EXPECT_NULL(test, memchr_inv(bytes, 0, sizeof(bytes)));
	KUNIT_EXPECT_NULL(test, objc_destructInstance(nil));
}

static void own_roots_live_in_callers_memory(struct kunit *test)
{
	Class root = test_class(test, Nil, "BareRoot");
	Class heir = test_class(test, root, "BareHeir");
	struct objc_object bytes = {};
	id obj = test_made(test, objc_constructInstance(root, &bytes));

	KUNIT_EXPECT_PTR_EQ(test, object_setClass(obj, heir), root);
	object_dispose(obj);
	object_dispose(obj);
	KUNIT_EXPECT_EQ(test, bytes.isa, 0);
}

/* Teardown looks into a table only if a flag in the isa says so. */
static void plain_objects_pay_nothing(struct kunit *test)
{
	id obj = test_instance(test, kobjrt_class(NSObject)), slot = nil;

	KUNIT_EXPECT_EQ(test, ksize(obj), 16);
	scoped_guard(kobjrt_pool)
		objc_retainAutorelease(obj);
	objc_storeStrong(&slot, obj);
	objc_storeStrong(&slot, nil);
	KUNIT_EXPECT_NULL(test, objc_getAssociatedObject(obj, test));
	objc_setAssociatedObject(obj, test, nil, OBJC_ASSOCIATION_RETAIN);
	objc_removeAssociatedObjects(obj);
	KUNIT_EXPECT_EQ(test, obj->isa, (unsigned long)kobjrt_class(NSObject));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(counts_go_up_and_down),
	KUNIT_CASE(counts_saturate),
	KUNIT_CASE(over_release_in_dealloc_leaks),
	KUNIT_CASE(resurrection_leaks),
	KUNIT_CASE(over_release_while_queued_leaks),
	KUNIT_CASE(dealloc_may_retain_and_release),
	KUNIT_CASE(dealloc_may_sleep_after_any_release),
	KUNIT_CASE_SLOW(long_chains_fit_the_stack),
	KUNIT_CASE(atomic_dealloc_runs_in_place),
	KUNIT_CASE(rcu_readers_outlast_the_last_release),
	KUNIT_CASE(teardown_is_in_order),
	KUNIT_CASE(callers_memory_is_not_freed),
	KUNIT_CASE(destruct_sends_no_dealloc),
	KUNIT_CASE(construct_refuses_bad_input),
	KUNIT_CASE(own_roots_live_in_callers_memory),
	KUNIT_CASE(plain_objects_pay_nothing),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-lifetime",
	.init = mortals_init,
	.exit = mortals_exit,
	.test_cases = cases,
};

kunit_test_suite(suite);
