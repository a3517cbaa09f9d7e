// SPDX-License-Identifier: GPL-2.0-only
/* Methods that do not fit their selector or their class. */

#include "family.h"

#ifdef FAIL_PARAMETER_TYPE /* error: the parameters of this method differ from those of lamp_dim */
KOBJRT_METHOD(lamp, lamp_dim, long, level, u32 *, old) { return 0; }
#endif
#ifdef FAIL_PARAMETER_COUNT /* error: the parameters of this method differ from those of lamp_dim */
KOBJRT_METHOD(lamp, lamp_dim, int, level) { return 0; }
#endif
#ifdef FAIL_UNRELATED /* error: fan_stop is not a selector of lamp */
KOBJRT_METHOD(lamp, fan_stop) { }
KOBJRT_DEFINE_CLASS(lamp, KOBJRT_METHODS(fan_stop));
#endif
#ifdef FAIL_WRONG_SIDE /* error: lamp_levels is not a selector of lamp */
KOBJRT_METHOD(lamp, lamp_levels) { return 0; }
KOBJRT_DEFINE_CLASS(lamp, KOBJRT_METHODS(lamp_levels));
#endif
#ifdef FAIL_NOT_LISTED /* error: lamp__lamp_dim */
#pragma GCC diagnostic error "-Wunused-function"
KOBJRT_METHOD(lamp, lamp_dim, int, level, u32 *, old) { return 0; }
#endif
#ifdef FAIL_NO_BODY /* error: lamp__lamp_dim */
KOBJRT_DEFINE_CLASS(lamp, KOBJRT_METHODS(lamp_dim));
#endif

KOBJRT_METHOD(torch, lamp_dim, int, level, u32 *, old)
{
#ifdef FAIL_SUPER_UNRELATED /* error: fan_stop is not a selector of this class */
	kobjrt_super(fan_stop);
#endif
#ifdef FAIL_SUPER_ARGUMENT /* error: incompatible pointer type */
	kobjrt_super(lamp_dim, level, self);
#endif
	return kobjrt_super(lamp_dim, level, old);
}

KOBJRT_DEFINE_CLASS(torch, KOBJRT_METHODS(lamp_dim));
