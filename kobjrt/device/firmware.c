// SPDX-License-Identifier: GPL-2.0-only
/*
 * Properties from firmware. The fwnode calls hide less than they seem to: a device tree
 * gives the high half of a cell that is read as a u16, a software node gives the low half
 * or takes a number for a string's address, and an ACPI integer has no width. So each
 * value is read in the form that the node has it in, and converted here.
 */

#include <linux/acpi.h>
#include <linux/slab.h>
#include <kobjrt/firmware.h>

#include "property.h"

struct setting {
	const struct kobjrt_property_info *property;	/* NULL if the node has no value */
	union kobjrt_datum value;
};

/* Only a software node knows its values' types. */
static const struct property_entry *software_entry(const struct fwnode_handle *node,
						   const char *name)
{
	const struct software_node *software = to_software_node(node);
	const struct property_entry *entry = software ? software->properties : NULL;

	for (; entry && entry->name; entry++)
		if (!strcmp(entry->name, name))
			return entry;
	return NULL;
}

/* The size of the one integer that the node has, 0 for no value, or an errno. */
static int integer_width(const struct fwnode_handle *node, const char *name)
{
	const struct property_entry *entry = software_entry(node, name);
	int length;

	if (is_acpi_node(node))
		return fwnode_property_count_u64(node, name) == 1 ? sizeof(u64) : -EINVAL;
	length = fwnode_property_count_u8(node, name);
	if (!length || length == -ENODATA)
		return 0;
	if (entry && (entry->type > DEV_PROP_U64 || length != 1 << (entry->type - DEV_PROP_U8)))
		return -EINVAL;
	return length;
}

static int read_integer(const struct fwnode_handle *node, const char *name, int width, u64 *number)
{
	union { u8 u8; u16 u16; u32 u32; } narrow = {};
	int err;

	switch (width) {
	case sizeof(u8):
		err = fwnode_property_read_u8(node, name, &narrow.u8);
		*number = narrow.u8;
		return err;
	case sizeof(u16):
		err = fwnode_property_read_u16(node, name, &narrow.u16);
		*number = narrow.u16;
		return err;
	case sizeof(u32):
		err = fwnode_property_read_u32(node, name, &narrow.u32);
		*number = narrow.u32;
		return err;
	case sizeof(u64):
		return fwnode_property_read_u64(node, name, number);
	default:
		return -EINVAL;
	}
}

static int read_number(const struct fwnode_handle *node, const char *name,
		       const struct kobjrt_property_info *property, union kobjrt_datum *value)
{
	bool is_signed = property->kind == KOBJRT_TYPE_SIGNED;
	int width = integer_width(node, name);
	u64 number;

	if (property->kind == KOBJRT_TYPE_BOOL && !width)
		return kobjrt_datum_set_number(value, property, true, false);
	if (read_integer(node, name, width, &number))
		return -EINVAL;

	/* Tables spell -1 as 0xffffffff, for drivers that read it as a u32. */
	if (is_acpi_node(node) && property->size <= sizeof(u32) && number <= U32_MAX)
		width = sizeof(u32);
	if (is_signed)
		number = sign_extend64(number, width * BITS_PER_BYTE - 1);
	return kobjrt_datum_set_number(value, property, number, is_signed);
}

static int read_value(const struct fwnode_handle *node, const char *name,
		      const struct kobjrt_property_info *property, union kobjrt_datum *value)
{
	const struct property_entry *entry = software_entry(node, name);
	bool suits;

	if (is_number(property))
		return read_number(node, name, property, value);
	if (is_text(property))
		suits = (!entry || entry->type == DEV_PROP_STRING) &&
			fwnode_property_string_array_count(node, name) == 1 &&
			!fwnode_property_read_string(node, name, (const char **)&value->pointer);
	else
		suits = (!entry || entry->type == DEV_PROP_U8) &&
			fwnode_property_count_u8(node, name) == property->size &&
			!fwnode_property_read_u8_array(node, name, value->bytes, property->size);
	return suits ? 0 : -EINVAL;
}

/* Which of @fwnode and its secondary has @name, or NULL. */
static const struct fwnode_handle *find_node(const struct fwnode_handle *fwnode, const char *name)
{
	if (!fwnode_property_present(fwnode, name))
		return NULL;
	return fwnode_call_bool_op(fwnode, property_present, name) ? fwnode : fwnode->secondary;
}

/* Cuts @name down to the firmware's name. Returns the property's, which may be in @key. */
static const char *split_name(char *name, char *key)
{
	char *equals = strchr(name, '='), *comma = strrchr(name, ',');

	if (equals) {
		*equals = '\0';
		return equals + 1;
	}
	strscpy(key, comma ? comma + 1 : name + (*name == '#'), NAME_MAX + 1);
	strreplace(key, '-', '_');
	return key;
}

static int refuse(id obj, const struct fwnode_handle *fwnode, const char *name, int err,
		  const char *why)
{
	pr_err_ratelimited("cannot fill a %s from %pfw: \"%*pE\" %s\n",
			   kobjrt_label_of_class(object_getClass(obj)), fwnode,
			   KOBJRT_ESCAPED(name), why);
	return err;
}

static const char *complaint(const struct kobjrt_property_info *property, int err)
{
	if (is_number(property))
		return err == -ERANGE ? "is out of range" : "is not one integer";
	return is_text(property) ? "is not one string" : "is not as many bytes as the struct has";
}

/* The driver's mistakes are reported even on a board that does not have the value. */
static int prepare(id obj, const struct fwnode_handle *fwnode, const char *listed,
		   struct setting *setting)
{
	const struct kobjrt_property_info *property;
	char name[NAME_MAX + 1], key[NAME_MAX + 1];
	const struct fwnode_handle *node;
	int err;

	if (strscpy(name, listed, sizeof(name)) < 0)
		return refuse(obj, fwnode, listed, -EINVAL, "is too long");
	property = kobjrt_property_find(object_getClass(obj), split_name(name, key));
	if (!property)
		return refuse(obj, fwnode, listed, -ENOENT, "leads to no property");
	if (!property->setter)
		return refuse(obj, fwnode, listed, -EPERM, "leads to a read-only property");
	if (!is_number(property) && !is_text(property) && !may_be_bytes(property))
		return refuse(obj, fwnode, listed, -EINVAL,
			      "leads to a type that firmware cannot set");

	node = find_node(fwnode, name);
	if (!node)
		return 0;
	err = read_value(node, name, property, &setting->value);
	if (err)
		return refuse(obj, node, name, err, complaint(property, err));
	setting->property = property;
	return kobjrt_property_check(obj, property, &setting->value);
}

int __kobjrt_firmware_fill(id obj, const struct fwnode_handle *fwnode, const char *const *names)
{
	size_t count = count_keys(names);
	struct setting *settings;
	int err = 0;

	might_sleep();
	if (kobjrt_is_nil(obj))
		return -ENODEV;
	settings = kvcalloc(count, sizeof(*settings), GFP_KERNEL);
	if (!settings)
		return -ENOMEM;

	for (size_t i = 0; i < count && !err; i++)
		err = prepare(obj, fwnode, names[i], &settings[i]);
	/* Not validated again: half way, the object is in a state that nobody asked about. */
	for (size_t i = 0; i < count && !err; i++)
		if (settings[i].property)
			err = kobjrt_property_write_checked(obj, settings[i].property,
							    &settings[i].value);
	kvfree(settings);
	return err;
}
EXPORT_SYMBOL_GPL(__kobjrt_firmware_fill);
