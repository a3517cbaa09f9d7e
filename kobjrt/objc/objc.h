/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_OBJC_PRIVATE_H
#define _KOBJRT_OBJC_PRIVATE_H

#include <objc/runtime.h>

id kobjrt_string_share(const char *text, u32 length);
bool kobjrt_string_is_shared(id obj);
void kobjrt_strings_exit(void);
void kobjrt_arc_exit(void);
void kobjrt_sync_init(void);
int kobjrt_protocols_init(void);

#endif /* _KOBJRT_OBJC_PRIVATE_H */
