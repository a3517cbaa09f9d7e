// SPDX-License-Identifier: GPL-2.0-only
/* Hooks that do not fit their selector, or what they are added to. */

#include <kobjrt/hook.h>

#include "family.h"

#ifdef FAIL_PARAMETER_TYPE /* error: the parameters of this hook differ from those of lamp_dim */
KOBJRT_HOOK(wrong, lamp, lamp_dim, long, level, u32 *, old) { return 0; }
#endif

KOBJRT_HOOK(dimmer, torch, lamp_dim, int, level, u32 *, old)
{
#ifdef FAIL_NEXT_ARGUMENT /* error: incompatible pointer type */
	kobjrt_next(level, self);
#endif
	return kobjrt_next(level, old);
}

KOBJRT_HOOK(stray, lamp, fan_stop) { }

struct kobjrt_hook *add(struct torch *torch);
struct kobjrt_hook *add(struct torch *torch)
{
#ifdef FAIL_UNRELATED /* error: fan_stop is not a selector of lamp */
	kobjrt_hook_class(lamp, stray, NULL);
#endif
#ifdef FAIL_SUPERCLASS /* error: dimmer is not a hook for lamp */
	kobjrt_hook_class(lamp, dimmer, NULL);
#endif
#ifdef FAIL_OBJECT /* error: pointer_must_be_to_an_object_of_this_class */
	kobjrt_hook_object(&torch->base, dimmer, NULL);
#endif
	return kobjrt_hook_object(torch, dimmer, NULL);
}
