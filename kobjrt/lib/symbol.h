/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_SYMBOL_H
#define _KOBJRT_SYMBOL_H

#include <linux/seq_file.h>

void kobjrt_show_symbol(struct seq_file *m, const void *function, bool with_module);

#endif /* _KOBJRT_SYMBOL_H */
