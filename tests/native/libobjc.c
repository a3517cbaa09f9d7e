// SPDX-License-Identifier: GPL-2.0-only
/*
 * The loop and the method of tests/bench/mix.c, for GCC's Objective-C runtime. The send is
 * what GCC emits for one, written in C because a GCC need not have the Objective-C front end.
 */

#include <objc/message.h>
#include <objc/runtime.h>

#include "libobjc.h"

constexpr int RECEIVER_COUNT = 64;

struct mixed {
	Class isa;
	long calls;
};

typedef long step_method(struct mixed *self, SEL sel);

static struct mixed *volatile receivers[RECEIVER_COUNT];
static SEL step_selector;

static long step(struct mixed *self, SEL)
{
	return ++self->calls + 10;
}

void libobjc_set_up(void)
{
	Class cls = objc_allocateClassPair(objc_getClass("Object"), "Mixed", 0);
	struct mixed *obj;

	step_selector = sel_registerTypedName("step", "q16@0:8");
	class_addMethod(cls, step_selector, (void *)step, "q16@0:8");
	objc_registerClassPair(cls);
	obj = (struct mixed *)class_createInstance(cls, sizeof(obj->calls));
	for (int i = 0; i < RECEIVER_COUNT; i++)
		receivers[i] = obj;
}

void libobjc_send(unsigned long count)
{
	SEL sel = step_selector;

	while (count--) {
		struct mixed *obj = receivers[count % RECEIVER_COUNT];
		step_method *method = (void *)objc_msg_lookup((id)obj, sel);

		method(obj, sel);
	}
}
