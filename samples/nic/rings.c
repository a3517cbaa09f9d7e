// SPDX-License-Identifier: GPL-2.0-only
/* The buffers of the receive and transmit rings. Their descriptors are the subclass's. */

#include "rings.h"

static int map(struct nic *nic, struct nic_buffer *buffer, struct sk_buff *skb,
	       enum dma_data_direction direction)
{
	size_t size = direction == DMA_TO_DEVICE ? skb->len : NIC_BUFFER_SIZE;
	dma_addr_t dma = dma_map_single(&nic->pdev->dev, skb->data, size, direction);

	if (dma_mapping_error(&nic->pdev->dev, dma)) {
		dev_kfree_skb_any(skb);
		return -ENOMEM;
	}
	*buffer = (struct nic_buffer){ skb, dma };
	return 0;
}

static struct sk_buff *unmap(struct nic *nic, struct nic_buffer *buffer,
			     enum dma_data_direction direction)
{
	struct sk_buff *skb = buffer->skb;
	size_t size = direction == DMA_TO_DEVICE ? skb->len : NIC_BUFFER_SIZE;

	dma_unmap_single(&nic->pdev->dev, buffer->dma, size, direction);
	buffer->skb = NULL;
	return skb;
}

/* Leaves @buffer as it was on failure. */
static int alloc_rx_buffer(struct nic *nic, struct nic_buffer *buffer, gfp_t gfp)
{
	struct sk_buff *skb = __netdev_alloc_skb_ip_align(nic->netdev, NIC_BUFFER_SIZE, gfp);

	return skb ? map(nic, buffer, skb, DMA_FROM_DEVICE) : -ENOMEM;
}

static int alloc_ring(struct nic *nic, struct nic_ring *ring)
{
	ring->descriptors = dma_alloc_coherent(&nic->pdev->dev, NIC_RING_BYTES, &ring->dma,
					       GFP_KERNEL);
	return ring->descriptors ? 0 : -ENOMEM;
}

static void free_ring(struct nic *nic, struct nic_ring *ring, enum dma_data_direction direction)
{
	if (!ring->descriptors)
		return;
	for (unsigned int slot = 0; slot < NIC_SLOTS; slot++)
		if (ring->buffers[slot].skb)
			dev_kfree_skb(unmap(nic, &ring->buffers[slot], direction));
	dma_free_coherent(&nic->pdev->dev, NIC_RING_BYTES, ring->descriptors, ring->dma);
	memset(ring, 0, sizeof(*ring));
}

/* On failure too, nic_free_rings() frees what there is. */
int nic_alloc_rings(struct nic *nic)
{
	int err = alloc_ring(nic, &nic->rx) ?: alloc_ring(nic, &nic->tx);

	for (unsigned int slot = 0; !err && slot < NIC_SLOTS; slot++) {
		err = alloc_rx_buffer(nic, &nic->rx.buffers[slot], GFP_KERNEL);
		if (!err)
			nic_give_rx(nic, slot, nic->rx.buffers[slot].dma);
	}
	return err;
}

void nic_free_rings(struct nic *nic)
{
	free_ring(nic, &nic->rx, DMA_FROM_DEVICE);
	free_ring(nic, &nic->tx, DMA_TO_DEVICE);
	nic->tx_pending = 0;
}

/* A frame goes up only if its buffer can be replaced, so the ring never has a hole. */
static void receive_frame(struct nic *nic, struct nic_buffer *buffer, unsigned int length)
{
	struct nic_buffer full = *buffer;
	struct sk_buff *skb;

	if (alloc_rx_buffer(nic, buffer, GFP_ATOMIC)) {
		DEV_STATS_INC(nic->netdev, rx_dropped);
		return;
	}
	skb = unmap(nic, &full, DMA_FROM_DEVICE);
	skb_put(skb, length);
	skb->protocol = eth_type_trans(skb, nic->netdev);
	DEV_STATS_INC(nic->netdev, rx_packets);
	DEV_STATS_ADD(nic->netdev, rx_bytes, length);
	nic_deliver(nic, skb);
}

int nic_receive(struct nic *nic, int budget)
{
	int done;

	for (done = 0; done < budget; done++) {
		unsigned int slot = nic->rx.oldest, length = 0;
		struct nic_buffer *buffer = &nic->rx.buffers[slot];
		int err = nic_take_rx(nic, slot, &length);

		if (err == -EAGAIN)
			break;
		if (err || length < ETH_HLEN || length > NIC_BUFFER_SIZE)
			DEV_STATS_INC(nic->netdev, rx_errors);
		else
			receive_frame(nic, buffer, length);
		nic_give_rx(nic, slot, buffer->dma);
		nic->rx.oldest = (slot + 1) % NIC_SLOTS;
	}
	return done;
}

static bool tx_is_full(struct nic *nic)
{
	return nic->tx_pending >= nic_tx_limit(nic);
}

netdev_tx_t nic_transmit(struct sk_buff *skb, struct net_device *netdev)
{
	struct nic *nic = netdev_priv(netdev);
	unsigned int slot = (nic->tx.oldest + nic->tx_pending) % NIC_SLOTS;
	struct nic_buffer *buffer = &nic->tx.buffers[slot];

	/* Both free the frame if they fail. */
	if (eth_skb_pad(skb) || map(nic, buffer, skb, DMA_TO_DEVICE)) {
		DEV_STATS_INC(netdev, tx_dropped);
		return NETDEV_TX_OK;
	}
	nic->tx_pending++;
	if (tx_is_full(nic))
		netif_stop_queue(netdev);
	nic_give_tx(nic, slot, buffer->dma, skb->len);
	return NETDEV_TX_OK;
}

void nic_finish_transmits(struct nic *nic, int budget)
{
	struct netdev_queue *queue = netdev_get_tx_queue(nic->netdev, 0);

	__netif_tx_lock(queue, smp_processor_id());
	while (nic->tx_pending && nic_tx_is_done(nic, nic->tx.oldest)) {
		struct sk_buff *skb = unmap(nic, &nic->tx.buffers[nic->tx.oldest], DMA_TO_DEVICE);

		DEV_STATS_INC(nic->netdev, tx_packets);
		DEV_STATS_ADD(nic->netdev, tx_bytes, skb->len);
		napi_consume_skb(skb, budget);
		nic->tx.oldest = (nic->tx.oldest + 1) % NIC_SLOTS;
		nic->tx_pending--;
	}
	if (!tx_is_full(nic))
		netif_tx_wake_queue(queue);
	__netif_tx_unlock(queue);
}
