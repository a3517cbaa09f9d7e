// SPDX-License-Identifier: GPL-2.0-only
/* Keeps what the runtime handed out, and reports on it when a parameter is read. */

#include <kobjrt/kobjrt.h>

static objc_property_t property;
static struct objc_protocol *protocol;
static Class *classes;

/* Whether it is registered, then the kept one's name and its own required methods. */
static int show_protocol(char *text, const struct kernel_param *kp)
{
	Protocol *found = objc_getProtocol("chargeable");
	unsigned int required;

	protocol = protocol ?: found;
	kvfree(protocol_copyMethodDescriptionList(protocol, YES, YES, &required));
	return sprintf(text, "%s %s %u\n", !found ? "gone" : found == protocol ? "same" : "other",
		       protocol_getName(protocol), required);
}

/* The kept property, then what an NSObject has now. */
static int show_root(char *text, const struct kernel_param *kp)
{
	Class root = kobjrt_class(NSObject);
	id obj = class_createInstance(root, 0);
	unsigned int protocols;
	int charge = 0;

	property = property ?: class_getProperty(root, "charge");
	kvfree(class_copyProtocolList(root, &protocols));
	kobjrt_get(obj, "charge", &charge);
	objc_release(obj);
	return sprintf(text, "%s protocols=%u charge=%d original=%s\n",
		       property_getAttributes(property) ?: "none", protocols, charge,
		       property_getAttributes(class_getProperty(root, "original")));
}

static int show_methods(char *text, const struct kernel_param *kp)
{
	unsigned int count;

	kvfree(class_copyMethodList(kobjrt_class(NSObject), &count));
	return sprintf(text, "%u\n", count);
}

/* Takes the list of classes, or gives it back. */
static int toggle_classes(char *text, const struct kernel_param *kp)
{
	Class *cls;

	for (cls = classes; cls && *cls; cls++)
		kobjrt_class_put(*cls);
	kvfree(classes);
	classes = classes ? NULL : objc_copyClassList(NULL);
	return sprintf(text, "%s\n", classes ? "held" : "put");
}

module_param_call(protocol, NULL, show_protocol, NULL, 0400);
module_param_call(root, NULL, show_root, NULL, 0400);
module_param_call(methods, NULL, show_methods, NULL, 0400);
module_param_call(classes, NULL, toggle_classes, NULL, 0400);

static int __init keeper_init(void)
{
	static const objc_property_attribute_t type = { "T", "i" };

	return class_addProperty(kobjrt_class(NSObject), "original", &type, 1) ? 0 : -EINVAL;
}
module_init(keeper_init);

static void __exit keeper_exit(void)
{
	kvfree(classes);
}
module_exit(keeper_exit);

MODULE_DESCRIPTION("kobjrt test: keeps protocols, properties and classes");
MODULE_LICENSE("GPL");
