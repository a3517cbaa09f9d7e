// SPDX-License-Identifier: GPL-2.0-only
/* Which files an object gets. tests/modules/sysfs.sh uses them from user space. */

#include <kunit/device.h>
#include <linux/device.h>
#include <kobjrt/device.h>
#include <kobjrt/sysfs.h>

#include "board.h"

/* Takes its directory with it. */
struct tidy_board {
	struct board board;
	struct kobjrt_sysfs *sysfs;
	u32 extra;
};

KOBJRT_DECLARE_CLASS(tidy_board, board);
KOBJRT_PROPERTY(tidy_board, extra, KOBJRT_ASSIGN);
KOBJRT_DYNAMIC_PROPERTY_RO(tidy_board, farewell, int, KOBJRT_ATOMIC);

KOBJRT_METHOD(tidy_board, tidy_board_farewell)
{
	kobjrt_release(self);
	return 1;
}

KOBJRT_DEALLOC(tidy_board)
{
	kobjrt_sysfs_remove(self->sysfs);
}

KOBJRT_DEFINE_CLASS(tidy_board, KOBJRT_METHODS(tidy_board_farewell, dealloc),
		    KOBJRT_PROPERTIES(extra, farewell));
KOBJRT_MODULE_CLASSES(tidy_board);

static int add_device(struct kunit *test)
{
	test->priv = kunit_device_register(test, "kobjrt-board");
	return PTR_ERR_OR_ZERO(test->priv);
}

static struct kobj_attribute *attribute(struct kunit *test, const char *name)
{
	struct device *dev = test->priv;
	struct kernfs_node *directory = sysfs_get_dirent(dev->kobj.sd, "board");
	struct kernfs_node *node = directory ? sysfs_get_dirent(directory, name) : NULL;
	struct attribute *attr = node ? node->priv : NULL;

	sysfs_put(node);
	sysfs_put(directory);
	return attr ? container_of(attr, struct kobj_attribute, attr) : NULL;
}

static int mode(struct kunit *test, const char *name)
{
	return attribute(test, name) ? attribute(test, name)->attr.mode : 0;
}

/* The file's text, or its errno as a number. */
static const char *cat(struct kunit *test, const char *name)
{
	struct kobj_attribute *file = attribute(test, name);
	char *page = kunit_kzalloc(test, PAGE_SIZE, GFP_KERNEL);
	ssize_t length;

	KUNIT_ASSERT_NOT_NULL(test, file);
	KUNIT_ASSERT_NOT_NULL(test, page);
	length = file->show(NULL, file, page);
	if (length < 0)
		sprintf(page, "%zd", length);
	else
		KUNIT_EXPECT_EQ(test, length, strlen(page));
	return page;
}

#define EXPECT_ADD(err, obj, ...) \
	KUNIT_EXPECT_EQ(test, devm_kobjrt_sysfs_add(test->priv, obj, __VA_ARGS__), err)

static void only_safe_types_get_files(struct kunit *test)
{
	static const char *const none[] = { "buffer", "key", "span", "regs", "peer", "rate" };
	struct board *board = test_board(test);

	EXPECT_ADD(0, board, "board", .writable = KOBJRT_KEYS("count"),
		   .bytes = KOBJRT_KEYS("mac"), .hidden = KOBJRT_KEYS("rate"));
	for (size_t i = 0; i < ARRAY_SIZE(none); i++)
		KUNIT_EXPECT_EQ_MSG(test, mode(test, none[i]), 0, "%s", none[i]);
	KUNIT_EXPECT_EQ(test, mode(test, "count"), 0644);
	KUNIT_EXPECT_EQ(test, mode(test, "lanes"), 0444);

	board->trim = -2;
	board->mac.bytes[5] = 0xab;
	KUNIT_EXPECT_STREQ(test, cat(test, "trim"), "-2\n");
	KUNIT_EXPECT_STREQ(test, cat(test, "mac"), "00:00:00:00:00:ab\n");
	KUNIT_EXPECT_STREQ(test, cat(test, "label"), "\n");
	board->label = "two\nlines";
	KUNIT_EXPECT_STREQ(test, cat(test, "label"), "two\\x0alines\n");
}

static void a_string_may_fill_the_page(struct kunit *test)
{
	char *label = kunit_kzalloc(test, PAGE_SIZE, GFP_KERNEL);
	struct board *board = test_board(test);

	KUNIT_ASSERT_NOT_NULL(test, label);
	EXPECT_ADD(0, board, "board");
	board->label = memset(label, 'x', PAGE_SIZE - 2);
	KUNIT_EXPECT_EQ(test, strlen(cat(test, "label")), PAGE_SIZE - 1);
	label[PAGE_SIZE - 2] = 'x';
	KUNIT_EXPECT_STREQ(test, cat(test, "label"), "-" __stringify(E2BIG));
}

static void mistakes_add_nothing(struct kunit *test)
{
	struct board *board = test_board(test);

	EXPECT_ADD(-ENOENT, board, "board", .writable = KOBJRT_KEYS("count", "cuont"));
	EXPECT_ADD(-ENOENT, board, "board", .hidden = KOBJRT_KEYS("cuont"));
	EXPECT_ADD(-EPERM, board, "board", .writable = KOBJRT_KEYS("serial"));
	EXPECT_ADD(-EINVAL, board, "board", .writable = KOBJRT_KEYS("label"));
	EXPECT_ADD(-EINVAL, board, "board", .writable = KOBJRT_KEYS("regs"));
	EXPECT_ADD(-EINVAL, board, "board", .writable = KOBJRT_KEYS("mac"));
	EXPECT_ADD(-EINVAL, board, "board", .bytes = KOBJRT_KEYS("span"));
	EXPECT_ADD(-EINVAL, board, "a/b");
	EXPECT_ADD(-EINVAL, board, NULL);
	EXPECT_ADD(-EEXIST, board, "uevent");
	EXPECT_ADD(-ENODEV, (id)nil, "board");
	KUNIT_EXPECT_EQ(test, devm_kobjrt_sysfs_add(NULL, board, "board"), -ENODEV);

	EXPECT_ADD(0, board, "board");
	EXPECT_ADD(-EEXIST, board, "board");
	KUNIT_EXPECT_STREQ(test, cat(test, "count"), "0\n");
}

static void odd_names_get_no_file(struct kunit *test)
{
	static const char *const names[] = { "a/b", "..", "a b", "a\nb" };
	static const objc_property_attribute_t type[] = { { "T", "I" }, { "R", "" } };
	Class cls = test_class(test, kobjrt_class(board), "odd_board");

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		KUNIT_ASSERT_TRUE(test, class_addProperty(cls, names[i], type, 2));
	EXPECT_ADD(0, test_instance(test, cls), "board");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		KUNIT_EXPECT_NULL(test, attribute(test, names[i]));
	KUNIT_EXPECT_NOT_NULL(test, attribute(test, "count"));
}

static void files_follow_a_change_of_class(struct kunit *test)
{
	struct board *board = devm_kobjrt_new_subclass(test->priv, board, kobjrt_class(board),
						       sizeof(struct tidy_board));
	struct kobj_attribute *count;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, board);
	EXPECT_ADD(0, board, "board");
	count = attribute(test, "count");
	KUNIT_ASSERT_EQ(test, kobjrt_become(board, board, kobjrt_class(tidy_board)), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_sysfs_refresh(board), 0);
	KUNIT_EXPECT_STREQ(test, cat(test, "extra"), "0\n");

	KUNIT_ASSERT_EQ(test, kobjrt_become(board, board, kobjrt_class(board)), 0);
	KUNIT_EXPECT_STREQ(test, cat(test, "extra"), "-" __stringify(ENODEV));
	KUNIT_EXPECT_EQ(test, kobjrt_sysfs_refresh(board), 0);
	KUNIT_EXPECT_NULL(test, attribute(test, "extra"));
	KUNIT_EXPECT_PTR_EQ(test, attribute(test, "count"), count);
}

static void files_do_not_keep_their_object(struct kunit *test)
{
	struct board *board = make(test, board);

	EXPECT_ADD(0, board, "board");
	kobjrt_release_sync(board);
	KUNIT_EXPECT_STREQ(test, cat(test, "count"), "-" __stringify(ENODEV));
}

static void a_reader_may_have_the_last_reference(struct kunit *test)
{
	struct tidy_board *tidy = kobjrt_new(tidy_board, GFP_KERNEL);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, tidy);
	tidy->sysfs = test_made(test, kobjrt_sysfs_add(test->priv, tidy, "board"));
	KUNIT_EXPECT_STREQ(test, cat(test, "farewell"), "1\n");
	kobjrt_flush_deallocs();
	KUNIT_EXPECT_NULL(test, attribute(test, "count"));
}

static void a_directory_may_outlast_its_device(struct kunit *test)
{
	struct board *board = test_board(test);
	struct kobjrt_sysfs *sysfs = kobjrt_sysfs_add(test->priv, board, "board");

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, sysfs);
	kunit_device_unregister(test, test->priv);
	KUNIT_EXPECT_EQ(test, kobjrt_sysfs_refresh(board), 0);
	board_set_count(board, 3);
	kobjrt_sysfs_remove(sysfs);
}

static bool try_to_add(struct kunit *test, void *board)
{
	struct kobjrt_sysfs *sysfs;

	test_start_failing();
	sysfs = kobjrt_sysfs_add(test->priv, (id)board, "board",
				 .hidden = KOBJRT_KEYS("fast_mode", "lanes", "trim", "ring_size",
						       "offset", "rate", "drift", "low", "high"));
	test_stop_failing();
	KUNIT_EXPECT_EQ(test, mode(test, "count"), IS_ERR(sysfs) ? 0 : 0444);
	kobjrt_sysfs_remove(sysfs);
	KUNIT_EXPECT_NULL(test, attribute(test, "count"));
	return !IS_ERR(sysfs);
}

static void adding_unwinds(struct kunit *test)
{
	KUNIT_EXPECT_GT(test, test_fail_each_allocation(test, try_to_add, test_board(test)), 5);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(only_safe_types_get_files),
	KUNIT_CASE(a_string_may_fill_the_page),
	KUNIT_CASE(mistakes_add_nothing),
	KUNIT_CASE(odd_names_get_no_file),
	KUNIT_CASE(files_follow_a_change_of_class),
	KUNIT_CASE(files_do_not_keep_their_object),
	KUNIT_CASE(a_reader_may_have_the_last_reference),
	KUNIT_CASE(a_directory_may_outlast_its_device),
	KUNIT_CASE_SLOW(adding_unwinds),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-sysfs",
	.init = add_device,
	.test_cases = cases,
};
kunit_test_suite(suite);
