// SPDX-License-Identifier: GPL-2.0-only
/* Names and encodings that try to pass for other lines and fields. */

#include <kobjrt/kobjrt.h>

static void nothing(id self, SEL _cmd)
{
}

static const struct category_t odd_category = { "odd\nforged \"", kobjrt_class(NSObject) };
static const struct category_t *const categories[] = { &odd_category, NULL };
static __used __KOBJRT_RECORD(categories_record, KOBJRT_RECORD_CATEGORIES, categories);

static int __init define_classes(void)
{
	static const char *const names[] = {
		"odd\nforged", "odd [forged]", "odd/../x", "odd\\x0a",
	};
	static const objc_property_attribute_t attributes[] = {
		{ "T", "i" }, { "V", "odd\nforged \"" },
	};

	for (int i = 0; i < ARRAY_SIZE(names); i++) {
		Class cls = objc_allocateClassPair(kobjrt_class(NSObject), names[i], 0);
		SEL sel = sel_registerName(names[i]);
		Protocol *protocol = objc_allocateProtocol(names[i]);

		objc_registerProtocol(protocol);
		class_addProtocol(cls, protocol);
		class_addIvar(cls, names[i], 0, 0, NULL);
		class_addProperty(cls, names[i], attributes, ARRAY_SIZE(attributes));
		objc_registerClassPair(cls);
		class_addMethod(cls, sel, nothing, "v@:");
		class_addMethod(cls, sel_registerName("odd:"), nothing, "v@:@\"odd/x\"");
		class_addMethod(kobjrt_class(NSObject), sel, nothing, "v@:");
		if (!class_respondsToSelector(cls, sel))
			return -EINVAL;
	}
	return 0;
}
module_init(define_classes);

static void __exit leave_them_to_the_runtime(void)
{
}
module_exit(leave_them_to_the_runtime);

MODULE_DESCRIPTION("kobjrt test: names that need escaping");
MODULE_LICENSE("GPL");
