/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_DEBUGFS_VIEW_H
#define _KOBJRT_DEBUGFS_VIEW_H

#include <linux/seq_file.h>

#include "class/method_store.h"
#include "class/shadow.h"

/* A file with a record for each class. That is made under kobjrt_mutex and RCU. */
struct kobjrt_view {
	const char *name;
	void (*show)(struct seq_file *m, struct kobjrt_class_pair *pair);
};

extern const struct kobjrt_view kobjrt_caches_view, kobjrt_classes_view, kobjrt_details_view,
				kobjrt_handlers_view;
extern const struct file_operations kobjrt_hits_fops;

int kobjrt_modules_show(struct seq_file *m, void *unused);
bool kobjrt_hits_were_counted(void);
void kobjrt_hits_exit(void);

/* fields.c. Each field starts with its space. */
void kobjrt_show_text(struct seq_file *m, const char *key, const char *text);
void kobjrt_show_object(struct seq_file *m, id obj);
void kobjrt_show_class_and_side(struct seq_file *m, Class cls);
void kobjrt_show_implementation(struct seq_file *m, Method method, struct kobjrt_gate *gate);
void kobjrt_show_hook(struct seq_file *m, const struct kobjrt_hook *hook);

static inline char kobjrt_side(Class cls)
{
	return kobjrt_is_meta(cls) ? '+' : '-';
}

#define kobjrt_for_each_shadow(rw, pair) hlist_for_each_entry_rcu(rw, &(pair)->shadows, sibling)
#define kobjrt_for_each_hook(hook, set) list_for_each_entry_rcu(hook, &(set)->hooks, set_link)

static inline id kobjrt_shadow_object(struct class_rw_t *shadow)
{
	return kobjrt_shadows_of(shadow->cls)->object;
}

#endif /* _KOBJRT_DEBUGFS_VIEW_H */
