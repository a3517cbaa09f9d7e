/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_DISPATCH_DIRECT_H
#define _KOBJRT_DISPATCH_DIRECT_H

#include <linux/seq_file.h>

#include "class/class.h"

#ifdef __KOBJRT_ARCH_DEFINE_JUMP
int kobjrt_direct_add(struct kobjrt_direct *direct);
void kobjrt_direct_unload(struct module *module);
void kobjrt_direct_show(struct seq_file *m);
void kobjrt_direct_init(void);
void kobjrt_direct_exit(void);

/* In arch/. */
bool kobjrt_arch_branches_are_slow(void);
bool kobjrt_arch_is_branch_target(IMP imp);
void kobjrt_arch_patch_jump(void *jump, IMP target);
#else
static inline int kobjrt_direct_add(struct kobjrt_direct *direct) { return 0; }
static inline void kobjrt_direct_unload(struct module *module) { }
static inline void kobjrt_direct_show(struct seq_file *m) { seq_puts(m, "unsupported\n"); }
static inline void kobjrt_direct_init(void) { }
static inline void kobjrt_direct_exit(void) { }
#endif

#endif /* _KOBJRT_DISPATCH_DIRECT_H */
