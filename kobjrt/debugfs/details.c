// SPDX-License-Identifier: GPL-2.0-only
/* The file "details": all that a class consists of. */

#include "class/ivar.h"
#include "class/property.h"
#include "class/protocol.h"
#include "debugfs/view.h"

static void show_class(struct seq_file *m, struct kobjrt_class_pair *pair)
{
	static const char *const states[] = {
		[KOBJRT_CLASS_UNREGISTERED] = "unregistered",
		[KOBJRT_CLASS_REGISTERED] = "registered",
		[KOBJRT_CLASS_DISPOSED] = "disposed",
	};

	seq_printf(m, "%s class", pair->name.label);
	if (pair->depth)
		seq_printf(m, " superclass=%s", kobjrt_class_label(pair->rw.cls->superclass));
	seq_printf(m, " module=%s size=%u depth=%u state=%s\n", kobjrt_image_name(pair->image),
		   pair->rw.ro->instance_size, pair->depth, states[pair->state]);
}

static size_t cache_bytes(struct class_rw_t *rw)
{
	u32 capacity = kobjrt_cache_capacity(&rw->cls->cache);

	/* The empty cache, the only one of its size, is shared. */
	return capacity > 1 ? capacity * sizeof(struct bucket_t) : 0;
}

static size_t method_bytes(struct class_rw_t *rw)
{
	struct kobjrt_method_lists *lists = lists_of(rw);
	size_t bytes = lists ? struct_size(lists, lists, lists->count) : 0;
	struct kobjrt_added_method *added;

	for (u32 i = 0; lists && i < lists->count; i++)
		bytes += struct_size(lists->lists[i], methods, lists->lists[i]->count);
	/* Pairs with the release in insert_added(). */
	for (added = smp_load_acquire(&rw->last_added_method); added; added = added->previous)
		bytes += sizeof(*added);
	return bytes;
}

static size_t member_bytes(struct class_rw_t *rw)
{
	struct kobjrt_member *member;
	size_t bytes = 0;

	hlist_for_each_entry(member, &rw->members, link) {
		Ivar ivar = member->id.kind == KOBJRT_MEMBER_IVAR ? member->value : NULL;

		bytes += ivar ? struct_size(ivar, type, strlen(ivar->type) + 1) : sizeof(*member);
	}
	return bytes;
}

static void show_memory(struct seq_file *m, struct kobjrt_class_pair *pair)
{
	size_t caches = cache_bytes(&pair->rw) + cache_bytes(&pair->meta_rw);
	size_t rest = sizeof(*pair) + (pair->depth + 1) * sizeof(Class) +
		      strlen(pair->name.text) + 1 +
		      num_possible_cpus() * sizeof(struct kobjrt_census) +
		      method_bytes(&pair->rw) + method_bytes(&pair->meta_rw) +
		      member_bytes(&pair->rw) + member_bytes(&pair->meta_rw);
	long instances = kobjrt_class_instances(pair);
	struct class_rw_t *shadow;

	if (pair->records)
		rest += 2 * (sizeof(struct objc_class) + sizeof(struct class_ro_t));
	kobjrt_for_each_shadow(shadow, pair) {
		caches += cache_bytes(shadow);
		rest += sizeof(struct objc_class) + sizeof(*shadow) + sizeof(struct kobjrt_shadows);
	}
	seq_printf(m, "%s memory instances=%ld instance_bytes=%ld runtime_bytes=%zu cache_bytes=%zu\n",
		   pair->name.label, instances, instances * pair->rw.ro->instance_size,
		   rest + caches, caches);
}

static void show_ivars(struct seq_file *m, struct class_rw_t *rw)
{
	struct kobjrt_member *member;

	kobjrt_for_each_member_in_order(member, &rw->members, KOBJRT_MEMBER_IVAR) {
		Ivar ivar = member->value;

		seq_printf(m, "%s ivar name=%s offset=%u size=%u", rw->pair->name.label,
			   kobjrt_selector_label((SEL)member->id.key), ivar->offset, ivar->size);
		kobjrt_show_text(m, "type", ivar->type);
		seq_putc(m, '\n');
	}
}

static void end_with_module(struct seq_file *m, struct class_rw_t *rw, struct kobjrt_member *member)
{
	seq_printf(m, " module=%s\n", kobjrt_image_name(member->guest ?: rw->pair->image));
}

static void show_properties(struct seq_file *m, struct class_rw_t *rw)
{
	struct kobjrt_member *member;

	kobjrt_for_each_member_in_order(member, &rw->members, KOBJRT_MEMBER_PROPERTY) {
		objc_property_t property = member->value;

		seq_printf(m, "%s property side=%c name=%s", rw->pair->name.label,
			   kobjrt_side(rw->cls), kobjrt_selector_label(property->key));
		kobjrt_show_text(m, "attributes", property->attributes);
		end_with_module(m, rw, member);
	}
}

static void show_protocols(struct seq_file *m, struct class_rw_t *rw)
{
	struct kobjrt_member *member;

	kobjrt_for_each_member_in_order(member, &rw->members, KOBJRT_MEMBER_ADOPTED) {
		seq_printf(m, "%s protocol name=%s", rw->pair->name.label,
			   kobjrt_protocol_label(member->value));
		end_with_module(m, rw, member);
	}
}

static void show_categories(struct seq_file *m, struct class_rw_t *rw)
{
	struct kobjrt_member *member;

	kobjrt_for_each_member_in_order(member, &rw->members, KOBJRT_MEMBER_CATEGORY) {
		const struct category_t *category = member->value;

		seq_printf(m, "%s category", rw->pair->name.label);
		kobjrt_show_text(m, "name", category->name);
		end_with_module(m, rw, member);
	}
}

static void show_methods(struct seq_file *m, struct class_rw_t *rw)
{
	Method method;

	kobjrt_for_each_method(method, rw->cls) {
		if (seq_has_overflowed(m))
			break;
		if (kobjrt_method_is_vacant(method))
			continue;
		seq_printf(m, "%s method side=%c selector=%s", rw->pair->name.label,
			   kobjrt_side(rw->cls), kobjrt_selector_label(method->sel));
		kobjrt_show_text(m, "types", READ_ONCE(method->signature)->types);
		seq_puts(m, kobjrt_method_own(rw->cls, method->sel) == method ?
			    " state=runs" : " state=overridden");
		kobjrt_show_implementation(m, method, rcu_dereference(method->gate));
	}
}

static void show_hooks(struct seq_file *m, struct kobjrt_class_pair *pair,
		       struct kobjrt_hook_set *set)
{
	struct kobjrt_hook *hook;

	if (!set || seq_has_overflowed(m))
		return;
	kobjrt_for_each_hook(hook, set) {
		seq_printf(m, "%s ", pair->name.label);
		kobjrt_show_hook(m, hook);
	}
}

static void show_details(struct seq_file *m, struct kobjrt_class_pair *pair)
{
	struct class_rw_t *shadow;

	show_class(m, pair);
	show_memory(m, pair);
	show_ivars(m, &pair->rw);
	show_properties(m, &pair->rw);
	show_properties(m, &pair->meta_rw);
	show_protocols(m, &pair->rw);
	show_categories(m, &pair->rw);
	show_methods(m, &pair->rw);
	show_methods(m, &pair->meta_rw);
	show_hooks(m, pair, pair->rw.hooks);
	show_hooks(m, pair, pair->meta_rw.hooks);
	kobjrt_for_each_shadow(shadow, pair)
		show_hooks(m, pair, shadow->hooks);
	show_hooks(m, pair, &kobjrt_global_hooks);
}

const struct kobjrt_view kobjrt_details_view = { "details", show_details };
