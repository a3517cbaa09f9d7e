// SPDX-License-Identifier: GPL-2.0-only
/* Realtek's RTL8139C+, which QEMU calls rtl8139, in the mode that has descriptor rings. */

#include <linux/bitfield.h>
#include <linux/delay.h>
#include <kobjrt/compat.h>
#include "nic.h"

/* Registers have three widths. The narrow ones say so in their number. */
#define WIDTH_8			BIT(16)
#define WIDTH_16		BIT(17)
#define OFFSET			GENMASK(7, 0)

#define ADDRESS_LOW		0x00
#define ADDRESS_HIGH		0x04
#define MULTICAST_HASH		0x08
#define TX_RING			0x20
#define COMMAND			(0x37 | WIDTH_8)
#define  COMMAND_TX		BIT(2)
#define  COMMAND_RX		BIT(3)
#define  COMMAND_RESET		BIT(4)
#define IRQ_ENABLE		(0x3c | WIDTH_16)
#define IRQ_CAUSE		(0x3e | WIDTH_16)
#define  IRQ_LINK		BIT(5)
/* Received or sent, well or badly, and the two kinds of overrun. */
#define  IRQ_TRAFFIC		(GENMASK(4, 0) | BIT(6))
#define TX_CONFIG		0x40
#define  TX_STANDARD_GAP	(3 << 24)
#define  BURST_1024		(6 << 8)
#define RX_CONFIG		0x44
#define  RX_ALL_UNICAST		BIT(0)
#define  RX_OWN			BIT(1)
#define  RX_MULTICAST		BIT(2)
#define  RX_BROADCAST		BIT(3)
#define  RX_WHOLE_FRAMES	(7 << 13)
#define EEPROM			(0x50 | WIDTH_8)
#define  EEPROM_OUT		BIT(0)
#define  EEPROM_IN		BIT(1)
#define  EEPROM_CLOCK		BIT(2)
#define  EEPROM_SELECT		BIT(3)
#define  EEPROM_DRIVE_PINS	(2 << 6)
#define  EEPROM_UNLOCK_CONFIG	(3 << 6)
#define MEDIA			(0x58 | WIDTH_8)
#define  MEDIA_NO_LINK		BIT(2)
#define TX_POLL			(0xd9 | WIDTH_8)
#define  TX_POLL_NORMAL		BIT(6)
#define RX_MAX_SIZE		(0xda | WIDTH_16)
#define RING_MODE		(0xe0 | WIDTH_16)
#define  RING_MODE_TX		BIT(0)
#define  RING_MODE_RX		BIT(1)
#define RX_RING			0xe4

#define FIRST_REVISION		0x20

/* A 93C46. A command is a start bit, two bits of operation and six of address. */
#define EEPROM_WORDS		64
#define EEPROM_READ		(6 << 6)
#define EEPROM_COMMAND_BITS	9
#define EEPROM_SIGNATURE	0x8129
#define EEPROM_ADDRESS_WORD	7

struct descriptor {
	__le32 control;
	__le32 vlan;
	__le64 buffer;
};

static_assert(sizeof(struct descriptor) == NIC_DESCRIPTOR_SIZE);

#define SLOT_LENGTH		GENMASK(12, 0)
#define SLOT_RX_ERROR		BIT(20)
#define SLOT_WHOLE_FRAME	(BIT(28) | BIT(29))
#define SLOT_ENDS_RING		BIT(30)
#define SLOT_IS_CARDS		BIT(31)

struct rtl8139 {
	struct nic nic;
};

KOBJRT_DECLARE_CLASS(rtl8139, nic);

KOBJRT_CLASS_METHOD(rtl8139, nic_enable_device, struct pci_dev *, pdev)
{
	/* Earlier chips have the same id, and no rings. */
	return pdev->revision < FIRST_REVISION ? -ENODEV : kobjrt_super(nic_enable_device, pdev);
}

KOBJRT_CLASS_METHOD(rtl8139, nic_map_registers, struct pci_dev *, pdev)
{
	return pcim_iomap_region(pdev, 1, KBUILD_MODNAME);
}

KOBJRT_METHOD(rtl8139, nic_read, u32, reg)
{
	if (reg & WIDTH_8)
		return readb(self->nic.registers + (reg & OFFSET));
	if (reg & WIDTH_16)
		return readw(self->nic.registers + (reg & OFFSET));
	return kobjrt_super(nic_read, reg);
}

KOBJRT_METHOD(rtl8139, nic_write, u32, reg, u32, value)
{
	if (reg & WIDTH_8)
		writeb(value, self->nic.registers + (reg & OFFSET));
	else if (reg & WIDTH_16)
		writew(value, self->nic.registers + (reg & OFFSET));
	else
		kobjrt_super(nic_write, reg, value);
}

KOBJRT_METHOD(rtl8139, nic_reset)
{
	nic_write(&self->nic, COMMAND, COMMAND_RESET);
	return nic_await(&self->nic, COMMAND, COMMAND_RESET, 0);
}

/* Sets the EEPROM's pins, and returns its output once that has settled. */
static bool drive_eeprom(struct nic *nic, u32 pins)
{
	nic_write(nic, EEPROM, EEPROM_DRIVE_PINS | pins);
	nic_read(nic, EEPROM);
	udelay(1);
	return nic_read(nic, EEPROM) & EEPROM_OUT;
}

/* Clocks the low bits of @in into the EEPROM, highest first, and returns what came out. */
static u16 shift_eeprom(struct nic *nic, u16 in, unsigned int bits)
{
	u16 out = 0;

	while (bits--) {
		u32 pins = EEPROM_SELECT | (in & BIT(bits) ? EEPROM_IN : 0);

		drive_eeprom(nic, pins);
		out = out << 1 | drive_eeprom(nic, pins | EEPROM_CLOCK);
	}
	return out;
}

KOBJRT_METHOD(rtl8139, nic_read_eeprom, u8, word, u16 *, value)
{
	struct nic *nic = &self->nic;

	if (word >= EEPROM_WORDS)
		return -EINVAL;
	drive_eeprom(nic, 0);
	shift_eeprom(nic, EEPROM_READ | word, EEPROM_COMMAND_BITS);
	*value = shift_eeprom(nic, 0, BITS_PER_TYPE(*value));
	drive_eeprom(nic, 0);
	nic_write(nic, EEPROM, 0);
	return 0;
}

KOBJRT_METHOD(rtl8139, nic_find_address, u8 *, word)
{
	u16 signature = 0;
	int err = nic_read_eeprom(&self->nic, 0, &signature);

	if (err)
		return err;
	*word = EEPROM_ADDRESS_WORD;
	return signature == EEPROM_SIGNATURE ? 0 : -EBADMSG;
}

static void write_pair(struct nic *nic, u32 reg, u64 value)
{
	nic_write(nic, reg, lower_32_bits(value));
	nic_write(nic, reg + 4, upper_32_bits(value));
}

KOBJRT_METHOD(rtl8139, nic_start)
{
	struct nic *nic = &self->nic;

	nic_write(nic, RING_MODE, RING_MODE_TX | RING_MODE_RX);
	nic_write(nic, EEPROM, EEPROM_UNLOCK_CONFIG);
	nic_write(nic, ADDRESS_LOW, get_unaligned_le32(nic->netdev->dev_addr));
	nic_write(nic, ADDRESS_HIGH, get_unaligned_le16(nic->netdev->dev_addr + 4));
	nic_write(nic, EEPROM, 0);
	write_pair(nic, MULTICAST_HASH, U64_MAX);
	write_pair(nic, RX_RING, nic->rx.dma);
	write_pair(nic, TX_RING, nic->tx.dma);
	nic_write(nic, RX_MAX_SIZE, NIC_BUFFER_SIZE);
	nic_write(nic, COMMAND, COMMAND_TX | COMMAND_RX);
	nic_write(nic, TX_CONFIG, TX_STANDARD_GAP | BURST_1024);
	nic_filter(nic, false);
	return 0;
}

KOBJRT_METHOD(rtl8139, nic_stop)
{
	nic_write(&self->nic, COMMAND, 0);
	/* Flush the write, and let a frame that has started finish. */
	nic_read(&self->nic, COMMAND);
	fsleep(2 * USEC_PER_MSEC);
}

KOBJRT_METHOD(rtl8139, nic_filter, bool, promiscuous)
{
	nic_write(&self->nic, RX_CONFIG, RX_WHOLE_FRAMES | BURST_1024 | RX_OWN | RX_MULTICAST |
					 RX_BROADCAST | (promiscuous ? RX_ALL_UNICAST : 0));
}

KOBJRT_METHOD(rtl8139, nic_allow_interrupts, bool, allow)
{
	nic_write(&self->nic, IRQ_ENABLE, allow ? IRQ_TRAFFIC | IRQ_LINK : 0);
}

KOBJRT_METHOD(rtl8139, nic_take_events)
{
	u32 cause = nic_read(&self->nic, IRQ_CAUSE);

	if (cause)
		nic_write(&self->nic, IRQ_CAUSE, cause);
	return (cause & IRQ_TRAFFIC ? NIC_TRAFFIC : 0) | (cause & IRQ_LINK ? NIC_LINK_CHANGE : 0);
}

KOBJRT_METHOD(rtl8139, nic_sense_link)
{
	return !(nic_read(&self->nic, MEDIA) & MEDIA_NO_LINK);
}

static void give_slot(const struct nic_ring *ring, unsigned int slot, dma_addr_t dma, u32 control)
{
	struct descriptor *all = ring->descriptors;

	if (slot == NIC_SLOTS - 1)
		control |= SLOT_ENDS_RING;
	all[slot].vlan = 0;
	all[slot].buffer = cpu_to_le64(dma);
	/* The card may use the slot as soon as it is marked. */
	dma_wmb();
	WRITE_ONCE(all[slot].control, cpu_to_le32(control | SLOT_IS_CARDS));
}

static u32 slot_control(const struct nic_ring *ring, unsigned int slot)
{
	const struct descriptor *all = ring->descriptors;

	return le32_to_cpu(READ_ONCE(all[slot].control));
}

KOBJRT_METHOD(rtl8139, nic_give_rx, unsigned int, slot, dma_addr_t, dma)
{
	give_slot(&self->nic.rx, slot, dma, NIC_BUFFER_SIZE);
}

KOBJRT_METHOD(rtl8139, nic_take_rx, unsigned int, slot, unsigned int *, length)
{
	u32 control = slot_control(&self->nic.rx, slot);

	if (control & SLOT_IS_CARDS)
		return -EAGAIN;
	/* The card wrote the frame before it gave the slot back. */
	dma_rmb();
	if ((control & (SLOT_WHOLE_FRAME | SLOT_RX_ERROR)) != SLOT_WHOLE_FRAME ||
	    FIELD_GET(SLOT_LENGTH, control) < ETH_FCS_LEN)
		return -EIO;
	*length = FIELD_GET(SLOT_LENGTH, control) - ETH_FCS_LEN;
	return 0;
}

KOBJRT_METHOD(rtl8139, nic_give_tx, unsigned int, slot, dma_addr_t, dma, unsigned int, length)
{
	give_slot(&self->nic.tx, slot, dma, SLOT_WHOLE_FRAME | length);
	nic_write(&self->nic, TX_POLL, TX_POLL_NORMAL);
}

KOBJRT_METHOD(rtl8139, nic_tx_is_done, unsigned int, slot)
{
	return !(slot_control(&self->nic.tx, slot) & SLOT_IS_CARDS);
}

KOBJRT_DEFINE_CLASS(rtl8139,
		    KOBJRT_CLASS_METHODS(nic_enable_device, nic_map_registers),
		    KOBJRT_METHODS(nic_read, nic_write, nic_reset, nic_read_eeprom,
				   nic_find_address, nic_start, nic_stop, nic_filter,
				   nic_allow_interrupts, nic_take_events, nic_sense_link,
				   nic_give_rx, nic_take_rx, nic_give_tx, nic_tx_is_done));
KOBJRT_MODULE_CLASSES(rtl8139);

static const struct pci_device_id rtl8139_ids[] = {
	{ PCI_VDEVICE(REALTEK, 0x8139), .driver_data = KOBJRT_DRIVER_DATA(rtl8139) },
	{}
};
module_nic_driver(rtl8139_ids);

MODULE_DESCRIPTION("kobjrt sample: Realtek RTL8139C+ network cards");
MODULE_LICENSE("GPL");
