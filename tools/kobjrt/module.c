// SPDX-License-Identifier: GPL-2.0-only
/*
 * Linking a module file in memory. Each section, and then each undefined symbol, gets a
 * slot of 4 GiB, so an address says what it points into.
 */

#include <gelf.h>
#include <stdint.h>

#include "module.h"

static_assert(sizeof(void *) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
	      "records are read with the host's own layout");

constexpr int SLOT_BITS = 32;
#define DAMAGED		"truncated or damaged: "

/* Records may share their parts, so a small file could describe an endless amount. */
#define BUDGET(file_size)	((32 << 20) + 16 * (file_size))
constexpr int COST_OF_A_READ = 64;

struct section {
	char *bytes;		/* a copy and a NUL; NULL if it is not loaded or all zeroes */
	size_t size;
};

struct symbol {
	uintptr_t address;
	const char *name;
};

static const struct machine {
	GElf_Half number;
	GElf_Word pointer_relocation;
	const char *name;
} machines[] = {
	{ EM_X86_64, R_X86_64_64, "x86_64" },
	{ EM_AARCH64, R_AARCH64_ABS64, "arm64" },
};

void module_fail(struct module_file *m, const char *error)
{
	m->error = m->error ?: error;
}

static bool spend(struct module_file *m, size_t size)
{
	if (m->budget < size + COST_OF_A_READ)
		module_fail(m, DAMAGED "its records describe far more than it can hold");
	else
		m->budget -= size + COST_OF_A_READ;
	return !m->error;
}

static const char *spend_on(struct module_file *m, const char *text)
{
	return !m->error && spend(m, strlen(text)) ? text : NULL;
}

static const struct machine *check_header(struct module_file *m)
{
	GElf_Ehdr header;

	if (!gelf_getehdr(m->elf, &header)) {
		module_fail(m, "not a kernel module: no ELF file, plain or in gzip, xz or zstd");
		return NULL;
	}
	if (header.e_type != ET_REL)
		module_fail(m, "not a kernel module, but another kind of ELF file");
	for (size_t i = 0; i < ARRAY_SIZE(machines); i++)
		if (header.e_machine == machines[i].number &&
		    header.e_ident[EI_CLASS] == ELFCLASS64 &&
		    header.e_ident[EI_DATA] == ELFDATA2LSB)
			return &machines[i];
	module_fail(m, "built for a machine other than x86_64 and arm64");
	return NULL;
}

/* A section's bytes as the file has them: aligned or not. */
static const char *contents(struct module_file *m, Elf_Scn *scn, const GElf_Shdr *header)
{
	Elf_Data *data = elf_rawdata(scn, NULL);

	if (!data || data->d_size != header->sh_size || (data->d_size && !data->d_buf) ||
	    data->d_size > m->unread) {
		module_fail(m, DAMAGED "a section is outside the file");
		return NULL;
	}
	m->unread -= data->d_size;
	return data->d_buf;
}

static void copy_section(struct module_file *m, Elf_Scn *scn, const GElf_Shdr *header)
{
	struct section *section = &m->sections[elf_ndxscn(scn)];
	const char *bytes = header->sh_type == SHT_NOBITS ? NULL : contents(m, scn, header);

	section->size = header->sh_size;
	if (bytes)
		section->bytes = memcpy(zalloc(section->size + 1), bytes, section->size);
}

/* A string of a string table, or an empty one. */
static const char *string_at(struct module_file *m, size_t index, size_t offset)
{
	if (index < m->section_count && m->sections[index].bytes &&
	    offset < m->sections[index].size)
		return m->sections[index].bytes + offset;
	module_fail(m, DAMAGED "a name is outside its string table");
	return "";
}

static int by_address(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

static void read_symbols(struct module_file *m, Elf_Scn *scn, const GElf_Shdr *header)
{
	const char *table = contents(m, scn, header);

	m->symbol_count = table ? header->sh_size / sizeof(Elf64_Sym) : 0;
	m->symbols = zalloc(m->symbol_count * sizeof(*m->symbols));
	m->functions = zalloc(m->symbol_count * sizeof(*m->functions));
	for (size_t i = 1; i < m->symbol_count; i++) {
		struct symbol *symbol = &m->symbols[i];
		Elf64_Sym raw;

		memcpy(&raw, table + i * sizeof(raw), sizeof(raw));
		symbol->name = string_at(m, header->sh_link, raw.st_name);
		if (raw.st_shndx == SHN_UNDEF)
			symbol->address = (m->section_count + i) << SLOT_BITS;
		else if (raw.st_shndx < m->section_count)
			symbol->address = ((uintptr_t)raw.st_shndx << SLOT_BITS) + raw.st_value;

		if (ELF64_ST_TYPE(raw.st_info) == STT_FUNC)
			m->functions[m->function_count++] = *symbol;
		if (!strcmp(symbol->name, "kobjrt_record_ops"))
			m->record_ops = (void *)symbol->address;
	}
	qsort(m->functions, m->function_count, sizeof(*m->functions), by_address);
}

/* Records hold whole pointers only, so the other kinds of relocation do not matter. */
static void relocate(struct module_file *m, Elf_Scn *scn, const GElf_Shdr *header, GElf_Word kind)
{
	const struct section *target;
	const char *table;

	if (header->sh_info >= m->section_count || !m->sections[header->sh_info].bytes)
		return;
	target = &m->sections[header->sh_info];
	table = contents(m, scn, header);
	for (size_t i = 0; !m->error && i < header->sh_size / sizeof(Elf64_Rela); i++) {
		uintptr_t address;
		Elf64_Rela raw;

		memcpy(&raw, table + i * sizeof(raw), sizeof(raw));
		if (ELF64_R_TYPE(raw.r_info) != kind)
			continue;
		if (ELF64_R_SYM(raw.r_info) >= m->symbol_count || target->size < sizeof(address) ||
		    raw.r_offset > target->size - sizeof(address)) {
			module_fail(m, DAMAGED "a relocation is out of range");
			return;
		}
		address = m->symbols[ELF64_R_SYM(raw.r_info)].address + raw.r_addend;
		memcpy(target->bytes + raw.r_offset, &address, sizeof(address));
	}
}

static void read_modinfo(struct module_file *m, const struct section *section)
{
	for (size_t at = 0; section->bytes && at < section->size;) {
		char *entry = section->bytes + at;

		at += strlen(entry) + 1;
		if (skip_prefix(&entry, "name="))
			m->name = entry;
	}
}

#define for_each_section(m, scn, header) \
	for (scn = NULL; !(m)->error && (scn = elf_nextscn((m)->elf, scn)) && \
			 gelf_getshdr(scn, header);)

/* Call module_close() whatever the outcome. */
void module_open(struct module_file *m, Elf *elf)
{
	const struct machine *machine;
	GElf_Shdr header;
	size_t names;
	Elf_Scn *scn;

	*m = (struct module_file){ .elf = elf };
	machine = check_header(m);
	if (m->error)
		return;
	if (!elf_rawfile(elf, &m->unread) || elf_getshdrstrndx(elf, &names) ||
	    elf_getshdrnum(elf, &m->section_count) || !m->section_count) {
		module_fail(m, DAMAGED "the table of sections is missing");
		return;
	}
	m->machine = machine->name;
	m->budget = BUDGET(m->unread);
	m->sections = zalloc(m->section_count * sizeof(*m->sections));

	for_each_section(m, scn, &header)
		if (header.sh_flags & SHF_ALLOC || header.sh_type == SHT_STRTAB)
			copy_section(m, scn, &header);
	for_each_section(m, scn, &header) {
		const char *name = string_at(m, names, header.sh_name);
		size_t index = elf_ndxscn(scn);

		if (header.sh_type == SHT_SYMTAB && !m->symbols) {
			read_symbols(m, scn, &header);
		} else if (!strcmp(name, ".modinfo")) {
			read_modinfo(m, &m->sections[index]);
		} else if (!strcmp(name, "__param")) {
			m->params = (void *)(index << SLOT_BITS);
			m->params_size = header.sh_size;
		}
	}
	if (!m->name)
		module_fail(m, "not a kernel module: an object file without a module's name");
	if (!m->symbols)
		module_fail(m, "stripped of its symbols, so no kernel can load it either");
	for_each_section(m, scn, &header)
		if (header.sh_type == SHT_RELA)
			relocate(m, scn, &header, machine->pointer_relocation);
}

void module_close(struct module_file *m)
{
	for (size_t i = 0; m->sections && i < m->section_count; i++)
		free(m->sections[i].bytes);
	free(m->sections);
	free(m->symbols);
	free(m->functions);
}

/* Where the @size bytes at @pointer are. NULL stands for zeroes. */
static const char *locate(struct module_file *m, const void *pointer, size_t size)
{
	size_t slot = (uintptr_t)pointer >> SLOT_BITS, offset = (uint32_t)(uintptr_t)pointer;

	if (!slot || slot >= m->section_count || offset + size > m->sections[slot].size)
		module_fail(m, DAMAGED "a record points outside the module");
	return m->error || !m->sections[slot].bytes ? NULL : m->sections[slot].bytes + offset;
}

bool module_read(struct module_file *m, void *to, const void *from, size_t size)
{
	const char *bytes = spend(m, size) ? locate(m, from, size) : NULL;

	if (bytes)
		memcpy(to, bytes, size);
	else
		memset(to, 0, size);
	return !m->error;
}

/* Never NULL. */
const char *module_string(struct module_file *m, const char *from)
{
	return spend_on(m, locate(m, from, 1) ?: "") ?: "";
}

/* The undefined symbol that @pointer is the address of, or NULL. */
const char *module_import(struct module_file *m, const void *pointer)
{
	size_t index = ((uintptr_t)pointer >> SLOT_BITS) - m->section_count;

	if (!index || index >= m->symbol_count || m->symbols[index].address != (uintptr_t)pointer)
		return NULL;
	return spend_on(m, m->symbols[index].name);
}

/* NULL if the symbol has been stripped. */
const char *module_function(struct module_file *m, const void *pointer)
{
	struct symbol key = { .address = (uintptr_t)pointer }, *found;

	found = bsearch(&key, m->functions, m->function_count, sizeof(key), by_address);
	return found ? spend_on(m, found->name) : module_import(m, pointer);
}
