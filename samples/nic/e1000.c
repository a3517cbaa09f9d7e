// SPDX-License-Identifier: GPL-2.0-only
/* Intel's 82540EM, which QEMU calls e1000. */

#include <linux/bitfield.h>
#include <linux/delay.h>
#include <kobjrt/compat.h>
#include "e1000.h"

#define CTRL			0x0000
#define  CTRL_AUTO_SPEED	BIT(5)
#define  CTRL_LINK_UP		BIT(6)
#define  CTRL_RESET		BIT(26)
#define STATUS			0x0008
#define  STATUS_LINK		BIT(1)
#define EERD_DONE		BIT(4)
#define EERD_ADDRESS		GENMASK(15, 8)
#define IRQ_CAUSE		0x00c0
#define IRQ_UNMASK		0x00d0
#define IRQ_MASK		0x00d8
#define  IRQ_SENT		BIT(0)
#define  IRQ_LINK		BIT(2)
#define  IRQ_OVERRUN		BIT(6)
#define  IRQ_RECEIVED		BIT(7)
#define  IRQ_TRAFFIC		(IRQ_SENT | IRQ_OVERRUN | IRQ_RECEIVED)
#define RCTL			0x0100	/* buffers have 2048 bytes by default */
#define  RCTL_ENABLE		BIT(1)
#define  RCTL_ALL_UNICAST	BIT(3)
#define  RCTL_ALL_MULTICAST	BIT(4)
#define  RCTL_BROADCAST		BIT(15)
#define  RCTL_STRIP_CRC		BIT(26)
#define TCTL			0x0400
#define  TCTL_ENABLE		BIT(1)
#define  TCTL_RETRIES		GENMASK(11, 4)
#define  TCTL_SLOT_TIME		GENMASK(21, 12)
#define TX_GAP			0x0410
#define  TX_GAP_COPPER		(10 | 8 << 10 | 6 << 20)
#define RX_RING			0x2800
#define TX_RING			0x3800
#define  RING_LOW		0x00
#define  RING_HIGH		0x04
#define  RING_BYTES		0x08
#define  RING_HEAD		0x10
#define  RING_TAIL		0x18	/* the first slot that is not the card's */
#define ADDRESS_LOW		0x5400
#define ADDRESS_HIGH		0x5404
#define  ADDRESS_VALID		BIT(31)

#define EEPROM_WORDS		64
#define EEPROM_SUM		0xbaba

/* What both directions' descriptors have in common, which is all that is needed. */
struct descriptor {
	__le64 buffer;
	__le16 length;
	u8 unused;
	u8 command;
	u8 status;
	u8 errors;
	__le16 vlan;
};

static_assert(sizeof(struct descriptor) == NIC_DESCRIPTOR_SIZE);

#define COMMAND_LAST		BIT(0)
#define COMMAND_ADD_CRC		BIT(1)
#define COMMAND_REPORT		BIT(3)
#define SLOT_DONE		BIT(0)
#define SLOT_LAST		BIT(1)
/* All but bad IP, TCP and UDP checksums, which the stack judges. */
#define ERRORS_OF_FRAME		(GENMASK(4, 0) | BIT(7))

KOBJRT_CLASS_METHOD(e1000, nic_enable_device, struct pci_dev *, pdev)
{
	return kobjrt_super(nic_enable_device, pdev) ?:
	       dma_set_mask_and_coherent(&pdev->dev, DMA_BIT_MASK(64));
}

KOBJRT_CLASS_METHOD(e1000, nic_map_registers, struct pci_dev *, pdev)
{
	return pcim_iomap_region(pdev, 0, KBUILD_MODNAME);
}

KOBJRT_METHOD(e1000, nic_stop)
{
	nic_write(&self->nic, RCTL, 0);
	nic_write(&self->nic, TCTL, 0);
	/* Flush the writes, and let a frame that has started finish. */
	nic_read(&self->nic, STATUS);
	fsleep(10 * USEC_PER_MSEC);
}

KOBJRT_METHOD(e1000, nic_reset)
{
	struct nic *nic = &self->nic;

	nic_allow_interrupts(nic, false);
	nic_stop(nic);
	nic_write(nic, CTRL, nic_read(nic, CTRL) | CTRL_RESET);
	/* The chip does not answer while it reloads itself from the EEPROM. */
	fsleep(5 * USEC_PER_MSEC);
	return nic_await(nic, CTRL, CTRL_RESET, 0);
}

/* Reads a word of the EEPROM, given the fields that differ between chips. */
int e1000_run_eerd(struct e1000 *card, u32 address, u32 done, u16 *value)
{
	int err;

	nic_write(&card->nic, E1000_EERD, address | E1000_EERD_START);
	err = nic_await(&card->nic, E1000_EERD, done, done);
	if (!err)
		*value = FIELD_GET(E1000_EERD_DATA, nic_read(&card->nic, E1000_EERD));
	return err;
}
EXPORT_SYMBOL_GPL(e1000_run_eerd);

KOBJRT_METHOD(e1000, nic_read_eeprom, u8, word, u16 *, value)
{
	return e1000_run_eerd(self, FIELD_PREP(EERD_ADDRESS, word), EERD_DONE, value);
}

KOBJRT_METHOD(e1000, nic_find_address, u8 *, word)
{
	u16 sum = 0, value = 0;

	for (u8 i = 0; i < EEPROM_WORDS; i++) {
		int err = nic_read_eeprom(&self->nic, i, &value);

		if (err)
			return err;
		sum += value;
	}
	*word = 0;
	return sum == EEPROM_SUM ? 0 : -EBADMSG;
}

static void place_ring(struct nic *nic, u32 base, const struct nic_ring *ring, unsigned int tail)
{
	nic_write(nic, base + RING_LOW, lower_32_bits(ring->dma));
	nic_write(nic, base + RING_HIGH, upper_32_bits(ring->dma));
	nic_write(nic, base + RING_BYTES, NIC_RING_BYTES);
	nic_write(nic, base + RING_HEAD, 0);
	nic_write(nic, base + RING_TAIL, tail);
}

KOBJRT_METHOD(e1000, nic_start)
{
	struct nic *nic = &self->nic;
	const u8 *address = nic->netdev->dev_addr;

	nic_write(nic, ADDRESS_LOW, get_unaligned_le32(address));
	nic_write(nic, ADDRESS_HIGH, get_unaligned_le16(address + 4) | ADDRESS_VALID);
	place_ring(nic, RX_RING, &nic->rx, NIC_SLOTS - 1);
	place_ring(nic, TX_RING, &nic->tx, 0);
	nic_write(nic, CTRL, nic_read(nic, CTRL) | CTRL_AUTO_SPEED | CTRL_LINK_UP);
	nic_write(nic, TX_GAP, TX_GAP_COPPER);
	nic_write(nic, TCTL, TCTL_ENABLE | FIELD_PREP(TCTL_RETRIES, 15) |
			     FIELD_PREP(TCTL_SLOT_TIME, 63));
	nic_write(nic, RCTL, RCTL_ENABLE | RCTL_ALL_MULTICAST | RCTL_BROADCAST | RCTL_STRIP_CRC);
	return 0;
}

KOBJRT_METHOD(e1000, nic_filter, bool, promiscuous)
{
	u32 rctl = nic_read(&self->nic, RCTL);

	/* QEMU holds frames back for a second after each write. */
	if (promiscuous != !!(rctl & RCTL_ALL_UNICAST))
		nic_write(&self->nic, RCTL, rctl ^ RCTL_ALL_UNICAST);
}

KOBJRT_METHOD(e1000, nic_allow_interrupts, bool, allow)
{
	if (allow)
		nic_write(&self->nic, IRQ_UNMASK, IRQ_TRAFFIC | IRQ_LINK);
	else
		nic_write(&self->nic, IRQ_MASK, U32_MAX);
}

KOBJRT_METHOD(e1000, nic_take_events)
{
	/* Reading clears it. */
	u32 cause = nic_read(&self->nic, IRQ_CAUSE);

	return (cause & IRQ_TRAFFIC ? NIC_TRAFFIC : 0) | (cause & IRQ_LINK ? NIC_LINK_CHANGE : 0);
}

KOBJRT_METHOD(e1000, nic_sense_link)
{
	return nic_read(&self->nic, STATUS) & STATUS_LINK;
}

static struct descriptor *descriptor(const struct nic_ring *ring, unsigned int slot)
{
	struct descriptor *all = ring->descriptors;

	return &all[slot];
}

/* A register write orders the descriptor before it. The newest slot is kept back. */
KOBJRT_METHOD(e1000, nic_give_rx, unsigned int, slot, dma_addr_t, dma)
{
	*descriptor(&self->nic.rx, slot) = (struct descriptor){ .buffer = cpu_to_le64(dma) };
	nic_write(&self->nic, RX_RING + RING_TAIL, slot);
}

KOBJRT_METHOD(e1000, nic_take_rx, unsigned int, slot, unsigned int *, length)
{
	const struct descriptor *rx = descriptor(&self->nic.rx, slot);
	u8 status = READ_ONCE(rx->status);

	if (!(status & SLOT_DONE))
		return -EAGAIN;
	/* The card wrote the frame and the other fields before the status. */
	dma_rmb();
	*length = le16_to_cpu(READ_ONCE(rx->length));
	return status & SLOT_LAST && !(rx->errors & ERRORS_OF_FRAME) ? 0 : -EIO;
}

KOBJRT_METHOD(e1000, nic_give_tx, unsigned int, slot, dma_addr_t, dma, unsigned int, length)
{
	*descriptor(&self->nic.tx, slot) = (struct descriptor){
		.buffer = cpu_to_le64(dma),
		.length = cpu_to_le16(length),
		.command = COMMAND_LAST | COMMAND_ADD_CRC | COMMAND_REPORT,
	};
	nic_write(&self->nic, TX_RING + RING_TAIL, (slot + 1) % NIC_SLOTS);
}

KOBJRT_METHOD(e1000, nic_tx_is_done, unsigned int, slot)
{
	return READ_ONCE(descriptor(&self->nic.tx, slot)->status) & SLOT_DONE;
}

KOBJRT_DEFINE_CLASS(e1000,
		    KOBJRT_CLASS_METHODS(nic_enable_device, nic_map_registers),
		    KOBJRT_METHODS(nic_reset, nic_read_eeprom, nic_find_address, nic_start,
				   nic_stop, nic_filter, nic_allow_interrupts, nic_take_events,
				   nic_sense_link, nic_give_rx, nic_take_rx, nic_give_tx,
				   nic_tx_is_done));
KOBJRT_EXPORT_CLASS(e1000);
KOBJRT_MODULE_CLASSES(e1000);

static const struct pci_device_id e1000_ids[] = {
	{ PCI_VDEVICE(INTEL, 0x100e), .driver_data = KOBJRT_DRIVER_DATA(e1000) },
	{}
};
module_nic_driver(e1000_ids);

MODULE_DESCRIPTION("kobjrt sample: Intel 82540EM network cards");
MODULE_LICENSE("GPL");
