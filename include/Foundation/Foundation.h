/* SPDX-License-Identifier: GPL-2.0-only */
#error "Foundation is left out of kobjrt: <objc/NSObject.h> has what there is"
