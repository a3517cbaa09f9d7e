/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_TEST_KEEPER_H
#define _KOBJRT_TEST_KEEPER_H

#include <kobjrt/kobjrt.h>

extern id keeper_object;

#endif /* _KOBJRT_TEST_KEEPER_H */
