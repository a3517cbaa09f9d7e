// SPDX-License-Identifier: GPL-2.0-only
/*
 * The same operations in a small world and in one ten times its size, and what
 * the things in it cost in memory.
 */

#include <linux/delay.h>
#include <linux/mm.h>

#include "bench.h"

#define LARGE_CLASSES		10000
#define SELECTORS_PER_CLASS	10
#define OBJECTS_PER_CLASS	100
#define NAME_SIZE		24

long send_scaled(id self, SEL sel) KOBJRT_ALIAS(objc_msgSend);

static struct inhabitant {
	Class cls;
	char name[NAME_SIZE];
	char selector_name[NAME_SIZE];
	SEL sels[SELECTORS_PER_CLASS];
	id objects[OBJECTS_PER_CLASS];
} *world;

static unsigned int population;
static Class base;
static long pair_bytes;

static long method(id self, SEL _cmd)
{
	return 1;
}

/* The same places in each run, so that their caches are warm, but all over the world. */
static struct inhabitant *visit(unsigned long count)
{
	return &world[count * 7919 % population];
}

static void create_and_dispose_class(void)
{
	Class cls = objc_allocateClassPair(base, "scale_passing", 0);

	objc_registerClassPair(cls);
	objc_disposeClassPair(cls);
}

#define HERE visit(count)

BENCH_LOOP(send, send_scaled(HERE->objects[count % OBJECTS_PER_CLASS],
			     HERE->sels[count % SELECTORS_PER_CLASS]));
BENCH_LOOP(find_selector, sel_registerName(HERE->selector_name));
BENCH_LOOP(find_class, objc_getClass(HERE->name));
BENCH_LOOP(kind_of, kobjrt_is_kind_of(HERE->objects[0], base));
BENCH_LOOP(create_dispose, object_dispose(class_createInstance(HERE->cls, 0)));
BENCH_LOOP(change, class_replaceMethod(HERE->cls, HERE->sels[0], method, NULL));
BENCH_LOOP(class_cycle, (create_and_dispose_class(), 0));
BENCH_LOOP(change_base, class_replaceMethod(base, world->sels[1], method, "q@:"));

static long slab_bytes(void)
{
	rcu_barrier();
	/* Until the per-CPU counts have been folded in. */
	msleep(2500);
	return global_node_page_state_pages(NR_SLAB_UNRECLAIMABLE_B) * PAGE_SIZE;
}

static int furnish(struct inhabitant *one, unsigned int number)
{
	unsigned int i;

	for (i = 0; i < SELECTORS_PER_CLASS; i++) {
		snprintf(one->selector_name, NAME_SIZE, "scale_%05u_%u", number, i);
		one->sels[i] = sel_registerName(one->selector_name);
		if (!class_addMethod(one->cls, one->sels[i], method, "q@:"))
			return -ENOMEM;
	}
	for (i = 0; i < OBJECTS_PER_CLASS; i++) {
		one->objects[i] = class_createInstance(one->cls, 0);
		if (!one->objects[i])
			return -ENOMEM;
	}
	cond_resched();
	return 0;
}

static int populate(unsigned int classes)
{
	unsigned int i;
	int err = 0;

	world = kvcalloc(classes, sizeof(*world), GFP_KERNEL);
	base = objc_allocateClassPair(kobjrt_class(NSObject), "scale_base", 0);
	objc_registerClassPair(base);
	if (!world || !base)
		return -ENOMEM;

	pair_bytes = -slab_bytes();
	for (population = 0; population < classes; population++) {
		struct inhabitant *one = &world[population];

		snprintf(one->name, NAME_SIZE, "scale_%05u", population);
		one->cls = objc_allocateClassPair(base, one->name, 0);
		objc_registerClassPair(one->cls);
	}
	/* The count of its instances is two words on each CPU. */
	pair_bytes = (pair_bytes + slab_bytes()) / classes + 2 * sizeof(long) * nr_cpu_ids;

	for (i = 0; i < classes; i++)
		err = err ?: furnish(&world[i], i);
	return err;
}

static void depopulate(void)
{
	unsigned int i;

	while (population) {
		struct inhabitant *one = &world[--population];

		for (i = 0; i < OBJECTS_PER_CLASS; i++)
			object_dispose(one->objects[i]);
		objc_disposeClassPair(one->cls);
		cond_resched();
	}
	objc_disposeClassPair(base);
	kvfree(world);
}

static int populate_small(void)
{
	return populate(LARGE_CLASSES / 10);
}

static int populate_large(void)
{
	return populate(LARGE_CLASSES);
}

static long bytes_per_pair(void)
{
	return pair_bytes * 100;
}

static long bytes_per_object(void)
{
	return ksize(world->objects[0]) * 100;
}

#define OPERATIONS(CASE)						\
	CASE("send", send),						\
	CASE("sel-register", find_selector),				\
	CASE("get-class", find_class),					\
	CASE("kind-of", kind_of),					\
	CASE("create-dispose", create_dispose),				\
	CASE("method-change", change),					\
	CASE("class-cycle", class_cycle, .count = 20),			\
	CASE("change-for-all", change_base, .count = 1)

#define SMALL(name, ...) { "scale-1k-" name, __VA_ARGS__ }
#define LARGE(name, ...) { "scale-10k-" name, __VA_ARGS__, .baseline = "scale-1k-" name }

static struct bench_case small[] = { OPERATIONS(SMALL) };
static struct bench_case large[] = {
	OPERATIONS(LARGE),
	{ "class-pair", .gauge = bytes_per_pair, .unit = "bytes" },
	{ "nsobject", .gauge = bytes_per_object, .unit = "bytes" },
};

BENCH_GROUP(small, .setup = populate_small, .teardown = depopulate);
BENCH_GROUP(large, .setup = populate_large, .teardown = depopulate);
