// SPDX-License-Identifier: GPL-2.0-only
/* The limits and the errors of an encoder or a decoder. */

#include <kobjrt/label.h>

#include "coder.h"

void archive_coder_init(struct archive_coder *coder, const char *verb,
			const struct kobjrt_archive_options *options)
{
	struct kobjrt_archive_options *own = &coder->options;

	*coder = (struct archive_coder){ .verb = verb };
	if (options)
		*own = *options;
	own->max_size = min_t(u32, own->max_size ?: KOBJRT_ARCHIVE_DEFAULT_SIZE, INT_MAX);
	own->max_depth = own->max_depth ?: KOBJRT_ARCHIVE_DEFAULT_DEPTH;
	own->max_memory = own->max_memory ?: KOBJRT_ARCHIVE_DEFAULT_MEMORY;
}

/* Returns the first error, which is the only one to be logged. @key may be NULL. */
int archive_fail(struct archive_coder *coder, int err, const char *key, const char *why)
{
	if (coder->err)
		return coder->err;
	coder->err = err;

	if (err == -ENOMEM)
		return err;
	if (!coder->class_name)
		pr_err_ratelimited("cannot %s an archive: %s\n", coder->verb, why);
	else if (!key)
		pr_err_ratelimited("cannot %s a %*pE: %s\n", coder->verb,
				   KOBJRT_ESCAPED(coder->class_name), why);
	else
		pr_err_ratelimited("cannot %s \"%*pE\" of a %*pE: %s\n", coder->verb,
				   KOBJRT_ESCAPED(key), KOBJRT_ESCAPED(coder->class_name), why);
	return err;
}

/* After kobjrt_encode() or kobjrt_decode(), which may have ignored an error. */
int archive_method_returned(struct archive_coder *coder, int result)
{
	if (!result)
		return coder->err;
	return archive_fail(coder, IS_ERR_VALUE((long)result) ? result : -EINVAL, NULL,
			    "its own method failed");
}

/* A name from an archive is never looked up anywhere else. */
Class archive_allowed_class(const struct archive_coder *coder, const char *name)
{
	const Class *cls;

	for (cls = coder->options.classes; cls && *cls; cls++)
		if (!strcmp(class_getName(*cls), name))
			return *cls;
	return Nil;
}

/* A few bytes of an archive can stand for a large instance. */
int archive_charge(struct archive_coder *coder, Class cls)
{
	coder->memory += class_getInstanceSize(cls);
	if (coder->memory <= coder->options.max_memory)
		return 0;
	return archive_fail(coder, -E2BIG, NULL, "the objects take more than max_memory");
}
