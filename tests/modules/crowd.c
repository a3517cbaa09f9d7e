// SPDX-License-Identifier: GPL-2.0-only
/* Many classes, each with a method and an instance, in chains of some depth. */

#include <kobjrt/kobjrt.h>

static unsigned int classes = 1000, depth = 1;
module_param(classes, uint, 0);
module_param(depth, uint, 0);

static id *members;
static unsigned int count;

static void crowd_method(id self, SEL _cmd)
{
}

static void crowd_exit(void)
{
	while (count)
		object_dispose(members[--count]);
	kvfree(members);
}
module_exit(crowd_exit);

static int __init crowd_init(void)
{
	SEL sel = sel_registerName("crowd");
	Class cls = Nil;
	char name[24];

	members = kvcalloc(classes, sizeof(*members), GFP_KERNEL);
	for (; members && depth && count < classes; count++) {
		snprintf(name, sizeof(name), "crowd_%05u", count);
		cls = objc_allocateClassPair(count % depth ? cls : kobjrt_class(NSObject), name, 0);
		class_addMethod(cls, sel, crowd_method, "v@:");
		objc_registerClassPair(cls);
		members[count] = class_createInstance(cls, 0);
		if (!members[count])
			break;
		cond_resched();
	}
	if (count == classes)
		return 0;
	crowd_exit();
	return -ENOMEM;
}
module_init(crowd_init);

MODULE_DESCRIPTION("kobjrt test: many classes");
MODULE_LICENSE("GPL");
