/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Labels: what the log, debugfs and traces call things. A label is one printable word,
 * in which a space, quote, backslash or unprintable byte appears as \xNN. None is an address.
 */
#ifndef _KOBJRT_LABEL_H
#define _KOBJRT_LABEL_H

#include <kobjrt/types.h>

/* With its NUL. A longer label of an object is cut short. */
#define KOBJRT_OBJECT_LABEL_SIZE 48

/* For text that has no label: the arguments of a "%*pE" that logs its start. */
#define KOBJRT_ESCAPED(text) (int)strnlen(text, 80), (text)

const char *kobjrt_label_of_class(Class cls);
const char *kobjrt_label_of_selector(SEL sel);
void kobjrt_label_of_object(id obj, char label[KOBJRT_OBJECT_LABEL_SIZE]);
int kobjrt_object_set_name(id obj, const char *name, gfp_t gfp);
u32 kobjrt_object_number(const void *obj);
Class kobjrt_peek_class(const void *obj);

#endif /* _KOBJRT_LABEL_H */
