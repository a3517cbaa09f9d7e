/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A module file, linked at made-up addresses. Its pointers keep their types, but only
 * these functions may follow them.
 *
 * The first error sticks. From then on all that is read is zero, so a caller need only
 * keep its loops from running on, and look at @error at the end.
 */
#ifndef _TOOL_MODULE_H
#define _TOOL_MODULE_H

#include <libelf.h>

#include "util.h"

struct module_file {
	const char *error;
	const char *machine;
	const char *name;
	const struct kernel_param *params;
	size_t params_size;
	/* NULL if the module has nothing to do with kobjrt. */
	const struct kernel_param_ops *record_ops;

	Elf *elf;
	size_t unread;		/* of the file's bytes; sections must not overlap */
	size_t budget;		/* how much more may be fetched */
	struct section *sections;
	size_t section_count;
	struct symbol *symbols, *functions;
	size_t symbol_count, function_count;
};

void module_open(struct module_file *m, Elf *elf);
void module_close(struct module_file *m);
void module_fail(struct module_file *m, const char *error);
bool module_read(struct module_file *m, void *to, const void *from, size_t size);
const char *module_string(struct module_file *m, const char *from);
const char *module_import(struct module_file *m, const void *pointer);
const char *module_function(struct module_file *m, const void *pointer);

/* Copy what the module's pointer @from points to. */
#define fetch(m, to, from) module_read(m, to, from, sizeof(*(to)))

/* records.c */
json_t *describe_module(Elf *elf, const char **error);

#endif /* _TOOL_MODULE_H */
