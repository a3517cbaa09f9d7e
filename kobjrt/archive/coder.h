/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_ARCHIVE_CODER_H
#define _KOBJRT_ARCHIVE_CODER_H

#include <kobjrt/archive.h>
#include <kobjrt/embed.h>
#include <kobjrt/lifetime.h>

/* What encoding and decoding have in common. */
struct archive_coder {
	struct kobjrt_archive_options options;	/* with the defaults filled in */
	const char *verb;
	const char *class_name;			/* of the object in hand */
	size_t memory;
	int err;				/* the first; it sticks */
};

void archive_coder_init(struct archive_coder *coder, const char *verb,
			const struct kobjrt_archive_options *options);
int archive_fail(struct archive_coder *coder, int err, const char *key, const char *why);
int archive_method_returned(struct archive_coder *coder, int result);
Class archive_allowed_class(const struct archive_coder *coder, const char *name);
int archive_charge(struct archive_coder *coder, Class cls);

static inline int archive_no_memory(struct archive_coder *coder)
{
	return archive_fail(coder, -ENOMEM, NULL, NULL);
}

#endif /* _KOBJRT_ARCHIVE_CODER_H */
