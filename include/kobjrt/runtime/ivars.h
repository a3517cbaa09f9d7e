/* SPDX-License-Identifier: GPL-2.0-only */
/* Part of <kobjrt/runtime.h>: instance variables. */
#ifndef _KOBJRT_RUNTIME_IVARS_H
#define _KOBJRT_RUNTIME_IVARS_H

#include <kobjrt/types.h>

/* It lasts as long as its class. */
typedef struct objc_ivar *Ivar;

BOOL class_addIvar(Class cls, const char *name, size_t size, u8 alignment, const char *type);
Ivar class_getInstanceVariable(Class cls, const char *name);
Ivar *class_copyIvarList(Class cls, unsigned int *count);

const char *ivar_getName(Ivar ivar);
const char *ivar_getTypeEncoding(Ivar ivar);
ptrdiff_t ivar_getOffset(Ivar ivar);

id object_getIvar(id obj, Ivar ivar);
void object_setIvar(id obj, Ivar ivar, id value);
void object_setIvarWithStrongDefault(id obj, Ivar ivar, id value);
Ivar object_getInstanceVariable(id obj, const char *name, void **value);
Ivar object_setInstanceVariable(id obj, const char *name, void *value);
Ivar object_setInstanceVariableWithStrongDefault(id obj, const char *name, void *value);
void *object_getIndexedIvars(id obj);

#endif /* _KOBJRT_RUNTIME_IVARS_H */
