/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_CLASS_IVAR_H
#define _KOBJRT_CLASS_IVAR_H

#include "class/member.h"

enum kobjrt_ownership {
	KOBJRT_OWNERSHIP_UNKNOWN,
	KOBJRT_OWNERSHIP_NONE,
	KOBJRT_OWNERSHIP_STRONG,
	KOBJRT_OWNERSHIP_WEAK,
};

struct objc_ivar {
	struct kobjrt_member member;
	Class cls;
	u32 offset;
	u32 size;
	enum kobjrt_ownership ownership;
	char type[];
};

static inline Ivar kobjrt_ivar_own(Class cls, const char *name)
{
	return kobjrt_member_get(kobjrt_class_members(cls), KOBJRT_MEMBER_IVAR,
				 kobjrt_member_key(name));
}

Ivar kobjrt_ivar_load(Class cls, const struct ivar_t *source);
int kobjrt_ivars_load(Class cls);

#endif /* _KOBJRT_CLASS_IVAR_H */
