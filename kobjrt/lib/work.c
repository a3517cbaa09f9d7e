// SPDX-License-Identifier: GPL-2.0-only
/* Getting from any context to a worker. */

#include <kobjrt/compat.h>

#include "lib/work.h"

/*
 * queue_work() marks an item as pending before it is on a queue. In between,
 * another CPU could neither queue it nor wait for it with flush_work().
 */
static DEFINE_RAW_SPINLOCK(queueing_lock);

void kobjrt_work_relay(struct irq_work *irq_work)
{
	struct kobjrt_work *work = container_of(irq_work, typeof(*work), irq_work);
	unsigned long flags;

	raw_spin_lock_irqsave(&queueing_lock, flags);
	queue_work(system_dfl_wq, &work->work);
	raw_spin_unlock_irqrestore(&queueing_lock, flags);
}

/* Have @work run from start to end, whether or not it is queued, and wait. */
void kobjrt_work_run(struct kobjrt_work *work)
{
	kobjrt_work_relay(&work->irq_work);
	flush_work(&work->work);
}

/* Wait until @work, which nobody queues any more, is idle. */
void kobjrt_work_finish(struct kobjrt_work *work)
{
	irq_work_sync(&work->irq_work);
	flush_work(&work->work);
}
