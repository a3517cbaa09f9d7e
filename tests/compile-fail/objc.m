// SPDX-License-Identifier: GPL-2.0-only
/* What cannot work in a kernel, and what is left out. */

#ifdef FAIL_NO_HEADER /* error: it has to include <objc/NSObject.h> */
int nothing;
#else
#include <objc/NSObject.h>

#ifdef FAIL_FOUNDATION /* error: Foundation is left out */
#import <Foundation/Foundation.h>
#endif

struct reading { double volts; };

@protocol Meter
- (void)fill:(struct reading *)reading scale:(const float *)scale;
#ifdef FAIL_FLOAT_IN_PROTOCOL /* error: passes floating point, which cannot work in the kernel */
@optional
- (void)take:(struct reading)reading;
#endif
@end

@interface Gadget : NSObject <Meter>
@end

@implementation Gadget
#ifdef FAIL_MISSING_METHOD /* error: not implemented */
#else
- (void)fill:(struct reading *)reading scale:(const float *)scale { }
#endif

- (long)work:(id)things times:(int)times
{
#ifdef FAIL_TRY /* error: exceptions disabled */
	@try { } @finally { }
#endif
#ifdef FAIL_THROW /* error: exceptions disabled */
	@throw self;
#endif
#ifdef FAIL_FLOAT /* error: -[Gadget work:times:] uses floating point */
	times *= 1.5;
#endif
#ifdef FAIL_BLOCK /* error: blocks support disabled */
	^{ }();
#endif
#ifdef FAIL_FOR_IN /* error: Foundation is left out */
	for (id thing in things)
		[thing self];
#endif
#ifdef FAIL_LITERAL /* error: NSArray */
	things = @[ self ];
#endif
#ifdef FAIL_UNKNOWN_MESSAGE /* error: '-description' not found */
	[self description];
#endif
	/* The compiler works this one out. */
	return times * (long)(2.5 * 2) + strlen("a float or a double");
}
@end
#endif
