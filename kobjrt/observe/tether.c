// SPDX-License-Identifier: GPL-2.0-only
/* Tying a record to an object, so that it is told when the object dies. */

#include "observe.h"

KOBJRT_DEALLOC(kobjrt_tether)
{
	if (self->cut)
		self->cut(self->held);
	objc_release(self->held);
}

KOBJRT_DEFINE_CLASS(kobjrt_tether, KOBJRT_METHODS(dealloc));

/* A cut function takes a mutex that the caller may hold. */
DEFINE_FREE(tether, struct kobjrt_tether *, kobjrt_release_nowait(_T))

/* @cut is called in process context once @owner has let go of @held. */
int kobjrt_tether_tie(id owner, const void *key, id held, void (*cut)(id held))
{
	struct kobjrt_tether *tether __free(tether) = kobjrt_new(kobjrt_tether, GFP_KERNEL);
	int err;

	if (IS_ERR(tether))
		return PTR_ERR(tether);
	tether->held = objc_retain(held);
	err = kobjrt_associate(owner, key, kobjrt_id(tether), OBJC_ASSOCIATION_RETAIN_NONATOMIC,
			       GFP_KERNEL);
	if (!err)
		tether->cut = cut;
	return err;
}

/* A reference to what @owner holds under @key, or NULL. Any context but NMI. */
void *kobjrt_tether_get(id owner, const void *key)
{
	struct kobjrt_tether *tether __free(tether) = (void *)kobjrt_associated(owner, key);

	return tether ? objc_retain(tether->held) : NULL;
}

/* Unless something else has taken the place of @held. Calls no cut function. */
void kobjrt_tether_untie(id owner, const void *key, id held)
{
	struct kobjrt_tether *tether __free(tether) = (void *)kobjrt_associated(owner, key);

	if (!tether || tether->held != held)
		return;
	tether->cut = NULL;
	objc_setAssociatedObject(owner, key, nil, OBJC_ASSOCIATION_ASSIGN);
	kobjrt_release(no_free_ptr(tether));
}
