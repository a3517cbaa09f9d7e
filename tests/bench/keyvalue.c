// SPDX-License-Identifier: GPL-2.0-only
/* Properties through their typed view, as text, in sysfs and from firmware. */

#include <linux/device.h>
#include <kobjrt/firmware.h>
#include <kobjrt/sysfs.h>

#include "bench.h"

struct tuner_table {
	u8 bytes[KOBJRT_MAX_VALUE_SIZE];
};

struct tuner {
	struct kobjrt_object obj;
	u32 gain;
	u32 band;
	const char *label;
	struct tuner_table table;
};

KOBJRT_DECLARE_CLASS(tuner, NSObject);
KOBJRT_PROPERTY(tuner, gain, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(tuner, band, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(tuner, label, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(tuner, table, KOBJRT_ASSIGN);
KOBJRT_DEFINE_CLASS(tuner, KOBJRT_PROPERTIES(gain, band, label, table));
KOBJRT_MODULE_CLASSES(tuner);

static const struct property_entry entries[] = {
	PROPERTY_ENTRY_U32("acme,gain", 7),
	{}
};

static struct tuner *plain, *shown;
static const struct kobjrt_property_info *gain, *table;
static struct kobj_attribute *gain_file, *label_file, *table_file;
static const char *gain_key = "gain";
static struct fwnode_handle *node;
static union kobjrt_datum datum;
static struct device *dev;
static char *page;
static u32 value;

static noinline ssize_t show_by_hand(void)
{
	return sysfs_emit(page, "%u\n", READ_ONCE(shown->gain));
}

BENCH_LOOP(read_small, kobjrt_property_read(kobjrt_id(plain), gain, &datum));
BENCH_LOOP(write_small, kobjrt_property_write(kobjrt_id(plain), gain, &datum));
BENCH_LOOP(read_large, kobjrt_property_read(kobjrt_id(plain), table, &datum));
BENCH_LOOP(write_large, kobjrt_property_write(kobjrt_id(plain), table, &datum));
BENCH_LOOP(get_variable_key, kobjrt_get(plain, READ_ONCE(gain_key), &value));
BENCH_LOOP(get_encoded, kobjrt_get_value(kobjrt_id(plain), "gain", "I", &value));
BENCH_LOOP(show_plain, show_by_hand());
BENCH_LOOP(show_number, gain_file->show(NULL, gain_file, page));
BENCH_LOOP(show_string, label_file->show(NULL, label_file, page));
BENCH_LOOP(show_table, table_file->show(NULL, table_file, page));
BENCH_LOOP(store_number, gain_file->store(NULL, gain_file, "42\n", 3));
BENCH_LOOP(add_remove, (kobjrt_sysfs_remove(kobjrt_sysfs_add(dev, plain, "other")), 0));
BENCH_LOOP(fill_by_hand, fwnode_property_read_u32(node, "acme,gain", &value));
BENCH_LOOP(fill, kobjrt_firmware_fill(plain, node, "acme,gain"));

static bool files_work(void)
{
	return gain_file->store(NULL, gain_file, "42\n", 3) == 3 &&
	       gain_file->show(NULL, gain_file, page) == 3 && !strcmp(page, "42\n");
}

static bool filled(void)
{
	plain->gain = 0;
	return !kobjrt_firmware_fill(plain, node, "acme,gain") && plain->gain == 7;
}

static struct kobj_attribute *find_file(const char *name)
{
	struct kernfs_node *directory = sysfs_get_dirent(dev->kobj.sd, "tuner");
	struct kernfs_node *file = sysfs_get_dirent(directory, name);
	struct attribute *attr = file->priv;

	sysfs_put(file);
	sysfs_put(directory);
	return container_of(attr, struct kobj_attribute, attr);
}

static int setup(void)
{
	int err;

	plain = kobjrt_new(tuner, GFP_KERNEL);
	shown = kobjrt_new(tuner, GFP_KERNEL);
	node = fwnode_create_software_node(entries, NULL);
	dev = root_device_register("kobjrt-tuner");
	page = (char *)__get_free_page(GFP_KERNEL);
	if (IS_ERR(plain) || IS_ERR(node) || !page)
		return -ENOMEM;
	err = devm_kobjrt_sysfs_add(dev, shown, "tuner", .writable = KOBJRT_KEYS("gain"),
				    .bytes = KOBJRT_KEYS("table"));
	if (err)
		return err;

	shown->gain = 42;
	shown->label = "a label of thirty-two characters";
	gain = kobjrt_property_find(kobjrt_class(tuner), "gain");
	table = kobjrt_property_find(kobjrt_class(tuner), "table");
	gain_file = find_file("gain");
	label_file = find_file("label");
	table_file = find_file("table");
	return 0;
}

static void teardown(void)
{
	if (!IS_ERR(dev))
		root_device_unregister(dev);
	if (!IS_ERR(node))
		fwnode_remove_software_node(node);
	free_page((unsigned long)page);
	kobjrt_release_sync(shown);
	kobjrt_release_sync(plain);
}

static struct bench_case cases[] = {
	{ "datum-read", read_small },
	{ "datum-write", write_small },
	{ "datum-read-256", read_large },
	{ "datum-write-256", write_large },
	{ "key-value-get-variable", get_variable_key },
	{ "key-value-get-encoded", get_encoded },
	{ "sysfs-show-by-hand", show_plain },
	{ "sysfs-show", show_number, "sysfs-show-by-hand", .check = files_work },
	{ "sysfs-show-string-32", show_string, .count = 1000 },
	{ "sysfs-show-bytes-256", show_table, .count = 1000 },
	{ "sysfs-store", store_number, .check = files_work },
	{ "sysfs-add-remove-3", add_remove, .count = 10 },
	{ "firmware-by-hand", fill_by_hand },
	{ "firmware-fill", fill, "firmware-by-hand", .count = 1000, .check = filled },
};
BENCH_GROUP(cases, .setup = setup, .teardown = teardown);
