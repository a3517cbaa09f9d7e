/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_LIB_SCOPE_H
#define _KOBJRT_LIB_SCOPE_H

#include <kobjrt/scope.h>

/* The runtime's own kinds. Those of clients are addresses. */
#define KOBJRT_SCOPE_RESOLVER	((void *)1)
#define KOBJRT_SCOPE_FORWARDING	((void *)2)
#define KOBJRT_SCOPE_POOL	((void *)3)

void kobjrt_scope_init(void);

#endif /* _KOBJRT_LIB_SCOPE_H */
