// SPDX-License-Identifier: GPL-2.0-only
/* The 82574L's driver again, as an Objective-C subclass of the C class e1000. */

#include <linux/bitfield.h>
#import <objc/NSObject.h>
#include "e1000.h"

#define EERD_DONE	BIT(1)
#define EERD_ADDRESS	GENMASK(15, 2)

/* As much of the C class as this file uses. A typed selector has a colon for each argument. */
@interface e1000 : NSObject
- (int)nic_reset;
- (int)nic_read_eeprom:(u8)word :(u16 *)value;
- (void)nic_deliver:(struct sk_buff *)skb;
@end

/* Like those of C, these become files in sysfs. */
@interface E1000E : e1000
@property(readonly) u32 resets;
@property(readonly) u32 largestFrame;
@end

@implementation E1000E {
	u32 _resets, _largestFrame;
}

/* With getters of their own, they are not saved across a reload as settings are. */
- (u32)resets { return _resets; }
- (u32)largestFrame { return READ_ONCE(_largestFrame); }

- (int)nic_read_eeprom:(u8)word :(u16 *)value
{
	return e1000_run_eerd(kobjrt_cast(e1000, self), FIELD_PREP(EERD_ADDRESS, word), EERD_DONE,
			      value);
}

- (int)nic_reset
{
	_resets++;
	return [super nic_reset];
}

- (void)nic_deliver:(struct sk_buff *)skb
{
	WRITE_ONCE(_largestFrame, max(_largestFrame, skb->len));
	[super nic_deliver:skb];
}

@end

KOBJRT_DECLARE_OBJC_CLASS(E1000E, e1000, 0);

static const struct pci_device_id ids[] = {
	{ PCI_VDEVICE(INTEL, 0x10d3), .driver_data = KOBJRT_DRIVER_DATA(E1000E) },
	{}
};
module_nic_driver(ids);

MODULE_DESCRIPTION("kobjrt sample: Intel 82574L network cards, in Objective-C");
MODULE_LICENSE("GPL");
