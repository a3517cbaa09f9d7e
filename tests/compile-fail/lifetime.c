// SPDX-License-Identifier: GPL-2.0-only
/* Weak references and scoped variables of the wrong class. */

#include "family.h"

static KOBJRT_WEAK_REF(lamp) weak;

int hold(struct torch *torch, struct fan *fan, int id);
int hold(struct torch *torch, struct fan *fan, int id)
{
	KOBJRT_AUTO(lamp, lamp, kobjrt_weak_load(&weak));
#ifdef FAIL_AUTO_OF_OTHER_CLASS /* error: incompatible */
	KOBJRT_AUTO(fan, other, kobjrt_weak_load(&weak));
#endif

#ifdef FAIL_STORE_OTHER_CLASS /* error: pointer_must_be_to_an_object_of_this_class */
	kobjrt_weak_store(&weak, fan);
#endif
#ifdef FAIL_NOT_WEAK /* error: __weak_slot */
	kobjrt_weak_clear(torch);
#endif
	return kobjrt_weak_store(&weak, torch) ?: lamp_dim(lamp, id, NULL);
}
