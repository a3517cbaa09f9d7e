// SPDX-License-Identifier: GPL-2.0-only
/* The name of a function as one word. "%ps" would fall back to its address. */

#include <linux/kallsyms.h>

#include "lib/name.h"
#include "lib/symbol.h"

void kobjrt_show_symbol(struct seq_file *m, const void *function, bool with_module)
{
	char symbol[KSYM_SYMBOL_LEN];
	char *module;

	/* The search is slow, and the record is going to be made again. */
	if (seq_has_overflowed(m))
		return;

	sprint_symbol_no_offset(symbol, (unsigned long)function);
	module = strstr(symbol, " [");
	if (module)
		*module++ = '\0';
	kobjrt_show_escaped(m, !*symbol || str_has_prefix(symbol, "0x") ? "?" : symbol);
	if (with_module)
		seq_printf(m, " %s", module ?: "[kernel]");
}
