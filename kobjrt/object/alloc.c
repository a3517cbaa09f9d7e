// SPDX-License-Identifier: GPL-2.0-only
/* The memory of an object, from its allocation to its disposal. */

#include "dispatch/lookup.h"
#include "lib/context.h"
#include "lib/memory.h"
#include "object/object.h"

#define PLAIN_LIFE (KOBJRT_CLASS_PLAIN_INIT | KOBJRT_CLASS_PLAIN_DEALLOC)

void send_from(struct objc_super *start, SEL sel) KOBJRT_ALIAS(objc_msgSendSuper);

static noinline id refuse(Class cls, const char *why)
{
	if (!kobjrt_is_nil(cls))
		pr_err_ratelimited("cannot make an instance of %s: %s\n",
				   kobjrt_class_label(cls), why);
	return ERR_PTR(-EINVAL);
}

static __always_inline bool can_have_instances(Class cls)
{
	if (unlikely(!kobjrt_class_is_registered(cls)))
		refuse(cls, "it is not registered");
	else if (unlikely(kobjrt_is_meta(cls)))
		refuse(cls, "it is a metaclass");
	else
		return true;
	return false;
}

static __always_inline void construct(id obj, Class cls, u32 flags, u32 size)
{
	obj->isa = (unsigned long)cls;
	if (likely(flags & KOBJRT_CLASS_COUNTED)) {
		refcount_set(&kobjrt_counted(obj)->refs, 1);
		kobjrt_counted(obj)->size = size;
	}
	kobjrt_census_enter(kobjrt_pair(cls)->instances);
}

/* With @anywhere, the memory may come from the reserve. */
static __always_inline id allocate(Class cls, u32 flags, size_t size, bool has_trailer, gfp_t gfp,
				   bool anywhere)
{
	size_t total_size = size + (has_trailer ? sizeof(struct kobjrt_trailer) : 0);
	id obj = anywhere ? __kobjrt_zalloc(total_size) : kzalloc(total_size, gfp);

	if (unlikely(!obj))
		return ERR_PTR(-ENOMEM);

	construct(obj, cls, flags, size | (has_trailer ? OBJECT_HAS_TRAILER : 0));
	if (has_trailer)
		*kobjrt_trailer(obj) = (struct kobjrt_trailer){ .obj = obj, .gfp = gfp };
	return obj;
}

static __always_inline id create(Class cls, size_t extra_bytes, gfp_t gfp, bool anywhere)
{
	size_t size;
	u32 flags;

	if (!can_have_instances(cls))
		return ERR_PTR(-EINVAL);
	if (unlikely(extra_bytes > KOBJRT_MAX_INSTANCE))
		return refuse(cls, "too many extra bytes");

	flags = __kobjrt_class_flags(cls);
	size = ALIGN(kobjrt_rw(cls)->ro->instance_size, sizeof(long)) +
	       ALIGN(extra_bytes, sizeof(long));
	/* With nowhere to note its size, object_setClass() asks ksize(). */
	if (unlikely(!(flags & KOBJRT_CLASS_COUNTED)))
		return allocate(cls, flags, kmalloc_size_roundup(size), false, gfp, anywhere);
	if ((flags & (PLAIN_LIFE | KOBJRT_CLASS_RCU)) != PLAIN_LIFE)
		return allocate(cls, flags, size, true, gfp, anywhere);
	return allocate(cls, flags, size, false, gfp, anywhere);
}

id kobjrt_object_create(Class cls, size_t extra_bytes, gfp_t gfp)
{
	return create(cls, extra_bytes, gfp, false);
}

/* Any context. */
id kobjrt_object_create_anywhere(Class cls, size_t extra_bytes)
{
	return create(cls, extra_bytes, GFP_ATOMIC, true);
}

/**
 * class_createInstance() - allocate an object without initialising it
 * @cls: a registered class
 * @extra_bytes: room after its ivars, usually 0
 *
 * Context: Process context. May sleep; kobjrt_new() takes a gfp_t.
 * Return: The zeroed object, or nil.
 */
id class_createInstance(Class cls, size_t extra_bytes)
{
	id obj = create(cls, extra_bytes, GFP_KERNEL, false);

	return IS_ERR(obj) ? nil : obj;
}
EXPORT_SYMBOL_GPL(class_createInstance);

/**
 * objc_constructInstance() - make an object in memory that the caller owns
 * @cls: a registered class
 * @bytes: class_getInstanceSize() zeroed bytes, aligned like a pointer
 *
 * Sends no -init. The last release sends -dealloc and frees nothing; @bytes must
 * stay until that has finished, or until objc_destructInstance().
 *
 * Context: Any context.
 * Return: The object, with one reference, or nil.
 */
id objc_constructInstance(Class cls, void *bytes)
{
	id obj = bytes;

	if (kobjrt_is_nil(obj) || !can_have_instances(cls))
		return nil;
	if (!IS_ALIGNED((unsigned long)bytes, sizeof(long))) {
		refuse(cls, "the memory is misaligned");
		return nil;
	}
	construct(obj, cls, __kobjrt_class_flags(cls), class_getInstanceSize(cls));
	obj->isa |= ISA_CALLER_MEMORY;
	return obj;
}
EXPORT_SYMBOL_GPL(objc_constructInstance);

/* The bytes that @obj may use for ivars and extra bytes. */
size_t kobjrt_object_size(id obj)
{
	if (kobjrt_is_embedded(obj))
		return kobjrt_embedded_size(obj);
	if (kobjrt_object_flags(obj) & KOBJRT_CLASS_COUNTED)
		return kobjrt_counted(obj)->size & OBJECT_SIZE_MASK;
	if (READ_ONCE(obj->isa) & ISA_CALLER_MEMORY)
		return class_getInstanceSize(__kobjrt_class_of(obj));
	return ksize(obj);
}

/* A failing -init releases the object, and the errno is in its trailer. */
static id initialise(id obj, gfp_t gfp)
{
	struct kobjrt_trailer *trailer;
	id result;

	if (!(kobjrt_object_flags(obj) & KOBJRT_CLASS_COUNTED))
		return kobjrt_send(obj, KOBJRT_SEL(init)) ?: ERR_PTR(-EINVAL);

	trailer = kobjrt_trailer(obj);
	refcount_set(&kobjrt_counted(obj)->refs, 2);
	result = kobjrt_send(obj, KOBJRT_SEL(init));
	if (!result)
		result = ERR_PTR(trailer && trailer->init_error ? trailer->init_error : -EINVAL);
	__kobjrt_object_put(obj, gfpflags_allow_blocking(gfp));
	return result;
}

id __kobjrt_new(Class cls, gfp_t gfp)
{
	id obj = create(cls, 0, gfp, false);

	if (IS_ERR(obj) || __kobjrt_class_flags(cls) & KOBJRT_CLASS_PLAIN_INIT)
		return obj;
	return initialise(obj, gfp);
}
EXPORT_SYMBOL_GPL(__kobjrt_new);

id __kobjrt_new_subclass(Class base, Class cls, gfp_t gfp)
{
	if (kobjrt_class_is_loaded(cls) &&
	    !(kobjrt_class_is_loaded(base) && kobjrt_class_descends(cls, base)))
		return refuse(cls, "it is not a kind of the class that was asked for");
	return __kobjrt_new(cls, gfp);
}
EXPORT_SYMBOL_GPL(__kobjrt_new_subclass);

gfp_t __kobjrt_init_gfp(id self)
{
	struct kobjrt_trailer *trailer = kobjrt_trailer(self);

	return trailer ? trailer->gfp : GFP_ATOMIC;
}
EXPORT_SYMBOL_GPL(__kobjrt_init_gfp);

id __kobjrt_init_done(id self, int err)
{
	struct kobjrt_trailer *trailer = kobjrt_trailer(self);

	if (!err)
		return self;
	if (trailer && IS_ERR_VALUE((long)err))
		trailer->init_error = err;
	objc_release(self);
	return nil;
}
EXPORT_SYMBOL_GPL(__kobjrt_init_done);

/* Each class's own destructor, from the subclass up to just below @above, which may be Nil. */
void kobjrt_destruct_ivars(id obj, Class above)
{
	struct objc_super start = { obj, __kobjrt_class_of(obj) };

	/* The cache has no entry for a missing method, but the flag rules one out. */
	while (start.super_class &&
	       !(__kobjrt_class_flags(start.super_class) & KOBJRT_CLASS_PLAIN_DEALLOC)) {
		Method method = kobjrt_lookup_method(start.super_class, KOBJRT_SEL(cxx_destruct));

		if (!method || (above && kobjrt_class_descends(above, method->cls)))
			break;
		send_from(&start, KOBJRT_SEL(cxx_destruct));
		start.super_class = method->cls->superclass;
	}
}

/*
 * The memory of @obj stays, and somebody may still use it. As a bare NSObject
 * that never dies it is harmless, and does not keep its class's module.
 */
static void leave_husk(id obj)
{
	if (kobjrt_object_flags(obj) & KOBJRT_CLASS_COUNTED) {
		refcount_set(&kobjrt_counted(obj)->refs, REFS_DEAD);
		WRITE_ONCE(obj->isa, (unsigned long)kobjrt_class(NSObject));
	} else {
		WRITE_ONCE(obj->isa, 0);
	}
}

/* From here on, weak loads give nil. */
static bool start_teardown(id obj)
{
	refcount_t *refs = &kobjrt_counted(obj)->refs;
	bool counted = READ_ONCE(obj->isa) && kobjrt_object_flags(obj) & KOBJRT_CLASS_COUNTED;
	int count = counted ? refcount_read(refs) : 0;

	if (!READ_ONCE(obj->isa) || count >= REFS_DEAD_MIN) {
		pr_err_ratelimited("an object is being destroyed twice\n");
		return false;
	}
	if (object_isClass(obj)) {
		pr_err_ratelimited("the class %s cannot be destroyed like an instance\n",
				   kobjrt_class_label((Class)obj));
		return false;
	}
	/* A weak load that gets in first shows as a late retain, and @obj is leaked. */
	if (count > 0 && count < REFS_DYING_MIN)
		atomic_add(REFS_DYING - count, &refs->refs);
	return true;
}

static bool is_balanced(id obj)
{
	int refs;

	if (!(kobjrt_object_flags(obj) & KOBJRT_CLASS_COUNTED))
		return true;
	refs = refcount_read(&kobjrt_counted(obj)->refs);
	if (refs != REFS_DYING)
		pr_err_ratelimited("an instance of %s was %s after its last release; leaking it\n",
				   kobjrt_class_label(__kobjrt_class_of(obj)),
				   refs > REFS_DYING ? "retained" : "released again");
	return refs == REFS_DYING;
}

/* Let go of what @obj owns, and of those that refer to it without owning it. */
void kobjrt_object_strip(id obj, bool may_sleep)
{
	if (!(kobjrt_object_flags(obj) & KOBJRT_CLASS_PLAIN_DEALLOC))
		kobjrt_destruct_ivars(obj, Nil);
	if (READ_ONCE(obj->isa) & ISA_HAS_ASSOCIATIONS)
		kobjrt_associations_remove(obj, may_sleep);
	if (READ_ONCE(obj->isa) & ISA_WEAKLY_REFERENCED)
		kobjrt_weak_clear_all(obj);
}

static noinline void tear_down(id obj, bool free)
{
	struct kobjrt_class_pair *pair;

	/* Only its owner ends an embedded object, in embed.c. */
	if (kobjrt_is_embedded(obj) || !start_teardown(obj))
		return;

	kobjrt_object_strip(obj, kobjrt_object_flags(obj) & KOBJRT_CLASS_COUNTED &&
			    kobjrt_counted(obj)->size & OBJECT_MAY_SLEEP);
	if (READ_ONCE(obj->isa) & ISA_HAS_ASSOCIATIONS)
		kobjrt_object_forget_classes(obj);

	pair = kobjrt_pair(__kobjrt_class_of(obj));
	if (is_balanced(obj) && free && !(READ_ONCE(obj->isa) & ISA_CALLER_MEMORY))
		kobjrt_free(obj);
	else
		leave_husk(obj);
	kobjrt_census_leave(pair->instances);
}

/**
 * objc_destructInstance() - destroy an object, without -dealloc and without freeing it
 * @obj: the object, which nobody else may still be able to reach
 *
 * Runs the destructors of its ivars, and ends its associations and the weak
 * references to it.
 *
 * Context: As object_dispose().
 * Return: @obj.
 */
void *objc_destructInstance(id obj)
{
	if (!kobjrt_is_nil(obj))
		tear_down(obj, false);
	return obj;
}
EXPORT_SYMBOL_GPL(objc_destructInstance);

/* Whether there is nothing to do but free it. Classes and husks do not qualify. */
static __always_inline bool is_plain(id obj, unsigned long isa)
{
	int refs;

	if (!isa || isa & ~ISA_MASK ||
	    !(__kobjrt_class_flags((Class)isa) & KOBJRT_CLASS_PLAIN_DEALLOC))
		return false;
	refs = refcount_read(&kobjrt_counted(obj)->refs);
	return refs == 1 || refs == REFS_DYING;
}

/**
 * object_dispose() - destroy and free an object, without sending -dealloc
 * @obj: the object, which nobody else may still be able to reach
 *
 * Context: Any context but NMI, unless the destructors of its ivars sleep.
 * Return: nil.
 */
id object_dispose(id obj)
{
	struct kobjrt_census __percpu *instances;
	unsigned long isa;

	if (kobjrt_is_nil(obj))
		return nil;
	isa = READ_ONCE(obj->isa);
	if (unlikely(!is_plain(obj, isa) || !kobjrt_can_use_slab())) {
		tear_down(obj, true);
		return nil;
	}
	instances = kobjrt_pair((Class)isa)->instances;
	kfree(obj);
	kobjrt_census_leave(instances);
	return nil;
}
EXPORT_SYMBOL_GPL(object_dispose);
