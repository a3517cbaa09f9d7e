// SPDX-License-Identifier: GPL-2.0-only
/* The arrays that the functions with "copy" in their name return. */

#include <linux/mm.h>
#include <linux/slab.h>

#include "lib/copy.h"

void kobjrt_copy_item(struct kobjrt_copy *copy, const void *item)
{
	if (copy->count < copy->room)
		memcpy(copy->items + copy->count * copy->item_size, item, copy->item_size);
	copy->count++;
}

/* Returns the string for an item to point to. */
const char *kobjrt_copy_text(struct kobjrt_copy *copy, const char *text, size_t length)
{
	size_t start = copy->text_size;

	copy->text_size += length + 1;
	return copy->text_size <= copy->text_room ? memcpy(copy->text + start, text, length) : NULL;
}

static bool make_room(struct kobjrt_copy *copy)
{
	size_t size;

	kvfree(copy->items);
	/* With some to spare, in case it is growing. */
	copy->room = copy->count + copy->count / 8;
	copy->text_room = copy->text_size;
	size = array_size(copy->room + 1, copy->item_size);
	copy->items = kvzalloc(size_add(size, copy->text_room), GFP_KERNEL);
	copy->text = copy->items + size;
	copy->count = 0;
	copy->text_size = 0;
	return copy->items;
}

/*
 * Call @list until all that it lists about @what fits. Returns that and a zeroed
 * item; NULL if there is none, if @what is NULL, or without memory.
 */
void *kobjrt_copy(void (*list)(struct kobjrt_copy *copy, const void *what), const void *what,
		  size_t item_size, unsigned int *count)
{
	struct kobjrt_copy copy = { .item_size = item_size };

	might_sleep();
	while (what) {
		list(&copy, what);
		if ((copy.count <= copy.room && copy.text_size <= copy.text_room) ||
		    !make_room(&copy))
			break;
	}
	if (count)
		*count = copy.count;
	if (copy.count)
		return copy.items;
	kvfree(copy.items);
	return NULL;
}
