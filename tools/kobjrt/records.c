// SPDX-License-Identifier: GPL-2.0-only
/* What a module file's records describe, found as kobjrt/loader/ finds it. */

#include <ctype.h>
#include <stdint.h>
#include <kobjrt/abi.h>

#include "module.h"

#define CLASS_SYMBOL "OBJC_CLASS_$_"

struct reader {
	struct module_file *file;
	json_t *module;
	json_t *protocol_names;		/* a set: each source file has its own copies */
	json_t *protocol_addresses;	/* one for each name */
};

/* A place in a list of methods, ivars or properties. */
struct cursor {
	uintptr_t next;
	struct list_header_t header;
};

static struct cursor start(struct module_file *m, const void *list)
{
	struct cursor cursor = { .next = (uintptr_t)list + sizeof(cursor.header) };

	if (list)
		fetch(m, &cursor.header, list);
	return cursor;
}

static bool advance(struct module_file *m, struct cursor *cursor, void *entry, size_t size)
{
	if (!cursor->header.count--)
		return false;
	if (cursor->header.entsize < size)
		module_fail(m, "damaged: the entries of a list are too small");
	cursor->next += cursor->header.entsize;
	return module_read(m, entry, (void *)(cursor->next - cursor->header.entsize), size);
}

/* The pointer at @index of the module's @array. */
static const void *pointer_at(struct module_file *m, uintptr_t array, size_t index)
{
	const void *pointer;

	fetch(m, &pointer, (void *)(array + index * sizeof(pointer)));
	return pointer;
}

static json_t *name_at(struct module_file *m, const char *pointer)
{
	return escaped(module_string(m, pointer), IN_NAMES);
}

/* Without the blanks that <kobjrt/encode.h> has to leave. */
static json_t *encoding_at(struct module_file *m, const char *pointer)
{
	const char *from = pointer ? module_string(m, pointer) : "";
	char *copy = zalloc(strlen(from) + 1), *to = copy;
	json_t *encoding;

	for (; *from; from++)
		if (!isspace((unsigned char)*from))
			*to++ = *from;
	encoding = escaped(copy, IN_TYPES);
	free(copy);
	return encoding;
}

static json_t *add_method(struct module_file *m, json_t *owner, const char *side,
			  const struct method_t *record)
{
	json_t *method = json_pack("{ss so so}", "side", side, "selector", name_at(m, record->name),
				   "types", encoding_at(m, record->types));

	if (record->imp)
		put(method, "function", escaped(module_function(m, record->imp) ?: "?", IN_NAMES));
	return append(owner, "methods", method);
}

static void add_methods(struct module_file *m, json_t *owner, const char *side,
			const struct method_list_t *list, bool optional)
{
	struct cursor cursor = start(m, list);
	struct method_t record;

	while (advance(m, &cursor, &record, sizeof(record))) {
		json_t *method = record.name ? add_method(m, owner, side, &record) : NULL;

		if (method && optional)
			put(method, "optional", json_true());
	}
}

static void add_ivar(struct module_file *m, json_t *owner, const struct ivar_t *record)
{
	u32 offset;

	/* If it is a long, this is its low half. */
	fetch(m, &offset, record->offset);
	append(owner, "ivars",
	       json_pack("{so sI sI so}", "name", name_at(m, record->name),
			 "offset", (json_int_t)offset, "size", (json_int_t)record->size,
			 "type", encoding_at(m, record->type)));
}

static void add_ivars(struct module_file *m, json_t *owner, const struct ivar_list_t *list)
{
	struct cursor cursor = start(m, list);
	struct ivar_t record;

	while (advance(m, &cursor, &record, sizeof(record)))
		if (record.name)
			add_ivar(m, owner, &record);
}

/* The set of the values that the items of @list have for @key. */
static json_t *set_of(json_t *list, const char *key)
{
	json_t *set = json_object(), *item;

	for_each(item, list)
		put(set, text_of(item, key), json_true());
	return set;
}

static bool lacks(struct module_file *m, json_t *set, const char *pointer)
{
	json_t *name = pointer ? name_at(m, pointer) : NULL;
	bool lacking = name && !json_object_get(set, json_string_value(name));

	json_decref(name);
	return lacking;
}

/* What kobjrt/loader/synthesis.c adds. @owner has only its written instance methods so far. */
static void synthesise(struct module_file *m, json_t *owner, const struct property_list_t *list)
{
	json_t *written = set_of(list_of(owner, "methods"), "selector");
	json_t *declared = set_of(json_object_get(owner, "ivars"), "name");
	struct cursor cursor = start(m, list);
	struct typed_property_t record;
	IMP destructor = NULL;

	while (cursor.header.entsize == sizeof(record) &&
	       advance(m, &cursor, &record, sizeof(record))) {
		struct kobjrt_synthesis synthesis;

		fetch(m, &synthesis, record.synthesis);
		if (json_object_get(owner, "ivars") && lacks(m, declared, synthesis.ivar.name))
			add_ivar(m, owner, &synthesis.ivar);
		for (size_t i = 0; i < ARRAY_SIZE(synthesis.accessors); i++)
			if (lacks(m, written, synthesis.accessors[i].name))
				add_method(m, owner, "-", &synthesis.accessors[i]);
		destructor = destructor ?: synthesis.destructor;
	}
	if (destructor)
		append(owner, "methods",
		       json_pack("{ss ss ss so}", "side", "-", "selector", ".cxx_destruct",
				 "types", "v@:", "function",
				 escaped(module_function(m, destructor) ?: "?", IN_NAMES)));
	json_decref(written);
	json_decref(declared);
}

static void add_properties(struct module_file *m, json_t *owner, const char *side,
			   const struct property_list_t *list)
{
	struct cursor cursor = start(m, list);
	struct property_t record;

	while (advance(m, &cursor, &record, sizeof(record)))
		append(owner, "properties",
		       json_pack("{ss so so}", "side", side, "name", name_at(m, record.name),
				 "attributes", encoding_at(m, record.attributes)));
}

/* Returns its name, and keeps the rest for later: protocols may inherit in circles. */
static json_t *note_protocol(struct reader *r, const struct protocol_t *pointer)
{
	struct protocol_t record;
	json_t *name;

	fetch(r->file, &record, pointer);
	name = name_at(r->file, record.name);
	if (!json_object_get(r->protocol_names, json_string_value(name))) {
		put(r->protocol_names, json_string_value(name), json_true());
		json_array_append_new(r->protocol_addresses, json_integer((uintptr_t)pointer));
	}
	return name;
}

static void add_adoptions(struct reader *r, json_t *owner, const struct protocol_list_t *list)
{
	uintptr_t entries = (uintptr_t)list + offsetof(struct protocol_list_t, entries);
	unsigned long count = 0;

	if (list)
		fetch(r->file, &count, list);
	for (size_t i = 0; i < count && !r->file->error; i++)
		append(owner, "protocols",
		       json_pack("{so}", "name",
				 note_protocol(r, pointer_at(r->file, entries, i))));
}

/* Add the lists that classes, categories and protocols all have. */
static json_t *add_owner(struct reader *r, const char *kind, json_t *owner)
{
	list_of(owner, "properties");
	list_of(owner, "protocols");
	list_of(owner, "methods");
	return append(r->module, kind, owner);
}

static void add_protocol(struct reader *r, const struct protocol_t *pointer)
{
	struct module_file *m = r->file;
	struct protocol_t record;
	json_t *protocol;

	fetch(m, &record, pointer);
	protocol = add_owner(r, "protocols", json_pack("{so}", "name", name_at(m, record.name)));
	add_adoptions(r, protocol, record.instance_protocols);
	add_methods(m, protocol, "-", record.instance_methods, false);
	add_methods(m, protocol, "-", record.optional_instance_methods, true);
	add_methods(m, protocol, "+", record.meta_methods, false);
	add_methods(m, protocol, "+", record.optional_meta_methods, true);
	add_properties(m, protocol, "-", record.instance_properties);
	add_properties(m, protocol, "+", record.meta_properties);
}

static void fetch_class(struct module_file *m, const void *pointer, struct objc_class *class,
			struct class_ro_t *ro)
{
	fetch(m, class, pointer);
	fetch(m, ro, class->bits);
}

static json_t *class_name(struct module_file *m, const void *pointer)
{
	char *symbol = (char *)module_import(m, pointer);
	struct objc_class class;
	struct class_ro_t ro;

	if (symbol && skip_prefix(&symbol, CLASS_SYMBOL))
		return escaped(symbol, IN_NAMES);
	fetch_class(m, pointer, &class, &ro);
	return name_at(m, ro.name);
}

static void add_class(struct reader *r, const void *pointer)
{
	struct module_file *m = r->file;
	struct objc_class record, meta_record;
	struct class_ro_t ro, meta;
	json_t *class;

	fetch_class(m, pointer, &record, &ro);
	fetch_class(m, (void *)record.obj.isa, &meta_record, &meta);
	class = json_pack("{so so* sO sI s[]}", "name", name_at(m, ro.name),
			  "superclass", record.superclass ? class_name(m, record.superclass) : NULL,
			  "module", json_object_get(r->module, "module"),
			  "size", (json_int_t)ro.instance_size, "ivars");
	add_owner(r, "classes", class);
	add_ivars(m, class, ro.ivars);
	add_adoptions(r, class, ro.protocols);
	add_methods(m, class, "-", ro.methods, false);
	synthesise(m, class, ro.properties);
	add_methods(m, class, "+", meta.methods, false);
	add_properties(m, class, "-", ro.properties);
	add_properties(m, class, "+", meta.properties);
}

static void add_category(struct reader *r, const void *pointer)
{
	struct module_file *m = r->file;
	struct category_t record;
	json_t *category;

	fetch(m, &record, pointer);
	category = json_pack("{so so}", "name", name_at(m, record.name),
			     "class", class_name(m, record.cls));
	add_owner(r, "categories", category);
	add_adoptions(r, category, record.instance_protocols);
	add_methods(m, category, "-", record.instance_methods, false);
	synthesise(m, category, record.instance_properties);
	add_methods(m, category, "+", record.meta_methods, false);
	add_properties(m, category, "-", record.instance_properties);
	add_properties(m, category, "+", record.meta_properties);
}

static void add_each(struct reader *r, const void *array,
		     void (*add)(struct reader *r, const void *pointer))
{
	const void *pointer;

	for (size_t i = 0; (pointer = pointer_at(r->file, (uintptr_t)array, i)); i++)
		add(r, pointer);
}

static void add_listed_protocol(struct reader *r, const void *pointer)
{
	json_decref(note_protocol(r, pointer));
}

static void add_records(struct reader *r)
{
	struct module_file *m = r->file;
	struct kernel_param param;
	json_t *address;
	size_t kind;

	for (size_t at = 0; m->record_ops && at < m->params_size && !m->error;
	     at += sizeof(param)) {
		fetch(m, &param, (void *)((uintptr_t)m->params + at));
		kind = ((uintptr_t)param.ops - (uintptr_t)m->record_ops) / sizeof(*param.ops);
		if (kind < KOBJRT_RECORD_KINDS && param.level != KOBJRT_ABI_VERSION) {
			module_fail(m, "built for another ABI version of kobjrt than this command");
			return;
		}
		switch (kind) {
		case KOBJRT_RECORD_CLASSES:
			add_each(r, param.arg, add_class);
			break;
		case KOBJRT_RECORD_CATEGORIES:
			add_each(r, param.arg, add_category);
			break;
		case KOBJRT_RECORD_PROTOCOL:
			add_listed_protocol(r, param.arg);
			break;
		case KOBJRT_RECORD_PROTOCOLS:
			add_each(r, param.arg, add_listed_protocol);
			break;
		}
	}
	/* The array grows as this goes. */
	for_each(address, r->protocol_addresses)
		add_protocol(r, (void *)(uintptr_t)json_integer_value(address));
}

/* Returns NULL with the reason in @error. */
json_t *describe_module(Elf *elf, const char **error)
{
	struct module_file file;
	struct reader r = {
		.file = &file, .protocol_names = json_object(), .protocol_addresses = json_array(),
	};

	module_open(&file, elf);
	if (!file.error) {
		r.module = json_pack("{so ss s[] s[] s[]}", "module", escaped(file.name, IN_NAMES),
				     "machine", file.machine, "classes", "categories", "protocols");
		add_records(&r);
		if (!json_array_size(list_of(r.module, "classes")) &&
		    !json_array_size(list_of(r.module, "categories")) &&
		    !json_array_size(list_of(r.module, "protocols")))
			module_fail(&file, "the module has no classes, categories or protocols");
	}
	*error = file.error;
	module_close(&file);
	json_decref(r.protocol_names);
	json_decref(r.protocol_addresses);
	if (!*error)
		return r.module;
	json_decref(r.module);
	return NULL;
}
