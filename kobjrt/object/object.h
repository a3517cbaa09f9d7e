/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_OBJECT_OBJECT_H
#define _KOBJRT_OBJECT_OBJECT_H

#include <linux/llist.h>
#include <kobjrt/lifetime.h>

#include "class/class.h"
#include "class/selector.h"

/* In &kobjrt_object.size, which is otherwise a multiple of 8. */
#define OBJECT_HAS_TRAILER	1U
#define OBJECT_MAY_SLEEP	2U	/* its dealloc is running where that is allowed */
#define OBJECT_IS_EMBEDDED	4U	/* the rest is no size; see embed.c */
#define OBJECT_SIZE_MASK	(~7U)

/* Follows an object whose class runs code at its birth or its death. */
struct kobjrt_trailer {
	id obj;
	union {
		struct {
			gfp_t gfp;
			int init_error;
		};
		struct llist_node link;		/* while it waits for its dealloc */
	};
};

/*
 * The count of an object that has lost its last reference. Its dealloc can
 * retain and release it around this, and no slip brings it back to zero.
 */
#define REFS_DYING	0x60000000
#define REFS_DYING_MIN	0x40000000
/* The same for an object that has been torn down, but whose memory is still there. */
#define REFS_DEAD	(REFS_DYING + (1 << 28))
#define REFS_DEAD_MIN	(REFS_DYING + (1 << 27))

/* Something for the worker that runs deallocs to do. */
struct kobjrt_chore {
	struct llist_node link;
	void (*function)(struct kobjrt_chore *chore);
};

static inline struct kobjrt_object *kobjrt_counted(id obj)
{
	return container_of(obj, struct kobjrt_object, base);
}

static inline u32 kobjrt_object_flags(id obj)
{
	return __kobjrt_class_flags(__kobjrt_class_of(obj));
}

static inline bool kobjrt_refs_are_dying(int refs)
{
	return !refs || refs >= REFS_DYING_MIN;
}

static inline bool kobjrt_object_is_dying(id obj)
{
	return kobjrt_refs_are_dying(refcount_read(&kobjrt_counted(obj)->refs));
}

/* Set a flag in the isa, where it stays. */
static inline void kobjrt_object_mark(id obj, unsigned long flag)
{
	if (!(READ_ONCE(obj->isa) & flag))
		set_bit(__ffs(flag), &obj->isa);
}

static inline bool kobjrt_is_embedded(id obj)
{
	return READ_ONCE(obj->isa) & ISA_CALLER_MEMORY &&
	       kobjrt_object_flags(obj) & KOBJRT_CLASS_COUNTED &&
	       kobjrt_counted(obj)->size & OBJECT_IS_EMBEDDED;
}

struct kobjrt_trailer *kobjrt_embedded_trailer(id obj);
size_t kobjrt_embedded_size(id obj);
void kobjrt_embedded_die(id obj, bool may_sleep);

static inline struct kobjrt_trailer *kobjrt_trailer(id obj)
{
	u32 size = kobjrt_counted(obj)->size;

	if (size & OBJECT_HAS_TRAILER)
		return (void *)obj + (size & OBJECT_SIZE_MASK);
	return kobjrt_is_embedded(obj) ? kobjrt_embedded_trailer(obj) : NULL;
}

/* The runtime's own sends are raw ones, which any prototype of IMP can answer. */
id kobjrt_send(id self, SEL sel) KOBJRT_ALIAS(objc_msgSend);

id kobjrt_object_create(Class cls, size_t extra_bytes, gfp_t gfp);
id kobjrt_object_create_anywhere(Class cls, size_t extra_bytes);
size_t kobjrt_object_size(id obj);
void kobjrt_object_release(id obj, bool may_sleep);
void kobjrt_object_set_isa(id obj, Class cls, unsigned long flags);
void kobjrt_object_forget_classes(id obj);
void kobjrt_object_forget_hooks(id obj);
struct kobjrt_shadows;
void kobjrt_shadows_destroy(struct kobjrt_shadows *shadows);
void kobjrt_object_strip(id obj, bool may_sleep);
void kobjrt_destruct_ivars(id obj, Class above);
void kobjrt_chore_defer(struct kobjrt_chore *chore, void (*function)(struct kobjrt_chore *));
/* Counts the times that kobjrt_dealloc_has_stack() was false. */
extern atomic_t kobjrt_low_stack_deferrals;
bool kobjrt_dealloc_has_stack(void);
void kobjrt_dealloc_exit(void);
void kobjrt_label_of_address(id obj, char *label);
void kobjrt_label_init(void);
void kobjrt_pool_exit(void);

void kobjrt_weak_clear_all(id obj);
void kobjrt_weak_unload(struct module *module);
void kobjrt_weak_exit(void);
bool kobjrt_associated_bytes(id obj, const void *key, void *bytes, size_t size);
void kobjrt_associations_remove(id obj, bool may_sleep);
void kobjrt_associations_remove_class(struct kobjrt_class_pair *pair);
void kobjrt_associations_unload(struct module *module);

struct kobjrt_property_info;
union kobjrt_datum;
int kobjrt_property_read_into(id obj, const struct kobjrt_property_info *property, void *buffer);
int kobjrt_refuse_key(id obj, const char *key, int err, const char *why);
bool kobjrt_number_fits(u64 number, bool is_signed, enum kobjrt_type_kind kind, size_t size);

id kobjrt_mutable_copy(id obj);
id kobjrt_retain_by_message(id obj);
id kobjrt_root_autorelease(id self, SEL _cmd);
id kobjrt_root_copy(id self, SEL _cmd);
int kobjrt_root_validate(id self, SEL _cmd, const struct kobjrt_property_info *property,
			 const union kobjrt_datum *value);

/* refcount_inc_not_zero(), but for REFS_DYING. */
static __always_inline bool kobjrt_object_try_get(id obj)
{
	atomic_t *refs = &kobjrt_counted(obj)->refs.refs;
	int old = atomic_read(refs);

	do {
		if (unlikely(old <= 0 || old >= REFS_DYING_MIN))
			return old < 0;
	} while (!atomic_try_cmpxchg_relaxed(refs, &old, old + 1));
	return true;
}

#endif /* _KOBJRT_OBJECT_OBJECT_H */
