// SPDX-License-Identifier: GPL-2.0-only
/* "kobjrt dump": from a path to an ELF file. */

#include <archive.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "module.h"
#include "tool.h"

constexpr size_t BLOCK_SIZE = 64 << 10;
constexpr size_t MAX_MODULE_SIZE = 1 << 30;

/* Return the contents of @fd, less any of the compressions that the kernel supports. */
static char *read_decompressed(const char *path, int fd, size_t *size)
{
	struct archive *archive = archive_read_new();
	struct archive_entry *entry;
	char *contents, block[BLOCK_SIZE];
	FILE *stream = open_memstream(&contents, size);
	la_ssize_t count = 0;

	if (!archive || !stream)
		err(EXIT_FAILURE, "%s", path);
	archive_read_support_filter_gzip(archive);
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_zstd(archive);
	archive_read_support_format_raw(archive);
	if (archive_read_open_fd(archive, fd, BLOCK_SIZE) ||
	    archive_read_next_header(archive, &entry))
		errx(EXIT_FAILURE, "%s: not a kernel module, or truncated or damaged", path);

	while ((count = archive_read_data(archive, block, sizeof(block))) > 0) {
		if (ftello(stream) + count > (off_t)MAX_MODULE_SIZE)
			errx(EXIT_FAILURE, "%s: the contents exceed the limit of %zu bytes", path,
			     MAX_MODULE_SIZE);
		if (!fwrite(block, count, 1, stream))
			err(EXIT_FAILURE, "%s", path);
	}
	if (count < 0)
		errx(EXIT_FAILURE, "%s: truncated or damaged: %s", path,
		     archive_error_string(archive) ?: "the compressed data ends early");
	if (fclose(stream))
		err(EXIT_FAILURE, "%s", path);
	archive_read_free(archive);
	return contents;
}

json_t *get_module(char **words)
{
	const char *path = words[1], *error;
	/* A FIFO would wait here for a writer. */
	int fd = open(path, O_RDONLY | O_NONBLOCK);
	struct stat status;
	json_t *module;
	char *contents;
	size_t size;
	Elf *elf;

	if (fd < 0 || fstat(fd, &status))
		err(EXIT_FAILURE, "%s", path);
	if (!S_ISREG(status.st_mode))
		errx(EXIT_FAILURE, "%s: not a regular file", path);
	contents = read_decompressed(path, fd, &size);
	close(fd);

	elf_version(EV_CURRENT);
	elf = elf_memory(contents, size);
	if (!elf)
		errx(EXIT_FAILURE, "%s: not a kernel module, or truncated or damaged", path);
	module = describe_module(elf, &error);
	elf_end(elf);
	free(contents);
	if (!module)
		errx(EXIT_FAILURE, "%s: %s", path, error);
	return module;
}
