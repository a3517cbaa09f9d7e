// SPDX-License-Identifier: GPL-2.0-only
/* Subclasses a C class, and keeps what its own subclasses give it. */

#define GROWN

#include "vessel.h"

static Vessel *flagship;

@implementation Vessel
- (instancetype)init
{
	self = [super init];
	memset(hold, 0xff, sizeof(hold));
	digit = 6;
	return self;
}
- (long)host_voice:(bool)stall
{
	return [super host_voice:stall] * 10 + (memchr_inv(hold, 0xff, sizeof(hold)) ? 0 : digit);
}
- (void)dealloc
{
	[_flag release];
	[super dealloc];
}
+ (void)hoist:(id)flag { flagship.flag = flag; }
@end

KOBJRT_EXPORT_CLASS(Vessel);

NSString *vessel_motto(void)
{
	return @"onward";
}
EXPORT_SYMBOL_GPL(vessel_motto);

static int get_flag(char *buffer, const struct kernel_param *kp)
{
	return sysfs_emit(buffer, "%s\n", [flagship.flag UTF8String]);
}

module_param_cb(flag, &(const struct kernel_param_ops){ .get = get_flag }, NULL, 0400);

static int __init vessel_init(void)
{
	flagship = [Vessel new];
	return 0;
}
module_init(vessel_init);

static void __exit vessel_exit(void)
{
	[flagship release];
}
module_exit(vessel_exit);

MODULE_DESCRIPTION("kobjrt test: an Objective-C class for other modules");
MODULE_LICENSE("GPL");
