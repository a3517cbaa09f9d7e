// SPDX-License-Identifier: GPL-2.0-only
/*
 * "kobjrt trace follow". Reading a trace pipe consumes it, so this has a tracefs instance
 * of its own, and takes nothing from other readers.
 */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "debugfs.h"

#define TRACEFS		"/sys/kernel/tracing"
#define EVENT_MARK	": kobjrt_send: "
constexpr int TASK_COLUMN = 16;

static char *instance;
static int pipe_fd = -1, null_fd;
static long long own_rule;

static void clean_up(void)
{
	close(pipe_fd);
	if (rmdir(instance))
		warn("cannot remove %s", instance);
	if (own_rule)
		remove_rule("trace", own_rule);
}

/* A flag could be set just before a read starts to wait. This ends that read too. */
static void stop(int number)
{
	dup2(null_fd, pipe_fd);
}

/* Leaves @signals blocked, until there is something for stop() to stop. */
static void catch_signals(sigset_t *signals)
{
	static const int endings[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE };
	const struct sigaction action = { .sa_handler = stop };

	null_fd = open("/dev/null", O_RDONLY);
	if (null_fd < 0)
		err(EXIT_FAILURE, "/dev/null");
	sigemptyset(signals);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		sigaddset(signals, endings[i]);
	sigprocmask(SIG_BLOCK, signals, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		sigaction(endings[i], &action, NULL);
}

static int open_in_instance(const char *name, int flags)
{
	char *path = format("%s/%s", instance, name);
	int fd = open(path, flags);

	if (fd < 0)
		err(EXIT_FAILURE, "%s", path);
	free(path);
	return fd;
}

static void set(const char *name, const char *value)
{
	int fd = open_in_instance(name, O_WRONLY);
	int error = write(fd, value, strlen(value)) < 0 ? errno : 0;

	close(fd);
	if (error)
		errx(EXIT_FAILURE, "%s/%s: %s", instance, name, strerror(error));
}

static void make_instance(void)
{
	/* On most kernels, debugfs mounts tracefs by itself. */
	const char *tracefs = access(TRACEFS "/instances", F_OK) ? DEBUGFS "/tracing" : TRACEFS;

	instance = format("%s/instances/kobjrt-%d", tracefs, getpid());
	if (mkdir(instance, 0700))
		err(EXIT_FAILURE, "cannot make %s (is tracefs mounted on " TRACEFS "?)", instance);
	atexit(clean_up);
	/* An instance starts with the options of the global buffer. */
	set("options/context-info", "1");
	set("options/latency-format", "0");
	set("options/irq-info", "0");
	set("options/record-tgid", "0");
	set("events/kobjrt/kobjrt_send/enable", "1");
	pipe_fd = open_in_instance("trace_pipe", O_RDONLY);
}

/* End @text at the last @mark, and return what follows that. */
static char *cut_last(char *text, const char *mark)
{
	char *last = NULL;

	for (char *at = text; at && (at = strstr(at, mark)); at++)
		last = at;
	if (!last)
		return NULL;
	*last = '\0';
	return last + strlen(mark);
}

/* "TASK-PID [CPU] TIME" */
static json_t *parse_context(char *task)
{
	char *time = cut_last(task, "] "), *cpu = cut_last(task, " ["), *pid = cut_last(task, "-");

	if (!time || !cpu || !pid)
		return NULL;
	return json_pack("{so si si sf}", "task", escaped(trim(task), IN_NAMES), "pid", atoi(pid),
			 "cpu", atoi(cpu), "time", strtod(time, NULL));
}

/* The reverse of the format in kobjrt/debug/events.h. NULL for any other line. */
static json_t *parse_event(char *line)
{
	/* The task's name may have the mark in it, and so may an argument. */
	char *send = strstr(line + strnlen(line, TASK_COLUMN), EVENT_MARK);
	char *duration = cut_last(send, " <"), *result = cut_last(send, ") = ");
	char *arguments = cut_last(send, "](");
	json_t *event;

	if (!duration || !result || !arguments)
		return NULL;
	*send = '\0';
	send += strlen(EVENT_MARK);
	event = parse_context(line);
	if (!event)
		return NULL;
	put(event, "object", escaped(next_word(&send), ""));
	put(event, "depth", json_integer(strspn(send, " ") / 2));
	send = trim(send);
	put(event, "super", json_boolean(skip_prefix(&send, "super ")));
	put(event, "side", json_string(*send == '+' ? "+" : "-"));
	send += strnlen(send, strlen("-["));
	put(event, "class", escaped(next_word(&send), ""));
	put(event, "selector", escaped(send, ""));
	put(event, "arguments", escaped(arguments, ""));
	put(event, "result", escaped(result, ""));
	put(event, "nanoseconds", json_integer(atoll(duration)));
	return event;
}

static void print_event(json_t *event)
{
	if (options.json) {
		json_dumpf(event, stdout, JSON_REAL_PRECISION(15));
		putchar('\n');
		return;
	}
	printf("%12.6f %s %*s%s%s[%s %s](%s) = %s <%lld ns>\n",
	       json_real_value(json_object_get(event, "time")), text_of(event, "object"),
	       2 * (int)number_of(event, "depth"), "",
	       json_is_true(json_object_get(event, "super")) ? "super " : "",
	       text_of(event, "side"), text_of(event, "class"), text_of(event, "selector"),
	       text_of(event, "arguments"), text_of(event, "result"),
	       number_of(event, "nanoseconds"));
}

static void relay(FILE *pipe)
{
	long long count = 0;
	char *line = NULL;
	size_t size = 0;

	setlinebuf(stdout);
	while ((!options.count || count < options.count) && !ferror(stdout) &&
	       getline(&line, &size, pipe) > 0) {
		char *copy = escape(trim(line), "");
		json_t *event = parse_event(line);

		/* Such as the kernel's count of the events that were lost. */
		if (!event)
			warnx("%s", copy);
		else
			print_event(event);
		count += !!event;
		json_decref(event);
		free(copy);
	}
	if (ferror(pipe) && errno != EINTR)
		err(EXIT_FAILURE, "%s/trace_pipe", instance);
	/* A reader that has had enough, such as head, is no error. */
	if (ferror(stdout) && (errno == EPIPE || errno == EINTR))
		clearerr(stdout);
	free(line);
}

/* Prints as it goes, and returns NULL. */
json_t *follow_trace(char **words)
{
	json_t *rules = list_rules(words);
	sigset_t signals;
	FILE *pipe;

	debugfs_require_live(words[0]);
	if (!words[2] && !json_array_size(rules))
		warnx("there are no rules yet; \"kobjrt trace add\" makes one");
	json_decref(rules);

	catch_signals(&signals);
	make_instance();
	if (words[2]) {
		rules = add_rule(words);
		own_rule = number_of(json_array_get(rules, 0), "number");
		json_decref(rules);
	}
	pipe = fdopen(pipe_fd, "r");
	if (!pipe)
		err(EXIT_FAILURE, "%s/trace_pipe", instance);
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
	relay(pipe);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return NULL;
}
