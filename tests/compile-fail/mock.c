// SPDX-License-Identifier: GPL-2.0-only
/* Stubs, spies and expectations that do not fit their selector. */

#include <kobjrt/mock.h>

#include "family.h"

KOBJRT_SELECTOR_POINTER(lamp, lamp_twin, KOBJRT_ATOMIC, struct lamp *, struct fan *, cooler);

KOBJRT_HOOK(dimmer, torch, lamp_dim, int, level, u32 *, old) { return 0; }

void stubs(struct kunit *test, struct torch *torch, struct fan *fan);
void stubs(struct kunit *test, struct torch *torch, struct fan *fan)
{
	kobjrt_stub(test, torch, lamp_dim, -EIO, 0);
	kobjrt_stub(test, torch, lamp_twin, &torch->base, NULL);
	kobjrt_stub(test, fan, fan_stop);
	kobjrt_stub_class(test, KOBJRT_META(torch), lamp_levels, 3);
	kobjrt_stub_with(test, torch, dimmer, NULL);
#ifdef FAIL_RESULT_TYPE /* error: incompatible pointer type */
	kobjrt_stub(test, torch, lamp_twin, NULL, fan);
#endif
#ifdef FAIL_RESULT_NUMBER /* error: int-conversion */
	kobjrt_stub(test, torch, lamp_twin, -EIO);
#endif
#ifdef FAIL_NO_RESULT /* error: a stub of lamp_dim needs a result */
	kobjrt_stub(test, torch, lamp_dim);
#endif
#ifdef FAIL_VOID_RESULT /* error: fan_stop has no result */
	kobjrt_stub(test, fan, fan_stop, 0);
#endif
#ifdef FAIL_OBJECT /* error: pointer_must_be_to_an_object_of_this_class */
	kobjrt_stub(test, fan, lamp_dim, 0);
#endif
#ifdef FAIL_SIDE /* error: lamp_levels is not a selector of torch */
	kobjrt_stub_class(test, torch, lamp_levels, 3);
#endif
}

void spies(struct kunit *test, struct kobjrt_spy *spy, u32 **old, long *wide);
void spies(struct kunit *test, struct kobjrt_spy *spy, u32 **old, long *wide)
{
	kobjrt_spy_retain(spy, lamp_twin, cooler);
	*old = kobjrt_spy_call(spy, lamp_dim, 0)->old;
	KOBJRT_EXPECT_ORDER(test, spy, kobjrt_spy_where(spy, lamp_dim, level, 1, old, *old));
#ifdef FAIL_EXPECTED_TYPE /* error: incompatible pointer type */
	kobjrt_spy_where(spy, lamp_dim, old, wide);
#endif
#ifdef FAIL_EXPECTED_NAME /* error: no member named */
	kobjrt_spy_where(spy, lamp_dim, speed, 1);
#endif
#ifdef FAIL_READ_TYPE /* error: incompatible pointer type */
	wide = kobjrt_spy_call(spy, lamp_dim, 0)->old;
#endif
#ifdef FAIL_READ_VOID /* error: fan_stop has no result */
	kobjrt_spy_result(spy, fan_stop, 0);
#endif
#ifdef FAIL_RETAIN /* error: pointer_must_be_to_an_object_of_this_class */
	kobjrt_spy_retain(spy, lamp_dim, old);
#endif
#ifdef FAIL_ORDER /* error: an order needs two spies or more */
	KOBJRT_EXPECT_ORDER(test, spy);
#endif
}
