/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _SAMPLE_NIC_RINGS_H
#define _SAMPLE_NIC_RINGS_H

#include "nic.h"

int nic_alloc_rings(struct nic *nic);
void nic_free_rings(struct nic *nic);
int nic_receive(struct nic *nic, int budget);
netdev_tx_t nic_transmit(struct sk_buff *skb, struct net_device *netdev);
void nic_finish_transmits(struct nic *nic, int budget);

#endif /* _SAMPLE_NIC_RINGS_H */
