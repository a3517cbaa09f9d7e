/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _TOOL_DEBUGFS_H
#define _TOOL_DEBUGFS_H

#include "tool.h"

/* One of kobjrt's files, being read. */
struct view {
	const char *name;
	FILE *file;
	char *line;
	size_t size, line_number;
};

int debugfs_open(const char *name, int flags);
void debugfs_require_live(const char *name);
[[noreturn]] void debugfs_fail(const char *name, int error);

struct view view_open(const char *name);
char *view_next(struct view *view);
void view_expect(const struct view *view, bool condition);

json_t *put_fields(json_t *object, char *line);
char *unbracket(char *word);
char *typed_name(char *word);
[[noreturn]] void no_such_class(const char *name);

#endif /* _TOOL_DEBUGFS_H */
