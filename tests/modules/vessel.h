/* SPDX-License-Identifier: GPL-2.0-only */
/* An Objective-C class that has grown since its subclasses were built. */
#ifndef _TEST_VESSEL_H
#define _TEST_VESSEL_H

#include "host.h"

#ifdef __OBJC__
#include <objc/NSObject.h>

@interface host_base : NSObject
- (long)host_voice:(bool)stall;
@end

@interface Vessel : host_base {
@protected
#ifdef GROWN
	char hold[100];
#else
	int keel;
#endif
	long digit;
}
@property(retain) id flag;
@end

NSString *vessel_motto(void);
#endif

#endif /* _TEST_VESSEL_H */
