/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_NAME_H
#define _KOBJRT_NAME_H

#include <linux/rhashtable-types.h>
#include <kobjrt/label.h>

/* A name that a client chose, as an entry of a table. */
struct kobjrt_name {
	struct rhash_head node;
	const char *text;
	u64 hashlen;
	/* One printable word, for the log and debugfs; usually the same string. */
	const char *label;
};

extern const struct rhashtable_params kobjrt_name_params;

struct seq_file;

void kobjrt_show_escaped(struct seq_file *m, const char *text);
size_t kobjrt_escape(const char *text, char *label, size_t size);
int kobjrt_name_check(const char *text, const char *what);
int kobjrt_name_init(struct kobjrt_name *name, const char *text, const char *what);
void kobjrt_name_free(struct kobjrt_name *name);
int kobjrt_name_insert(struct rhashtable *table, struct kobjrt_name *name);
void kobjrt_name_remove(struct rhashtable *table, struct kobjrt_name *name);
struct kobjrt_name *kobjrt_name_find(struct rhashtable *table, const char *text);
bool kobjrt_name_is_in(struct rhashtable *table, const struct kobjrt_name *name, u64 hashlen);

#endif /* _KOBJRT_NAME_H */
