// SPDX-License-Identifier: GPL-2.0-only
/*
 * Invocations: reading, changing and repeating a message. One that is being
 * forwarded works on the sender's own frame, so it costs no memory.
 */

#include "dispatch/forward.h"
#include "dispatch/signature.h"
#include "lib/value.h"

static unsigned long *word_of(struct kobjrt_frame *frame, const struct kobjrt_value *arg)
{
	return (arg->on_stack ? frame->stack : frame->regs) + arg->word;
}

static void *argument_at(const struct kobjrt_invocation *invocation, unsigned int index)
{
	const struct kobjrt_value *arg = &invocation->signature->arguments[index];
	unsigned long *word = word_of(invocation->frame, arg);

	return arg->by_reference ? (void *)*word : word;
}

/*
 * The other side may rely on a small integer having been extended. A result in memory is in
 * the sender's variable, which may be smaller than a word.
 */
static __always_inline void store(void *to, const void *value, const struct kobjrt_type *type)
{
	unsigned long word = 0;

	if (!type->size || type->size > sizeof(word) || type->in_memory) {
		memmove(to, value, type->size);
		return;
	}
	kobjrt_copy_value(&word, value, type->size);
	if (type->kind == KOBJRT_TYPE_SIGNED)
		word = sign_extend64(word, type->size * BITS_PER_BYTE - 1);
	*(unsigned long *)to = word;
}

static bool is_object(const struct kobjrt_invocation *invocation, unsigned int index)
{
	return !index || invocation->signature->arguments[index].type.kind == KOBJRT_TYPE_OBJECT;
}

static int check_size(const struct kobjrt_value *value, const void *buffer, size_t size)
{
	if (buffer && size == value->type.size)
		return 0;
	pr_err_ratelimited("an invocation's value has %u bytes, not %zu\n",
			   value->type.size, buffer ? size : 0);
	return -EINVAL;
}

static int check_argument(const struct kobjrt_invocation *invocation, unsigned int index,
			  const void *buffer, size_t size)
{
	if (kobjrt_is_nil(invocation))
		return -EINVAL;
	if (index < invocation->signature->count)
		return check_size(&invocation->signature->arguments[index], buffer, size);
	pr_err_ratelimited("an invocation with %u arguments has none at index %u\n",
			   invocation->signature->count, index);
	return -ERANGE;
}

static int check_result(const struct kobjrt_invocation *invocation, const void *buffer,
			size_t size)
{
	if (kobjrt_is_nil(invocation))
		return -EINVAL;
	return check_size(&invocation->signature->result, buffer, size);
}

/**
 * kobjrt_invocation_argument() - find an argument of an invocation
 * @invocation: the invocation
 * @index: as for kobjrt_invocation_get_argument()
 *
 * Context: Any context.
 * Return: Where the argument is while @invocation lasts, or NULL if there is none.
 */
const void *kobjrt_invocation_argument(const struct kobjrt_invocation *invocation,
				       unsigned int index)
{
	if (kobjrt_is_nil(invocation) || index >= invocation->signature->count)
		return NULL;
	return argument_at(invocation, index);
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_argument);

/**
 * kobjrt_invocation_result() - find the result of an invocation
 * @invocation: the invocation
 *
 * Context: Any context.
 * Return: Where the result is while @invocation lasts.
 */
const void *kobjrt_invocation_result(const struct kobjrt_invocation *invocation)
{
	return kobjrt_is_nil(invocation) ? NULL :
	       kobjrt_frame_result(invocation->frame, invocation->signature);
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_result);

/**
 * kobjrt_invocation_get_argument() - read an argument of an invocation
 * @invocation: the invocation
 * @index: 0 for the target, 1 for the selector, 2 for the first of the others
 * @value: where to copy it
 * @size: the size of that, which must be the argument's
 *
 * Context: Any context.
 * Return: 0, -ERANGE for a bad @index or -EINVAL for a bad @size.
 */
int kobjrt_invocation_get_argument(const struct kobjrt_invocation *invocation,
				   unsigned int index, void *value, size_t size)
{
	int err = check_argument(invocation, index, value, size);

	if (!err)
		kobjrt_copy_value(value, argument_at(invocation, index), size);
	return err;
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_get_argument);

/**
 * kobjrt_invocation_set_argument() - change an argument of an invocation
 * @invocation: the invocation
 * @index: as for kobjrt_invocation_get_argument()
 * @value: what to copy there
 * @size: the size of that, which must be the argument's
 *
 * Context: Any context.
 * Return: 0, -ERANGE for a bad @index or -EINVAL for a bad @size.
 */
int kobjrt_invocation_set_argument(struct kobjrt_invocation *invocation,
				   unsigned int index, const void *value, size_t size)
{
	int err = check_argument(invocation, index, value, size);
	void *argument;
	id old = nil;

	if (err)
		return err;
	argument = argument_at(invocation, index);
	if (invocation->retains_arguments && is_object(invocation, index)) {
		old = *(id *)argument;
		objc_retain(*(id *)value);
	}
	store(argument, value, &invocation->signature->arguments[index].type);
	objc_release(old);
	return 0;
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_set_argument);

/**
 * kobjrt_invocation_get_result() - read the result of an invocation
 * @invocation: the invocation
 * @value: where to copy it
 * @size: the size of that, which must be the result's
 *
 * Context: Any context.
 * Return: 0, or -EINVAL for a bad @size.
 */
int kobjrt_invocation_get_result(const struct kobjrt_invocation *invocation,
				 void *value, size_t size)
{
	int err = check_result(invocation, value, size);

	if (!err)
		kobjrt_copy_value(value, kobjrt_invocation_result(invocation), size);
	return err;
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_get_result);

/**
 * kobjrt_invocation_set_result() - set what the sender will get
 * @invocation: the invocation
 * @value: the result
 * @size: the size of that, which must be the result's
 *
 * Context: Any context.
 * Return: 0, or -EINVAL for a bad @size.
 */
int kobjrt_invocation_set_result(struct kobjrt_invocation *invocation,
				 const void *value, size_t size)
{
	int err = check_result(invocation, value, size);

	if (!err)
		store(kobjrt_frame_result(invocation->frame, invocation->signature), value,
		      &invocation->signature->result.type);
	return err;
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_set_result);

/**
 * kobjrt_invocation_signature() - get the signature of an invocation
 * @invocation: the invocation
 *
 * Context: Any context.
 * Return: The signature.
 */
struct kobjrt_signature *kobjrt_invocation_signature(const struct kobjrt_invocation *invocation)
{
	return kobjrt_is_nil(invocation) ? NULL : invocation->signature;
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_signature);

/**
 * kobjrt_invocation_target() - get the receiver of an invocation
 * @invocation: the invocation
 *
 * Context: Any context.
 * Return: The receiver.
 */
id kobjrt_invocation_target(const struct kobjrt_invocation *invocation)
{
	return kobjrt_is_nil(invocation) ? nil : *(id *)argument_at(invocation, 0);
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_target);

/**
 * kobjrt_invocation_set_target() - change the receiver of an invocation
 * @invocation: the invocation
 * @target: the new receiver
 *
 * Context: Any context.
 */
void kobjrt_invocation_set_target(struct kobjrt_invocation *invocation, id target)
{
	kobjrt_invocation_set_argument(invocation, 0, &target, sizeof(target));
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_set_target);

/**
 * kobjrt_invocation_selector() - get the selector of an invocation
 * @invocation: the invocation
 *
 * Context: Any context.
 * Return: The selector.
 */
SEL kobjrt_invocation_selector(const struct kobjrt_invocation *invocation)
{
	return kobjrt_is_nil(invocation) ? NULL : *(SEL *)argument_at(invocation, 1);
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_selector);

/**
 * kobjrt_invocation_set_selector() - change the selector of an invocation
 * @invocation: the invocation
 * @sel: a selector with the same signature
 *
 * Context: Any context.
 */
void kobjrt_invocation_set_selector(struct kobjrt_invocation *invocation, SEL sel)
{
	kobjrt_invocation_set_argument(invocation, 1, &sel, sizeof(sel));
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_set_selector);

static size_t room_for(const struct kobjrt_value *value)
{
	return kobjrt_words(value) * sizeof(long);
}

/* Give @to, a copy of @from, arguments of its own in @memory. Returns what is left. */
void *kobjrt_frame_detach(struct kobjrt_frame *to, struct kobjrt_frame *from,
			  const struct kobjrt_signature *sig, void *memory)
{
	unsigned int i;

	to->stack = memory;
	if (!sig->memory_size)
		return memory;
	if (from)
		memcpy(to->stack, from->stack, sig->stack_size);
	memory += sig->stack_size;

	for (i = 2; i < sig->count; i++) {
		const struct kobjrt_value *arg = &sig->arguments[i];

		if (!arg->by_reference)
			continue;
		if (from)
			memcpy(memory, (void *)*word_of(from, arg), arg->type.size);
		*word_of(to, arg) = (unsigned long)memory;
		memory += room_for(arg);
	}
	return memory;
}

static void send_frame(struct kobjrt_invocation *invocation, struct kobjrt_frame *call)
{
	struct kobjrt_address *to = (void *)word_of(call, &invocation->signature->arguments[0]);
	const struct kobjrt_selector *typed = invocation->typed;
	IMP imp;

	imp = kobjrt_dispatch(call, typed && typed->sel == to->sel ? typed : NULL,
			      __kobjrt_class_of(to->receiver));
	if (imp)
		kobjrt_frame_call(call, imp, invocation->signature->stack_size);
	memcpy(invocation->frame->result, call->result, sizeof(call->result));
}

/* A method may write to its arguments, and the invocation may be used again. */
static noinline void send_frame_copy(struct kobjrt_invocation *invocation,
				     struct kobjrt_frame *call)
{
	unsigned long memory[KOBJRT_MAX_ARGUMENT_MEMORY / sizeof(long)];

	kobjrt_frame_detach(call, invocation->frame, invocation->signature, memory);
	send_frame(invocation, call);
}

static int check_method(const struct kobjrt_invocation *invocation, id target)
{
	SEL sel = kobjrt_invocation_selector(invocation);
	struct kobjrt_signature *sig = kobjrt_get_method_signature(__kobjrt_class_of(target), sel);

	if (sig ? kobjrt_signatures_agree(sig, invocation->signature) : !!kobjrt_selector_info(sel))
		return 0;
	pr_err_ratelimited(KOBJRT_METHOD_FMT " cannot take an invocation of \"%*pE\"\n",
			   KOBJRT_METHOD_ARGS(__kobjrt_class_of(target), sel),
			   KOBJRT_ESCAPED(invocation->signature->types));
	return -EINVAL;
}

/**
 * kobjrt_invocation_invoke() - send an invocation's message and store the result
 * @invocation: the invocation, whose arguments stay as they are
 * @target: the receiver, such as kobjrt_invocation_target()
 *
 * Context: Any context that the method allows.
 * Return: 0 if the message was sent; else the result is left alone, and this is
 * -ENODEV for a nil @target, or -EINVAL if its method has another signature.
 */
int kobjrt_invocation_invoke(struct kobjrt_invocation *invocation, id target)
{
	struct kobjrt_frame call;
	int err;

	if (kobjrt_is_nil(invocation) || kobjrt_is_nil(target))
		return -ENODEV;
	err = check_method(invocation, target);
	if (err)
		return err;

	call = *invocation->frame;
	*word_of(&call, &invocation->signature->arguments[0]) = (unsigned long)target;
	if (invocation->signature->memory_size)
		send_frame_copy(invocation, &call);
	else
		send_frame(invocation, &call);
	return 0;
}
EXPORT_SYMBOL_GPL(kobjrt_invocation_invoke);

/* How much memory kobjrt_invocation_init() needs after the struct. */
size_t kobjrt_invocation_extra_size(const struct kobjrt_signature *sig)
{
	return sizeof(struct kobjrt_frame) + sig->memory_size + room_for(&sig->result);
}

/* Set up an invocation as a copy of @model or, if that is NULL, one that is zeroed. */
void kobjrt_invocation_init(struct kobjrt_invocation *invocation, struct kobjrt_signature *sig,
			    const struct kobjrt_invocation *model)
{
	struct kobjrt_frame *frame = (void *)(invocation + 1);
	void *result;

	invocation->signature = sig;
	invocation->frame = frame;
	if (model)
		*frame = *model->frame;
	result = kobjrt_frame_detach(frame, model ? model->frame : NULL, sig, frame + 1);
	if (!kobjrt_is_large(&sig->result))
		return;
	frame->regs[KOBJRT_RESULT_REG] = (unsigned long)result;
	if (model)
		memcpy(result, kobjrt_frame_result(model->frame, sig), sig->result.type.size);
}

static __always_inline void change_count(id obj, bool retain)
{
	if (retain)
		objc_retain(obj);
	else
		objc_release(obj);
}

/* Take, or drop, a reference to the target and to each argument that is an object. */
void kobjrt_invocation_retain_arguments(struct kobjrt_invocation *invocation, bool retain)
{
	unsigned int i;

	if (invocation->retains_arguments == retain)
		return;
	invocation->retains_arguments = retain;
	change_count(*(id *)argument_at(invocation, 0), retain);
	for (i = 2; i < invocation->signature->count; i++)
		if (is_object(invocation, i))
			change_count(*(id *)argument_at(invocation, i), retain);
}
