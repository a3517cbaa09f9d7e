/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_WORK_H
#define _KOBJRT_WORK_H

#include <linux/irq_work.h>
#include <linux/workqueue.h>

/* A work item that can be queued from anywhere: NMI, or the scheduler's locks. */
struct kobjrt_work {
	struct irq_work irq_work;
	struct work_struct work;
};

#define KOBJRT_DEFINE_WORK(name, fn)					\
	struct kobjrt_work name = {					\
		.irq_work = IRQ_WORK_INIT(kobjrt_work_relay),		\
		.work = __WORK_INITIALIZER(name.work, fn),		\
	}

static inline void kobjrt_work_queue(struct kobjrt_work *work)
{
	irq_work_queue(&work->irq_work);
}

void kobjrt_work_relay(struct irq_work *irq_work);
void kobjrt_work_run(struct kobjrt_work *work);
void kobjrt_work_finish(struct kobjrt_work *work);

#endif /* _KOBJRT_WORK_H */
