// SPDX-License-Identifier: GPL-2.0-only
/* Direct calls: that they happen, follow the traffic, and change no result. */

#include <linux/delay.h>
#include <linux/kdebug.h>

#include "support.h"

#if defined(__KOBJRT_ARCH_DEFINE_JUMP) && defined(CONFIG_MITIGATION_RETPOLINE)

#include <asm/nospec-branch.h>

#define PATIENCE (20 * HZ)

struct dc_base { struct kobjrt_object obj; };
struct dc_heir { struct dc_base base; };
struct dc_large { long a, b, c; };

KOBJRT_DECLARE_CLASS(dc_base, NSObject);
KOBJRT_DECLARE_CLASS(dc_heir, dc_base);

/* One for each test, as slots outlast it. */
KOBJRT_SELECTOR_VALUE(dc_base, dc_stepped, KOBJRT_ATOMIC, long, 0);
KOBJRT_SELECTOR_VALUE(dc_base, dc_swizzled, KOBJRT_ATOMIC, long, 0);
KOBJRT_SELECTOR_VALUE(dc_base, dc_shifting, KOBJRT_ATOMIC, long, 0);
KOBJRT_SELECTOR_VALUE(dc_base, dc_spread, KOBJRT_ATOMIC, struct dc_large, ((struct dc_large){}),
		      long, a, long, b, long, c, long, d, long, e, struct dc_large, f);

KOBJRT_METHOD(dc_base, dc_stepped)
{
	return 40;
}

KOBJRT_METHOD(dc_heir, dc_stepped)
{
	return kobjrt_super(dc_stepped) + 2;
}

KOBJRT_METHOD(dc_base, dc_spread, long, a, long, b, long, c, long, d, long, e, struct dc_large, f)
{
	return (struct dc_large){ a + b + f.a, c + d + f.b, e + f.c };
}

KOBJRT_DEFINE_CLASS(dc_base, KOBJRT_METHODS(dc_stepped, dc_spread));
KOBJRT_DEFINE_CLASS(dc_heir, KOBJRT_METHODS(dc_stepped));
KOBJRT_MODULE_CLASSES(dc_base, dc_heir);

static bool has_slot(struct kobjrt_direct *direct, IMP imp)
{
	int i;

	for (i = 0; i < KOBJRT_SLOTS; i++)
		if (READ_ONCE(direct->guards[i]) == imp)
			return true;
	return false;
}

/* Keep sending, which must always give @expected, until @imp has a slot. */
#define send_until_bound(test, sender, imp, send, expected)		\
	do {								\
		unsigned long __deadline = jiffies + PATIENCE;		\
									\
		while (!has_slot(&kobjrt_direct__##sender, imp)) {	\
			KUNIT_ASSERT_TRUE(test, time_before(jiffies, __deadline)); \
			for (int __i = 0; __i < 100; __i++)		\
				KUNIT_ASSERT_EQ(test, send, expected);	\
			usleep_range(1000, 2000);			\
		}							\
	} while (0)

static unsigned int steps, indirect_steps;

static bool is_indirect_branch(const u8 *code)
{
	/* There is a thunk for each of the 16 registers, and that of rax comes first. */
	if ((size_t)(code - __x86_indirect_thunk_rax) < 16 * RETPOLINE_THUNK_SIZE)
		return true;
	while (*code == 0x2e || *code == 0x3e || (*code & 0xf0) == 0x40)
		code++;
	/* The opcode extensions 2 to 5 are the calls and the jumps. */
	return code[0] == 0xff && (code[1] >> 3 & 7) >= 2 && (code[1] >> 3 & 7) <= 5;
}

static int on_step(struct notifier_block *nb, unsigned long event, void *data)
{
	struct die_args *args = data;

	if (event != DIE_DEBUG || user_mode(args->regs))
		return NOTIFY_DONE;
	steps++;
	indirect_steps += is_indirect_branch((u8 *)args->regs->ip);
	return NOTIFY_STOP;
}

/* Single-step @send, and count the indirect branches and the retpolines in it. */
#define indirect_branches_in(test, send)				\
({									\
	struct notifier_block __nb = { .notifier_call = on_step };	\
	unsigned long __flags;						\
	long __result;							\
									\
	steps = 0;							\
	indirect_steps = 0;						\
	KUNIT_ASSERT_EQ(test, register_die_notifier(&__nb), 0);		\
	local_irq_save(__flags);					\
	__builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | X86_EFLAGS_TF); \
	__result = send;						\
	__builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~X86_EFLAGS_TF); \
	local_irq_restore(__flags);					\
	unregister_die_notifier(&__nb);					\
	KUNIT_EXPECT_EQ(test, __result, 42);				\
	KUNIT_EXPECT_GT(test, steps, 20);				\
	indirect_steps;							\
})

static void warm_send_has_no_indirect_branch(struct kunit *test)
{
	struct dc_base *obj = (void *)test_instance(test, kobjrt_class(dc_heir));

	send_until_bound(test, dc_stepped, dc_heir__dc_stepped, dc_stepped(obj), 42);
	send_until_bound(test, dc_stepped, dc_base__dc_stepped, dc_stepped(obj), 42);

	/* The send and its super call; then a raw send, to show what one looks like. */
	KUNIT_EXPECT_EQ(test, indirect_branches_in(test, dc_stepped(obj)), 0);
	KUNIT_EXPECT_GT(test, indirect_branches_in(test, send_long(kobjrt_id(obj),
								   kobjrt_sel(dc_stepped))), 0);
}

static struct dc_base *instance_with(struct kunit *test, SEL sel, IMP imp)
{
	static int count;
	char name[16];
	Class cls;

	snprintf(name, sizeof(name), "dc_%d", count++);
	cls = test_class(test, kobjrt_class(dc_base), name);
	KUNIT_ASSERT_TRUE(test, class_addMethod(cls, sel, imp, NULL));
	return (void *)test_instance(test, cls);
}

static void changes_take_effect_at_once(struct kunit *test)
{
	SEL sel = kobjrt_sel(dc_swizzled);
	struct dc_base *other = instance_with(test, sel, return_3);
	struct dc_base *obj = instance_with(test, sel, return_1);
	Class cls = object_getClass(kobjrt_id(obj));

	send_until_bound(test, dc_swizzled, return_1, dc_swizzled(obj), 1);
	test_replace_method(test, cls, sel, return_2, NULL);
	KUNIT_EXPECT_EQ(test, dc_swizzled(obj), 2);
	send_until_bound(test, dc_swizzled, return_2, dc_swizzled(obj), 2);

	test_set_class(test, kobjrt_id(obj), object_getClass(kobjrt_id(other)));
	KUNIT_EXPECT_EQ(test, dc_swizzled(obj), 3);
	test_set_class(test, kobjrt_id(obj), cls);
	KUNIT_EXPECT_EQ(test, dc_swizzled(obj), 2);
}

#define DEFINE_RETURN(n) static long return_##n(id self, SEL sel) { return n; }
DEFINE_RETURN(4)
DEFINE_RETURN(5)
DEFINE_RETURN(6)

static void late_method_gets_a_slot(struct kunit *test)
{
	static const IMP imps[] = { return_1, return_2, return_3, return_4, return_5, return_6 };
	struct dc_base *objs[ARRAY_SIZE(imps)];
	int i;

	if (IS_ENABLED(CONFIG_PREEMPTION) && !IS_ENABLED(CONFIG_TASKS_RCU))
		kunit_skip(test, "slots cannot be reused without Tasks RCU");

	/* The first stays in use, so it must keep its slot while the others take turns. */
	for (i = 0; i < ARRAY_SIZE(imps); i++) {
		objs[i] = instance_with(test, kobjrt_sel(dc_shifting), imps[i]);
		send_until_bound(test, dc_shifting, imps[i],
				 dc_shifting(objs[i]) + 10 * dc_shifting(objs[0]), i + 11);
	}
	KUNIT_EXPECT_PTR_EQ(test, READ_ONCE(kobjrt_direct__dc_shifting.guards[0]), imps[0]);
	for (i = 0; i < ARRAY_SIZE(imps); i++)
		KUNIT_EXPECT_EQ(test, dc_shifting(objs[i]), i + 1);
}

static void arguments_survive_the_jump(struct kunit *test)
{
	struct dc_base *obj = (void *)test_instance(test, kobjrt_class(dc_base));
	struct dc_large result, f = { 100, 200, 300 };

	send_until_bound(test, dc_spread, dc_base__dc_spread,
			 dc_spread(obj, 1, 2, 3, 4, 5, f).c, 305);
	result = dc_spread(obj, 1, 2, 3, 4, 5, f);
	KUNIT_EXPECT_EQ(test, result.a, 103);
	KUNIT_EXPECT_EQ(test, result.b, 207);
	KUNIT_EXPECT_EQ(test, result.c, 305);
}

static int need_retpolines(struct kunit *test)
{
	if (!kobjrt_has_direct_calls())
		kunit_skip(test, "this boot has no retpolines");
	return 0;
}

static struct kunit_case cases[] = {
	KUNIT_CASE(warm_send_has_no_indirect_branch),
	KUNIT_CASE(changes_take_effect_at_once),
	KUNIT_CASE_SLOW(late_method_gets_a_slot),
	KUNIT_CASE(arguments_survive_the_jump),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-direct", .init = need_retpolines, .test_cases = cases
};

kunit_test_suite(suite);

#endif /* CONFIG_MITIGATION_RETPOLINE */
