/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_DECLARATION_H
#define _KOBJRT_DECLARATION_H

#include "class/class.h"

bool kobjrt_declaration_is_only_kind(const struct kobjrt_selector *model, Class cls);
int kobjrt_declaration_prepare(struct kobjrt_selector *declaration);
int kobjrt_declaration_add(struct kobjrt_selector *declaration, struct kobjrt_image *image);
void kobjrt_declaration_remove(struct kobjrt_selector *declaration);
const struct kobjrt_selector *kobjrt_declaration_find(Class cls, SEL sel);
const struct kobjrt_selector *kobjrt_declaration_guess(Class cls, SEL sel);

#endif /* _KOBJRT_DECLARATION_H */
