// SPDX-License-Identifier: GPL-2.0-only
/* The file "modules": what would hold each one up. */

#include "debugfs/view.h"
#include "loader/loader.h"

static void show_module(struct seq_file *m, struct kobjrt_image *image)
{
	struct kobjrt_gate *gate;

	seq_printf(m, "%s%s\n", kobjrt_image_name(image), image->going ? " unloading" : "");
	kobjrt_image_explain(image, m);

	guard(rcu)();
	list_for_each_entry_rcu(gate, &image->gates, image_link)
		seq_printf(m, "  provides " KOBJRT_METHOD_FMT "\n",
			   KOBJRT_METHOD_ARGS(gate->method->cls, gate->method->sel));
}

/* A run ends when the buffer is full, so all the runs take about twice the last. */
int kobjrt_modules_show(struct seq_file *m, void *unused)
{
	struct kobjrt_image *image;

	if (mutex_lock_killable(&kobjrt_mutex))
		return -EINTR;
	kobjrt_for_each_image(image)
		if (!seq_has_overflowed(m))
			show_module(m, image);
	mutex_unlock(&kobjrt_mutex);
	return 0;
}
