// SPDX-License-Identifier: GPL-2.0-only
/* With ARC: a subclass that was built against the smaller Vessel, and a category. */

#include "guest.h"
#include "vessel.h"

static bool careless;
module_param(careless, bool, 0);

@interface Vessel (Flagship)
+ (void)hoist:(id)flag;
@end

@interface Yacht : Vessel {
	long own;
}
@end

@implementation Yacht
- (instancetype)init
{
	self = [super init];
	own = 8;
	digit++;
	self.flag = @"a yacht's";
	return self;
}
- (long)host_voice:(bool)stall { return [super host_voice:stall] * 10 + own; }
- (int)trim { return 0; }
+ (id)stray { return [NSObject new]; }
@end

@interface host_heir : host_base
@end

@implementation host_heir (Nautical)
- (long)host_voice:(bool)stall
{
	host_stall(stall);
	return [super host_voice:false] * 10 + 9;
}
@end

static Yacht *yacht;

static int get_trim(char *buffer, const struct kernel_param *kp)
{
	return sysfs_emit(buffer, "%d\n", [yacht trim]);
}

module_param_cb(trim, &(const struct kernel_param_ops){ .get = get_trim }, NULL, 0400);

static void guest_start(void)
{
	yacht = [Yacht new];
	host_offer(kobjrt_cast(host_base, yacht));
	[Vessel hoist:[vessel_motto() isEqual:@"onward"] ? @"from the heir" : @"not shared"];
	/* As C would: with no pool, and not taking the result over. */
	if (careless)
		host_guest = ((void *(*)(Class, SEL))objc_msgSend)([Yacht class], @selector(stray));
}

static void guest_stop(void)
{
	yacht = nil;
}
