/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_ARCHIVE_LAYOUT_H
#define _KOBJRT_ARCHIVE_LAYOUT_H

#include "coder.h"

enum archive_role {
	ROLE_NUMBER,
	ROLE_BYTES,
	ROLE_OWNER,		/* strong or copy */
	ROLE_REFERENCE,		/* weak or assign */
	ROLE_POINTER,		/* left out */
	ROLE_MANUAL,		/* the class must see to it, or skip it */
};

/* A property, as archives see it. */
struct archive_member {
	const struct kobjrt_property_info *property;
	void *key;		/* the coder's own entry for its name */
	u32 offset;		/* of its ivar, or 0 */
	enum archive_role role;
	bool plain_getter, plain_setter;	/* it has worked, and passes one word */
};

/* The properties of a class, worked out once for each archive. */
struct archive_layout {
	Class cls;
	unsigned int count;
	struct archive_member members[];
};

#define for_each_member(member, layout) \
	for (member = (layout)->members; member < (layout)->members + (layout)->count; member++)

struct archive_layout *archive_layout_new(struct archive_coder *coder, Class cls);
int archive_member_get(id obj, struct archive_member *member, union kobjrt_datum *value);
void archive_member_put(const struct archive_member *member, const union kobjrt_datum *value);
int archive_member_set(id obj, struct archive_member *member,
		       const union kobjrt_datum *value);

/* How much of a union kobjrt_datum a value takes. */
static inline size_t archive_member_size(const struct archive_member *member)
{
	return member->role == ROLE_BYTES ? member->property->size : sizeof(u64);
}

#endif /* _KOBJRT_ARCHIVE_LAYOUT_H */
