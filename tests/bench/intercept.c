// SPDX-License-Identifier: GPL-2.0-only
/*
 * What each kind of interceptor adds to the same typed send, in instructions and in stack,
 * beside the kernel's own ways to do the like.
 */

#include <linux/device.h>
#include <linux/notifier.h>
#include <linux/srcu.h>
#include <kobjrt/device.h>
#include <kobjrt/hook.h>

#include "bench.h"

#define HOOKED_OBJECTS	64
#define FURTHER_HOOKS	4

struct bench_port {
	struct kobjrt_object obj;
	long (*op)(struct bench_port *port, long value);
	unsigned long stack_pointer;
};

KOBJRT_DECLARE_CLASS(bench_port, NSObject);
KOBJRT_SELECTOR_VALUE(bench_port, port_write, KOBJRT_MAY_SLEEP, long, 0, long, value);
KOBJRT_SELECTOR_VALUE(NSObject, port_extra, KOBJRT_MAY_SLEEP, long, 0, long, value);
/* Neither architecture has registers for all of these. */
KOBJRT_SELECTOR_VALUE(bench_port, port_write_8, KOBJRT_MAY_SLEEP, long, 0, long, a, long, b,
		      long, c, long, d, long, e, long, f, long, g, long, h);

static __always_inline long write_port(struct bench_port *port, long value)
{
	port->stack_pointer = current_stack_pointer;
	return value;
}

static long write_op(struct bench_port *port, long value)
{
	return write_port(port, value);
}

KOBJRT_METHOD(bench_port, port_write, long, value)
{
	return write_port(self, value);
}

KOBJRT_METHOD(bench_port, port_write_8, long, a, long, b, long, c, long, d, long, e, long, f,
	      long, g, long, h)
{
	return write_port(self, h);
}

KOBJRT_METHOD(NSObject, port_extra, long, value)
{
	return write_port((struct bench_port *)self, value);
}

KOBJRT_DEFINE_CLASS(bench_port, KOBJRT_METHODS(port_write, port_write_8));
KOBJRT_MODULE_CLASSES(bench_port);
KOBJRT_DEFINE_CATEGORY(NSObject, bench_port_extras, KOBJRT_METHODS(port_extra));
KOBJRT_MODULE_CATEGORIES(bench_port_extras);

static long hook_calls;

KOBJRT_HOOK(count_writes, bench_port, port_write, long, value)
{
	hook_calls++;
	return kobjrt_next(value);
}

static void pass_through(void *data, struct kobjrt_invocation *send)
{
	hook_calls++;
	kobjrt_hook_next(send);
}

static int notify_port(struct notifier_block *block, unsigned long value, void *port)
{
	write_port(port, value);
	return NOTIFY_OK;
}

static struct bench_port *plain, *managed, *chained, *handled, *hooked[HOOKED_OBJECTS];
static struct kobjrt_hook *hooks[HOOKED_OBJECTS + 1 + FURTHER_HOOKS + 1];
static struct device *dev;
static struct notifier_block notifier = { .notifier_call = notify_port };
static ATOMIC_NOTIFIER_HEAD(notifiers);
DEFINE_STATIC_SRCU(port_srcu);

static __always_inline long call_under_srcu(struct bench_port *port)
{
	int index = srcu_read_lock(&port_srcu);
	long result = port->op(port, 1);

	srcu_read_unlock(&port_srcu, index);
	return result;
}

BENCH_LOOP(ops_call, plain->op(plain, 1));
BENCH_LOOP(ops_srcu, call_under_srcu(plain));
BENCH_LOOP(notifier_chain, atomic_notifier_call_chain(&notifiers, 1, plain));
BENCH_LOOP(send_plain, port_write(plain, 1));
BENCH_LOOP(send_category, port_extra(&plain->obj, 1));
BENCH_LOOP(send_managed, port_write(managed, 1));
BENCH_LOOP(send_hooked, port_write(hooked[0], 1));
BENCH_LOOP(send_hooked_many, port_write(hooked[count % HOOKED_OBJECTS], 1));
BENCH_LOOP(send_chained, port_write(chained, 1));
BENCH_LOOP(send_handled, port_write(handled, 1));
BENCH_LOOP(send_handled_8, port_write_8(handled, 1, 2, 3, 4, 5, 6, 7, 8));

static noinline unsigned long get_method_stack_pointer(struct bench_port *port)
{
	bench_keep(port_write(port, 1));
	return port->stack_pointer;
}

/* In hundredths of a byte. The cases before these have warmed the caches. */
static long get_added_stack(struct bench_port *port)
{
	return (get_method_stack_pointer(plain) - get_method_stack_pointer(port)) * 100;
}

static long get_revocation_stack(void)
{
	return get_added_stack(managed);
}

static long get_hook_stack(void)
{
	return get_added_stack(hooked[0]);
}

static long get_handler_stack(void)
{
	return get_added_stack(handled);
}

static bool runs_every_hook(void)
{
	long before = hook_calls;

	return port_write(hooked[0], 1) + port_write(chained, 2) + port_write(handled, 4) == 7 &&
	       hook_calls - before == 1 + (1 + FURTHER_HOOKS) + 1;
}

static int setup(void)
{
	struct kobjrt_hook **hook = hooks;
	int err = 0;

	dev = root_device_register("kobjrt-bench-port");
	if (IS_ERR(dev))
		return PTR_ERR(dev);
	managed = devm_kobjrt_new(dev, bench_port);
	plain = kobjrt_new(bench_port, GFP_KERNEL);
	chained = kobjrt_new(bench_port, GFP_KERNEL);
	handled = kobjrt_new(bench_port, GFP_KERNEL);
	if (IS_ERR(managed) || IS_ERR(plain) || IS_ERR(handled))
		return -ENOMEM;
	plain->op = write_op;

	for (int i = 0; i < HOOKED_OBJECTS; i++) {
		hooked[i] = kobjrt_new(bench_port, GFP_KERNEL);
		*hook++ = kobjrt_hook_object(hooked[i], count_writes, NULL);
	}
	for (int i = 0; i <= FURTHER_HOOKS; i++)
		*hook++ = kobjrt_hook_object(chained, count_writes, NULL);
	*hook = kobjrt_hook_add(&(struct kobjrt_hook_spec){
		.object = kobjrt_id(handled), .handler = pass_through
	});
	for (int i = 0; i < ARRAY_SIZE(hooks) && !err; i++)
		err = PTR_ERR_OR_ZERO(hooks[i]);
	return err ?: atomic_notifier_chain_register(&notifiers, &notifier);
}

static void teardown(void)
{
	atomic_notifier_chain_unregister(&notifiers, &notifier);
	for (int i = 0; i < ARRAY_SIZE(hooks); i++)
		kobjrt_hook_remove(xchg(&hooks[i], NULL));
	for (int i = 0; i < HOOKED_OBJECTS; i++)
		kobjrt_release_sync(xchg(&hooked[i], NULL));
	kobjrt_release_sync(xchg(&handled, NULL));
	kobjrt_release_sync(xchg(&chained, NULL));
	kobjrt_release_sync(xchg(&plain, NULL));
	if (!IS_ERR(dev))
		root_device_unregister(dev);
}

static struct bench_case cases[] = {
	{ "intercept-ops", ops_call },
	{ "intercept-ops-srcu", ops_srcu, "intercept-ops" },
	{ "intercept-notifier", notifier_chain, "intercept-ops" },
	{ "intercept-none", send_plain, "intercept-ops" },
	{ "intercept-category", send_category, "intercept-none" },
	{ "intercept-devm", send_managed, "intercept-ops-srcu" },
	{ "intercept-hook", send_hooked, "intercept-none", .check = runs_every_hook },
	{ "intercept-hook-64-objects", send_hooked_many, "intercept-hook" },
	{ "intercept-hook-5", send_chained, "intercept-hook" },
	{ "intercept-handler", send_handled, "intercept-none" },
	{ "intercept-handler-8-arguments", send_handled_8, "intercept-handler" },
	{ "intercept-stack-devm", .gauge = get_revocation_stack, .unit = "bytes" },
	{ "intercept-stack-hook", .gauge = get_hook_stack, .unit = "bytes" },
	{ "intercept-stack-handler", .gauge = get_handler_stack, .unit = "bytes" },
};

BENCH_GROUP(cases, .setup = setup, .teardown = teardown);
