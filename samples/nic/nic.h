/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A family of PCI network cards. The abstract class has the netdev, NAPI, the interrupt,
 * the buffers and the link state. A subclass knows its chip's registers and descriptors.
 */
#ifndef _SAMPLE_NIC_H
#define _SAMPLE_NIC_H

#include <linux/etherdevice.h>
#include <linux/pci.h>
#include <kobjrt/device.h>
#include <kobjrt/kobjrt.h>

#define NIC_SLOTS		64
#define NIC_DESCRIPTOR_SIZE	16
#define NIC_RING_BYTES		(NIC_SLOTS * NIC_DESCRIPTOR_SIZE)
#define NIC_BUFFER_SIZE		2048
/* Some chips cannot tell a full ring from an empty one. */
#define NIC_MAX_TX_LIMIT	(NIC_SLOTS - 1)

/* Why a card interrupted. */
#define NIC_TRAFFIC		BIT(0)
#define NIC_LINK_CHANGE		BIT(1)

struct nic_buffer {
	struct sk_buff *skb;
	dma_addr_t dma;
};

struct nic_ring {
	void *descriptors;	/* in the chip's format */
	dma_addr_t dma;
	unsigned int oldest;	/* the slot that the card finishes next */
	struct nic_buffer buffers[NIC_SLOTS];
};

struct nic {
	struct kobjrt_object obj;
	struct pci_dev *pdev;
	struct net_device *netdev;
	void __iomem *registers;
	struct napi_struct napi;
	struct work_struct link_work;
	struct nic_ring rx;	/* NAPI's */
	struct nic_ring tx;	/* under the transmit queue's lock */
	unsigned int tx_pending;
	u32 tx_limit;
	bool link;
};

KOBJRT_DECLARE_CLASS(nic, NSObject);

/* Whether the card is up and has a cable. */
KOBJRT_PROPERTY(nic, link, KOBJRT_ASSIGN);
/* How many frames may wait in the card, from 1 to NIC_MAX_TX_LIMIT. */
KOBJRT_PROPERTY(nic, tx_limit, KOBJRT_ASSIGN);

/* The abstract class has methods for these. A register that nobody reads is all ones. */
KOBJRT_SELECTOR_ERRNO(KOBJRT_META(nic), nic_enable_device, KOBJRT_SLEEPS, struct pci_dev *, pdev);
KOBJRT_SELECTOR_VALUE(nic, nic_read, KOBJRT_ATOMIC, u32, U32_MAX, u32, reg);
KOBJRT_SELECTOR_VOID(nic, nic_write, KOBJRT_ATOMIC, u32, reg, u32, value);
KOBJRT_SELECTOR_ERRNO(nic, nic_read_address, KOBJRT_SLEEPS, u8 *, address);
KOBJRT_SELECTOR_ERRNO(nic, nic_register, KOBJRT_SLEEPS);
KOBJRT_SELECTOR_VOID(nic, nic_deliver, KOBJRT_ATOMIC, struct sk_buff *, skb);

/* Each chip provides the rest. To find the card and its address: */
KOBJRT_SELECTOR_POINTER(KOBJRT_META(nic), nic_map_registers, KOBJRT_SLEEPS, void __iomem *,
			struct pci_dev *, pdev);
KOBJRT_SELECTOR_ERRNO(nic, nic_reset, KOBJRT_SLEEPS);
KOBJRT_SELECTOR_ERRNO(nic, nic_read_eeprom, KOBJRT_SLEEPS, u8, word, u16 *, value);
/* Checks the EEPROM's contents, and says at which word the address starts. */
KOBJRT_SELECTOR_ERRNO(nic, nic_find_address, KOBJRT_SLEEPS, u8 *, word);

/* To run it. The rings are ready before nic_start(), and DMA has ended after nic_stop(). */
KOBJRT_SELECTOR_ERRNO(nic, nic_start, KOBJRT_SLEEPS);
KOBJRT_SELECTOR_VOID(nic, nic_stop, KOBJRT_SLEEPS);
KOBJRT_SELECTOR_VOID(nic, nic_filter, KOBJRT_ATOMIC, bool, promiscuous);
KOBJRT_SELECTOR_VOID(nic, nic_allow_interrupts, KOBJRT_ATOMIC, bool, allow);
/* Acknowledges the causes of an interrupt, and returns them. */
KOBJRT_SELECTOR_VALUE(nic, nic_take_events, KOBJRT_ATOMIC, unsigned int, 0);
KOBJRT_SELECTOR_VALUE(nic, nic_sense_link, KOBJRT_ATOMIC, bool, false);

/* To move frames. nic_take_rx() gives -EAGAIN for an empty slot, -EIO for a bad frame. */
KOBJRT_SELECTOR_VOID(nic, nic_give_rx, KOBJRT_ATOMIC, unsigned int, slot, dma_addr_t, dma);
KOBJRT_SELECTOR_ERRNO(nic, nic_take_rx, KOBJRT_ATOMIC, unsigned int, slot, unsigned int *, length);
KOBJRT_SELECTOR_VOID(nic, nic_give_tx, KOBJRT_ATOMIC, unsigned int, slot, dma_addr_t, dma,
		     unsigned int, length);
KOBJRT_SELECTOR_VALUE(nic, nic_tx_is_done, KOBJRT_ATOMIC, bool, false, unsigned int, slot);

int nic_probe(struct pci_dev *pdev, const struct pci_device_id *id);
struct nic *nic_of(struct net_device *netdev);
int nic_await(struct nic *nic, u32 reg, u32 mask, u32 wanted);

/* A module's driver, for a table whose driver_data are subclasses of nic. */
#define module_nic_driver(ids)				\
	static struct pci_driver nic_driver = {		\
		.name = KBUILD_MODNAME,			\
		.id_table = ids,			\
		.probe = nic_probe,			\
	};						\
	module_pci_driver(nic_driver)

#endif /* _SAMPLE_NIC_H */
