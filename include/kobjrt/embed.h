/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Objects in memory that somebody else owns: a member of a larger struct, or
 * netdev_priv().
 *
 *	nic = kobjrt_embed(nic, cls, netdev_priv(ndev), size, GFP_KERNEL);
 *	...
 *	kobjrt_destroy(nic);
 *	free_netdev(ndev);
 *
 * Others retain and release such an object like any other. The owner's reference
 * is different: it ends in kobjrt_destroy(), which waits for the others, or in
 * kobjrt_disown(), which leaves the memory to the last of them.
 */
#ifndef _KOBJRT_EMBED_H
#define _KOBJRT_EMBED_H

#include <kobjrt/object.h>
#include <kobjrt/unwind.h>

/**
 * KOBJRT_ROOM() - the bytes that an object needs to be of any of some classes
 * @...: the classes
 */
#define KOBJRT_ROOM(...) sizeof(union { __KOBJRT_EACH(__KOBJRT_ROOM_FOR, , __VA_ARGS__) })

/**
 * kobjrt_embed() - make and initialise an object in the caller's memory
 * @base: the class to return it as
 * @cls: a Class: @base or one of its subclasses
 * @memory: where; it is zeroed first
 * @room: how many bytes there are, for @cls and for what it may kobjrt_become()
 * @gfp: how to allocate; KOBJRT_INIT() bodies get it too
 *
 * Context: Process context. May sleep.
 * Return: @memory as a pointer to the struct of @base. Or an ERR_PTR(), and @memory
 * is the caller's again: -ENOSPC if @cls is larger than @room, -EINVAL if it is not
 * a kind of @base, -ENOMEM, or the errno that init returned.
 */
#define kobjrt_embed(base, cls, memory, room, gfp)			\
	((kobjrt_instance__##base *)__kobjrt_embed(kobjrt_class(base), cls, memory, room, \
						   gfp, false))

/**
 * kobjrt_embed_member() - kobjrt_embed() for a member whose type is the class's struct
 * @cls: the class
 * @member: a pointer to the member
 * @gfp: how to allocate
 *
 * Context: Process context. May sleep.
 * Return: 0, or an errno as from kobjrt_embed().
 */
#define kobjrt_embed_member(cls, member, gfp)				\
	PTR_ERR_OR_ZERO(kobjrt_embed(cls, kobjrt_class(cls), kobjrt_upcast(cls, member), \
				     sizeof(*(member)), gfp))

/**
 * kobjrt_embed_revocable() - kobjrt_embed() for an object that kobjrt_revoke() can end
 * @base: the class to return it as
 * @cls: a Class: @base or one of its subclasses
 * @memory: where; it is zeroed first
 * @room: how many bytes there are
 * @gfp: how to allocate
 *
 * Sends that may sleep are counted, by a hook. %KOBJRT_ATOMIC sends cost nothing
 * extra, except on PREEMPT_RT and on a preemptible kernel without Tasks RCU.
 *
 * Context: Process context. May sleep.
 * Return: As kobjrt_embed().
 */
#define kobjrt_embed_revocable(base, cls, memory, room, gfp)		\
	((kobjrt_instance__##base *)__kobjrt_embed(kobjrt_class(base), cls, memory, room, \
						   gfp, true))

/**
 * kobjrt_destroy() - end an embedded object, and wait until its memory can be freed
 * @obj: the object, nil or an ERR_PTR()
 *
 * Weak loads give nil at once. Dealloc runs here, once every other reference has
 * gone; if that takes long, the log says what is left.
 *
 * Context: Process context. May sleep.
 */
#define kobjrt_destroy(obj) __kobjrt_destroy(kobjrt_id(obj))

/**
 * kobjrt_disown() - leave an embedded object and its memory to the last reference
 * @obj: the object, nil or an ERR_PTR()
 * @free: called in process context, after dealloc, when nothing uses the memory
 * @data: for @free
 *
 * Does not wait. The calling module cannot finish unloading until @free has run,
 * unless that is kfree() or kvfree().
 *
 * Context: Process context. May sleep.
 */
#define kobjrt_disown(obj, free, data) __kobjrt_disown(kobjrt_id(obj), free, data, THIS_MODULE)

/**
 * kobjrt_revoke() - end an object now, whoever still has a reference
 * @obj: an object from kobjrt_embed_revocable(), nil or an ERR_PTR()
 *
 * Turns new sends away, waits for the methods in progress and runs dealloc. What
 * is left is a husk, which can be retained and released and answers sends as nil
 * does. The owner goes on to kobjrt_disown() or kobjrt_destroy() it.
 *
 * Context: Process context. May sleep.
 */
#define kobjrt_revoke(obj) __kobjrt_revoke(kobjrt_id(obj))

/**
 * struct kobjrt_visit - a stay inside an object, on the visitor's stack
 */
struct kobjrt_visit {
	/* private: */
	struct list_head link;
	struct kobjrt_tenancy *tenancy;
	struct task_struct *task;
	bool has_reference;
	struct kobjrt_undo undo;
};

/**
 * kobjrt_enter() - hold off kobjrt_revoke(), as a method in progress does
 * @obj: any object that the caller has a reference to, nil or an ERR_PTR()
 * @visit: for kobjrt_leave()
 *
 * For using its members directly, or for several sends that belong together.
 *
 * Context: Any context.
 * Return: false if @obj is nil or is being revoked or has been; then do not leave.
 */
#define kobjrt_enter(obj, visit) __kobjrt_enter(kobjrt_id(obj), visit)

void kobjrt_leave(struct kobjrt_visit *visit);

/**
 * kobjrt_become() - change the class of an object, with the inits and deallocs that takes
 * @obj: the object, which nobody else is sending to
 * @base: a class that it is a kind of, and has to remain one of
 * @cls: a Class: @base or one of its subclasses
 *
 * What the old and the new class both inherit stays as it is. The KOBJRT_DEALLOC()
 * bodies of the classes that @obj leaves run, then the KOBJRT_INIT() bodies of those
 * that it joins, on zeroed members and with %GFP_KERNEL.
 *
 * Context: Process context. May sleep.
 * Return: 0. With nothing changed, -ENOSPC if @cls is larger than the room that
 * @obj was made with, -ENODEV for nil, -EINVAL or -EOPNOTSUPP. After -ENOMEM or an
 * init's errno, @obj is of the nearest class that the old and the new both descend from.
 */
#define kobjrt_become(obj, base, cls)					\
	__kobjrt_become((struct objc_object *)kobjrt_upcast(base, obj), kobjrt_class(base), cls)

#define __KOBJRT_ROOM_FOR(context, cls) kobjrt_instance__##cls room_for_##cls;

id __kobjrt_embed(Class base, Class cls, void *memory, size_t room, gfp_t gfp, bool revocable);
void __kobjrt_destroy(id obj);
void __kobjrt_disown(id obj, void (*free)(const void *data), const void *data,
		     struct module *caller);
void __kobjrt_revoke(id obj);
bool __kobjrt_enter(id obj, struct kobjrt_visit *visit);
int __kobjrt_become(id obj, Class base, Class cls);
Class __kobjrt_find_subclass(Class base, unsigned long address);

#endif /* _KOBJRT_EMBED_H */
