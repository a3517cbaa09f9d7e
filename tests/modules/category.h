/* SPDX-License-Identifier: GPL-2.0-only */
/* A category on the host's class, whose methods answer with DIGIT. */
#ifndef _TEST_CATEGORY_H
#define _TEST_CATEGORY_H

#include "guest.h"

KOBJRT_METHOD(host_base, host_voice, bool, stall)
{
	host_stall(stall);
	return DIGIT;
}

KOBJRT_METHOD(host_base, host_extra)
{
	return DIGIT;
}

KOBJRT_CLASS_METHOD(host_base, host_class_voice)
{
	return DIGIT;
}

KOBJRT_DEFINE_CATEGORY(host_base, overrides, KOBJRT_METHODS(host_voice, host_extra),
		       KOBJRT_CLASS_METHODS(host_class_voice));

static void guest_start(void)
{
}

static void guest_stop(void)
{
}

#endif /* _TEST_CATEGORY_H */
