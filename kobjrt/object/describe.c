// SPDX-License-Identifier: GPL-2.0-only
/*
 * Arguments and results as text. An encoding does not say that a pointer is good, or
 * that it is not __iomem, so few are followed and none so that it could fault.
 */

#include <linux/ctype.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>
#include <kobjrt/describe.h>
#include <kobjrt/keyvalue.h>
#include <kobjrt/label.h>

#define MAX_STRING 32

static void decode_integer(struct seq_buf *text, enum kobjrt_type_kind kind, const void *value,
			   size_t size)
{
	u64 number = 0;

	memcpy(&number, value, size);
	if (kind == KOBJRT_TYPE_BOOL)
		seq_buf_printf(text, number ? "true" : "false");
	else if (kind == KOBJRT_TYPE_SIGNED)
		seq_buf_printf(text, "%lld", sign_extend64(number, size * BITS_PER_BYTE - 1));
	else
		seq_buf_printf(text, number < 10 ? "%llu" : "%#llx", number);
}

static noinline void decode_string(struct seq_buf *text, const char *string)
{
	union kobjrt_datum value = { .pointer = (void *)string };
	char line[MAX_STRING + 1];
	ssize_t length;

	length = kobjrt_datum_format(line, sizeof(line), KOBJRT_TYPE_STRING, sizeof(string),
				     &value);
	if (length == -EFAULT) {
		seq_buf_printf(text, "%p", string);
		return;
	}
	/* These would look like the end of the string, the selector and the arguments. */
	seq_buf_printf(text, "\"");
	for (const char *c = line; *c; c++)
		seq_buf_printf(text, strchr("\"])", *c) ? "\\x%02x" : "%c", *c);
	seq_buf_printf(text, length < 0 ? "\"..." : "\"");
}

static void decode_object(struct seq_buf *text, const void *obj)
{
	Class cls;

	guard(rcu)();
	cls = kobjrt_peek_class(obj);
	if (class_isMetaClass(cls))
		seq_buf_printf(text, "%s", kobjrt_label_of_class(cls));
	else
		seq_buf_printf(text, "<%s %08x>", cls ? kobjrt_label_of_class(cls) : "?",
			       kobjrt_object_number(obj));
}

static const char *unqualified(const char *type)
{
	return type + strspn(type, "rnNoORVA");
}

/**
 * kobjrt_describe_value() - print an argument or a result
 * @text: where to append it
 * @kind: its kind, from its signature
 * @type: its encoding; if NULL, a string is printed like any pointer and is not read
 * @value: where it is
 * @size: its size
 *
 * Context: Any context.
 */
void kobjrt_describe_value(struct seq_buf *text, enum kobjrt_type_kind kind, const char *type,
			   const void *value, size_t size)
{
	const void *pointer;

	if (!text || !value)
		return;
	pointer = size == sizeof(pointer) ? *(const void *const *)value : NULL;
	if (kind == KOBJRT_TYPE_VOID)
		seq_buf_printf(text, "void");
	else if (kobjrt_kind_is_integer(kind) && size <= sizeof(u64))
		decode_integer(text, kind, value, size);
	else if (kind < KOBJRT_TYPE_OBJECT || kind > KOBJRT_TYPE_POINTER)
		seq_buf_printf(text, "{%zu bytes}", size);
	else if (kind == KOBJRT_TYPE_SELECTOR)
		seq_buf_printf(text, "@selector(%s)", kobjrt_label_of_selector((SEL)pointer));
	else if (!pointer)
		seq_buf_printf(text, kind <= KOBJRT_TYPE_CLASS ? "nil" : "NULL");
	else if (IS_ERR(pointer))
		seq_buf_printf(text, "%pe", pointer);
	else if (kind <= KOBJRT_TYPE_CLASS)
		decode_object(text, pointer);
	/* A plain "char *" may be a buffer for the method to fill. */
	else if (kind == KOBJRT_TYPE_STRING && type && *type == 'r')
		decode_string(text, pointer);
	else
		seq_buf_printf(text, "%p", pointer);
}
EXPORT_SYMBOL_GPL(kobjrt_describe_value);

/**
 * kobjrt_describe_arguments() - print the arguments of a send, with commas between
 * @text: where to append them
 * @send: the send; its receiver and its selector are left out
 *
 * Context: Any context.
 */
void kobjrt_describe_arguments(struct seq_buf *text, const struct kobjrt_invocation *send)
{
	struct kobjrt_signature *sig = kobjrt_invocation_signature(send);
	unsigned int count = kobjrt_signature_count(sig);

	for (unsigned int i = 2; text && i < count; i++) {
		if (i > 2)
			seq_buf_printf(text, ", ");
		kobjrt_describe_value(text, kobjrt_signature_argument_kind(sig, i),
				      kobjrt_signature_argument_type(sig, i),
				      kobjrt_invocation_argument(send, i),
				      kobjrt_signature_argument_size(sig, i));
	}
}
EXPORT_SYMBOL_GPL(kobjrt_describe_arguments);

/* A pointer to a number on the sender's stack is nearly always for a second result. */
static void decode_output(struct seq_buf *text, unsigned int place, const char *type,
			  const void *pointer)
{
	enum kobjrt_type_kind kind;
	size_t size;
	u64 number;

	type = unqualified(type) + 1;
	/* A lone letter, and not a struct with all its members. */
	if (!isalpha(*type) || type[1] || !in_task() || !object_is_on_stack(pointer))
		return;
	kind = kobjrt_encoding_kind(type);
	if (!kobjrt_kind_is_integer(kind) || kobjrt_encoding_layout(type, &size, NULL) ||
	    size > sizeof(number) || copy_from_kernel_nofault(&number, pointer, size))
		return;
	seq_buf_printf(text, ", *%u = ", place);
	decode_integer(text, kind, &number, size);
}

/**
 * kobjrt_describe_result() - print the result of a send, and the numbers that it stored
 * @text: where to append them
 * @send: the send
 * @flags: what kobjrt_selector_flags() says of it
 *
 * Context: Any context.
 */
void kobjrt_describe_result(struct seq_buf *text, const struct kobjrt_invocation *send, int flags)
{
	struct kobjrt_signature *sig = kobjrt_invocation_signature(send);
	const void *result = kobjrt_invocation_result(send);
	unsigned int count = kobjrt_signature_count(sig);

	if (!text || !result)
		return;
	if (flags > 0 && flags & KOBJRT_RETURNS_ERRNO && IS_ERR_VALUE((long)*(const int *)result)) {
		seq_buf_printf(text, "%pe", ERR_PTR(*(const int *)result));
		return;
	}
	kobjrt_describe_value(text, kobjrt_signature_result_kind(sig),
			      kobjrt_signature_result_type(sig), result,
			      kobjrt_signature_result_size(sig));
	for (unsigned int i = 2; i < count; i++)
		if (kobjrt_signature_argument_kind(sig, i) == KOBJRT_TYPE_POINTER)
			decode_output(text, i - 1, kobjrt_signature_argument_type(sig, i),
				      *(const void *const *)kobjrt_invocation_argument(send, i));
}
EXPORT_SYMBOL_GPL(kobjrt_describe_result);
