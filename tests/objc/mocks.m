// SPDX-License-Identifier: GPL-2.0-only
/* Stubs, spies and mocks, of what is written in Objective-C. */

#include <kobjrt/mock.h>

#include "support.h"

@protocol Gauge <NSObject>
- (int)readChannel:(int)channel;
@end

@interface Thermostat : NSObject
@property (assign) id<Gauge> gauge;
- (int)limit;
- (BOOL)tooHot;
@end

@implementation Thermostat
- (int)limit { return 70; }
- (BOOL)tooHot { return [self.gauge readChannel:3] > [self limit]; }
@end

static void release(void *object)
{
	[(id)object release];
}

static Thermostat *thermostat_with_mock(struct kunit *test)
{
	id<Gauge> gauge = kobjrt_mock_of(test, [NSObject class], @protocol(Gauge));
	Thermostat *thermostat = ASSERT_OBJECT([Thermostat new]);

	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, release, thermostat), 0);
	thermostat.gauge = gauge;
	kobjrt_stub_sel(test, KOBJRT_ON_OBJECT(gauge, @selector(readChannel:)), int, 60, 80);
	return thermostat;
}

static void mock_stands_in_for_a_protocol(struct kunit *test)
{
	Thermostat *thermostat = thermostat_with_mock(test);
	struct kobjrt_spy *reads =
		kobjrt_spy_sel(test, KOBJRT_ON_OBJECT(thermostat.gauge, @selector(readChannel:)));

	CHECK([thermostat.gauge conformsToProtocol:@protocol(Gauge)]);
	CHECK(![thermostat tooHot]);
	CHECK([thermostat tooHot]);
	KOBJRT_EXPECT_CALLS(test, kobjrt_spy_where_value(reads, 2, int, 3), 2);
	CHECK(kobjrt_spy_value(reads, 1, KOBJRT_SPY_RESULT, int) == 80);
}

@interface Tally : NSObject
- (void)touch;
@end

@implementation Tally
- (void)touch {}
- (instancetype)retain { note("+"); return [super retain]; }
- (oneway void)release { note("-"); [super release]; }
@end

static void spy_keeps_an_object_by_its_own_retain(struct kunit *test)
{
	Tally *tally = ASSERT_OBJECT([Tally new]);

	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, release, tally), 0);
	kobjrt_spy_sel(test, KOBJRT_ON_CLASS([Tally class], @selector(touch)));
	[tally touch];
	CHECK_TEXT(trail, "+");
}

static void stub_answers_a_send_to_self(struct kunit *test)
{
	Thermostat *thermostat = thermostat_with_mock(test);
	struct kobjrt_stub *stub =
		kobjrt_stub_sel(test, KOBJRT_ON_CLASS([Thermostat class], @selector(limit)),
				int, 50);

	CHECK([thermostat tooHot]);
	kobjrt_unstub(stub);
	CHECK([thermostat limit] == 70);
}

SUITE("mocks", mock_stands_in_for_a_protocol, stub_answers_a_send_to_self,
      spy_keeps_an_object_by_its_own_retain);
