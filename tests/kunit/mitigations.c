// SPDX-License-Identifier: GPL-2.0-only
/* Which Spectre v2 modes turn direct calls on. An emulated CPU cannot boot in all of them. */

#include <kunit/test.h>

#ifdef CONFIG_X86_64

#include "../../arch/x86/mitigations.h"

/* The features that the kernel's arch/x86/kernel/cpu/bugs.c leaves set in each mode. */
static const struct {
	const char *name;
	unsigned int features[3];
	bool is_slow;
} modes[] = {
	{ "off", { X86_FEATURE_IBRS }, false },
	{ "eibrs", { X86_FEATURE_IBRS_ENHANCED }, false },
	{ "ibrs", { X86_FEATURE_KERNEL_IBRS }, true },
	{ "ibrs on an eIBRS CPU", { X86_FEATURE_KERNEL_IBRS, X86_FEATURE_IBRS_ENHANCED }, false },
	{ "retpoline,generic", { X86_FEATURE_RETPOLINE }, true },
	{ "retpoline,lfence", { X86_FEATURE_RETPOLINE, X86_FEATURE_RETPOLINE_LFENCE }, true },
	{ "eibrs,retpoline", { X86_FEATURE_RETPOLINE, X86_FEATURE_IBRS_ENHANCED }, true },
};

static void each_mode_is_classified(struct kunit *test)
{
	for (int i = 0; i < ARRAY_SIZE(modes); i++) {
		struct cpuinfo_x86 *cpu = kunit_kzalloc(test, sizeof(*cpu), GFP_KERNEL);

		KUNIT_ASSERT_NOT_NULL(test, cpu);
		/* The zeroes that end a list are X86_FEATURE_FPU. */
		for (int j = 0; j < ARRAY_SIZE(modes[i].features); j++)
			set_cpu_cap(cpu, modes[i].features[j]);
		KUNIT_EXPECT_EQ_MSG(test, kobjrt_has_slow_branches(cpu), modes[i].is_slow,
				    "spectre_v2=%s", modes[i].name);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(each_mode_is_classified),
	{}
};

static struct kunit_suite suite = { .name = "kobjrt-mitigations", .test_cases = cases };
kunit_test_suite(suite);

#endif /* CONFIG_X86_64 */
