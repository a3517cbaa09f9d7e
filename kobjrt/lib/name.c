// SPDX-License-Identifier: GPL-2.0-only
/* Tables of names, for selectors and classes. */

#include <linux/hash.h>
#include <linux/rhashtable.h>
#include <linux/seq_file.h>
#include <linux/string_helpers.h>
#include <linux/stringhash.h>
#include <linux/swab.h>
#include <kobjrt/runtime.h>

#include "lib/name.h"

#define LABEL_FLAGS	(ESCAPE_HEX | ESCAPE_NAP | ESCAPE_APPEND)
#define LABEL_ESCAPES	" \"\\"

/* The table uses the low bits, and only the high ones depend on every character. */
static u32 hash_name(const void *name, u32 len, u32 seed)
{
	const struct kobjrt_name *key = name;

	return swab32(hash_32(hashlen_hash(key->hashlen) ^ seed, 32));
}

/* With the length known, this can go a word at a time. */
static int compare_name(struct rhashtable_compare_arg *arg, const void *entry)
{
	const struct kobjrt_name *key = arg->key, *name = entry;

	return key->hashlen != name->hashlen ||
	       memcmp(key->text, name->text, hashlen_len(key->hashlen));
}

const struct rhashtable_params kobjrt_name_params = {
	.head_offset = offsetof(struct kobjrt_name, node),
	.key_len = sizeof(struct kobjrt_name),
	.hashfn = hash_name,
	.obj_hashfn = hash_name,
	.obj_cmpfn = compare_name,
	.automatic_shrinking = true,
};

/* As string_escape_str(): the result has no NUL, and may not have fitted. */
size_t kobjrt_escape(const char *text, char *label, size_t size)
{
	return string_escape_str(text, label, size, LABEL_FLAGS, LABEL_ESCAPES);
}

void kobjrt_show_escaped(struct seq_file *m, const char *text)
{
	seq_escape_str(m, text, LABEL_FLAGS, LABEL_ESCAPES);
}

/* @what says what @text names, for the log. */
int kobjrt_name_check(const char *text, const char *what)
{
	size_t length = strnlen(text, KOBJRT_MAX_NAME + 1);

	if (!length || length > KOBJRT_MAX_NAME) {
		pr_err_ratelimited("the name of %s \"%*pE\" is not 1 to %d bytes long\n",
				   what, KOBJRT_ESCAPED(text), KOBJRT_MAX_NAME);
		return length ? -ENAMETOOLONG : -EINVAL;
	}
	return 0;
}

/* Check @text, and copy it into @name. */
int kobjrt_name_init(struct kobjrt_name *name, const char *text, const char *what)
{
	int err = kobjrt_name_check(text, what);
	size_t length, label_size;
	char *copy;

	if (err)
		return err;

	length = strlen(text);
	label_size = kobjrt_escape(text, NULL, 0);
	label_size = label_size == length ? 0 : label_size + 1;
	copy = kzalloc(length + 1 + label_size, GFP_KERNEL);
	if (!copy)
		return -ENOMEM;

	name->text = memcpy(copy, text, length);
	name->label = label_size ? copy + length + 1 : copy;
	kobjrt_escape(text, copy + length + 1, label_size);
	return 0;
}

void kobjrt_name_free(struct kobjrt_name *name)
{
	kfree(name->text);
}

int kobjrt_name_insert(struct rhashtable *table, struct kobjrt_name *name)
{
	name->hashlen = hashlen_string(NULL, name->text);
	return rhashtable_lookup_insert_key(table, name, &name->node, kobjrt_name_params);
}

void kobjrt_name_remove(struct rhashtable *table, struct kobjrt_name *name)
{
	rhashtable_remove_fast(table, &name->node, kobjrt_name_params);
}

/* The caller keeps the result alive: by RCU, or by excluding its removal. */
struct kobjrt_name *kobjrt_name_find(struct rhashtable *table, const char *text)
{
	struct kobjrt_name key = { .text = text, .hashlen = hashlen_string(NULL, text) };

	return rhashtable_lookup_fast(table, &key, kobjrt_name_params);
}

static int compare_address(struct rhashtable_compare_arg *arg, const void *entry)
{
	return ((const struct kobjrt_name *)arg->key)->text != entry;
}

/* Whether @name is in @table, without following that pointer. Under RCU. */
bool kobjrt_name_is_in(struct rhashtable *table, const struct kobjrt_name *name, u64 hashlen)
{
	struct kobjrt_name key = { .text = (const void *)name, .hashlen = hashlen };
	struct rhashtable_params params = kobjrt_name_params;

	params.obj_cmpfn = compare_address;
	return rhashtable_lookup(table, &key, params);
}
