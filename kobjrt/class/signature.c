// SPDX-License-Identifier: GPL-2.0-only
/*
 * Method signatures, one for each encoding. They outlive the modules that bring
 * them, so a send can use one without holding on to anything. A resolver may
 * bring a new one from a hard interrupt, hence a tree and not a hash table.
 */

#include <linux/ctype.h>

#include "callconv.h"
#include "class/signature.h"
#include "lib/context.h"
#include "lib/memory.h"
#include "lib/name.h"

static struct latch_tree_root signatures;
static DEFINE_RAW_SPINLOCK(signatures_lock);

static struct kobjrt_signature *to_signature(struct latch_tree_node *node)
{
	return container_of(node, struct kobjrt_signature, node);
}

/* Stored encodings have no blanks, and those of @types do not count. */
static int compare(void *types, struct latch_tree_node *node)
{
	const char *a = types, *b = to_signature(node)->types;

	for (;; a++, b++) {
		while (isspace(*a))
			a++;
		if (*a != *b || !*a)
			return *a - *b;
	}
}

static bool less(struct latch_tree_node *a, struct latch_tree_node *b)
{
	return compare((void *)to_signature(a)->types, b) < 0;
}

static const struct latch_tree_ops tree_ops = { .less = less, .comp = compare };

static struct kobjrt_signature *find(const char *types)
{
	struct latch_tree_node *node;

	node = latch_tree_find((void *)types, &signatures, &tree_ops);
	return node ? to_signature(node) : NULL;
}

static void report(const char *text, const struct kobjrt_parser *parser)
{
	pr_err_ratelimited("type encoding \"%*pE\", at byte %u: %s\n",
			   KOBJRT_ESCAPED(text), parser->position, parser->error);
}

/* Parse the type of an ivar or a property. The log says what is wrong with it. */
int kobjrt_type_get(const char *text, struct kobjrt_type *type)
{
	struct kobjrt_parser parser;
	int err = kobjrt_parse_whole(&parser, text, type);

	if (err)
		report(text, &parser);
	return err;
}

/**
 * kobjrt_encoding_layout() - get the size and alignment of an encoded type
 * @type: the encoding of one type
 * @size: where to store its size in bytes, or 0 if it has none; may be NULL
 * @alignment: where to store its alignment in bytes; may be NULL
 *
 * Context: Any context.
 * Return: 0, or -EINVAL or -E2BIG with the cause in the log.
 */
int kobjrt_encoding_layout(const char *type, size_t *size, size_t *alignment)
{
	struct kobjrt_type parsed;
	int err = kobjrt_type_get(type ?: "", &parsed);

	if (!err && size)
		*size = parsed.size;
	if (!err && alignment)
		*alignment = parsed.align;
	return err;
}
EXPORT_SYMBOL_GPL(kobjrt_encoding_layout);

/**
 * kobjrt_encoding_kind() - get what kind of type an encoding stands for
 * @type: the encoding of one type
 *
 * Context: Any context.
 * Return: The kind; %KOBJRT_TYPE_OPAQUE, with the cause in the log, if it is malformed.
 */
enum kobjrt_type_kind kobjrt_encoding_kind(const char *type)
{
	struct kobjrt_type parsed;

	return kobjrt_type_get(type ?: "", &parsed) ? KOBJRT_TYPE_OPAQUE : parsed.kind;
}
EXPORT_SYMBOL_GPL(kobjrt_encoding_kind);

static const char *why_not_passable(const struct kobjrt_type *type, bool is_result)
{
	if (type->has_float)
		return "the kernel cannot pass floating point";
	if (!type->size && !(is_result && type->kind == KOBJRT_TYPE_VOID))
		return "a value has no size";
	if (type->size > KOBJRT_MAX_VALUE_SIZE || type->align > sizeof(long))
		return "a value is too large or over-aligned";
	return NULL;
}

static int parse_value(struct kobjrt_parser *parser, struct kobjrt_type *type,
		       bool is_result)
{
	int err = kobjrt_parse_type(parser, type);

	if (err)
		return err;
	if (type->kind == KOBJRT_TYPE_ARRAY && !is_result) {
		type->kind = KOBJRT_TYPE_POINTER;
		type->size = sizeof(void *);
		type->align = sizeof(void *);
		type->has_float = false;
	}
	/* Neither architecture spends more than two registers on one value. */
	type->in_memory = type->size > 2 * sizeof(long) ||
			  (KOBJRT_MISALIGNED_IN_MEMORY && type->in_memory);
	parser->error = why_not_passable(type, is_result);
	return parser->error ? -EINVAL : 0;
}

/* Check @types and count its arguments. With @sig, also store what they are. */
static int parse_values(struct kobjrt_parser *parser, const char *types,
			struct kobjrt_signature *sig)
{
	struct kobjrt_type type;
	int count, err;

	err = kobjrt_parse_start(parser, types) ?: parse_value(parser, &type, true);
	if (err)
		return err;
	if (sig)
		sig->result.type = type;

	for (count = 0; count < 2 || !kobjrt_parse_done(parser); count++) {
		if (count == KOBJRT_MAX_ARGUMENTS) {
			parser->error = "there are too many arguments";
			return -E2BIG;
		}
		err = parse_value(parser, &type, false);
		if (err)
			return err;
		if (count == 0 ? type.size != sizeof(id) || type.kind == KOBJRT_TYPE_STRUCT :
		    count == 1 && type.kind != KOBJRT_TYPE_SELECTOR) {
			parser->error = "the first arguments must be \"@:\"";
			return -EINVAL;
		}
		if (sig)
			sig->arguments[count].type = type;
	}
	return count;
}

/* Moving each type up by its number makes room for the NULs. The result is 0. */
static const char *piece(const struct kobjrt_signature *sig, unsigned int number)
{
	const struct kobjrt_value *value = number ? &sig->arguments[number - 1] : &sig->result;

	return sig->pieces + value->type.start + number;
}

static void complete_values(struct kobjrt_signature *sig)
{
	unsigned int i;

	kobjrt_place_arguments(sig);
	sig->memory_size = sig->stack_size;
	for (i = 0; i <= sig->count; i++) {
		const struct kobjrt_value *value = i ? &sig->arguments[i - 1] : &sig->result;

		memcpy((char *)piece(sig, i), sig->types + value->type.start, value->type.length);
		if (value->by_reference)
			sig->memory_size += kobjrt_words(value) * sizeof(long);
	}
}

static struct kobjrt_signature *create(struct kobjrt_parser *parser, const char *types)
{
	struct kobjrt_signature *sig;
	int count = parse_values(parser, types, NULL);
	char *copy;

	if (count < 0)
		return ERR_PTR(count);
	sig = kobjrt_zalloc(struct_size(sig, arguments, count) + 2 * (strlen(types) + 1) + count);
	if (!sig)
		return ERR_PTR(-ENOMEM);

	copy = (char *)&sig->arguments[count];
	sig->types = copy;
	sig->pieces = kobjrt_drop_blanks(copy, types) + 1;
	sig->obj.base.isa = (unsigned long)kobjrt_class(NSMethodSignature);
	refcount_set(&sig->obj.refs, REFCOUNT_SATURATED);
	sig->count = parse_values(parser, sig->types, sig);
	complete_values(sig);
	if (sig->memory_size > KOBJRT_MAX_ARGUMENT_MEMORY) {
		kobjrt_free(sig);
		parser->error = "the arguments take too much stack";
		return ERR_PTR(-E2BIG);
	}
	return sig;
}

/**
 * kobjrt_signature_get() - get the signature that a type encoding describes
 * @types: the encoding of a method, such as "i@:q"
 *
 * Context: Any context for an encoding that is known; else not NMI.
 * Return: The signature, which needs no releasing, or an ERR_PTR(): -ENOMEM, or
 * -EINVAL or -E2BIG with the cause in the log.
 */
struct kobjrt_signature *kobjrt_signature_get(const char *types)
{
	struct kobjrt_signature *sig, *known;
	struct kobjrt_parser parser;
	unsigned long flags;

	known = types ? find(types) : ERR_PTR(-EINVAL);
	if (known)
		return known;

	kobjrt_assert_not_nmi();
	sig = create(&parser, types);
	if (IS_ERR(sig)) {
		if (parser.error)
			report(types, &parser);
		return sig;
	}

	raw_spin_lock_irqsave(&signatures_lock, flags);
	known = find(types);
	if (!known)
		latch_tree_insert(&sig->node, &signatures, &tree_ops);
	raw_spin_unlock_irqrestore(&signatures_lock, flags);

	if (known)
		kobjrt_free(sig);
	return known ?: sig;
}
EXPORT_SYMBOL_GPL(kobjrt_signature_get);

/**
 * kobjrt_signature_count() - count the arguments of a signature
 * @sig: the signature
 *
 * Context: Any context.
 * Return: Their number, with the receiver and the selector.
 */
unsigned int kobjrt_signature_count(const struct kobjrt_signature *sig)
{
	return kobjrt_is_nil(sig) ? 0 : sig->count;
}
EXPORT_SYMBOL_GPL(kobjrt_signature_count);

/**
 * kobjrt_signature_argument_type() - get the type of an argument
 * @sig: the signature
 * @index: 0 for the receiver, 1 for the selector, 2 for the first of the others
 *
 * Context: Any context.
 * Return: Its encoding, or NULL if there is no such argument.
 */
const char *kobjrt_signature_argument_type(const struct kobjrt_signature *sig,
					   unsigned int index)
{
	return index < kobjrt_signature_count(sig) ? piece(sig, index + 1) : NULL;
}
EXPORT_SYMBOL_GPL(kobjrt_signature_argument_type);

/**
 * kobjrt_signature_argument_size() - get the size of an argument
 * @sig: the signature
 * @index: as for kobjrt_signature_argument_type()
 *
 * Context: Any context.
 * Return: Its size in bytes, or 0 if there is no such argument.
 */
size_t kobjrt_signature_argument_size(const struct kobjrt_signature *sig, unsigned int index)
{
	return index < kobjrt_signature_count(sig) ? sig->arguments[index].type.size : 0;
}
EXPORT_SYMBOL_GPL(kobjrt_signature_argument_size);

/**
 * kobjrt_signature_argument_kind() - get what kind of type an argument has
 * @sig: the signature
 * @index: as for kobjrt_signature_argument_type()
 *
 * Context: Any context.
 * Return: The kind, or %KOBJRT_TYPE_VOID if there is no such argument.
 */
enum kobjrt_type_kind kobjrt_signature_argument_kind(const struct kobjrt_signature *sig,
						     unsigned int index)
{
	return index < kobjrt_signature_count(sig) ? sig->arguments[index].type.kind :
						     KOBJRT_TYPE_VOID;
}
EXPORT_SYMBOL_GPL(kobjrt_signature_argument_kind);

/**
 * kobjrt_signature_result_kind() - get what kind of type the result has
 * @sig: the signature
 *
 * Context: Any context.
 * Return: The kind.
 */
enum kobjrt_type_kind kobjrt_signature_result_kind(const struct kobjrt_signature *sig)
{
	return kobjrt_is_nil(sig) ? KOBJRT_TYPE_VOID : sig->result.type.kind;
}
EXPORT_SYMBOL_GPL(kobjrt_signature_result_kind);

/**
 * kobjrt_signature_result_type() - get the type of the result
 * @sig: the signature
 *
 * Context: Any context.
 * Return: Its encoding.
 */
const char *kobjrt_signature_result_type(const struct kobjrt_signature *sig)
{
	return kobjrt_is_nil(sig) ? NULL : piece(sig, 0);
}
EXPORT_SYMBOL_GPL(kobjrt_signature_result_type);

/**
 * kobjrt_signature_result_size() - get the size of the result
 * @sig: the signature
 *
 * Context: Any context.
 * Return: Its size in bytes; 0 for void.
 */
size_t kobjrt_signature_result_size(const struct kobjrt_signature *sig)
{
	return kobjrt_is_nil(sig) ? 0 : sig->result.type.size;
}
EXPORT_SYMBOL_GPL(kobjrt_signature_result_size);

static bool values_agree(const struct kobjrt_value *a, const struct kobjrt_value *b)
{
	return a->type.size == b->type.size && kobjrt_is_large(a) == kobjrt_is_large(b) &&
	       kobjrt_type_is_address(&a->type) == kobjrt_type_is_address(&b->type);
}

/*
 * Whether a method of one signature can take a message of the other. C and
 * Objective-C spell the same type differently, so spelling cannot count.
 */
bool kobjrt_signatures_agree(const struct kobjrt_signature *a,
			     const struct kobjrt_signature *b)
{
	unsigned int i;

	if (a == b)
		return true;
	if (a->count != b->count || !values_agree(&a->result, &b->result))
		return false;
	for (i = 2; i < a->count; i++)
		if (!values_agree(&a->arguments[i], &b->arguments[i]))
			return false;
	return true;
}

void kobjrt_signature_exit(void)
{
	struct kobjrt_signature *sig, *next;

	rbtree_postorder_for_each_entry_safe(sig, next, &signatures.tree[0], node.node[0])
		kfree(sig);
}
