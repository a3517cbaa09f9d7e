/* SPDX-License-Identifier: GPL-2.0-only */
/* Everything that a driver needs: the typed layer and the runtime under it. */
#ifndef _KOBJRT_H
#define _KOBJRT_H

#include <kobjrt/category.h>
#include <kobjrt/embed.h>
#include <kobjrt/forwarding.h>
#include <kobjrt/ivar.h>
#include <kobjrt/keyvalue.h>
#include <kobjrt/lifetime.h>
#include <kobjrt/object.h>
#include <kobjrt/property.h>
#include <kobjrt/protocol.h>

#endif /* _KOBJRT_H */
