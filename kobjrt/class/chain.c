// SPDX-License-Identifier: GPL-2.0-only
/* The end of an interceptor chain's life; see chain.h. */

#include "class/chain.h"
#include "class/hook.h"
#include "lib/work.h"

static LLIST_HEAD(retired_chains);
static LLIST_HEAD(unused_chains);

/* For a chain that no cache and no sender has. */
void kobjrt_chain_free(struct kobjrt_chain *chain)
{
	for (unsigned int i = 0; i < chain->link_count; i += KOBJRT_LINK_STRIDE)
		if (chain->links[i].hook)
			kobjrt_hook_put(chain->links[i].hook);
	kfree(chain);
}

static void free_unused_chains(struct work_struct *work)
{
	struct kobjrt_chain *chain, *next;

	llist_for_each_entry_safe(chain, next, llist_del_all(&unused_chains), node)
		kobjrt_chain_free(chain);
}

static void expire_retired_chains(struct work_struct *work)
{
	struct llist_node *list = llist_del_all(&retired_chains);
	struct kobjrt_chain *chain, *next;

	synchronize_rcu_tasks();
	llist_for_each_entry_safe(chain, next, list, node)
		kobjrt_chain_put(chain);
}

static KOBJRT_DEFINE_WORK(free_work, free_unused_chains);
static KOBJRT_DEFINE_WORK(expiry_work, expire_retired_chains);

void kobjrt_chain_free_later(struct kobjrt_chain *chain)
{
	if (llist_add(&chain->node, &unused_chains))
		kobjrt_work_queue(&free_work);
}

/* Its bucket no longer holds @chain. */
void kobjrt_chain_retire(struct kobjrt_chain *chain)
{
	WRITE_ONCE(chain->is_retired, true);
	if (llist_add(&chain->node, &retired_chains))
		kobjrt_work_queue(&expiry_work);
}

void kobjrt_chain_exit(void)
{
	kobjrt_work_finish(&expiry_work);
	kobjrt_work_finish(&free_work);
}
