// SPDX-License-Identifier: GPL-2.0-only
/*
 * /sys/kernel/debug/kobjrt. The files belong to the runtime and not to any
 * class, so none is removed while clients come and go.
 *
 * A view holds the mutex for one buffer of classes at a time, and never while it waits
 * for its reader. A cursor keeps its place, so no read has to count from the start.
 */

#include <linux/debugfs.h>

#include "class/cursor.h"
#include "debugfs/debugfs.h"
#include "debugfs/view.h"
#include "dispatch/direct.h"

struct reader {
	const struct kobjrt_view *view;
	struct kobjrt_cursor cursor;
};

static struct dentry *directory;

/* seq_file either goes on where it stopped, or seeks from the start. */
static void *view_start(struct seq_file *m, loff_t *position)
{
	struct reader *reader = m->private;

	if (mutex_lock_killable(&kobjrt_mutex))
		return ERR_PTR(-EINTR);
	if (!*position)
		kobjrt_cursor_rewind(&reader->cursor);
	return reader->cursor.pair;
}

static void *view_next(struct seq_file *m, void *pair, loff_t *position)
{
	struct reader *reader = m->private;

	++*position;
	cond_resched();
	kobjrt_cursor_advance(&reader->cursor);
	return reader->cursor.pair;
}

static void view_stop(struct seq_file *m, void *pair)
{
	if (!IS_ERR(pair))
		mutex_unlock(&kobjrt_mutex);
}

static int view_show(struct seq_file *m, void *pair)
{
	struct reader *reader = m->private;

	guard(rcu)();
	reader->view->show(m, pair);
	return 0;
}

static const struct seq_operations view_ops = {
	.start = view_start,
	.next = view_next,
	.stop = view_stop,
	.show = view_show,
};

static int view_open(struct inode *inode, struct file *file)
{
	struct reader *reader = __seq_open_private(file, &view_ops, sizeof(*reader));

	if (!reader)
		return -ENOMEM;
	reader->view = inode->i_private;
	return 0;
}

static int view_release(struct inode *inode, struct file *file)
{
	struct seq_file *m = file->private_data;
	struct reader *reader = m->private;

	scoped_guard(mutex, &kobjrt_mutex)
		kobjrt_cursor_close(&reader->cursor);
	return seq_release_private(inode, file);
}

static const struct file_operations view_fops = {
	.owner = THIS_MODULE,
	.open = view_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = view_release,
};

static int direct_show(struct seq_file *m, void *unused)
{
	kobjrt_direct_show(m);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(direct);
DEFINE_SHOW_ATTRIBUTE(kobjrt_modules);

static void __init add_view(const struct kobjrt_view *view)
{
	debugfs_create_file(view->name, 0400, directory, (void *)view, &view_fops);
}

void __init kobjrt_debugfs_init(void)
{
	directory = debugfs_create_dir(KBUILD_MODNAME, NULL);
	add_view(&kobjrt_classes_view);
	add_view(&kobjrt_details_view);
	add_view(&kobjrt_handlers_view);
	add_view(&kobjrt_caches_view);
	debugfs_create_file("count_hits", 0600, directory, NULL, &kobjrt_hits_fops);
	debugfs_create_file("direct", 0400, directory, NULL, &direct_fops);
	debugfs_create_file("modules", 0400, directory, NULL, &kobjrt_modules_fops);
}

void kobjrt_debugfs_exit(void)
{
	debugfs_remove(directory);
	kobjrt_hits_exit();
}
