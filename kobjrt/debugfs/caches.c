// SPDX-License-Identifier: GPL-2.0-only
/* The file "caches": each cache's figures and buckets. */

#include "class/chain.h"
#include "debugfs/view.h"
#include "lib/symbol.h"

static void show_target(struct seq_file *m, Class cls, SEL sel, IMP imp)
{
	struct kobjrt_chain *chain = kobjrt_imp_to_chain(imp);
	bool has_hooks = chain && chain->links[0].hook;
	Method method = chain || imp == kobjrt_stub_gated ? kobjrt_method_find(cls, sel) : NULL;

	if (has_hooks) {
		seq_puts(m, "(chain of hooks)");
	} else if (method) {
		kobjrt_show_symbol(m, kobjrt_method_code(method).imp, true);
		seq_puts(m, " gated");
	} else if (imp == kobjrt_stub_unhandled) {
		seq_puts(m, "(no method)");
	} else if (kobjrt_is_stub(imp)) {
		seq_puts(m, "(invalidated)");
	} else {
		kobjrt_show_symbol(m, imp, true);
	}
}

static void show_bucket(struct seq_file *m, Class cls, struct bucket_t *buckets, u32 i,
			u32 capacity)
{
	SEL sel = READ_ONCE(buckets[i].sel);
	bool is_method = (long)sel < 0;
	bool is_hooked = !is_method && (unsigned long)sel & KOBJRT_HOOKED_KEY;

	if (sel == KOBJRT_EMPTY_BUCKET)
		return;
	if (is_hooked)
		sel = kobjrt_hooked_key(sel);
	seq_printf(m, "  %4u probes=%u %-24s ", i, kobjrt_cache_probes(sel, i, capacity),
		   kobjrt_selector_label(is_method ? kobjrt_method_key(sel) : sel));
	if (is_hooked)
		seq_puts(m, "(behind hooks) ");
	if (is_method)
		seq_puts(m, "(method record)");
	else
		show_target(m, cls, sel, READ_ONCE(buckets[i].imp));
	seq_putc(m, '\n');
}

/* Like a sender, this must not sleep while it has the buckets. */
static void show_cache(struct seq_file *m, struct class_rw_t *rw)
{
	struct kobjrt_cache_writer *writer = &rw->cache;
	u32 i, capacity, occupied, fills, growths, probes, longest = 0;
	struct bucket_t *buckets;
	u64 mean;

	if (seq_has_overflowed(m))
		return;

	raw_spin_lock_irq(&writer->lock);
	buckets = writer->cache->buckets;
	capacity = kobjrt_cache_capacity(writer->cache);
	occupied = writer->occupied;
	probes = writer->probes;
	fills = writer->fills;
	growths = writer->growths;
	raw_spin_unlock_irq(&writer->lock);

	for (i = 0; i < capacity; i++) {
		SEL sel = READ_ONCE(buckets[i].sel);

		if (sel != KOBJRT_EMPTY_BUCKET)
			longest = max(longest, kobjrt_cache_probes(sel, i, capacity));
	}
	mean = occupied ? DIV_ROUND_CLOSEST_ULL(probes * 100ULL, occupied) : 0;
	seq_printf(m, "%c%s capacity=%u occupied=%u fills=%u mean_probes=%llu.%02llu max_probes=%u",
		   kobjrt_side(rw->cls), rw->pair->name.label, capacity, occupied, fills,
		   mean / 100, mean % 100, longest);
	seq_printf(m, " misses=%ld growths=%u", atomic_long_read(&writer->misses), growths);
	if (kobjrt_hits_were_counted())
		seq_printf(m, " hits=%ld", atomic_long_read(&writer->hits));
	if (kobjrt_is_shadow(rw->cls))
		kobjrt_show_object(m, kobjrt_shadow_object(rw));
	seq_putc(m, '\n');

	for (i = 0; i < capacity && !seq_has_overflowed(m); i++)
		show_bucket(m, rw->cls, buckets, i, capacity);
}

static void show_caches(struct seq_file *m, struct kobjrt_class_pair *pair)
{
	struct class_rw_t *shadow;

	show_cache(m, &pair->rw);
	show_cache(m, &pair->meta_rw);
	kobjrt_for_each_shadow(shadow, pair)
		show_cache(m, shadow);
}

const struct kobjrt_view kobjrt_caches_view = { "caches", show_caches };
