// SPDX-License-Identifier: GPL-2.0-only
/* Building the interceptor chains of a cache, in its worker; see class/chain.h. */

#include "class/declaration.h"
#include "class/gate.h"
#include "class/shadow.h"
#include "dispatch/forward.h"
#include "dispatch/intercept.h"

static bool is_in_registers(const struct kobjrt_signature *sig)
{
	return !sig->stack_size && !sig->memory_size && !kobjrt_is_large(&sig->result);
}

/* Returns false if sends of @route->sel cannot have a chain. Under RCU. */
static bool find_method(struct kobjrt_route *route, struct kobjrt_code *code)
{
	/* Once its object has died, nothing keeps a shadow's superclass. */
	if (kobjrt_is_shadow(route->cls) &&
	    hlist_unhashed_lockless(&kobjrt_rw(route->cls)->sibling))
		return false;
	route->real = kobjrt_unshadowed(route->cls);
	route->method = kobjrt_method_find(route->cls, route->sel);
	if (!route->method)
		return false;
	route->signature = READ_ONCE(route->method->signature);
	*code = kobjrt_method_code(route->method);
	return code->imp && code->imp != _objc_msgForward && code->imp != _objc_msgForward_stret &&
	       is_in_registers(route->signature);
}

/* Returns a negative number if there can be no chain. */
static int count_hooks(Class cls, SEL sel)
{
	struct kobjrt_route route = { .sel = sel, .cls = cls };
	struct kobjrt_hook *hook;
	struct kobjrt_code code;
	int count = 0;

	guard(rcu)();
	if (!find_method(&route, &code))
		return -1;
	kobjrt_for_each_hook_of_send(hook, &route)
		count++;
	return count;
}

static void append_link(struct kobjrt_chain *chain, const struct kobjrt_link *model)
{
	for (int i = 0; i < KOBJRT_LINK_STRIDE; i++) {
		struct kobjrt_link *link = &chain->links[chain->link_count++];

		*link = *model;
		link->chain = chain;
		link->is_raw = i;
		link->context = model->hook ? (void *)link : (void *)chain->route.sel;
	}
}

static enum kobjrt_link_kind get_link_kind(const struct kobjrt_chain *chain,
					   const struct kobjrt_hook_spec *spec)
{
	unsigned int count = chain->link_count;

	if (spec->priority == KOBJRT_HOOK_OUTERMOST)
		return KOBJRT_LINK_REVOCATION;
	if (!spec->function || spec->wants)
		return KOBJRT_LINK_HANDLER;
	if (!count || chain->links[count - 1].kind == KOBJRT_LINK_REVOCATION)
		return KOBJRT_LINK_FIRST_HOOK;
	return KOBJRT_LINK_HOOK;
}

/* Returns false if one result will not do for all typed senders. Under RCU. */
static bool set_unhandled_results(struct kobjrt_chain *chain)
{
	const struct kobjrt_route *route = &chain->route;
	const struct kobjrt_selector *declared = kobjrt_declaration_find(route->cls, route->sel);
	struct objc_object receiver = { (unsigned long)route->cls };
	struct kobjrt_frame frame = {
		.regs = { (unsigned long)&receiver, (unsigned long)route->sel },
	};

	/* A method is checked only against the declarations that its own class had by then. */
	if (declared && (!kobjrt_signatures_agree(declared->signature, route->signature) ||
			 !kobjrt_declaration_is_only_kind(declared, route->cls)))
		return false;
	for (int is_raw = 0; is_raw < KOBJRT_LINK_STRIDE; is_raw++) {
		kobjrt_frame_set_unhandled(&frame, is_raw ? NULL : declared, route->signature);
		memcpy(chain->unhandled[is_raw], frame.result, sizeof(frame.result));
	}
	if (declared)
		chain->declaration = (struct kobjrt_selector){
			.sel = route->sel,
			.signature = declared->signature,
			.unhandled = chain->unhandled[0],
			.flags = declared->flags,
		};
	return true;
}

/* Returns false if no chain is needed, or if the hooks have outgrown @max_hooks. */
static bool fill_chain(struct kobjrt_chain *chain, int max_hooks)
{
	struct kobjrt_hook *hook;
	struct kobjrt_code code;
	int count = 0;

	guard(rcu)();
	if (!find_method(&chain->route, &code) || !set_unhandled_results(chain))
		return false;

	kobjrt_for_each_hook_of_send(hook, &chain->route) {
		if (++count > max_hooks)
			continue;
		kobjrt_hook_get(hook);
		append_link(chain, &(struct kobjrt_link){
			.kind = get_link_kind(chain, &hook->spec),
			.function = hook->spec.function,
			.data = hook->spec.data,
			.hook = hook,
		});
	}
	append_link(chain, &(struct kobjrt_link){
		.kind = code.image ? KOBJRT_LINK_COUNTED_METHOD : KOBJRT_LINK_METHOD,
		.function = code.imp,
		.data = code.image ? (__force void *)code.image->calls : NULL,
	});
	chain->imp = code.image ? kobjrt_stub_gated : code.imp;
	return count <= max_hooks && (count || code.image);
}

/* A send works without a chain, so every failure is silent. */
static void build_chain(struct class_rw_t *rw, SEL sel)
{
	u32 generation = kobjrt_cache_generation(&rw->cache);
	int hook_count = count_hooks(rw->cls, sel);
	struct kobjrt_chain *chain;

	if (hook_count < 0)
		return;
	chain = kzalloc(struct_size(chain, links, (hook_count + 1) * KOBJRT_LINK_STRIDE),
			GFP_KERNEL | __GFP_NOWARN);
	if (!chain)
		return;
	atomic_set(&chain->refs, 1);
	chain->route = (struct kobjrt_route){ .sel = sel, .cls = rw->cls };
	if (!fill_chain(chain, hook_count) ||
	    !kobjrt_cache_fill_chain(&rw->cache, sel, chain, generation))
		kobjrt_chain_free(chain);
}

/* Give a chain to each selector of @writer's cache that is gated or hooked. */
void kobjrt_chains_build(struct kobjrt_cache_writer *writer)
{
	struct class_rw_t *rw = container_of(writer, struct class_rw_t, cache);

	for (u32 index = 0; index < kobjrt_cache_capacity(writer->cache); index++) {
		SEL sel = kobjrt_cache_get_unchained(writer, index);

		if (sel)
			build_chain(rw, sel);
		cond_resched();
	}
}
