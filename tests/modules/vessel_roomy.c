// SPDX-License-Identifier: GPL-2.0-only

#define ROOM 256

#include "vessel_c.h"
