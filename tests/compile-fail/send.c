// SPDX-License-Identifier: GPL-2.0-only
/* Wrong receivers and arguments. */

#include "family.h"

struct plain { int number; };
struct late { int number; struct kobjrt_object obj; };

static __used int use(struct torch *torch, struct fan *fan, struct plain *plain,
		      struct late *late, u32 *old)
{
#ifdef FAIL_RECEIVER /* error: incompatible pointer type */
	lamp_dim(fan, 1, old);
#endif
#ifdef FAIL_INSTANCE_FOR_CLASS /* error: incompatible pointer type */
	lamp_levels(&torch->base);
#endif
#ifdef FAIL_POINTER_TYPE /* error: incompatible pointer type */
	lamp_dim(&torch->base, 1, plain);
#endif
#ifdef FAIL_NUMBER_FOR_POINTER /* error: int-conversion */
	lamp_dim(&torch->base, 1, 2);
#endif
#ifdef FAIL_TOO_FEW /* error: too few arguments */
	lamp_dim(&torch->base, 1);
#endif
#ifdef FAIL_RETAIN /* error: pointer_must_be_to_an_object_of_this_class */
	kobjrt_retain(plain);
#endif
#ifdef FAIL_RELEASE /* error: pointer_must_be_to_an_object_of_this_class */
	kobjrt_release(late);
#endif
#ifdef FAIL_UPCAST /* error: pointer_must_be_to_an_object_of_this_class */
	lamp_dim(kobjrt_upcast(lamp, fan), 1, old);
#endif
	kobjrt_retain(torch);
	return lamp_dim(kobjrt_upcast(lamp, torch), lamp_levels(kobjrt_class(torch)), old);
}
