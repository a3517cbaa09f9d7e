/* SPDX-License-Identifier: GPL-2.0-only */
/* Part of <kobjrt/runtime.h>: weak references, accessors, associations, pools and copying. */
#ifndef _KOBJRT_RUNTIME_LIFETIME_H
#define _KOBJRT_RUNTIME_LIFETIME_H

#include <kobjrt/types.h>

/* Weak references */
id objc_initWeak(id *slot, id obj);
id objc_storeWeak(id *slot, id obj);
id objc_loadWeak(id *slot);
id objc_loadWeakRetained(id *slot) __kobjrt_retained;
void objc_copyWeak(id *to, id *from);
void objc_moveWeak(id *to, id *from);
void objc_destroyWeak(id *slot);

/* Accessors */
id objc_getProperty(id self, SEL _cmd, ptrdiff_t offset, BOOL atomic);
void objc_setProperty(id self, SEL _cmd, ptrdiff_t offset, id value, BOOL atomic,
		      signed char copy);
void objc_setProperty_atomic(id self, SEL _cmd, id value, ptrdiff_t offset);
void objc_setProperty_nonatomic(id self, SEL _cmd, id value, ptrdiff_t offset);
void objc_setProperty_atomic_copy(id self, SEL _cmd, id value, ptrdiff_t offset);
void objc_setProperty_nonatomic_copy(id self, SEL _cmd, id value, ptrdiff_t offset);
void objc_copyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic, BOOL has_strong);
void objc_storeStrong(id *slot, id value);

/* Associations */
typedef unsigned long objc_AssociationPolicy;

#define OBJC_ASSOCIATION_ASSIGN			0UL
#define OBJC_ASSOCIATION_RETAIN_NONATOMIC	01UL
#define OBJC_ASSOCIATION_COPY_NONATOMIC		03UL
#define OBJC_ASSOCIATION_RETAIN			01401UL
#define OBJC_ASSOCIATION_COPY			01403UL

void objc_setAssociatedObject(id obj, const void *key, id value, objc_AssociationPolicy policy);
id objc_getAssociatedObject(id obj, const void *key);
void objc_removeAssociatedObjects(id obj);

/* Autorelease pools */
void *objc_autoreleasePoolPush(void);
void objc_autoreleasePoolPop(void *token);
id objc_autorelease(id obj);
id objc_retainAutorelease(id obj);

/* Copying */
id object_copy(id obj, size_t extra_bytes) __kobjrt_retained;

#endif /* _KOBJRT_RUNTIME_LIFETIME_H */
