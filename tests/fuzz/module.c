// SPDX-License-Identifier: GPL-2.0-only
/* A libFuzzer target for "kobjrt dump". Give it a folder of modules to start from. */

#include <assert.h>

#include "module.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size);

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	char *copy = memcpy(zalloc(size), data, size);
	const char *error = "libelf refuses it";
	json_t *module;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_memory(copy, size);
	module = elf ? describe_module(elf, &error) : NULL;
	assert(!module != !error);
	if (module) {
		char *text = json_dumps(module, 0);

		for (char *c = text; *c; c++)
			assert(*c >= ' ' && *c <= '~');
		free(text);
	}
	json_decref(module);
	elf_end(elf);
	free(copy);
	return 0;
}
