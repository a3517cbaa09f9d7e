// SPDX-License-Identifier: GPL-2.0-only

#define ROOM 32

#include "vessel_c.h"
