// SPDX-License-Identifier: GPL-2.0-only

#define DIGIT 2
#define ALIAS host_voice_2

#include "patcher.h"
