// SPDX-License-Identifier: GPL-2.0-only
/* The groups of fields that several views have. */

#include <kobjrt/label.h>

#include "debugfs/view.h"
#include "lib/symbol.h"
#include "object/object.h"

/* For a client's text that has no label yet. */
void kobjrt_show_text(struct seq_file *m, const char *key, const char *text)
{
	seq_printf(m, " %s=", key);
	kobjrt_show_escaped(m, text);
}

void kobjrt_show_object(struct seq_file *m, id obj)
{
	char label[KOBJRT_OBJECT_LABEL_SIZE];

	kobjrt_label_of_address(obj, label);
	seq_printf(m, " object=%s", label);
}

void kobjrt_show_class_and_side(struct seq_file *m, Class cls)
{
	seq_printf(m, " class=%s side=%c", kobjrt_class_label(cls), kobjrt_side(cls));
}

/* This ends the line. */
static void show_code(struct seq_file *m, struct kobjrt_image *image, const void *function)
{
	seq_printf(m, " module=%s function=", kobjrt_image_name(image));
	kobjrt_show_symbol(m, function, false);
	seq_putc(m, '\n');
}

/* NULL if @method was added at run time. */
static struct kobjrt_method_list *list_of(Method method)
{
	struct kobjrt_method_lists *lists = lists_of(kobjrt_rw(method->cls));

	for (u32 i = 0; lists && i < lists->count; i++)
		if (list_find(lists->lists[i], method->sel) == method)
			return lists->lists[i];
	return NULL;
}

/* What is behind @gate, or with none the IMP of @method itself. */
void kobjrt_show_implementation(struct seq_file *m, Method method, struct kobjrt_gate *gate)
{
	struct kobjrt_method_list *list = list_of(method);
	const char *origin = !list ? "added" : list->category ? "category" : "class";
	IMP imp = READ_ONCE(method->imp);

	seq_printf(m, " origin=%s", gate && (imp || READ_ONCE(gate->below)) ? "swizzle" : origin);
	if (list && list->category)
		kobjrt_show_text(m, "category", list->category);
	if (gate)
		show_code(m, gate->code.image, gate->code.imp);
	else
		show_code(m, kobjrt_image_at(imp) ?: kobjrt_pair(method->cls)->image, imp);
}

void kobjrt_show_hook(struct seq_file *m, const struct kobjrt_hook *hook)
{
	static const char *const priorities[] = {
		"replaces", "wraps", "guards", "watches", "outermost",
	};
	const struct kobjrt_hook_spec *spec = &hook->spec;

	BUILD_BUG_ON(ARRAY_SIZE(priorities) != KOBJRT_HOOK_OUTERMOST - KOBJRT_HOOK_REPLACES + 1);
	seq_printf(m, "hook number=%llu on=%s", kobjrt_hook_number(hook), kobjrt_hook_scope(hook));
	if (spec->object)
		kobjrt_show_object(m, spec->object);
	if (spec->cls)
		kobjrt_show_class_and_side(m, spec->cls);
	if (spec->sel)
		seq_printf(m, " selector=%s", kobjrt_selector_label(spec->sel));
	seq_printf(m, " priority=%s%s", priorities[spec->priority - KOBJRT_HOOK_REPLACES],
		   spec->wants ? " filtered=yes" : "");
	show_code(m, hook->image, spec->handler);
}
