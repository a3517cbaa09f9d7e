// SPDX-License-Identifier: GPL-2.0-only
/* The abstract class: what all the cards have in common. */

#include <linux/interrupt.h>
#include <linux/iopoll.h>
#include <kobjrt/archive.h>
#include <kobjrt/compat.h>
#include <kobjrt/sysfs.h>
#include "rings.h"

#define AWAIT_STEP_US	10
#define AWAIT_LIMIT_US	(100 * USEC_PER_MSEC)

KOBJRT_METHOD(nic, nic_read, u32, reg)
{
	return readl(self->registers + reg);
}

KOBJRT_METHOD(nic, nic_write, u32, reg, u32, value)
{
	writel(value, self->registers + reg);
}

/**
 * nic_await() - wait for some bits of a register
 * @nic: the card
 * @reg: the register
 * @mask: the bits
 * @wanted: what they should become
 *
 * Context: Process context. May sleep.
 * Return: 0, or -ETIMEDOUT after 100 ms.
 */
int nic_await(struct nic *nic, u32 reg, u32 mask, u32 wanted)
{
	u32 value;

	return read_poll_timeout(nic_read, value, (value & mask) == wanted, AWAIT_STEP_US,
				 AWAIT_LIMIT_US, false, nic, reg);
}
EXPORT_SYMBOL_GPL(nic_await);

KOBJRT_METHOD(nic, nic_read_address, u8 *, address)
{
	u16 value = 0;
	u8 word = 0;
	int err;

	err = nic_find_address(self, &word);
	if (err)
		return err;

	for (int i = 0; i < ETH_ALEN; i += sizeof(value)) {
		err = nic_read_eeprom(self, word++, &value);
		if (err)
			return err;
		put_unaligned_le16(value, address + i);
	}
	return is_valid_ether_addr(address) ? 0 : -EADDRNOTAVAIL;
}

KOBJRT_METHOD(nic, nic_deliver, struct sk_buff *, skb)
{
	napi_gro_receive(&self->napi, skb);
}

KOBJRT_METHOD(nic, nic_set_link, bool, value)
{
	WRITE_ONCE(self->link, value);
	if (value)
		netif_carrier_on(self->netdev);
	else
		netif_carrier_off(self->netdev);
}

KOBJRT_METHOD(nic, nic_set_tx_limit, u32, value)
{
	WRITE_ONCE(self->tx_limit, clamp(value, 1, NIC_MAX_TX_LIMIT));
}

/* Somebody who sets it by name, as through sysfs, would rather have an error. */
KOBJRT_METHOD(nic, kobjrt_validate_value, const struct kobjrt_property_info *, property,
	      const union kobjrt_datum *, value)
{
	if (property->setter == kobjrt_sel(nic_set_tx_limit))
		return value->number >= 1 && value->number <= NIC_MAX_TX_LIMIT ? 0 : -ERANGE;
	return kobjrt_super(kobjrt_validate_value, property, value);
}

static void nic_update_link(struct work_struct *work)
{
	struct nic *nic = container_of(work, struct nic, link_work);

	nic_set_link(nic, nic_sense_link(nic));
}

static irqreturn_t nic_interrupt(int irq, void *data)
{
	struct nic *nic = data;
	unsigned int events = nic_take_events(nic);

	if (events & NIC_LINK_CHANGE)
		schedule_work(&nic->link_work);
	if (events & NIC_TRAFFIC) {
		nic_allow_interrupts(nic, false);
		napi_schedule(&nic->napi);
	}
	return IRQ_RETVAL(events);
}

static int nic_poll(struct napi_struct *napi, int budget)
{
	struct nic *nic = container_of(napi, struct nic, napi);
	int done;

	nic_finish_transmits(nic, budget);
	done = nic_receive(nic, budget);
	if (done < budget && napi_complete_done(napi, done))
		nic_allow_interrupts(nic, true);
	return done;
}

static int nic_open(struct net_device *netdev)
{
	struct nic *nic = netdev_priv(netdev);
	int err;

	err = nic_reset(nic) ?: nic_alloc_rings(nic);
	if (err)
		goto free_rings;
	err = nic_start(nic) ?:
	      request_irq(nic->pdev->irq, nic_interrupt, IRQF_SHARED, netdev->name, nic);
	if (err)
		goto stop;

	napi_enable(&nic->napi);
	netif_start_queue(netdev);
	/* The first poll allows interrupts, and finds the frames that came meanwhile. */
	local_bh_disable();
	napi_schedule(&nic->napi);
	local_bh_enable();
	schedule_work(&nic->link_work);
	return 0;

stop:
	nic_stop(nic);
free_rings:
	nic_free_rings(nic);
	return err;
}

static int nic_close(struct net_device *netdev)
{
	struct nic *nic = netdev_priv(netdev);

	napi_disable(&nic->napi);
	netif_tx_disable(netdev);
	/* The last poll may have yet to allow interrupts. */
	synchronize_net();
	nic_allow_interrupts(nic, false);
	nic_stop(nic);
	free_irq(nic->pdev->irq, nic);
	cancel_work_sync(&nic->link_work);
	nic_set_link(nic, false);
	nic_free_rings(nic);
	return 0;
}

static void nic_set_rx_mode(struct net_device *netdev)
{
	nic_filter(netdev_priv(netdev), netdev->flags & IFF_PROMISC);
}

static const struct net_device_ops nic_netdev_ops = {
	.ndo_open = nic_open,
	.ndo_stop = nic_close,
	.ndo_start_xmit = nic_transmit,
	.ndo_set_rx_mode = nic_set_rx_mode,
	.ndo_set_mac_address = eth_mac_addr,
	.ndo_validate_addr = eth_validate_addr,
};

/**
 * nic_of() - find the object behind a network interface
 * @netdev: any interface
 *
 * Context: Any context.
 * Return: The card, or NULL if @netdev is not of this family.
 */
struct nic *nic_of(struct net_device *netdev)
{
	return netdev->netdev_ops == &nic_netdev_ops ? netdev_priv(netdev) : NULL;
}
EXPORT_SYMBOL_GPL(nic_of);

KOBJRT_INIT(nic)
{
	INIT_WORK(&self->link_work, nic_update_link);
	self->tx_limit = NIC_MAX_TX_LIMIT;
	return 0;
}

KOBJRT_CLASS_METHOD(nic, nic_enable_device, struct pci_dev *, pdev)
{
	return pcim_enable_device(pdev);
}

static void nic_unregister(void *netdev)
{
	unregister_netdev(netdev);
}

KOBJRT_METHOD(nic, nic_register)
{
	struct device *dev = &self->pdev->dev;

	SET_NETDEV_DEV(self->netdev, dev);
	self->netdev->netdev_ops = &nic_netdev_ops;
	netif_napi_add(self->netdev, &self->napi, nic_poll);
	netif_carrier_off(self->netdev);
	return devm_kobjrt_sysfs_add(dev, self, "nic", .writable = KOBJRT_KEYS("tx_limit")) ?:
	       register_netdev(self->netdev) ?:
	       devm_add_action_or_reset(dev, nic_unregister, self->netdev);
}

/* Every other property, of subclasses too, is a setting that outlasts the driver. */
KOBJRT_CLASS_METHOD(nic, kobjrt_archive_rule, const char *, name)
{
	return strcmp(name, "link") ? KOBJRT_ARCHIVE_AUTO : KOBJRT_ARCHIVE_SKIP;
}

/* A card's settings are numbers: it owns no objects. */
static const Class no_classes[] = { Nil };
static const struct kobjrt_archive_options settings = { .classes = no_classes };

static void nic_save_settings(void *data)
{
	struct nic *nic = data;

	kobjrt_stash(pci_name(nic->pdev), nic, &settings);
}

/**
 * nic_probe() - the probe function of every chip's driver
 * @pdev: the card
 * @id: its driver_data is the card's class
 *
 * All that it sets up is managed, so there is no remove function.
 *
 * Context: Process context. May sleep.
 * Return: 0, or the errno of the step that failed.
 */
int nic_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	Class cls = kobjrt_match_class(nic, id->driver_data);
	struct device *dev = &pdev->dev;
	struct net_device *netdev;
	void __iomem *registers;
	u8 address[ETH_ALEN];
	struct nic *nic;
	int err;

	err = nic_enable_device(cls, pdev);
	if (err)
		return dev_err_probe(dev, err, "cannot enable the card\n");
	registers = nic_map_registers(cls, pdev);
	if (IS_ERR(registers))
		return dev_err_probe(dev, PTR_ERR(registers), "cannot map the registers\n");

	/* After the registers, so that it has stopped answering when they go. */
	netdev = alloc_etherdev(class_getInstanceSize(cls));
	nic = devm_kobjrt_embed_netdev(dev, nic, cls, netdev);
	if (IS_ERR(nic))
		return PTR_ERR(nic);
	nic->pdev = pdev;
	nic->netdev = netdev;
	nic->registers = registers;

	err = nic_reset(nic);
	if (err)
		return dev_err_probe(dev, err, "cannot reset the card\n");
	err = nic_read_address(nic, address);
	if (err)
		return dev_err_probe(dev, err, "cannot read the address\n");
	eth_hw_addr_set(netdev, address);
	pci_set_master(pdev);

	err = nic_register(nic);
	if (err)
		return dev_err_probe(dev, err, "cannot register the interface\n");
	netdev_info(netdev, "%s at %pM\n", class_getName(cls), address);

	/* Last, so that a failed probe loses no settings. Without any, the defaults stay. */
	kobjrt_unstash(pci_name(pdev), nic, &settings);
	return devm_add_action_or_reset(dev, nic_save_settings, nic);
}
EXPORT_SYMBOL_GPL(nic_probe);

KOBJRT_DEFINE_CLASS(nic,
		    KOBJRT_CLASS_METHODS(nic_enable_device, kobjrt_archive_rule),
		    KOBJRT_METHODS(init, nic_read, nic_write, nic_read_address, nic_register,
				   nic_deliver, nic_set_link, nic_set_tx_limit,
				   kobjrt_validate_value),
		    KOBJRT_PROPERTIES(link, tx_limit));
KOBJRT_EXPORT_CLASS(nic);
KOBJRT_MODULE_CLASSES(nic);

MODULE_DESCRIPTION("kobjrt sample: an abstract class for PCI network cards");
MODULE_LICENSE("GPL");
