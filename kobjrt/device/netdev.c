// SPDX-License-Identifier: GPL-2.0-only
/* A device-managed object in netdev_priv(). */

#include <linux/netdevice.h>
#include <kobjrt/compat.h>
#include <kobjrt/device.h>

/* Being here and not in the driver, this does not keep the driver's module. */
static void free_container(const void *ndev)
{
	free_netdev((struct net_device *)ndev);
}

id __devm_kobjrt_embed_netdev(struct device *dev, Class base, Class cls, struct net_device *ndev)
{
	if (!ndev)
		return ERR_PTR(-ENOMEM);
	return __devm_kobjrt_embed(dev, base, cls, netdev_priv(ndev),
				   kobjrt_netdev_priv_size(ndev, class_getInstanceSize(cls)),
				   free_container, ndev, THIS_MODULE);
}
EXPORT_SYMBOL_GPL(__devm_kobjrt_embed_netdev);
