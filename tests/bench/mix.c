// SPDX-License-Identifier: GPL-2.0-only
/* Typed sends to a mix of receivers, each beside an ops table on the same mix. */

#include <linux/prandom.h>

#include "bench.h"
#include "mix.h"

#define CLASSES		64
/* Too long for a branch predictor to learn. */
#define RANDOM_LENGTH	65536

struct mixed {
	struct kobjrt_object obj;
	const struct mixed_ops *ops;
	long calls;
};

struct mixed_ops {
	long (*step)(struct mixed *self);
};

struct mixed_heir {
	struct mixed mixed;
};

KOBJRT_DECLARE_CLASS(mixed, NSObject);
KOBJRT_DECLARE_CLASS(mixed_heir, mixed);

#define FOR_8(m, n)	m(n##0) m(n##1) m(n##2) m(n##3) m(n##4) m(n##5) m(n##6) m(n##7)
#define FOR_64(m)	FOR_8(m, 1) FOR_8(m, 2) FOR_8(m, 3) FOR_8(m, 4) \
			FOR_8(m, 5) FOR_8(m, 6) FOR_8(m, 7) FOR_8(m, 8)

/* Each returns something else, so that the compiler cannot fold them into one. */
#define DEFINE_STEPS(n)							\
	static long method_##n(id self, SEL _cmd)			\
	{								\
		return ++((struct mixed *)self)->calls + (n);		\
	}								\
	static long function_##n(struct mixed *self)			\
	{								\
		return ++self->calls + (n);				\
	}
#define METHOD_ENTRY(n)	method_##n,
#define OPS_ENTRY(n)	{ function_##n },

FOR_64(DEFINE_STEPS)

static const IMP methods[CLASSES] = { FOR_64(METHOD_ENTRY) };
static const struct mixed_ops tables[CLASSES] = { FOR_64(OPS_ENTRY) };

struct mix {
	const char *name;
	unsigned int classes, methods, length;
	struct mixed **receivers;
	struct kobjrt_selector *selector;
	struct kobjrt_direct *direct;
	void (*send)(unsigned long count);
	void (*ops_table)(unsigned long count);
	struct mixed *objects[CLASSES];
};

#ifdef __KOBJRT_ARCH_DEFINE_JUMP
#define DIRECT(sender) (&kobjrt_direct__##sender)
#else
#define DIRECT(sender) NULL
#endif

#define RECEIVER(name) READ_ONCE(name##_receivers[count % ARRAY_SIZE(name##_receivers)])

/* A selector of its own gives each mix its own slots. */
#define DECLARE_MIX(name, length)					\
	KOBJRT_SELECTOR_VALUE(mixed, name##_step, KOBJRT_ATOMIC, long, 0); \
	static struct mixed *name##_receivers[length];			\
	BENCH_LOOP(name##_ops, ({ struct mixed *__obj = RECEIVER(name); __obj->ops->step(__obj); }))

#define DEFINE_MIX(name, label, class_count, method_count)		\
	static struct mix name = {					\
		label, class_count, method_count, ARRAY_SIZE(name##_receivers), \
		name##_receivers, &kobjrt_selector__##name##_step.selector, \
		DIRECT(name##_step), name##_send, name##_ops		\
	};								\
	static bool name##_check(void)					\
	{								\
		return has_expected_slots(&name);			\
	}								\
	struct mix

#define TYPED_MIX(name, label, classes, methods, length)			\
	DECLARE_MIX(name, length);					\
	BENCH_LOOP(name##_send, name##_step(RECEIVER(name)));		\
	DEFINE_MIX(name, label, classes, methods)

/* More methods than slots, all as frequent: none is worth one. */
static unsigned int expected_slots(const struct mix *mix)
{
	return mix->methods <= KOBJRT_SLOTS ? mix->methods : 0;
}

/* The native runs assume that this is where the runtime ends up. */
static bool has_expected_slots(const struct mix *mix)
{
	unsigned int i, bound = 0;

	if (!mix->direct || !mix->direct->slots)
		return true;
	for (i = 0; i < KOBJRT_SLOTS; i++)
		bound += !!READ_ONCE(mix->direct->guards[i]);
	return bound == expected_slots(mix);
}

TYPED_MIX(one, "typed-1", 1, 1, CLASSES);
TYPED_MIX(four, "typed-4", 4, 4, CLASSES);
TYPED_MIX(inherited, "typed-inherited-64", 64, 1, CLASSES);
TYPED_MIX(random, "typed-random-4", 4, 4, RANDOM_LENGTH);
TYPED_MIX(mega, "typed-mega-64", 64, 64, CLASSES);

DECLARE_MIX(super, CLASSES);
KOBJRT_SELECTOR_VOID(mixed, mix_climb, KOBJRT_ATOMIC, unsigned long, count);

KOBJRT_METHOD(mixed_heir, mix_climb, unsigned long, count)
{
	while (count--) {
		self = (struct mixed_heir *)RECEIVER(super);
		bench_keep(kobjrt_super(super_step));
	}
}

static void super_send(unsigned long count)
{
	mixed_heir__mix_climb(kobjrt_id(super_receivers[0]), NULL, count);
}

DEFINE_MIX(super, "typed-super", 1, 1);

KOBJRT_DEFINE_CLASS(mixed);
KOBJRT_DEFINE_CLASS(mixed_heir, KOBJRT_METHODS(mix_climb));
KOBJRT_MODULE_CLASSES(mixed, mixed_heir);

long send_mixed(struct mixed *self, SEL sel) KOBJRT_ALIAS(objc_msgSend);
BENCH_LOOP(raw_send, send_mixed(RECEIVER(one), kobjrt_sel(one_step)));

static struct mix *const mixes[] = { &one, &four, &inherited, &super, &random, &mega };

static void deal_receivers(struct mix *mix)
{
	u32 i, seed = 1;

	for (i = 0; i < mix->classes; i++)
		mix->objects[i]->ops = &tables[i % mix->methods];
	for (i = 0; i < mix->length; i++) {
		seed = seed * 1664525 + 1013904223;
		mix->receivers[i] = mix->objects[(mix == &random ? seed >> 24 : i) % mix->classes];
	}
}

static Class classes[CLASSES];

/* The first method is the base class's, and the other classes override it or not. */
static int set_up_mix(struct mix *mix)
{
	unsigned int i;

	class_addMethod(kobjrt_class(mixed), mix->selector->sel, methods[0], NULL);
	for (i = 0; i < mix->classes; i++) {
		if (i % mix->methods &&
		    !class_addMethod(classes[i], mix->selector->sel, methods[i], NULL))
			return -ENOMEM;
		mix->objects[i] = kobjrt_new_subclass(mixed, classes[i], GFP_KERNEL);
		if (IS_ERR(mix->objects[i]))
			return -ENOMEM;
	}
	deal_receivers(mix);
	return 0;
}

static int setup(void)
{
	unsigned int i;
	char name[16];
	int err = 0;

	for (i = 0; i < CLASSES; i++) {
		snprintf(name, sizeof(name), "mixed_%u", i);
		classes[i] = objc_allocateClassPair(kobjrt_class(mixed_heir), name, 0);
		objc_registerClassPair(classes[i]);
	}
	for (i = 0; i < ARRAY_SIZE(mixes); i++)
		err = err ?: set_up_mix(mixes[i]);
	return err;
}

static void teardown(void)
{
	unsigned int i, j;

	for (j = 0; j < CLASSES; j++) {
		for (i = 0; i < ARRAY_SIZE(mixes); i++)
			kobjrt_release(xchg(&mixes[i]->objects[j], NULL));
		objc_disposeClassPair(classes[j]);
	}
}

#define MIX_CASES(mix, label)						\
	{ "ops-" label, mix##_ops },					\
	{ "typed-" label, mix##_send, .baseline = "ops-" label, .check = mix##_check }

static struct bench_case cases[] = {
	MIX_CASES(one, "1"),
	MIX_CASES(four, "4"),
	MIX_CASES(inherited, "inherited-64"),
	MIX_CASES(super, "super-1"),
	MIX_CASES(random, "random-4"),
	MIX_CASES(mega, "mega-64"),
};

BENCH_GROUP(cases, .setup = setup, .teardown = teardown);

/* In user space there is no runtime, so this writes what it would have written. */
static struct mixed native_objects[CLASSES];
static struct objc_class native_classes[CLASSES];
static struct bucket_t native_buckets[CLASSES][8];

static void fake_cache(Class cls, unsigned int index, SEL sel, IMP imp)
{
	cls->cache.buckets = native_buckets[index];
	cls->cache.mask = sizeof(native_buckets[index]) - sizeof(struct bucket_t);
	native_buckets[index][1] = (struct bucket_t){ sel, imp };
}

int mix_native_prepare(unsigned int index, int direct, struct mix_native_case *out)
{
	SEL sel = (SEL)sizeof(struct bucket_t);
	bool raw = index == ARRAY_SIZE(mixes);
	struct mix *mix;
	unsigned int i;

	if (index > ARRAY_SIZE(mixes))
		return 0;
	mix = raw ? &one : mixes[index];
	*out = (struct mix_native_case){
		raw ? "raw" : mix->name, raw ? raw_send : mix->send, mix->ops_table
	};

	mix->selector->sel = sel;
	fake_cache(kobjrt_class(mixed), 0, sel, methods[0]);
	for (i = 0; i < mix->classes; i++) {
		fake_cache(&native_classes[i], i, sel, methods[i % mix->methods]);
		native_objects[i].obj.base.isa = (unsigned long)&native_classes[i];
		mix->objects[i] = &native_objects[i];
	}
	deal_receivers(mix);

	for (i = 0; direct && mix->direct && i < expected_slots(mix); i++) {
		mix->direct->guards[i] = methods[i];
		out->targets[i] = methods[i];
		out->jumps[i] = mix->direct->jumps[i];
	}
	return 1;
}

unsigned long mix_calls(void)
{
	unsigned long sum = 0;
	unsigned int i;

	for (i = 0; i < CLASSES; i++)
		sum += native_objects[i].calls;
	return sum;
}
