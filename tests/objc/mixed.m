// SPDX-License-Identifier: GPL-2.0-only
/* Classes in C and in Objective-C subclass and message each other. */

#include "mixed.h"
#include "support.h"

/* Only some of the struct, and not where it is. */
@interface pump : NSObject {
@protected
	int pressure;
}
- (int)pump_run:(u16)speed :(int *)flow;
- (id)pump_twin:(id)other :(Class)cls;
@end

@interface SmartPump : pump {
@public
	char grade;
	long bonus;
}
@end

@implementation SmartPump
- (instancetype)init
{
	self = [super init];
	grade = 'A';
	bonus = 1000;
	pressure += 10;
	return self;
}
- (int)pump_run:(u16)speed :(int *)flow
{
	int err = [super pump_run:speed :flow];

	*flow += bonus;
	return err;
}
@end

static void c_sends_to_objective_c(struct kunit *test)
{
	CHECK(run_from_c([SmartPump class], 5) == 1115);
	CHECK(run_from_c([SmartPump class], 0) == -EINVAL);
	CHECK(run_from_c(kobjrt_class(turbo_pump), 5) == 1120);
}

static void objective_c_sends_to_c(struct kunit *test)
{
	SmartPump *turbo = ASSERT_OBJECT([kobjrt_class(turbo_pump) new]);
	struct pump *as_struct = kobjrt_cast(pump, turbo);
	int flow = 0;

	CHECK(![turbo pump_run:1 :&flow] && flow == 1112);
	CHECK(!pump_run(as_struct, 2, &flow) && flow == 1114);
	CHECK([turbo pump_twin:turbo :[pump class]] == turbo);
	CHECK(!pump_twin(as_struct, turbo, [NSString class]));
	CHECK(pump_pressure(as_struct) == 110 && as_struct->pressure == 110);
	[turbo release];
}

static void ivars_slide_past_the_struct(struct kunit *test)
{
	SmartPump *smart = ASSERT_OBJECT([SmartPump new]);

	CHECK((char *)&smart->grade >= (char *)smart + sizeof(struct pump));
	CHECK(IS_ALIGNED((unsigned long)&smart->bonus, sizeof(long)));
	CHECK((char *)(&smart->bonus + 1) <=
	      (char *)smart + class_getInstanceSize([SmartPump class]));
	CHECK(smart->grade == 'A');
	[smart release];
}

SUITE("mixed", c_sends_to_objective_c, objective_c_sends_to_c, ivars_slide_past_the_struct);
