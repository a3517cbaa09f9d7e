/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_DEBUGFS_H
#define _KOBJRT_DEBUGFS_H

#ifdef CONFIG_DEBUG_FS
void kobjrt_debugfs_init(void);
void kobjrt_debugfs_exit(void);
#else
static inline void kobjrt_debugfs_init(void) { }
static inline void kobjrt_debugfs_exit(void) { }
#endif

#endif /* _KOBJRT_DEBUGFS_H */
