// SPDX-License-Identifier: GPL-2.0-only
/* Sends messages of every shape when its files in debugfs are read, to be traced and failed. */

#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/irq_work.h>
#include <kobjrt/kobjrt.h>
#include <kobjrt/label.h>

struct talker { struct kobjrt_object obj; };
struct shouter { struct talker talker; };
struct talk_pair { long a, b, c; };

KOBJRT_DECLARE_CLASS(talker, NSObject);
KOBJRT_DECLARE_CLASS(shouter, talker);
KOBJRT_SELECTOR_ERRNO(talker, talk_try, KOBJRT_ATOMIC, int, result, u16 *, out);
KOBJRT_SELECTOR_POINTER(talker, talk_find, KOBJRT_ATOMIC, void *);
KOBJRT_SELECTOR_VALUE(talker, talk_numbers, KOBJRT_ATOMIC, s8, 0,
		      bool, b, s16, s, u32, u, u64, big);
KOBJRT_SELECTOR_VOID(talker, talk_words, KOBJRT_SLEEPS, const char *, text, char *, buffer,
		     SEL, sel, struct talk_pair, pair);
KOBJRT_SELECTOR_VALUE(talker, talk_objects, KOBJRT_ATOMIC, id, nil, id, obj, Class, cls);
KOBJRT_SELECTOR_ERRNO(KOBJRT_META(talker), talk_prepare, KOBJRT_ATOMIC);

int send_int(id self, SEL sel) KOBJRT_ALIAS(objc_msgSend);

KOBJRT_METHOD(talker, talk_try, int, result, u16 *, out)
{
	*out = 0x1234;
	return result;
}

KOBJRT_METHOD(talker, talk_find)
{
	return self;
}

KOBJRT_METHOD(talker, talk_numbers, bool, b, s16, s, u32, u, u64, big)
{
	return -3;
}

KOBJRT_METHOD(talker, talk_words, const char *, text, char *, buffer, SEL, sel,
	      struct talk_pair, pair)
{
	/* msleep() counts jiffies, which lag in a guest, so it can take less than 20 ms. */
	usleep_range(21000, 22000);
}

KOBJRT_METHOD(talker, talk_objects, id, obj, Class, cls)
{
	return obj;
}

KOBJRT_CLASS_METHOD(talker, talk_prepare)
{
	return 0;
}

KOBJRT_METHOD(shouter, talk_numbers, bool, b, s16, s, u32, u, u64, big)
{
	return kobjrt_super(talk_numbers, !b, s, u, big);
}

KOBJRT_DEFINE_CLASS(talker, KOBJRT_CLASS_METHODS(talk_prepare),
		    KOBJRT_METHODS(talk_try, talk_find, talk_numbers, talk_words, talk_objects));
KOBJRT_DEFINE_CLASS(shouter, KOBJRT_METHODS(talk_numbers));
KOBJRT_MODULE_CLASSES(talker, shouter);

static struct talker *named, *plain;
static struct dentry *directory;

static int untyped(id self, SEL _cmd)
{
	return 0;
}

static int shapes_show(struct seq_file *m, void *unused)
{
	char buffer[4];
	u16 out;

	talk_try(plain, 0, &out);
	talk_try(plain, -EBUSY, &out);
	talk_numbers(named, true, -2, 255, U64_MAX);
	talk_words(plain, "a\"b\n](", buffer, kobjrt_sel(talk_try), (struct talk_pair){});
	talk_words(plain, (void *)8, NULL, NULL, (struct talk_pair){});
	talk_objects(plain, kobjrt_id(named), kobjrt_class(talker));
	talk_objects(plain, (id)&shapes_show, Nil);
	talk_prepare(kobjrt_class(shouter));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(shapes);

static int try(struct talker *talker)
{
	u16 out;

	return talk_try(talker, 0, &out);
}

static int interrupt_result;

static void try_in_interrupt(struct irq_work *work)
{
	interrupt_result = try(plain);
}

/* One of each kind of send that can fail. */
static int results_show(struct seq_file *m, void *unused)
{
	struct irq_work work = IRQ_WORK_INIT_HARD(try_in_interrupt);

	seq_printf(m, "named=%d", try(named));
	seq_printf(m, " plain=%d", try(plain));
	irq_work_queue(&work);
	irq_work_sync(&work);
	seq_printf(m, " irq=%d", interrupt_result);
	seq_printf(m, " pointer=%d", PTR_ERR_OR_ZERO(talk_find(plain)));
	seq_printf(m, " class=%d", talk_prepare(kobjrt_class(talker)));
	seq_printf(m, " untyped=%d", send_int(kobjrt_id(plain), sel_registerName("talk_untyped")));
	seq_printf(m, " value=%d\n", talk_numbers(plain, false, 0, 0, 0));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(results);

static int series_show(struct seq_file *m, void *unused)
{
	for (int i = 0; i < 200; i++)
		seq_putc(m, try(plain) ? 'x' : '.');
	seq_putc(m, '\n');
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(series);

static int __init talker_init(void)
{
	int err = talk_prepare(kobjrt_class(talker));

	if (err)
		return err;
	named = kobjrt_new_subclass(talker, kobjrt_class(shouter), GFP_KERNEL);
	plain = kobjrt_new(talker, GFP_KERNEL);
	kobjrt_object_set_name(kobjrt_id(named), "the\nboss", GFP_KERNEL);
	class_addMethod(kobjrt_class(talker), sel_registerName("talk_untyped"), untyped, "i@:");

	directory = debugfs_create_dir("talker", NULL);
	debugfs_create_file("shapes", 0400, directory, NULL, &shapes_fops);
	debugfs_create_file("results", 0400, directory, NULL, &results_fops);
	debugfs_create_file("series", 0400, directory, NULL, &series_fops);
	return 0;
}
module_init(talker_init);

static void __exit talker_exit(void)
{
	debugfs_remove(directory);
	kobjrt_release(plain);
	kobjrt_release(named);
}
module_exit(talker_exit);

MODULE_DESCRIPTION("kobjrt test: sends to trace and to fail");
MODULE_LICENSE("GPL");
