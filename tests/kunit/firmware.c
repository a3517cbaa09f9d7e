// SPDX-License-Identifier: GPL-2.0-only
/* Properties from software nodes, from the guest's device tree and from ACPI. */

#include <linux/acpi.h>
#include <linux/of.h>
#include <kobjrt/firmware.h>

#include "board.h"

static const u8 mac[] = { 0x52, 0x54, 0, 0x12, 0x34, 0x56 };
static const u16 pair[] = { 1, 2 };
static const char *const two_strings[] = { "a", "b" };

static const struct property_entry entries[] = {
	PROPERTY_ENTRY_BOOL("fast-mode"),
	PROPERTY_ENTRY_U32("acme,ring-size", 512),
	PROPERTY_ENTRY_U32("#lanes", 4),
	PROPERTY_ENTRY_U8("trim", 0xfd),
	PROPERTY_ENTRY_U16("count", 0xfffd),
	PROPERTY_ENTRY_U32("rate", U32_MAX),
	PROPERTY_ENTRY_U32("drift", -7),
	PROPERTY_ENTRY_U64("offset", -9),
	PROPERTY_ENTRY_U32("low", 3),
	PROPERTY_ENTRY_U32("high", 8),
	PROPERTY_ENTRY_U32("zero", 0),
	PROPERTY_ENTRY_STRING("label", "left"),
	PROPERTY_ENTRY_U8_ARRAY("local-mac-address", mac),
	PROPERTY_ENTRY_U16_ARRAY("pair", pair),
	PROPERTY_ENTRY_STRING_ARRAY("names", two_strings),
	{}
};

KUNIT_DEFINE_ACTION_WRAPPER(remove_node, fwnode_remove_software_node, struct fwnode_handle *);

static struct fwnode_handle *software_node(struct kunit *test)
{
	struct fwnode_handle *node = fwnode_create_software_node(entries, NULL);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, node);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, remove_node, node), 0);
	return node;
}

#define EXPECT_FILL(err, ...) \
	KUNIT_EXPECT_EQ(test, kobjrt_firmware_fill(board, node, __VA_ARGS__), err)

static void each_type_is_filled(struct kunit *test)
{
	struct fwnode_handle *node = software_node(test);
	struct board *board = test_board(test);

	EXPECT_FILL(0, "fast-mode", "acme,ring-size", "#lanes", "trim", "count", "rate", "drift",
		    "offset", "label", "local-mac-address=mac");
	KUNIT_EXPECT_TRUE(test, board->fast_mode);
	KUNIT_EXPECT_EQ(test, board->ring_size, 512);
	KUNIT_EXPECT_EQ(test, board->lanes, 4);
	KUNIT_EXPECT_EQ(test, board->trim, -3);
	KUNIT_EXPECT_EQ(test, board->count, 0xfffd);
	KUNIT_EXPECT_EQ(test, board->rate, U32_MAX);
	KUNIT_EXPECT_EQ(test, board->drift, -7);
	KUNIT_EXPECT_EQ(test, board->offset, -9);
	KUNIT_EXPECT_STREQ(test, board->label, "left");
	KUNIT_EXPECT_MEMEQ(test, &board->mac, mac, sizeof(mac));
	/* The node has it, but it was not listed. */
	KUNIT_EXPECT_EQ(test, board->high, 0);

	EXPECT_FILL(0, "zero=fast_mode");
	KUNIT_EXPECT_FALSE(test, board->fast_mode);
}

static void absent_values_are_left_alone(struct kunit *test)
{
	struct fwnode_handle *node = software_node(test);
	struct board *board = test_board(test);

	board->fast_mode = true;
	board->ring_size = 64;
	EXPECT_FILL(0, "acme,fast-mode", "ring-size");
	node = NULL;
	EXPECT_FILL(0, "fast-mode", "acme,ring-size");
	EXPECT_FILL(-ENOENT, "fats-mode");
	KUNIT_EXPECT_TRUE(test, board->fast_mode);
	KUNIT_EXPECT_EQ(test, board->ring_size, 64);
	board = NULL;
	EXPECT_FILL(-ENODEV, "fast-mode");
}

static void an_error_changes_nothing(struct kunit *test)
{
	static const struct { const char *name; int err; } bad[] = {
		{ "acme,ring-size=lanes", -ERANGE }, { "low=fast_mode", -ERANGE },
		{ "pair=count", -EINVAL }, { "label=rate", -EINVAL }, { "offset=label", -EINVAL },
		{ "fast-mode=count", -EINVAL }, { "names=label", -EINVAL },
		{ "local-mac-address=key", -EINVAL }, { "offset=regs", -EINVAL },
		{ "offset=peer", -EINVAL }, { "span", -EINVAL }, { "label=buffer", -EINVAL },
		{ "serial", -EPERM }, { "", -ENOENT }, { "low", -EDOM },
	};
	struct fwnode_handle *node = software_node(test);
	struct board *board = test_board(test);
	char endless[NAME_MAX + 2] = {};

	memset(endless, 'x', NAME_MAX + 1);
	EXPECT_FILL(-EINVAL, "trim", endless);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		KUNIT_EXPECT_EQ_MSG(test, kobjrt_firmware_fill(board, node, "trim", bad[i].name),
				    bad[i].err, "%s", bad[i].name);
	KUNIT_EXPECT_NULL(test,
			  memchr_inv(&board->obj + 1, 0, sizeof(*board) - sizeof(board->obj)));
}

static void values_are_validated_only_beforehand(struct kunit *test)
{
	struct fwnode_handle *node = software_node(test);
	struct board *board = test_board(test);

	board->high = 5;
	EXPECT_FILL(0, "zero=high", "low");
	KUNIT_EXPECT_EQ(test, board->low, 3);
}

#ifdef CONFIG_OF
/* Nodes of QEMU's virt machine. */
static void device_tree_cells_are_converted(struct kunit *test)
{
	struct device_node *clock __free(device_node) = of_find_node_by_path("/apb-pclk");
	struct device_node *gpio __free(device_node) = of_find_node_by_path("/pl061@9030000");
	struct fwnode_handle *node = of_fwnode_handle(clock);
	struct board *board = test_board(test);

	if (!clock || !gpio)
		kunit_skip(test, "not QEMU's device tree");
	EXPECT_FILL(0, "clock-frequency=rate", "clock-output-names=label");
	KUNIT_EXPECT_EQ(test, board->rate, 24000000);
	KUNIT_EXPECT_STREQ(test, board->label, "clk24mhz");
	EXPECT_FILL(-ERANGE, "clock-frequency=ring_size");
	EXPECT_FILL(-EINVAL, "clock-output-names=rate");

	node = of_fwnode_handle(gpio);
	EXPECT_FILL(0, "#gpio-cells=ring_size", "gpio-controller=fast_mode");
	KUNIT_EXPECT_EQ(test, board->ring_size, 2);
	KUNIT_EXPECT_TRUE(test, board->fast_mode);
	EXPECT_FILL(-EINVAL, "reg=rate");
	EXPECT_FILL(-EINVAL, "compatible=label");
	EXPECT_FILL(-EINVAL, "gpio-controller=count");
}
#endif

#ifdef CONFIG_ACPI
#define INTEGER(n)	{ .integer = { ACPI_TYPE_INTEGER, n } }
#define STRING(s)	{ .string = { ACPI_TYPE_STRING, sizeof(s) - 1, s } }
#define PACKAGE(...)	{ .package = { ACPI_TYPE_PACKAGE,		\
	sizeof((union acpi_object[]){ __VA_ARGS__ }) / sizeof(union acpi_object), \
	(union acpi_object[]){ __VA_ARGS__ } } }

/* What evaluating a _DSD gives. */
static union acpi_object dsd = PACKAGE(/* key, value */
	PACKAGE(STRING("fast-mode"), INTEGER(1)),
	PACKAGE(STRING("ring-size"), INTEGER(256)),
	PACKAGE(STRING("trim"), INTEGER(0xfffffffb)),
	PACKAGE(STRING("offset"), INTEGER(-6)),
	PACKAGE(STRING("drift"), INTEGER(0xfffffffb)),
	PACKAGE(STRING("label"), STRING("right")),
	PACKAGE(STRING("mac"), { .buffer = { ACPI_TYPE_BUFFER, sizeof(mac), (u8 *)mac } }),
	PACKAGE(STRING("pair"), PACKAGE(INTEGER(1), INTEGER(2))));

static void acpi_integers_have_no_width(struct kunit *test)
{
	struct acpi_device_properties properties = { .properties = &dsd };
	struct acpi_data_node data = { .name = "board", .data.pointer = &dsd };
	struct fwnode_handle *node = &data.fwnode;
	struct board *board = test_board(test);

	fwnode_init(node, &acpi_data_fwnode_ops);
	INIT_LIST_HEAD(&data.data.properties);
	list_add(&properties.list, &data.data.properties);
	node->secondary = software_node(test);

	EXPECT_FILL(0, "fast-mode", "ring-size", "trim", "offset", "drift", "label",
		    "mac", "count");
	KUNIT_EXPECT_TRUE(test, board->fast_mode);
	KUNIT_EXPECT_EQ(test, board->ring_size, 256);
	KUNIT_EXPECT_EQ(test, board->trim, -5);
	KUNIT_EXPECT_EQ(test, board->offset, -6);
	KUNIT_EXPECT_EQ(test, board->drift, 0xfffffffb);
	KUNIT_EXPECT_STREQ(test, board->label, "right");
	KUNIT_EXPECT_MEMEQ(test, &board->mac, mac, sizeof(mac));
	/* From the secondary node. */
	KUNIT_EXPECT_EQ(test, board->count, 0xfffd);

	EXPECT_FILL(-ERANGE, "ring-size=lanes");
	EXPECT_FILL(-EINVAL, "pair=rate");
	EXPECT_FILL(-EINVAL, "label=rate");
	EXPECT_FILL(-EINVAL, "offset=label");
}
#endif

static struct kunit_case cases[] = {
	KUNIT_CASE(each_type_is_filled),
	KUNIT_CASE(absent_values_are_left_alone),
	KUNIT_CASE(an_error_changes_nothing),
	KUNIT_CASE(values_are_validated_only_beforehand),
#ifdef CONFIG_OF
	KUNIT_CASE(device_tree_cells_are_converted),
#endif
#ifdef CONFIG_ACPI
	KUNIT_CASE(acpi_integers_have_no_width),
#endif
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-firmware",
	.test_cases = cases,
};
kunit_test_suite(suite);
