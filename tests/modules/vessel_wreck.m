// SPDX-License-Identifier: GPL-2.0-only
/* Uses an ivar that Vessel has lost. */

#include "vessel.h"

@implementation Vessel (Wreck)
- (int)draught { return keel; }
@end

MODULE_DESCRIPTION("kobjrt test: a module that must be refused");
MODULE_LICENSE("GPL");
