// SPDX-License-Identifier: GPL-2.0-only
/* The file "classes": the tree. */

#include "debugfs/view.h"

#define MAX_INDENTED_DEPTH 16U

static void show_tree_line(struct seq_file *m, struct kobjrt_class_pair *pair)
{
	static const char *const endings[] = {
		[KOBJRT_CLASS_UNREGISTERED] = " unregistered\n",
		[KOBJRT_CLASS_REGISTERED] = "\n",
		[KOBJRT_CLASS_DISPOSED] = " disposed\n",
	};

	seq_printf(m, "%*s%s [%s] size=%u instances=%ld", 2 * min(pair->depth, MAX_INDENTED_DEPTH),
		   "", pair->name.label, kobjrt_image_name(pair->image),
		   pair->rw.ro->instance_size, kobjrt_class_instances(pair));
	if (pair->depth > MAX_INDENTED_DEPTH)
		seq_printf(m, " depth=%u", pair->depth);
	seq_puts(m, endings[pair->state]);
}

const struct kobjrt_view kobjrt_classes_view = { "classes", show_tree_line };
