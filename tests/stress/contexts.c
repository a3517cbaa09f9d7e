// SPDX-License-Identifier: GPL-2.0-only
/*
 * Where activities run. Each CPU has a busy thread and two timers, a soft and a
 * hard one. On x86 the hard timer also sends the next CPU an NMI, which lands
 * wherever that CPU happens to be.
 */

#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <kobjrt/compat.h>
#ifdef CONFIG_X86
#include <asm/apic.h>
#include <asm/nmi.h>
#endif

#include "stress.h"

#define TICK		(8 * NSEC_PER_MSEC)
#define SLOW_TICK	(40 * NSEC_PER_MSEC)
#define STEPS_PER_TICK	3
#define STEPS_PER_SHIFT	64
#define MAX_REST	4	/* in shifts */
#define MAX_TICKETS	128

struct stress_thread {
	struct list_head link;
	struct task_struct *task;
	const struct stress_activity *activity;		/* NULL for a busy thread */
	struct rnd_state rnd;
};

struct stress_cpu {
	struct hrtimer soft, hard;
	struct rnd_state rnd[STRESS_CONTEXTS];
	bool nmi_pending;
};

static DEFINE_PER_CPU(struct stress_cpu, cpus);
static LIST_HEAD(threads);
static bool ticking;
/* Steps that interrupts may take. Threads earn them, so a slow machine still runs those. */
static atomic_t credit;

/* An activity has as many tickets as its weight. */
static const struct stress_activity *tickets[MAX_TICKETS];
static unsigned int nr_tickets;

static void step(struct rnd_state *rnd)
{
	const struct stress_activity *activity;

	do
		activity = tickets[stress_random(rnd, nr_tickets)];
	while (!(activity->contexts & BIT(stress_context())));
	activity->step(rnd);
}

/*
 * Rest for longer than the work took. A grace period needs a turn from each CPU
 * that is not idle, and emulated CPUs queue for the host's. Tasks RCU, too, waits
 * until every thread has slept.
 */
static void work_a_shift(struct rnd_state *rnd)
{
	ktime_t start = ktime_get();
	unsigned int i;

	atomic_set(&credit, STEPS_PER_SHIFT / 2);
	for (i = 0; i < STEPS_PER_SHIFT; i++) {
		step(rnd);
		cond_resched();
	}
	fsleep(stress_random(rnd, MAX_REST * ktime_us_delta(ktime_get(), start)));
}

static int run_thread(void *data)
{
	struct stress_thread *thread = data;

	while (!kthread_should_stop()) {
		if (thread->activity)
			thread->activity->step(&thread->rnd);
		else
			work_a_shift(&thread->rnd);
	}
	return 0;
}

static void interrupt(void)
{
	unsigned int i;

	for (i = 0; i < STEPS_PER_TICK; i++)
		step(&this_cpu_ptr(&cpus)->rnd[stress_context()]);
	atomic_sub(STEPS_PER_TICK, &credit);
}

#ifdef CONFIG_X86
static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	bool *pending = &this_cpu_ptr(&cpus)->nmi_pending;

	if (!READ_ONCE(*pending))
		return NMI_DONE;
	interrupt();
	WRITE_ONCE(*pending, false);
	return NMI_HANDLED;
}

static void raise_nmi(void)
{
	unsigned int cpu = cpumask_next(smp_processor_id(), cpu_online_mask);

	if (cpu >= nr_cpu_ids)
		cpu = cpumask_first(cpu_online_mask);
	if (!xchg(&per_cpu(cpus, cpu).nmi_pending, true))
		__apic_send_IPI_mask(cpumask_of(cpu), NMI_VECTOR);
}

static int start_nmis(void)
{
	return register_nmi_handler(NMI_LOCAL, on_nmi, 0, KBUILD_MODNAME);
}

static void stop_nmis(void)
{
	int cpu;

	for_each_online_cpu(cpu)
		while (READ_ONCE(per_cpu(cpus, cpu).nmi_pending))
			fsleep(1000);
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
}
#else
static void raise_nmi(void) { }
static int start_nmis(void) { return 0; }
static void stop_nmis(void) { }
#endif

static enum hrtimer_restart on_tick(struct hrtimer *timer)
{
	bool works = atomic_read(&credit) > 0;

	if (works)
		interrupt();
	if (works && in_hardirq())
		raise_nmi();
	hrtimer_forward_now(timer, works ? TICK : SLOW_TICK);
	return HRTIMER_RESTART;
}

static void start_timer(struct hrtimer *timer, enum hrtimer_mode mode)
{
	hrtimer_setup(timer, on_tick, CLOCK_MONOTONIC, mode);
	hrtimer_start(timer, TICK, mode);
}

static long start_timers(void *data)
{
	struct stress_cpu *cpu = data;

	start_timer(&cpu->soft, HRTIMER_MODE_REL_PINNED_SOFT);
	start_timer(&cpu->hard, HRTIMER_MODE_REL_PINNED_HARD);
	return 0;
}

static int add_threads(const struct stress_activity *activity, unsigned int count)
{
	while (count--) {
		struct stress_thread *thread = kzalloc(sizeof(*thread), GFP_KERNEL);

		if (!thread)
			return -ENOMEM;
		thread->activity = activity;
		thread->task = kthread_create(run_thread, thread, KBUILD_MODNAME);
		if (IS_ERR(thread->task)) {
			kfree(thread);
			return -ENOMEM;
		}
		list_add_tail(&thread->link, &threads);
	}
	return 0;
}

int stress_contexts_add(const struct stress_activity *activity)
{
	unsigned int i;

	if (nr_tickets + activity->weight > MAX_TICKETS)
		return -E2BIG;
	for (i = 0; i < activity->weight; i++)
		tickets[nr_tickets++] = activity;
	return add_threads(activity, activity->threads);
}

int stress_contexts_start(u64 seed)
{
	struct stress_thread *thread;
	struct rnd_state seeds;
	int cpu, i, err;

	err = add_threads(NULL, num_online_cpus()) ?: start_nmis();
	if (err)
		return err;

	prandom_seed_state(&seeds, seed);
	list_for_each_entry(thread, &threads, link) {
		prandom_seed_state(&thread->rnd, prandom_u32_state(&seeds));
		wake_up_process(thread->task);
	}
	for_each_online_cpu(cpu)
		for (i = 0; i < STRESS_CONTEXTS; i++)
			prandom_seed_state(&per_cpu(cpus, cpu).rnd[i], prandom_u32_state(&seeds));
	for_each_online_cpu(cpu)
		work_on_cpu(cpu, start_timers, per_cpu_ptr(&cpus, cpu));
	ticking = true;
	return 0;
}

void stress_contexts_stop(void)
{
	struct stress_thread *thread, *next;
	int cpu;

	if (ticking) {
		for_each_online_cpu(cpu) {
			hrtimer_cancel(&per_cpu(cpus, cpu).soft);
			hrtimer_cancel(&per_cpu(cpus, cpu).hard);
		}
		stop_nmis();
	}
	list_for_each_entry_safe(thread, next, &threads, link) {
		kthread_stop(thread->task);
		kfree(thread);
	}
}
