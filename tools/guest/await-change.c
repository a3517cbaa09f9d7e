// SPDX-License-Identifier: GPL-2.0-only
/*
 * await-change FILE SECONDS [COMMAND...]
 *
 * Reads a sysfs file, starts COMMAND, sleeps in poll() until the kernel says that the
 * file has changed, and prints it. Exits with 1 if the time runs out, or 2 on an error.
 */

#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMED_OUT = 1, FAILED = 2, MAX_SECONDS = 86400 };

static const char *contents(int fd, const char *path)
{
	static char text[65536];
	ssize_t length = pread(fd, text, sizeof(text) - 1, 0);

	if (length < 0)
		err(FAILED, "%s", path);
	text[length] = '\0';
	return text;
}

static int milliseconds(const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if (end == text || *end || !(seconds >= 0 && seconds <= MAX_SECONDS))
		errx(FAILED, "'%s' is not a number of seconds", text);
	return seconds * 1000;
}

int main(int argc, char **argv)
{
	struct pollfd file = { .events = POLLPRI };
	int timeout, woken, status;
	pid_t child = 0;

	if (argc < 3)
		errx(FAILED, "usage: await-change FILE SECONDS [COMMAND...]");
	timeout = milliseconds(argv[2]);
	file.fd = open(argv[1], O_RDONLY | O_CLOEXEC);
	if (file.fd < 0)
		err(FAILED, "%s", argv[1]);

	/* sysfs reports the changes since the last read, so none of COMMAND's is missed. */
	contents(file.fd, argv[1]);
	if (argc > 3 && posix_spawnp(&child, argv[3], NULL, NULL, argv + 3, environ))
		errx(FAILED, "cannot run %s", argv[3]);

	woken = poll(&file, 1, timeout);
	if (woken > 0)
		fputs(contents(file.fd, argv[1]), stdout);
	if (child && (waitpid(child, &status, 0) < 0 || status))
		errx(FAILED, "%s failed", argv[3]);
	/* A COMMAND that outlasts the timeout must not pass for one that changes nothing. */
	if (!woken) {
		woken = poll(&file, 1, 0);
		if (woken > 0)
			fputs(contents(file.fd, argv[1]), stdout);
	}
	if (woken < 0)
		err(FAILED, "poll");
	if (!woken)
		errx(TIMED_OUT, "%s did not change", argv[1]);
	return 0;
}
