/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How an Objective-C file announces itself. Nothing here is for clients. The build
 * fills in the arrays, each of which ends in zeroes, from what clang has emitted.
 */
#ifndef _OBJC_UNIT_H
#define _OBJC_UNIT_H

#include <linux/objtool.h>
#include <kobjrt/abi.h>

/* What an indirect call may find under kCFI; tools/objc/kcfi.py has these numbers. */
enum kobjrt_callee { KOBJRT_CALLEE_OTHER, KOBJRT_CALLEE_METHOD, KOBJRT_CALLEE_SEND };

struct kobjrt_objc_string {
	struct objc_object *shared;	/* what the code uses, once the module is loaded */
	const char *text;
	u32 length;
};

/* A variable whose initialiser has the addresses of some such records. */
struct kobjrt_objc_holder {
	void **start, **end;
};

struct kobjrt_objc_unit {
	void **const *selectors;	/* each has a name, and gets the SEL in its place */
	struct kobjrt_objc_string *strings;
	const struct kobjrt_objc_holder *holders;
};

extern const struct kernel_param_ops kobjrt_objc_unit_ops;

/* What the compiler calls, beside the functions of <kobjrt/lifetime.h>. */
struct objc_object *objc_autoreleaseReturnValue(struct objc_object *obj);
struct objc_object *objc_retainAutoreleaseReturnValue(struct objc_object *obj);
struct objc_object *objc_retainAutoreleasedReturnValue(struct objc_object *obj);
struct objc_object *objc_unsafeClaimAutoreleasedReturnValue(struct objc_object *obj);
struct objc_object *__kobjrt_lend(struct objc_object *obj);
struct objc_object *__kobjrt_return_target(struct objc_object *obj);
enum kobjrt_callee __kobjrt_callee(const void *function, IMP some_method);
id objc_alloc(Class cls);
id objc_allocWithZone(Class cls);
id objc_alloc_init(Class cls);
int objc_sync_enter(id obj);
int objc_sync_exit(id obj);

#ifdef __OBJC__
extern struct objc_class *const __kobjrt_unit_classes[];
extern const struct category_t *const __kobjrt_unit_categories[];
extern struct protocol_t *const __kobjrt_unit_protocols[];
extern const struct kobjrt_ivar_import __kobjrt_unit_ivars[];
extern void **const __kobjrt_unit_selectors[];
extern struct kobjrt_objc_string __kobjrt_unit_strings[];
extern const struct kobjrt_objc_holder __kobjrt_unit_holders[];

static const struct kobjrt_objc_unit __kobjrt_unit = {
	__kobjrt_unit_selectors, __kobjrt_unit_strings, __kobjrt_unit_holders
};

static __used __KOBJRT_ANNOUNCE(__kobjrt_unit_record, &kobjrt_objc_unit_ops, &__kobjrt_unit);
static __used __KOBJRT_RECORD(__kobjrt_classes, KOBJRT_RECORD_CLASSES, __kobjrt_unit_classes);
static __used __KOBJRT_RECORD(__kobjrt_categories, KOBJRT_RECORD_CATEGORIES,
			      __kobjrt_unit_categories);
static __used __KOBJRT_RECORD(__kobjrt_protocols, KOBJRT_RECORD_PROTOCOLS, __kobjrt_unit_protocols);
static __used __KOBJRT_RECORD(__kobjrt_ivars, KOBJRT_RECORD_IVARS, __kobjrt_unit_ivars);

/* The build gives it the kCFI type of a method. */
static void __kobjrt_some_method(void)
{
}

/* Tells objtool that a call of a send function has no kCFI check on purpose. */
static __always_inline void __kobjrt_no_cfi(void)
{
#ifdef ANNOTATE_NOCFI_SYM
	asm("" ASM_ANNOTATE(ANNOTYPE_NOCFI));
#endif
}

/* Calls of these appear late. Were they not declared, some would go through a GOT. */
static __used void *const __kobjrt_unit_callees[] __section(".discard.kobjrt") = {
	objc_retain, objc_release, objc_autoreleaseReturnValue, objc_retainAutoreleaseReturnValue,
	objc_retainAutoreleasedReturnValue, objc_unsafeClaimAutoreleasedReturnValue, __kobjrt_lend,
	__kobjrt_return_target, __kobjrt_callee, __kobjrt_some_method, __kobjrt_no_cfi
};
#endif

#endif /* _OBJC_UNIT_H */
