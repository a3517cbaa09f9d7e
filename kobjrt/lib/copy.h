/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_COPY_H
#define _KOBJRT_COPY_H

#include <linux/types.h>

/* An array and its strings in one block, or else just a measure of them. */
struct kobjrt_copy {
	void *items;
	char *text;
	size_t item_size, count, room;
	size_t text_size, text_room;
};

void kobjrt_copy_item(struct kobjrt_copy *copy, const void *item);
const char *kobjrt_copy_text(struct kobjrt_copy *copy, const char *text, size_t length);
void *kobjrt_copy(void (*list)(struct kobjrt_copy *copy, const void *what), const void *what,
		  size_t item_size, unsigned int *count);

#endif /* _KOBJRT_COPY_H */
