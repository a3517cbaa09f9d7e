// SPDX-License-Identifier: GPL-2.0-only
/* Sends, beside the two ways in which C calls the same one-line method. */

#include "bench.h"

struct bench_target {
	struct kobjrt_object obj;
	const struct bench_ops *ops;
	long calls;
};

struct bench_ops {
	long (*step)(struct bench_target *self);
};

struct bench_heir {
	struct bench_target target;
};

KOBJRT_DECLARE_CLASS(bench_target, NSObject);
KOBJRT_DECLARE_CLASS(bench_heir, bench_target);
KOBJRT_SELECTOR_VALUE(bench_target, bench_step, KOBJRT_ATOMIC, long, 0);
KOBJRT_SELECTOR_VOID(bench_heir, bench_climb, KOBJRT_ATOMIC, unsigned long, count);

long send_step(struct bench_target *self, SEL sel) KOBJRT_ALIAS(objc_msgSend);
long send_step_super(struct objc_super *start, SEL sel) KOBJRT_ALIAS(objc_msgSendSuper2);

static noinline __noclone long step(struct bench_target *self)
{
	return ++self->calls;
}

KOBJRT_METHOD(bench_target, bench_step)
{
	return ++self->calls;
}

KOBJRT_METHOD(bench_heir, bench_climb, unsigned long, count)
{
	while (count--)
		bench_keep(kobjrt_super(bench_step));
}

KOBJRT_DEFINE_CLASS(bench_target, KOBJRT_METHODS(bench_step));
KOBJRT_DEFINE_CLASS(bench_heir, KOBJRT_METHODS(bench_climb));
KOBJRT_MODULE_CLASSES(bench_target, bench_heir);

static const struct bench_ops ops = { .step = step };
static struct bench_target *target, *collided, *nobody;
static struct bench_heir *heir;
static struct objc_super above_heir;
static Class crowded_class;
static Method step_method;

static bool is_found_at_probe(struct bench_target *obj, unsigned int probe)
{
	const struct cache_t *cache = &object_getClass(kobjrt_id(obj))->cache;
	unsigned long offset = (unsigned long)kobjrt_sel(bench_step);
	const struct bucket_t *bucket;

	offset += (probe - 1) * sizeof(*bucket);
	bucket = (void *)cache->buckets + (offset & cache->mask);
	return bucket->sel == kobjrt_sel(bench_step) && bucket->imp == bench_target__bench_step;
}

static bool hits(void)
{
	return is_found_at_probe(target, 1);
}

static bool collides(void)
{
	return is_found_at_probe(collided, 2);
}

/* The last thing to have run is the overhead, which must leave a miss behind. */
static bool misses(void)
{
	return kobjrt_cache_get(kobjrt_class(bench_target), kobjrt_sel(bench_step)) ==
	       kobjrt_stub_miss;
}

static IMP invalidate(void)
{
	return method_setImplementation(step_method, bench_target__bench_step);
}

static void typed_super(unsigned long count)
{
	bench_climb(heir, count);
}

BENCH_LOOP(direct_call, step(target));
BENCH_LOOP(ops_table, target->ops->step(target));
BENCH_LOOP(raw_hit, send_step(target, kobjrt_sel(bench_step)));
BENCH_LOOP(raw_collided, send_step(collided, kobjrt_sel(bench_step)));
BENCH_LOOP(raw_miss, (invalidate(), send_step(target, kobjrt_sel(bench_step))));
BENCH_LOOP(raw_super, send_step_super(&above_heir, kobjrt_sel(bench_step)));
BENCH_LOOP(raw_nil, send_step(READ_ONCE(nobody), kobjrt_sel(bench_step)));
BENCH_LOOP(typed_hit, bench_step(target));
BENCH_LOOP(typed_collided, bench_step(collided));
BENCH_LOOP(typed_miss, (invalidate(), bench_step(target)));
BENCH_LOOP(typed_nil, bench_step(READ_ONCE(nobody)));
BENCH_LOOP(method_change, invalidate());

/* Have another selector take the bucket that bench_step would have had. */
static int take_bucket(Class cls)
{
	unsigned long wanted = (unsigned long)kobjrt_sel(bench_step);
	char name[32];
	SEL sel;
	int i = 0;

	do {
		snprintf(name, sizeof(name), "bench_filler_%d", i++);
		sel = sel_registerName(name);
		if (!sel)
			return -ENOMEM;
	} while (((unsigned long)sel ^ wanted) & cls->cache.mask);
	class_respondsToSelector(cls, sel);
	return 0;
}

static int setup(void)
{
	crowded_class = objc_allocateClassPair(kobjrt_class(bench_target), "bench_crowded", 0);
	objc_registerClassPair(crowded_class);
	collided = kobjrt_new_subclass(bench_target, crowded_class, GFP_KERNEL);
	target = kobjrt_new(bench_target, GFP_KERNEL);
	heir = kobjrt_new(bench_heir, GFP_KERNEL);
	if (IS_ERR(collided) || IS_ERR(target) || IS_ERR(heir))
		return -ENOMEM;

	target->ops = &ops;
	above_heir = (struct objc_super){ kobjrt_id(heir), kobjrt_class(bench_heir) };
	step_method = class_getInstanceMethod(kobjrt_class(bench_target), kobjrt_sel(bench_step));
	return take_bucket(crowded_class);
}

static void teardown(void)
{
	kobjrt_release_sync(heir);
	kobjrt_release_sync(target);
	kobjrt_release_sync(collided);
	objc_disposeClassPair(crowded_class);
}

/* A miss is a search of the class's own methods and a fill. */
static struct bench_case cases[] = {
	{ "direct-call", direct_call },
	{ "ops-table", ops_table, "direct-call" },
	{ "raw-hit", raw_hit, "ops-table", .check = hits },
	{ "raw-collided", raw_collided, "ops-table", .check = collides },
	{ "raw-miss", raw_miss, "ops-table", .overhead = method_change, .check = misses },
	{ "raw-super", raw_super, "ops-table", .check = hits },
	{ "raw-nil", raw_nil, "ops-table" },
	{ "typed-hit", typed_hit, "ops-table", .check = hits },
	{ "typed-collided", typed_collided, "ops-table", .check = collides },
	{ "typed-miss", typed_miss, "ops-table", .overhead = method_change, .check = misses },
	{ "typed-super", typed_super, "ops-table", .check = hits },
	{ "typed-nil", typed_nil, "ops-table" },
	/* In a class with two subclasses. */
	{ "method-change", method_change, .check = misses },
};

BENCH_GROUP(cases, .setup = setup, .teardown = teardown);
