// SPDX-License-Identifier: GPL-2.0-only
/* objc_msgSend against a plain model of inheritance, while methods change at random. */

#include <linux/kthread.h>
#include <linux/prandom.h>

#include "buckets.h"

#define CLASSES		6
#define SIDES		(2 * CLASSES)	/* the classes, then their metaclasses */
#define SELECTORS	24
#define STEPS		400

long model_send_super(struct objc_super *start, SEL sel) KOBJRT_ALIAS(objc_msgSendSuper);

/* An IMP is known by what it returns, and 0 stands for none. */
static const IMP imps[] = { NULL, return_1, return_2, return_3 };

struct model {
	struct kunit *test;
	struct rnd_state random;
	Class sides[SIDES];
	id receivers[SIDES];
	int parents[SIDES];
	SEL sels[SELECTORS];
	/* The methods that each side itself has after each step. */
	u8 own[STEPS + 1][SIDES][SELECTORS];

	/* Shared with the other sender. */
	int started, finished, hot_sel;
	unsigned long sends, wrong;
};

static int pick(struct rnd_state *random, int limit)
{
	return prandom_u32_state(random) % limit;
}

/* The side whose method answers, or -1. */
static int owner(struct model *model, int step, int side, int sel)
{
	while (side >= 0 && !model->own[step][side][sel])
		side = model->parents[side];
	return side;
}

static long expected(struct model *model, int step, int side, int sel)
{
	side = owner(model, step, side, sel);
	return side < 0 ? 0 : model->own[step][side][sel];
}

static void exchange(struct model *model, int step, int side, int sel)
{
	int other_side = pick(&model->random, SIDES), other_sel = pick(&model->random, SELECTORS);
	int a = owner(model, step, side, sel), b = owner(model, step, other_side, other_sel);

	if (a >= 0 && b >= 0)
		swap(model->own[step][a][sel], model->own[step][b][other_sel]);
	/* The model of a step is complete before anybody can see it start. */
	smp_store_release(&model->started, step);
	method_exchangeImplementations(class_getInstanceMethod(model->sides[side],
							       model->sels[sel]),
				       class_getInstanceMethod(model->sides[other_side],
							       model->sels[other_sel]));
}

static void change(struct model *model, int step)
{
	enum { ADD, REPLACE, SET, EXCHANGE, KINDS } kind = pick(&model->random, KINDS);
	int side = pick(&model->random, SIDES), sel = READ_ONCE(model->hot_sel);
	int imp = 1 + pick(&model->random, ARRAY_SIZE(imps) - 1);
	int target = kind == SET ? owner(model, step - 1, side, sel) : side;
	int old = target < 0 ? 0 : model->own[step - 1][target][sel];
	Class cls = model->sides[side];
	SEL name = model->sels[sel];
	IMP replaced;

	memcpy(model->own[step], model->own[step - 1], sizeof(model->own[step]));
	if (kind == EXCHANGE) {
		exchange(model, step, side, sel);
		return;
	}
	if (target >= 0 && !(kind == ADD && old))
		model->own[step][target][sel] = imp;
	/* As in exchange(). */
	smp_store_release(&model->started, step);

	if (kind == ADD) {
		KUNIT_EXPECT_EQ(model->test, class_addMethod(cls, name, imps[imp], "q@:"), !old);
		return;
	}
	if (kind == SET)
		replaced = method_setImplementation(class_getInstanceMethod(cls, name), imps[imp]);
	else
		replaced = class_replaceMethod(cls, name, imps[imp], "q@:");
	KUNIT_EXPECT_PTR_EQ(model->test, replaced, imps[old]);
}

/* One send, which may overlap a step but must not lag behind a finished one. */
static void probe(struct model *model, int side, int sel, bool by_super)
{
	struct objc_super start = { model->receivers[side], model->sides[side] };
	/* Pairs with the release in run(). */
	int step = smp_load_acquire(&model->finished);
	long result = by_super ? model_send_super(&start, model->sels[sel]) :
				 send_long(start.receiver, model->sels[sel]);
	int last;

	/* Whatever step the send saw has started. */
	smp_rmb();
	/* Pairs with the release in change(). */
	last = smp_load_acquire(&model->started);
	while (step <= last && result != expected(model, step, side, sel))
		step++;
	if (step > last && !model->wrong++)
		KUNIT_FAIL(model->test, "step %d: side %d gave %ld for selector %d",
			   last, side, result, sel);
}

static int keep_sending(void *arg)
{
	struct model *model = arg;
	struct rnd_state random;

	prandom_seed_state(&random, 1);
	while (!kthread_should_stop()) {
		int sel = pick(&random, 4) ? READ_ONCE(model->hot_sel) : pick(&random, SELECTORS);

		probe(model, pick(&random, SIDES), sel, !pick(&random, 4));
		WRITE_ONCE(model->sends, model->sends + 1);
		cond_resched();
	}
	return 0;
}

static struct model *create_model(struct kunit *test, Class root, u64 seed)
{
	struct model *model = kunit_kzalloc(test, sizeof(*model), GFP_KERNEL);
	static int selectors_used;
	char name[16];

	KUNIT_ASSERT_NOT_NULL(test, model);
	model->test = test;
	prandom_seed_state(&model->random, seed);
	for (int i = 0; i < CLASSES; i++) {
		int parent = i ? pick(&model->random, i) : -1;
		Class cls;

		snprintf(name, sizeof(name), "model_%d", i);
		cls = i ? test_class(test, model->sides[parent], name) :
			  root ?: test_class(test, Nil, name);
		model->sides[i] = cls;
		model->receivers[i] = test_instance(test, cls);
		model->parents[i] = parent;
		model->sides[CLASSES + i] = object_getClass((id)cls);
		model->receivers[CLASSES + i] = (id)cls;
		model->parents[CLASSES + i] = i ? CLASSES + parent : 0;
	}
	/* Fresh ones, since NSObject keeps its methods; with gaps, so that they collide. */
	for (int i = 0; i < SELECTORS; i++)
		do
			model->sels[i] = test_numbered_selector(test, "model", selectors_used++);
		while (pick(&model->random, 3));
	return model;
}

/*
 * A search that overlapped two steps could combine them into a state that there
 * never was, so the other sender gets its turn after each.
 */
static void run(struct model *model, bool alone)
{
	for (int step = 1; step <= STEPS; step++) {
		unsigned long sends = READ_ONCE(model->sends);

		WRITE_ONCE(model->hot_sel, pick(&model->random, SELECTORS));
		while (!alone && READ_ONCE(model->sends) - sends < 8)
			cond_resched();
		change(model, step);
		/* Pairs with the acquire in probe(). */
		smp_store_release(&model->finished, step);

		for (int side = 0; side < SIDES; side++) {
			probe(model, side, model->hot_sel, false);
			probe(model, side, pick(&model->random, SELECTORS), step % 2);
		}
	}
}

/* Methods that this module gives to NSObject are gated. */
static const struct world {
	const char *name;
	Class root;
	u64 seed;
} worlds[] = {
	{ "new root 1", Nil, 1 }, { "new root 2", Nil, 2 },
	{ "NSObject", kobjrt_class(NSObject), 3 },
};

KUNIT_ARRAY_PARAM_DESC(world, worlds, name);

static void sends_match_the_model(struct kunit *test)
{
	const struct world *world = test->param_value;

	run(create_model(test, world->root, world->seed), true);
}

static void concurrent_sends_match_the_model(struct kunit *test)
{
	const struct world *world = test->param_value;
	struct model *model = create_model(test, world->root, world->seed + 100);
	struct task_struct *sender = test_thread(test, keep_sending, model);

	run(model, false);
	kthread_stop(sender);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_PARAM(sends_match_the_model, world_gen_params),
	KUNIT_CASE_PARAM_ATTR(concurrent_sends_match_the_model, world_gen_params,
			      { .speed = KUNIT_SPEED_SLOW }),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-model", .test_cases = cases };
kunit_test_suite(suite);
