// SPDX-License-Identifier: GPL-2.0-only
/*
 * Writing a method cache; <kobjrt/cache.h> says what readers rely on. There are
 * three writers, each under the cache's own lock: a fill after a miss, an
 * invalidation after a method change, and the worker.
 *
 * A fill happens during a send, so it may not allocate. It is also optional: a
 * full table turns the selector away and asks the worker for a larger one. The
 * worker also adds the chain of a selector that a fill has found gated or hooked.
 */

#include <linux/sizes.h>
#include <linux/slab.h>

#include "class/cache.h"
#include "class/chain.h"
#include "lib/context.h"
#include "lib/work.h"

#define MIN_CAPACITY 4U
#define MAX_CAPACITY ((u32)SZ_1M)

struct old_table {
	struct llist_node link;
	struct bucket_t *buckets;
};

struct bucket_t _objc_empty_cache __aligned(sizeof(struct bucket_t)) = {
	.sel = KOBJRT_EMPTY_BUCKET,
	.imp = kobjrt_stub_miss,
};
EXPORT_SYMBOL_GPL(_objc_empty_cache);

static LLIST_HEAD(growth_requests);
static LLIST_HEAD(expiring_tables);
static void (*build_chains)(struct kobjrt_cache_writer *writer) __ro_after_init;

static void free_tables(struct llist_node *list)
{
	struct old_table *table, *next;

	llist_for_each_entry_safe(table, next, list, link) {
		kvfree(table->buckets);
		kfree(table);
	}
}

static void expire_tables(struct work_struct *work)
{
	struct llist_node *list = llist_del_all(&expiring_tables);

	synchronize_rcu_tasks();
	free_tables(list);
}

static KOBJRT_DEFINE_WORK(expiry_work, expire_tables);

static void retire_table(struct kobjrt_cache_writer *writer, struct old_table *old)
{
	if (old->buckets == &_objc_empty_cache)
		kfree(old);
	else if (!KOBJRT_CAN_WAIT_FOR_SENDERS)
		llist_add(&old->link, &writer->old_tables);
	else if (llist_add(&old->link, &expiring_tables))
		kobjrt_work_queue(&expiry_work);
}

static void occupy(struct kobjrt_cache_writer *writer, struct cache_t *cache,
		   struct bucket_t *bucket, SEL sel, IMP imp)
{
	/* A reader that sees only the second store finds the miss stub. */
	WRITE_ONCE(bucket->imp, imp);
	WRITE_ONCE(bucket->sel, sel);
	writer->occupied++;
	writer->probes += kobjrt_cache_probes(sel, bucket - cache->buckets,
					      kobjrt_cache_capacity(cache));
}

/* Whether @key is one that sends look for, as opposed to a method key or a hooked key. */
static bool is_send_key(SEL key)
{
	return (unsigned long)key < KOBJRT_HOOKED_KEY;
}

static void copy_buckets(struct kobjrt_cache_writer *writer, struct cache_t *table, bool for_sends)
{
	struct bucket_t *from = writer->cache->buckets;
	struct bucket_t *end = from + kobjrt_cache_capacity(writer->cache);
	bool found;

	for (; from < end; from++)
		if (from->imp != kobjrt_stub_miss && is_send_key(from->sel) == for_sends)
			occupy(writer, table, kobjrt_cache_find(table, from->sel, &found),
			       from->sel, from->imp);
}

static void publish_table(struct kobjrt_cache_writer *writer, struct cache_t *table)
{
	struct cache_t *cache = writer->cache;

	lockdep_assert_held(&writer->lock);

	writer->growths += cache->buckets != &_objc_empty_cache && table->mask > cache->mask;
	writer->needs_rehash = false;
	writer->occupied = 0;
	writer->probes = 0;
	writer->turned_away = 0;
	/* Sends get the first choice of buckets. */
	copy_buckets(writer, table, true);
	copy_buckets(writer, table, false);

	/* The contents before the buckets; readers depend on the address. */
	smp_store_release(&cache->buckets, table->buckets);
	/* The buckets before the mask; pairs with kobjrt_cache_bucket(). */
	smp_store_release(&cache->mask, table->mask);
}

static int grow(struct kobjrt_cache_writer *writer, u32 capacity)
{
	struct cache_t table = {};
	struct old_table *old;
	unsigned long flags;
	u32 i;

	capacity = clamp(capacity, MIN_CAPACITY, MAX_CAPACITY);
	table.mask = (capacity - 1) * sizeof(struct bucket_t);
	table.buckets = kvmalloc_array(capacity, sizeof(struct bucket_t), GFP_KERNEL);
	old = kmalloc(sizeof(*old), GFP_KERNEL);
	if (!table.buckets || !old) {
		kvfree(table.buckets);
		kfree(old);
		return -ENOMEM;
	}
	for (i = 0; i < capacity; i++)
		table.buckets[i] = _objc_empty_cache;

	raw_spin_lock_irqsave(&writer->lock, flags);
	old->buckets = table.buckets;
	if (table.mask >= writer->cache->mask) {
		old->buckets = writer->cache->buckets;
		publish_table(writer, &table);
	}
	raw_spin_unlock_irqrestore(&writer->lock, flags);

	retire_table(writer, old);
	return 0;
}

static u32 capacity_for(u32 selectors)
{
	return roundup_pow_of_two(selectors + DIV_ROUND_UP(selectors, 3) ?: 1);
}

/* Past three quarters, or colliding a lot and not yet wasteful to double. */
static bool is_crowded(struct kobjrt_cache_writer *writer)
{
	u32 capacity = kobjrt_cache_capacity(writer->cache);

	if (capacity == MAX_CAPACITY)
		return false;
	return writer->turned_away || writer->occupied * 4 > capacity * 3 ||
	       (writer->probes * 5 >= writer->occupied * 6 &&
		writer->occupied * 3 > capacity);
}

/* Returns the capacity to grow to next, or 0. */
static u32 next_capacity(struct kobjrt_cache_writer *writer)
{
	u32 capacity = 0;

	raw_spin_lock_irq(&writer->lock);
	if (is_crowded(writer))
		capacity = max(2 * kobjrt_cache_capacity(writer->cache),
			       capacity_for(writer->occupied + hweight64(writer->turned_away)));
	raw_spin_unlock_irq(&writer->lock);
	return capacity;
}

static void serve_requests(struct work_struct *work);
static KOBJRT_DEFINE_WORK(growth_work, serve_requests);

static void request_worker(struct kobjrt_cache_writer *writer)
{
	lockdep_assert_held(&writer->lock);

	if (writer->is_queued || !(writer->needs_chains || is_crowded(writer)))
		return;
	writer->is_queued = true;
	if (llist_add(&writer->growth_link, &growth_requests))
		kobjrt_work_queue(&growth_work);
}

static void serve_request(struct kobjrt_cache_writer *writer)
{
	bool needs_chains;
	u32 capacity;
	int err = 0;

	while (!err && (capacity = next_capacity(writer)))
		err = grow(writer, capacity);

	raw_spin_lock_irq(&writer->lock);
	needs_chains = writer->needs_chains;
	writer->needs_chains = false;
	raw_spin_unlock_irq(&writer->lock);
	if (needs_chains)
		build_chains(writer);
	/* A stale value costs a needless rehash, or is seen under the lock below. */
	if (!err && data_race(writer->needs_rehash))
		err = grow(writer, kobjrt_cache_capacity(writer->cache));

	/* What has come up meanwhile waits its turn. Without memory, the next fill asks again. */
	raw_spin_lock_irq(&writer->lock);
	writer->is_queued = false;
	if (!err)
		request_worker(writer);
	raw_spin_unlock_irq(&writer->lock);
}

static void serve_requests(struct work_struct *work)
{
	struct kobjrt_cache_writer *writer, *next;

	llist_for_each_entry_safe(writer, next, llist_del_all(&growth_requests),
				  growth_link) {
		serve_request(writer);
		cond_resched();
	}
}

void __init kobjrt_cache_set_chain_builder(void (*build)(struct kobjrt_cache_writer *writer))
{
	build_chains = build;
}

void kobjrt_cache_init(struct kobjrt_cache_writer *writer, struct cache_t *cache)
{
	raw_spin_lock_init(&writer->lock);
	writer->cache = cache;
	cache->buckets = &_objc_empty_cache;
	cache->mask = 0;
}

/* Make room ahead of time, so that a new class is fast from its second send. */
int kobjrt_cache_reserve(struct kobjrt_cache_writer *writer, u32 selectors)
{
	return grow(writer, capacity_for(selectors));
}

static IMP get_imp(struct kobjrt_cache_writer *writer, SEL sel)
{
	return kobjrt_cache_get(container_of(writer->cache, struct objc_class, cache), sel);
}

/* Returns false if there is no room. Only an invalidation replaces a chain. */
static bool store(struct kobjrt_cache_writer *writer, SEL sel, IMP imp)
{
	struct cache_t *cache = writer->cache;
	bool found;
	struct bucket_t *bucket = kobjrt_cache_find(cache, sel, &found);

	if (found) {
		if (!kobjrt_is_chain(bucket->imp))
			WRITE_ONCE(bucket->imp, imp);
	} else if (writer->occupied < kobjrt_cache_capacity(cache) * 7 / 8) {
		occupy(writer, cache, bucket, sel, imp);
	} else {
		writer->turned_away |= BIT_ULL((unsigned long)sel / sizeof(*bucket) % 64);
		return false;
	}
	return true;
}

/*
 * The selector that may need a chain, given that the cache has @key; or NULL. Sends that
 * are gated or hooked look up their Method, and find no method under their own key.
 */
static SEL get_unchained_selector(struct kobjrt_cache_writer *writer, SEL key)
{
	SEL sel = kobjrt_method_key(key);
	IMP imp;

	/* Without Tasks RCU, nothing says when a retired chain may be freed. */
	if (!KOBJRT_CAN_WAIT_FOR_SENDERS || (long)key >= 0)
		return NULL;
	imp = get_imp(writer, sel);
	return imp == kobjrt_stub_miss || imp == kobjrt_stub_gated ? sel : NULL;
}

/* Remember what a search found, unless a method has changed since it began. */
void kobjrt_cache_fill(struct kobjrt_cache_writer *writer, SEL sel, IMP imp,
		       u32 generation)
{
	unsigned long flags;

	/* This CPU may be the one that holds the lock. */
	if (in_nmi())
		return;

	raw_spin_lock_irqsave(&writer->lock, flags);
	if (generation == writer->generation && store(writer, sel, imp)) {
		writer->fills++;
		if (get_unchained_selector(writer, sel))
			writer->needs_chains = true;
	}
	request_worker(writer);
	raw_spin_unlock_irqrestore(&writer->lock, flags);
}

/* The selector that the bucket at @index says needs a chain, or NULL. For the worker. */
SEL kobjrt_cache_get_unchained(struct kobjrt_cache_writer *writer, u32 index)
{
	struct bucket_t *bucket;
	SEL sel;

	raw_spin_lock_irq(&writer->lock);
	bucket = &writer->cache->buckets[index];
	sel = bucket->imp == kobjrt_stub_miss ? NULL : get_unchained_selector(writer, bucket->sel);
	raw_spin_unlock_irq(&writer->lock);
	return sel;
}

/* Returns true if the cache has taken the reference to @chain. For the worker. */
bool kobjrt_cache_fill_chain(struct kobjrt_cache_writer *writer, SEL sel,
			     struct kobjrt_chain *chain, u32 generation)
{
	bool is_stored;

	raw_spin_lock_irq(&writer->lock);
	/* The contents before the bucket; readers depend on the address. */
	smp_wmb();
	is_stored = generation == writer->generation &&
		    store(writer, sel, kobjrt_chain_to_imp(chain));
	if (is_stored) {
		/* The hooked key came first, and has the same first bucket. */
		writer->needs_rehash |= kobjrt_cache_bucket(writer->cache, sel)->sel != sel;
	} else {
		/* Try again, unless it is for lack of room in a table that cannot grow. */
		writer->needs_chains |= generation != writer->generation || is_crowded(writer);
	}
	raw_spin_unlock_irq(&writer->lock);
	return is_stored;
}

static void clear_bucket(struct bucket_t *bucket)
{
	struct kobjrt_chain *chain = kobjrt_imp_to_chain(bucket->imp);

	WRITE_ONCE(bucket->imp, kobjrt_stub_miss);
	if (chain)
		kobjrt_chain_retire(chain);
}

static void forget(struct cache_t *cache, SEL key)
{
	bool found;
	struct bucket_t *bucket = kobjrt_cache_find(cache, key, &found);

	if (found)
		clear_bucket(bucket);
}

static void forget_selector(struct cache_t *cache, SEL sel)
{
	forget(cache, sel);
	forget(cache, kobjrt_method_key(sel));
	forget(cache, kobjrt_hooked_key(sel));
}

/* @which is KOBJRT_EVERY_SELECTOR or one of its relatives. */
static void forget_selectors(struct cache_t *cache, SEL which)
{
	for (u32 i = 0; i < kobjrt_cache_capacity(cache); i++) {
		struct bucket_t *bucket = &cache->buckets[i];

		if (which == KOBJRT_CHAINED_SELECTORS && kobjrt_is_chain(bucket->imp))
			forget_selector(cache, bucket->sel);
		else if (which == KOBJRT_EVERY_SELECTOR ||
			 (which == KOBJRT_UNHANDLED_SELECTORS &&
			  bucket->imp == kobjrt_stub_unhandled))
			clear_bucket(bucket);
	}
}

/* Forget @sel, whose method or hooks have changed. */
void kobjrt_cache_invalidate(struct kobjrt_cache_writer *writer, SEL sel)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&writer->lock, flags);
	/* A search that sees the new generation sees the new method. */
	smp_store_release(&writer->generation, writer->generation + 1);
	if (sel == KOBJRT_EVERY_SELECTOR || sel == KOBJRT_UNHANDLED_SELECTORS ||
	    sel == KOBJRT_CHAINED_SELECTORS)
		forget_selectors(writer->cache, sel);
	else
		forget_selector(writer->cache, sel);
	raw_spin_unlock_irqrestore(&writer->lock, flags);
}

static bool is_queued(struct kobjrt_cache_writer *writer)
{
	bool result;

	raw_spin_lock_irq(&writer->lock);
	result = writer->is_queued;
	raw_spin_unlock_irq(&writer->lock);
	return result;
}

/* Once the last send is over, wait until the worker has let go too. */
void kobjrt_cache_stop(struct kobjrt_cache_writer *writer)
{
	while (is_queued(writer))
		kobjrt_work_run(&growth_work);
}

/* A sender that has freed its own receiver may still be in a chain. */
void kobjrt_cache_free(struct kobjrt_cache_writer *writer)
{
	struct cache_t *cache = writer->cache;

	for (u32 i = 0; i < kobjrt_cache_capacity(cache); i++) {
		struct kobjrt_chain *chain = kobjrt_imp_to_chain(cache->buckets[i].imp);

		if (chain)
			kobjrt_chain_put(chain);
	}
	if (cache->buckets != &_objc_empty_cache)
		kvfree(cache->buckets);
	free_tables(llist_del_all(&writer->old_tables));
}

void kobjrt_cache_exit(void)
{
	kobjrt_work_finish(&growth_work);
	kobjrt_work_finish(&expiry_work);
	kobjrt_chain_exit();
}
