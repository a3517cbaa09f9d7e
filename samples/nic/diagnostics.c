// SPDX-License-Identifier: GPL-2.0-only
/*
 * A category: while this module is loaded, every card of the family has a self-test and
 * counts the frames that it receives by size. The new properties appear as sysfs files.
 */

#include <linux/rtnetlink.h>

#include "nic.h"

#define LONG_FRAME 512

/* A category cannot add members, so each card gets one of these associated with it. */
struct nic_tally {
	struct kobjrt_object obj;
	atomic_long_t short_frames;
	atomic_long_t long_frames;
};

KOBJRT_DECLARE_CLASS(nic_tally, NSObject);
KOBJRT_DEFINE_CLASS(nic_tally);
KOBJRT_MODULE_CLASSES(nic_tally);

static char tally_key;

static struct nic_tally *get_tally(struct nic *nic)
{
	return kobjrt_cast(nic_tally, kobjrt_associated(kobjrt_id(nic), &tally_key));
}

KOBJRT_DYNAMIC_PROPERTY_RO(nic, short_frames, unsigned long, KOBJRT_ATOMIC);
KOBJRT_DYNAMIC_PROPERTY_RO(nic, long_frames, unsigned long, KOBJRT_ATOMIC);
KOBJRT_DYNAMIC_PROPERTY_RO(nic, eeprom_ok, bool, KOBJRT_SLEEPS);

/* In place of the class's own method, which comes back when this module goes. */
KOBJRT_METHOD(nic, nic_deliver, struct sk_buff *, skb)
{
	KOBJRT_AUTO(nic_tally, tally, get_tally(self));

	if (tally)
		atomic_long_inc(skb->len < LONG_FRAME ? &tally->short_frames : &tally->long_frames);
	napi_gro_receive(&self->napi, skb);
}

KOBJRT_METHOD(nic, nic_short_frames)
{
	KOBJRT_AUTO(nic_tally, tally, get_tally(self));

	return tally ? atomic_long_read(&tally->short_frames) : 0;
}

KOBJRT_METHOD(nic, nic_long_frames)
{
	KOBJRT_AUTO(nic_tally, tally, get_tally(self));

	return tally ? atomic_long_read(&tally->long_frames) : 0;
}

KOBJRT_METHOD(nic, nic_eeprom_ok)
{
	u8 address[ETH_ALEN];
	int err;

	/* Reading takes several accesses, which another reader or a reset must not come between. */
	rtnl_lock();
	err = nic_read_address(self, address);
	rtnl_unlock();
	return !err;
}

KOBJRT_DEFINE_CATEGORY(nic, diagnostics,
		       KOBJRT_METHODS(nic_deliver, nic_short_frames, nic_long_frames,
				      nic_eeprom_ok),
		       KOBJRT_PROPERTIES(short_frames, long_frames, eeprom_ok));
KOBJRT_MODULE_CATEGORIES(diagnostics);

static int set_tally(struct nic *nic, struct nic_tally *tally)
{
	return kobjrt_associate(kobjrt_id(nic), &tally_key, kobjrt_id(tally),
				OBJC_ASSOCIATION_RETAIN, GFP_KERNEL);
}

/* The kernel replays these events for the cards that are there when this comes and goes. */
static int follow_cards(struct notifier_block *block, unsigned long event, void *info)
{
	struct nic *nic = nic_of(netdev_notifier_info_to_dev(info));

	if (nic && event == NETDEV_REGISTER) {
		KOBJRT_AUTO(nic_tally, tally, kobjrt_new(nic_tally, GFP_KERNEL));

		return notifier_from_errno(PTR_ERR_OR_ZERO(tally) ?: set_tally(nic, tally));
	}
	if (nic && event == NETDEV_UNREGISTER)
		set_tally(nic, NULL);
	return NOTIFY_DONE;
}

static struct notifier_block card_notifier = { .notifier_call = follow_cards };
module_driver(card_notifier, register_netdevice_notifier, unregister_netdevice_notifier);

MODULE_DESCRIPTION("kobjrt sample: a category of diagnostics for network cards");
MODULE_LICENSE("GPL");
