/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_NATIVE_LIBOBJC_H
#define _KOBJRT_NATIVE_LIBOBJC_H

void libobjc_set_up(void);
void libobjc_send(unsigned long count);

#endif /* _KOBJRT_NATIVE_LIBOBJC_H */
