// SPDX-License-Identifier: GPL-2.0-only
/* Intel's 82574L, which QEMU calls e1000e: an 82540EM, but for how its EEPROM is read. */

#include <linux/bitfield.h>
#include "e1000.h"

#define EERD_DONE	BIT(1)
#define EERD_ADDRESS	GENMASK(15, 2)

struct e1000e {
	struct e1000 e1000;
};

KOBJRT_DECLARE_CLASS(e1000e, e1000);

KOBJRT_METHOD(e1000e, nic_read_eeprom, u8, word, u16 *, value)
{
	return e1000_run_eerd(&self->e1000, FIELD_PREP(EERD_ADDRESS, word), EERD_DONE, value);
}

KOBJRT_DEFINE_CLASS(e1000e, KOBJRT_METHODS(nic_read_eeprom));
KOBJRT_MODULE_CLASSES(e1000e);

static const struct pci_device_id e1000e_ids[] = {
	{ PCI_VDEVICE(INTEL, 0x10d3), .driver_data = KOBJRT_DRIVER_DATA(e1000e) },
	{}
};
module_nic_driver(e1000e_ids);

MODULE_DESCRIPTION("kobjrt sample: Intel 82574L network cards");
MODULE_LICENSE("GPL");
