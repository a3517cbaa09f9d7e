// SPDX-License-Identifier: GPL-2.0-only

#define DIGIT 3
#define ALIAS host_voice_3

#include "patcher.h"
