// SPDX-License-Identifier: GPL-2.0-only
/*
 * record-events COMMAND ID...
 *
 * Opens trace events as perf does, on CPU 0, runs a shell line, and prints each record
 * as "record" and its bytes in hexadecimal.
 */

#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGES = 256 };

struct sample {
	struct perf_event_header header;
	__u32 size;
	unsigned char data[];
};

static int open_event(const char *id)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attr),
		.config = strtoul(id, NULL, 10),
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_RAW,
	};
	int fd = syscall(SYS_perf_event_open, &attr, -1, 0, -1, PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		err(1, "event %s", id);
	return fd;
}

/* Nothing has been consumed, so the ring has not wrapped. */
static void print_records(const struct perf_event_mmap_page *ring)
{
	const char *next = (const char *)ring + ring->data_offset;
	const char *end = next + __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);

	while (next < end) {
		const struct sample *sample = (const void *)next;

		next += sample->header.size;
		if (sample->header.type != PERF_RECORD_SAMPLE)
			continue;
		printf("record ");
		for (__u32 i = 0; i < sample->size; i++)
			printf("%02x", sample->data[i]);
		printf("\n");
	}
}

int main(int argc, char **argv)
{
	void *ring;
	int first;

	if (argc < 3)
		errx(1, "usage: record-events COMMAND ID...");
	first = open_event(argv[2]);
	ring = mmap(NULL, (PAGES + 1) * getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED,
		    first, 0);
	if (ring == MAP_FAILED)
		err(1, "mmap");
	for (int i = 3; i < argc; i++)
		if (ioctl(open_event(argv[i]), PERF_EVENT_IOC_SET_OUTPUT, first))
			err(1, "event %s", argv[i]);
	if (system(argv[1]))
		errx(1, "this failed: %s", argv[1]);
	print_records(ring);
	return 0;
}
