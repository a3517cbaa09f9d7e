// SPDX-License-Identifier: GPL-2.0-only
/*
 * print-events FORMAT... <RECORDS: prints what record-events recorded, with the library
 * that perf and trace-cmd use. Fails if that cannot parse a format.
 */

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <traceevent/event-parse.h>

static void load_format(struct tep_handle *tep, const char *path)
{
	static char text[65536];
	FILE *file = fopen(path, "r");
	struct tep_event *event;

	if (!file)
		err(1, "%s", path);
	if (tep_parse_format(tep, &event, text, fread(text, 1, sizeof(text), file), "kobjrt") ||
	    event->flags & TEP_EVENT_FL_FAILED)
		errx(1, "cannot parse %s", path);
	fclose(file);
}

int main(int argc, char **argv)
{
	struct tep_handle *tep = tep_alloc();
	static unsigned char data[8192];
	static char hex[16384];

	tep_set_long_size(tep, sizeof(long));
	for (int i = 1; i < argc; i++)
		load_format(tep, argv[i]);
	while (scanf(" record %16383s", hex) == 1) {
		struct tep_record record = { .data = data };
		struct trace_seq text;

		while (sscanf(hex + 2 * record.size, "%2hhx", data + record.size) == 1)
			record.size++;
		trace_seq_init(&text);
		tep_print_event(tep, &text, &record, "%s: %s", TEP_PRINT_NAME, TEP_PRINT_INFO);
		trace_seq_terminate(&text);
		puts(text.buffer);
		trace_seq_destroy(&text);
	}
	return 0;
}
