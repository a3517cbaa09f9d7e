// SPDX-License-Identifier: GPL-2.0-only
/*
 * Typed selector declarations. The compiler holds each file to the declaration
 * that it saw; this holds all loaded files to the same one. Unrelated classes
 * may use one name for different things, as they could with static functions.
 */

#include "callconv.h"
#include "class/declaration.h"
#include "class/method.h"

#define for_each_declaration(declaration, info)				\
	hlist_for_each_entry_rcu(declaration, &(info)->declarations, link, \
				 lockdep_is_held(&kobjrt_mutex))

/* A sender that takes an NSObject takes a proxy too. */
static bool applies_to(const struct kobjrt_selector *declaration, Class cls)
{
	return declaration->receiver == kobjrt_class(NSObject) ||
	       kobjrt_class_descends(cls, declaration->receiver);
}

/*
 * How typed code sends @sel to instances of @cls, or else to anything at all: the
 * class of a proxy says nothing of what it stands for. Under RCU.
 */
const struct kobjrt_selector *kobjrt_declaration_guess(Class cls, SEL sel)
{
	struct kobjrt_selector_info *info = kobjrt_selector_info(sel);
	struct kobjrt_selector *declaration, *any = NULL;

	if (!info)
		return NULL;
	for_each_declaration(declaration, info) {
		if (cls && applies_to(declaration, cls))
			return declaration;
		any = any ?: declaration;
	}
	return any;
}

/* How typed code sends @sel to instances of @cls, if any does. Under RCU. */
const struct kobjrt_selector *kobjrt_declaration_find(Class cls, SEL sel)
{
	const struct kobjrt_selector *declaration = kobjrt_declaration_guess(cls, sel);

	return declaration && applies_to(declaration, cls) ? declaration : NULL;
}

/* Whether all typed senders to @cls have the flags and the default of @model. Under RCU. */
bool kobjrt_declaration_is_only_kind(const struct kobjrt_selector *model, Class cls)
{
	struct kobjrt_selector *other;

	for_each_declaration(other, kobjrt_selector_info(model->sel))
		if (applies_to(other, cls) &&
		    (other->flags != model->flags || other->signature != model->signature ||
		     memcmp(other->unhandled, model->unhandled,
			    model->signature->result.type.size)))
			return false;
	return true;
}

/**
 * kobjrt_selector_flags() - tell how typed code sends a selector to a class's instances
 * @cls: the class
 * @sel: the selector
 *
 * Context: Any context.
 * Return: The flags of the declaration, with %KOBJRT_RETURNS_ERRNO or
 * %KOBJRT_RETURNS_POINTER; -ENOENT if no loaded module has such a declaration.
 */
int kobjrt_selector_flags(Class cls, SEL sel)
{
	const struct kobjrt_selector *declaration;

	if (!kobjrt_class_is_loaded(cls))
		return -ENOENT;
	guard(rcu)();
	declaration = kobjrt_declaration_find(cls, sel);
	return declaration ? declaration->flags : -ENOENT;
}
EXPORT_SYMBOL_GPL(kobjrt_selector_flags);

/* The variable arguments are the numbers from 1, with at least two of them on the stack. */
static noinline bool is_passed_in_memory(const struct kobjrt_selector *declaration,
					 unsigned int index, ...)
{
	va_list args;
	long next;

	va_start(args, index);
	declaration->skip_value(index, &args);
	next = va_arg(args, long);
	va_end(args);
	return next == 1;
}

/* Turn "{?=" into "{!=" for each small struct that the module's compiler passes in memory. */
static void mark_memory_structs(const struct kobjrt_selector *declaration)
{
	/* Methods, protocols and mocks all point to this array in the module's data. */
	char *type = (char *)declaration->types;

	for (unsigned int index = 0; *type; index++) {
		if (is_passed_in_memory(declaration, index, 1L, 2L, 3L, 4L, 5L, 6L))
			type[1] = '!';
		type += __KOBJRT_ENCODING_SIZE + (index ? 0 : strlen("@:"));
	}
}

/* Make the sender work. */
int kobjrt_declaration_prepare(struct kobjrt_selector *declaration)
{
	struct kobjrt_selector_info *info = kobjrt_selector_get(declaration->name);

	if (IS_ERR(info))
		return PTR_ERR(info);
	declaration->sel = info->sel;
	if (KOBJRT_MISALIGNED_IN_MEMORY && declaration->skip_value)
		mark_memory_structs(declaration);
	declaration->signature = kobjrt_signature_get(declaration->types);
	return PTR_ERR_OR_ZERO(declaration->signature);
}

static bool conflict(const struct kobjrt_selector *a, const struct kobjrt_selector *b)
{
	if (!applies_to(a, b->receiver) && !applies_to(b, a->receiver))
		return false;
	return a->signature != b->signature || strcmp(a->prototype, b->prototype) ||
	       (a->flags ^ b->flags) & KOBJRT_RETURNS_ERRNO;
}

/* Once the module's classes are loaded. */
int kobjrt_declaration_add(struct kobjrt_selector *declaration, struct kobjrt_image *image)
{
	struct kobjrt_selector_info *info = kobjrt_selector_info(declaration->sel);
	Class cls = declaration->receiver;
	struct kobjrt_selector *other;
	Method method;

	lockdep_assert_held(&kobjrt_mutex);

	if (!kobjrt_class_is_loaded(cls)) {
		pr_err("%s: class %s is missing from KOBJRT_MODULE_CLASSES()\n",
		       kobjrt_image_name(image), kobjrt_class_label(cls));
		return -ENOENT;
	}

	for_each_declaration(other, info) {
		if (!conflict(declaration, other))
			continue;
		pr_err("%s: " KOBJRT_METHOD_FMT " has the signature %s, but %s declares it as %s\n",
		       kobjrt_image_name(image), KOBJRT_METHOD_ARGS(cls, info->sel),
		       declaration->prototype, other->record->mod->name, other->prototype);
		return -EINVAL;
	}

	method = kobjrt_method_find(cls, info->sel);
	if (method && !kobjrt_signatures_agree(READ_ONCE(method->signature),
					       declaration->signature)) {
		pr_err("%s: " KOBJRT_METHOD_FMT
		       " has the signature %s, but the method has \"%*pE\"\n",
		       kobjrt_image_name(image), KOBJRT_METHOD_ARGS(cls, info->sel),
		       declaration->prototype, KOBJRT_ESCAPED(method_getTypeEncoding(method)));
		return -EINVAL;
	}

	hlist_add_head_rcu(&declaration->link, &info->declarations);
	return 0;
}

/* Readers may have it until a grace period has passed. */
void kobjrt_declaration_remove(struct kobjrt_selector *declaration)
{
	lockdep_assert_held(&kobjrt_mutex);

	hlist_del_init_rcu(&declaration->link);
}
