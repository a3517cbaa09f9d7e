// SPDX-License-Identifier: GPL-2.0-only
/* Interceptor chains: what a send does once its hooks, revocation or gate are cached. */

#include <linux/kthread.h>
#include <linux/sched/task.h>
#include <linux/sched/task_stack.h>
#include <kobjrt/embed.h>
#include <kobjrt/hook.h>

#include "buckets.h"

struct chain_target {
	struct kobjrt_object obj;
	long (*callback)(struct chain_target *self);
	struct kobjrt_object *forwarding_target;
	struct completion entered, resume;
	int hook_count, skip_count, *dealloc_count;
	long result;
};

struct chain_pair { long low, high; };

KOBJRT_DECLARE_CLASS(chain_target, NSObject);
KOBJRT_SELECTOR_VALUE(chain_target, chain_run, KOBJRT_MAY_SLEEP, long, -7);
KOBJRT_SELECTOR_VALUE(chain_target, chain_mix, KOBJRT_MAY_SLEEP, struct chain_pair,
		      (struct chain_pair){}, s8, a, long, b, struct chain_pair, c);
KOBJRT_SELECTOR_VALUE(NSObject, chain_foreign, KOBJRT_MAY_SLEEP, long, -7);

KOBJRT_METHOD(chain_target, chain_run)
{
	return self->callback ? self->callback(self) : 1;
}

KOBJRT_METHOD(chain_target, chain_mix, s8, a, long, b, struct chain_pair, c)
{
	return (struct chain_pair){ a * b, _cmd == kobjrt_sel(chain_mix) ? c.low - c.high : 0 };
}

KOBJRT_METHOD(chain_target, kobjrt_forwarding_target, SEL, sel)
{
	return self->forwarding_target;
}

KOBJRT_INIT(chain_target)
{
	init_completion(&self->entered);
	init_completion(&self->resume);
	return 0;
}

KOBJRT_DEALLOC(chain_target)
{
	if (self->dealloc_count)
		++*self->dealloc_count;
}

KOBJRT_DEFINE_CLASS(chain_target, KOBJRT_METHODS(chain_run, chain_mix, kobjrt_forwarding_target,
						 init, dealloc));

struct chain_subtarget { struct chain_target base; };
struct chain_large { long words[32]; };

KOBJRT_DECLARE_CLASS(chain_subtarget, chain_target);
KOBJRT_SELECTOR_VALUE(chain_subtarget, chain_get_large, KOBJRT_ATOMIC, struct chain_large,
		      (struct chain_large){});
KOBJRT_SELECTOR_VALUE(chain_target, chain_forwarded, KOBJRT_ATOMIC, long, -7);
KOBJRT_DEFINE_CLASS(chain_subtarget);

KOBJRT_MODULE_CLASSES(chain_target, chain_subtarget);

static long block(struct chain_target *self)
{
	complete(&self->entered);
	wait_for_completion(&self->resume);
	return 2;
}

KOBJRT_HOOK(count_runs, chain_target, chain_run)
{
	self->hook_count++;
	return kobjrt_next();
}

KOBJRT_HOOK(block_first, chain_target, chain_run)
{
	if (READ_ONCE(*(bool *)data))
		block(self);
	return kobjrt_next();
}

KOBJRT_HOOK(block_foreign, chain_target, chain_foreign)
{
	if (READ_ONCE(*(bool *)data))
		block(self);
	return kobjrt_next();
}

KOBJRT_HOOK(recurse, chain_target, chain_run)
{
	self->hook_count++;
	return data && *(bool *)data ? chain_run(self) : kobjrt_next();
}

KOBJRT_HOOK(negate, chain_target, chain_mix, s8, a, long, b, struct chain_pair, c)
{
	struct chain_pair result = kobjrt_next(-a, b, c);

	result.high++;
	return result;
}

static void count_send(void *data, struct kobjrt_invocation *send)
{
	((struct chain_target *)kobjrt_invocation_target(send))->hook_count++;
	kobjrt_hook_next(send);
}

static void drop_send(void *data, struct kobjrt_invocation *send)
{
}

static void count_skip(void *target, Class cls, SEL sel)
{
	((struct chain_target *)target)->skip_count++;
}

static struct kobjrt_hook *add_handler(struct kunit *test, struct kobjrt_hook_spec spec)
{
	return test_hook(test, kobjrt_hook_add(&spec));
}

static struct chain_target *new_target(struct kunit *test)
{
	struct chain_target *target = make(test, chain_target);

	test_release_later(test, kobjrt_id(target));
	return target;
}

static struct chain_target *new_revocable(struct kunit *test)
{
	struct chain_target *target = kunit_kzalloc(test, sizeof(*target), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, target);
	return test_made(test, kobjrt_embed_revocable(chain_target, kobjrt_class(chain_target),
						      target, sizeof(*target), GFP_KERNEL));
}

/* Evaluate @send until the cache has a chain for @sender. */
#define WARM_CHAIN(test, target, sender, send)					\
	test_wait_until(test, ((send), kobjrt_is_chain(				\
		kobjrt_cache_get(__kobjrt_class_of(target), kobjrt_sel(sender)))))

static int run_in_thread(void *data)
{
	struct chain_target *target = data;

	target->result = chain_run(target);
	return 0;
}

static int run_foreign_in_thread(void *data)
{
	struct chain_target *target = data;

	target->result = chain_foreign(&target->obj);
	return 0;
}

static int revoke_in_thread(void *data)
{
	kobjrt_revoke((struct chain_target *)data);
	return 0;
}

static int remove_in_thread(void *hook)
{
	kobjrt_hook_remove(hook);
	return 0;
}

/* The thread may end by itself, and kthread_stop_put() waits for that. */
static struct task_struct *run_thread(struct kunit *test, int (*function)(void *), void *data)
{
	struct task_struct *thread = kthread_create(function, data, "kobjrt-chain");

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, thread);
	get_task_struct(thread);
	wake_up_process(thread);
	return thread;
}

struct chain_pair send_mix(void *self, SEL sel, s8 a, long b, struct chain_pair c)
	KOBJRT_ALIAS(objc_msgSend);

static void registers_pass_through_every_kind_of_link(struct kunit *test)
{
	struct chain_target *target = new_revocable(test);
	struct chain_pair c = { 30, 4 }, typed, raw;

	test_hook(test, kobjrt_hook_object(target, negate, NULL));
	add_handler(test, (struct kobjrt_hook_spec){
		.object = kobjrt_id(target), .sel = kobjrt_sel(chain_mix), .handler = count_send
	});
	test_hook(test, kobjrt_hook_object(target, negate, NULL));
	test_hook(test, kobjrt_hook_object(target, negate, NULL));
	WARM_CHAIN(test, target, chain_mix, chain_mix(target, 0, 0, c));

	target->hook_count = 0;
	typed = chain_mix(target, -3, 1L << 40, c);
	raw = send_mix(target, kobjrt_sel(chain_mix), -3, 1L << 40, c);
	KUNIT_EXPECT_EQ(test, typed.low, 3L << 40);
	KUNIT_EXPECT_EQ(test, typed.high, 29);
	KUNIT_EXPECT_MEMEQ(test, &raw, &typed, sizeof(typed));
	KUNIT_EXPECT_EQ(test, target->hook_count, 2);
	kobjrt_destroy(target);
}

static void chain_is_in_its_first_bucket(struct kunit *test)
{
	struct chain_target *target = new_target(test);

	test_hook(test, kobjrt_hook_object(target, count_runs, NULL));
	WARM_CHAIN(test, target, chain_run, chain_run(target));
	test_wait_until(test, test_probes(__kobjrt_class_of(target), kobjrt_sel(chain_run)) == 1);
	KUNIT_EXPECT_TRUE(test, kobjrt_responds(target, chain_run));
}

static void typed_and_raw_senders_keep_their_defaults(struct kunit *test)
{
	struct chain_target *target = new_target(test);

	add_handler(test, (struct kobjrt_hook_spec){
		.object = kobjrt_id(target), .sel = kobjrt_sel(chain_run), .handler = drop_send
	});
	test_hook(test, kobjrt_hook_object(target, count_runs, NULL));
	WARM_CHAIN(test, target, chain_run, chain_run(target));
	KUNIT_EXPECT_EQ(test, chain_run(target), -7);
	KUNIT_EXPECT_EQ(test, send_long(kobjrt_id(target), kobjrt_sel(chain_run)), 0);
}

static bool get_flag(void *flag, Class cls, SEL sel)
{
	return READ_ONCE(*(bool *)flag);
}

static void filter_that_turns_false_ends_the_chain(struct kunit *test)
{
	struct chain_target *target = new_target(test);
	static bool is_enabled;

	is_enabled = true;
	add_handler(test, (struct kobjrt_hook_spec){
		.object = kobjrt_id(target), .sel = kobjrt_sel(chain_run), .handler = count_send,
		.wants = get_flag, .data = &is_enabled
	});
	WARM_CHAIN(test, target, chain_run, chain_run(target));
	WRITE_ONCE(is_enabled, false);
	target->hook_count = 0;
	KUNIT_EXPECT_EQ(test, chain_run(target) + chain_run(target), 2);
	KUNIT_EXPECT_EQ(test, target->hook_count, 0);
	KUNIT_EXPECT_PTR_EQ(test,
			    kobjrt_cache_get(__kobjrt_class_of(target), kobjrt_sel(chain_run)),
			    (IMP)chain_target__chain_run);
}

static void removal_waits_only_for_its_own_hook(struct kunit *test)
{
	struct chain_target *target = new_target(test);
	struct kobjrt_hook *inner, *outer;
	struct task_struct *sender, *remover;
	bool blocks = false;

	inner = test_hook(test, kobjrt_hook_object(target, count_runs, NULL));
	outer = test_made(test, kobjrt_hook_object(target, block_first, &blocks));
	WARM_CHAIN(test, target, chain_run, chain_run(target));
	WRITE_ONCE(blocks, true);
	sender = run_thread(test, run_in_thread, target);
	wait_for_completion(&target->entered);
	WRITE_ONCE(blocks, false);

	test_unhook(test, inner);
	target->hook_count = 0;
	/* The sleeper's chain is retired, and outlives the cache's reference. */
	KUNIT_EXPECT_EQ(test, chain_run(target), 1);
	synchronize_rcu_tasks();
	synchronize_rcu_tasks();

	remover = run_thread(test, remove_in_thread, outer);
	test_wait_until_blocked(test, remover);
	KUNIT_EXPECT_EQ(test, target->result, 0);
	complete(&target->resume);
	kthread_stop_put(sender);
	kthread_stop_put(remover);
	KUNIT_EXPECT_EQ(test, target->result, 1);
	KUNIT_EXPECT_EQ(test, target->hook_count, 0);
}

static void retired_chain_does_not_enter_a_gate(struct kunit *test)
{
	struct chain_target *target = new_target(test);
	SEL sel = kobjrt_sel(chain_foreign);
	struct task_struct *sender;
	static bool blocks;

	blocks = false;
	test_replace_method(test, kobjrt_class(NSObject), sel, return_2, NULL);
	WARM_CHAIN(test, target, chain_foreign, chain_foreign(&target->obj));
	KUNIT_EXPECT_EQ(test, chain_foreign(&target->obj), 2);
	KUNIT_EXPECT_EQ(test, send_long(kobjrt_id(target), sel), 2);

	test_hook(test, kobjrt_hook_object(target, block_foreign, &blocks));
	WARM_CHAIN(test, target, chain_foreign, chain_foreign(&target->obj));
	WRITE_ONCE(blocks, true);
	sender = run_thread(test, run_foreign_in_thread, target);
	wait_for_completion(&target->entered);
	test_replace_method(test, kobjrt_class(NSObject), sel, return_3, NULL);
	complete(&target->resume);
	kthread_stop_put(sender);
	KUNIT_EXPECT_EQ(test, target->result, 3);
}

static long block_and_send(struct chain_target *self)
{
	self->callback = NULL;
	return block(self) + chain_run(self);
}

static void revocation_waits_for_the_caller_and_lets_it_finish(struct kunit *test)
{
	struct chain_target *target = new_revocable(test);
	struct task_struct *sender, *revoker;
	int dealloc_count = 0;

	WARM_CHAIN(test, target, chain_run, chain_run(target));
	target->dealloc_count = &dealloc_count;
	target->callback = block_and_send;
	kobjrt_retain(target);
	sender = run_thread(test, run_in_thread, target);
	wait_for_completion(&target->entered);
	KUNIT_EXPECT_EQ(test, chain_run(target), 1);

	revoker = run_thread(test, revoke_in_thread, target);
	test_wait_until_polling(test, revoker);
	KUNIT_EXPECT_EQ(test, chain_run(target), -7);
	KUNIT_EXPECT_EQ(test, READ_ONCE(dealloc_count), 0);
	complete(&target->resume);
	kthread_stop_put(sender);
	kthread_stop_put(revoker);
	KUNIT_EXPECT_EQ(test, target->result, 3);
	KUNIT_EXPECT_EQ(test, dealloc_count, 1);
	kobjrt_release(target);
	kobjrt_destroy(target);
}

static long revoke_self(struct chain_target *self)
{
	kobjrt_revoke(self);
	return refcount_read(&self->obj.refs);
}

static void caller_that_revokes_keeps_the_object(struct kunit *test)
{
	struct chain_target *target = new_revocable(test);

	WARM_CHAIN(test, target, chain_run, chain_run(target));
	target->callback = revoke_self;
	KUNIT_EXPECT_EQ(test, chain_run(target), 2);
	KUNIT_EXPECT_EQ(test, refcount_read(&target->obj.refs), 1);
	KUNIT_EXPECT_EQ(test, chain_run(target), -7);
	kobjrt_destroy(target);
}

static void run_target(void *data)
{
	run_in_thread(data);
}

static void hook_cycle_fails_before_the_stack_ends(struct kunit *test)
{
	struct chain_target *target = new_target(test);
	static bool recurses;

	recurses = false;
	test_hook(test, kobjrt_hook_object(target, recurse, &recurses));
	WARM_CHAIN(test, target, chain_run, chain_run(target));
	recurses = true;
	for (int context = 0; context < TEST_CONTEXTS; context++) {
		target->hook_count = 0;
		target->result = 0;
		test_run_in(test, context, run_target, target);
		KUNIT_EXPECT_EQ(test, target->result, -7);
		KUNIT_EXPECT_GT(test, target->hook_count, KOBJRT_MAX_FORWARDING_DEPTH);
	}
}

/* Call @function with less than a third of the stack left. */
static noinline long call_on_low_stack(long (*function)(struct chain_target *self),
				       struct chain_target *target)
{
	char padding[256];
	long result;

	barrier_data(padding);
	if ((void *)current_stack_pointer - task_stack_page(current) < THREAD_SIZE / 3)
		result = function(target);
	else
		result = call_on_low_stack(function, target);
	barrier_data(padding);
	return result;
}

static long send_run(struct chain_target *target)
{
	return chain_run(target);
}

static void optional_hook_is_skipped_on_a_low_stack(struct kunit *test)
{
	struct chain_target *target = new_target(test);

	add_handler(test, (struct kobjrt_hook_spec){
		.object = kobjrt_id(target), .sel = kobjrt_sel(chain_run), .handler = count_send,
		.skipped = count_skip, .data = target
	});
	KUNIT_EXPECT_EQ(test, call_on_low_stack(send_run, target), 1);
	KUNIT_EXPECT_EQ(test, target->hook_count, 0);
	WARM_CHAIN(test, target, chain_run, chain_run(target));
	target->hook_count = 0;
	KUNIT_EXPECT_EQ(test, call_on_low_stack(send_run, target), 1);
	KUNIT_EXPECT_EQ(test, target->hook_count, 0);
	KUNIT_EXPECT_EQ(test, target->skip_count, 2);
}

static long release_target(struct chain_target *target)
{
	int *dealloc_count = target->dealloc_count;

	kobjrt_release_sync(target);
	return READ_ONCE(*dealloc_count);
}

static void release_sync_waits_on_a_low_stack(struct kunit *test)
{
	struct chain_target *target = make(test, chain_target);
	static int dealloc_count;

	dealloc_count = 0;
	target->dealloc_count = &dealloc_count;
	KUNIT_EXPECT_EQ(test, call_on_low_stack(release_target, target), 1);
}

KOBJRT_SELECTOR_VALUE(NSObject, chain_last, KOBJRT_ATOMIC, long, -7);

static void pass_through(void *data, struct kobjrt_invocation *send)
{
	kobjrt_hook_next(send);
}

static void optional_hook_costs_no_forwarding_hops(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "chain_last_target");
	struct chain_target *counter = new_target(test);
	struct kobjrt_object *first;

	test_add_method(test, cls, kobjrt_sel(chain_last), return_3, NULL);
	first = (void *)test_instance(test, cls);
	for (int i = 0; i < KOBJRT_MAX_FORWARDING_HOPS; i++) {
		struct chain_target *target = new_target(test);

		target->forwarding_target = first;
		first = &target->obj;
	}
	KUNIT_EXPECT_EQ(test, chain_last(first), 3);
	KUNIT_EXPECT_EQ(test, chain_last(first), 3);
	add_handler(test, (struct kobjrt_hook_spec){
		.sel = kobjrt_sel(chain_last), .handler = pass_through, .skipped = count_skip,
		.data = counter
	});
	KUNIT_EXPECT_EQ(test, chain_last(first), 3);
}

static void forwarded_send_keeps_its_declaration(struct kunit *test)
{
	Class cls = test_class(test, kobjrt_class(NSObject), "chain_undeclared_target");
	struct chain_target *source = new_target(test);
	SEL sel = kobjrt_sel(chain_forwarded);
	id target;

	test_add_method(test, cls, sel, return_3, "q@:");
	target = test_instance(test, cls);
	source->forwarding_target = (void *)target;
	add_handler(test, (struct kobjrt_hook_spec){
		.object = target, .sel = sel, .handler = drop_send
	});
	WARM_CHAIN(test, target, chain_forwarded, send_long(target, sel));
	KUNIT_EXPECT_EQ(test, chain_forwarded(source), -7);
	KUNIT_EXPECT_EQ(test, chain_forwarded(source), -7);
}

static void method_that_differs_from_a_declaration_has_no_chain(struct kunit *test)
{
	struct chain_subtarget *target = make(test, chain_subtarget);
	SEL sel = kobjrt_sel(chain_get_large);

	test_release_later(test, kobjrt_id(target));
	test_replace_method(test, kobjrt_class(chain_target), sel, return_3, "q@:");
	add_handler(test, (struct kobjrt_hook_spec){
		.object = kobjrt_id(target), .sel = sel, .handler = pass_through
	});
	test_hook(test, kobjrt_hook_object(&target->base, count_runs, NULL));

	/* The pass of the worker that builds the second chain has come to the first. */
	WARM_CHAIN(test, target, chain_run,
		   (send_long(kobjrt_id(target), sel), chain_run(&target->base)));
	KUNIT_EXPECT_EQ(test, send_long(kobjrt_id(target), sel), 3);
	KUNIT_EXPECT_FALSE(test, kobjrt_is_chain(kobjrt_cache_get(__kobjrt_class_of(target), sel)));
}

static int require_chains(struct kunit *test)
{
	if (!TEST_HAS_CHAINS)
		kunit_skip(test, "a preemptible kernel without Tasks RCU has no chains");
	return 0;
}

static struct kunit_case cases[] = {
	KUNIT_CASE(registers_pass_through_every_kind_of_link),
	KUNIT_CASE(chain_is_in_its_first_bucket),
	KUNIT_CASE(typed_and_raw_senders_keep_their_defaults),
	KUNIT_CASE(filter_that_turns_false_ends_the_chain),
	KUNIT_CASE(removal_waits_only_for_its_own_hook),
	KUNIT_CASE(retired_chain_does_not_enter_a_gate),
	KUNIT_CASE(revocation_waits_for_the_caller_and_lets_it_finish),
	KUNIT_CASE(caller_that_revokes_keeps_the_object),
	KUNIT_CASE(hook_cycle_fails_before_the_stack_ends),
	KUNIT_CASE(optional_hook_is_skipped_on_a_low_stack),
	KUNIT_CASE(release_sync_waits_on_a_low_stack),
	KUNIT_CASE(optional_hook_costs_no_forwarding_hops),
	KUNIT_CASE(forwarded_send_keeps_its_declaration),
	KUNIT_CASE(method_that_differs_from_a_declaration_has_no_chain),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-chain",
	.init = require_chains,
	.test_cases = cases,
};

kunit_test_suite(suite);
