// SPDX-License-Identifier: GPL-2.0-only
/*
 * Walking the class tree in stages, with the mutex dropped in between. A cursor keeps
 * nothing alive: a class that goes moves it on to the next.
 */

#include "class/cursor.h"

static HLIST_HEAD(cursors);

/* The first root class after @position in the list of @image, or in a later image. */
static struct kobjrt_class_pair *root_after(struct kobjrt_image *image, struct list_head *position)
{
	struct kobjrt_class_pair *pair;

	list_for_each_entry_from(image, &kobjrt_images, link) {
		pair = list_entry(position ?: &image->classes, typeof(*pair), image_link);
		list_for_each_entry_continue(pair, &image->classes, image_link)
			if (!pair->depth)
				return pair;
		position = NULL;
	}
	return NULL;
}

/* @cursor is zeroed, or has been rewound before. */
void kobjrt_cursor_rewind(struct kobjrt_cursor *cursor)
{
	lockdep_assert_held(&kobjrt_mutex);

	if (hlist_unhashed(&cursor->link))
		hlist_add_head(&cursor->link, &cursors);
	cursor->pair = root_after(list_first_entry(&kobjrt_images, struct kobjrt_image, link),
				  NULL);
}

void kobjrt_cursor_advance(struct kobjrt_cursor *cursor)
{
	struct kobjrt_class_pair *root = kobjrt_pair(cursor->pair->ancestors[0]);
	/* The tree of metaclasses has each pair once. */
	Class next = kobjrt_next_heir(cursor->pair->meta_rw.cls, root->meta_rw.cls);

	lockdep_assert_held(&kobjrt_mutex);

	cursor->pair = next ? kobjrt_pair(next) : root_after(root->image, &root->image_link);
}

void kobjrt_cursor_close(struct kobjrt_cursor *cursor)
{
	lockdep_assert_held(&kobjrt_mutex);

	hlist_del_init(&cursor->link);
}

/* @pair is about to be unlinked. */
void kobjrt_cursors_evict(struct kobjrt_class_pair *pair)
{
	struct kobjrt_cursor *cursor;

	hlist_for_each_entry(cursor, &cursors, link)
		if (cursor->pair == pair)
			kobjrt_cursor_advance(cursor);
}
