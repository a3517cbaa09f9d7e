/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_SHADOW_H
#define _KOBJRT_SHADOW_H

#include "class/hook.h"

/* The hooks of one object, and the subclasses that it has had for them. */
struct kobjrt_shadows {
	struct kobjrt_hook_set hooks;
	struct llist_head classes;
	id object;			/* to name it by; it may have died */
	u32 lost_flags;			/* that the hooks rule out */
};

static inline bool kobjrt_is_shadow(Class cls)
{
	return __kobjrt_class_flags(cls) & KOBJRT_CLASS_SHADOW;
}

/* The class that clients know @cls as. */
static inline Class kobjrt_unshadowed(Class cls)
{
	return unlikely(kobjrt_is_shadow(cls)) ? cls->superclass : cls;
}

static inline struct kobjrt_shadows *kobjrt_shadows_of(Class shadow)
{
	return container_of(kobjrt_rw(shadow)->hooks, struct kobjrt_shadows, hooks);
}

Class kobjrt_shadow_get(struct kobjrt_shadows *shadows, Class cls);
void kobjrt_shadows_invalidate(struct kobjrt_shadows *shadows, SEL sel, u32 lost_flags);
void kobjrt_shadows_detach(struct kobjrt_shadows *shadows);
void kobjrt_shadows_stop(struct kobjrt_shadows *shadows);
void kobjrt_shadows_free(struct kobjrt_shadows *shadows);

#endif /* _KOBJRT_SHADOW_H */
