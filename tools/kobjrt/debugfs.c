// SPDX-License-Identifier: GPL-2.0-only
/* Getting at the files of docs/debugfs.md, and taking their lines apart. */

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "debugfs.h"

static char *path_of(const char *name)
{
	return format("%s/%s", options.directory ?: DEBUGFS "/kobjrt", name);
}

static bool exists(const char *name)
{
	char *path = path_of(name);
	bool found = !access(path, F_OK);

	free(path);
	return found;
}

static const char *why_missing(const char *name)
{
	bool takes_rules = !strcmp(name, "trace") || !strcmp(name, "fail");
	struct statfs fs;

	if (options.directory && !exists("classes"))
		return "--debugfs takes a directory like " DEBUGFS "/kobjrt";
	if (!options.directory && (statfs(DEBUGFS, &fs) || fs.f_type != DEBUGFS_MAGIC))
		return "debugfs is not mounted: try \"mount -t debugfs none " DEBUGFS "\"";
	if (takes_rules && !exists("error_log"))
		return "kobjrt-debug is not loaded: try \"modprobe kobjrt-debug\"";
	if (!exists("classes"))
		return "kobjrt is not loaded: try \"modprobe kobjrt\"";
	if (!strcmp(name, "trace"))
		return "tracing needs a kernel with CONFIG_EVENT_TRACING";
	return options.directory ? "the directory is incomplete" : "this kobjrt.ko lacks that file";
}

void debugfs_fail(const char *name, int error)
{
	const char *advice = NULL;

	if (error == ENOENT)
		advice = why_missing(name);
	else if ((error == EACCES || error == EPERM) && geteuid())
		advice = "this takes root: try sudo";
	else if (error == EPERM)
		advice = "the kernel is locked down, or CAP_SYS_ADMIN is missing";
	errx(EXIT_FAILURE, "%s: %s%s%s", path_of(name), strerror(error), advice ? "; " : "",
	     advice ?: "");
}

int debugfs_open(const char *name, int flags)
{
	char *path = path_of(name);
	int fd = open(path, flags);

	if (fd < 0)
		debugfs_fail(name, errno);
	free(path);
	return fd;
}

void debugfs_require_live(const char *name)
{
	int fd = debugfs_open(name, O_RDONLY);
	struct statfs fs;

	if (fstatfs(fd, &fs) || fs.f_type != DEBUGFS_MAGIC)
		errx(EXIT_FAILURE, "%s is a copy, and this takes a running kernel", path_of(name));
	close(fd);
}

struct view view_open(const char *name)
{
	struct view view = { .name = name, .file = fdopen(debugfs_open(name, O_RDONLY), "r") };

	if (!view.file)
		debugfs_fail(name, errno);
	return view;
}

/* The next line that is not empty, with its indentation. NULL once the file has been closed. */
char *view_next(struct view *view)
{
	while (getline(&view->line, &view->size, view->file) >= 0) {
		view->line_number++;
		if (!*trim(view->line))
			continue;
		/* The kernel has escaped these, but a copy may have been through anything. */
		for (char *c = view->line; *c; c++)
			view_expect(view, *c >= ' ' && *c <= '~');
		return view->line;
	}
	if (ferror(view->file))
		debugfs_fail(view->name, errno);
	fclose(view->file);
	free(view->line);
	return NULL;
}

void view_expect(const struct view *view, bool condition)
{
	if (!condition)
		errx(EXIT_FAILURE, "%s: line %zu is not as kobjrt writes it", path_of(view->name),
		     view->line_number);
}

static bool is_among(const char *key, const char *keys)
{
	size_t length = strlen(key);

	for (const char *at = keys; length && (at = strstr(at + 1, key));)
		if (at[-1] == ' ' && at[length] == ' ')
			return true;
	return false;
}

static char *restore_quotes(char *encoding)
{
	char *to = encoding;

	for (char *from = encoding; *from;)
		*to++ = skip_prefix(&from, "\\x22") ? '"' : *from++;
	*to = '\0';
	return encoding;
}

/* The key decides, since a name may look like a number. */
static json_t *value_of(const char *key, char *text)
{
	static const char numbers[] = " size offset depth number instances instance_bytes"
		" runtime_bytes cache_bytes capacity occupied fills misses growths hits probes"
		" max_probes nth interval probability times seed verbose failed seen ";
	long long number;

	if (is_among(key, numbers) && parse_number(text, &number))
		return json_integer(number);
	if (!strcmp(key, "mean_probes"))
		return json_real(strtod(text, NULL));
	return json_string(is_among(key, " type types attributes ") ? restore_quotes(text) : text);
}

/* Add each "key=value" of @line. The only bare words are a class's states. */
json_t *put_fields(json_t *object, char *line)
{
	for (char *word; *(word = next_word(&line));) {
		char *key = strsep(&word, "=");

		put(object, word ? key : "state", word ? value_of(key, word) : json_string(key));
	}
	return object;
}

/* The name in "[name]", or NULL. */
char *unbracket(char *word)
{
	size_t length = strlen(word);

	if (word[0] != '[' || word[length - 1] != ']')
		return NULL;
	word[length - 1] = '\0';
	return word + 1;
}

/* A name from the command line as debugfs spells it, which is how it may be typed too. */
char *typed_name(char *word)
{
	return escape(trim(word), " \"");
}

void no_such_class(const char *name)
{
	errx(EXIT_FAILURE, "no class \"%s\" is loaded; \"kobjrt tree\" lists them", name);
}
