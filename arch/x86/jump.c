// SPDX-License-Identifier: GPL-2.0-only
/* Patching the jumps of direct calls, as the kernel does a static tail call. */

#include <linux/static_call.h>
#include <asm/ibt.h>

#include "dispatch/direct.h"
#include "mitigations.h"

#define FINEIBT_PREAMBLE_SIZE 16

bool kobjrt_arch_branches_are_slow(void)
{
	return kobjrt_has_slow_branches(&boot_cpu_data);
}

static bool starts_with_endbr(const void *code)
{
#ifdef CONFIG_X86_KERNEL_IBT
	u32 first;

	/* Not is_endbr(), which also accepts the instruction that seals a function. */
	return !get_kernel_nofault(first, (u32 *)code) && first == gen_endbr();
#else
	return true;
#endif
}

bool kobjrt_arch_is_branch_target(IMP imp)
{
	u8 first;

	if (get_kernel_nofault(first, (u8 *)imp))
		return false;
	return starts_with_endbr(imp) ||
	       (IS_ENABLED(CONFIG_FINEIBT) && starts_with_endbr(imp - FINEIBT_PREAMBLE_SIZE));
}

/*
 * Every CPU sees the new jump before this returns. Like ftrace, it does without the hotplug
 * lock, under which a client's callback may take the runtime's mutexes.
 */
void kobjrt_arch_patch_jump(void *jump, IMP target)
{
	arch_static_call_transform(jump, NULL, target, true);
}
