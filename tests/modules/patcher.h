/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Changes the host's classes through the raw API, one command for each write to
 * the parameter "run". A hook appends DIGIT to the answer of what it displaced.
 */
#ifndef _TEST_PATCHER_H
#define _TEST_PATCHER_H

#include "guest.h"

#define BASE	kobjrt_class(host_base)
#define VOICE	kobjrt_sel(host_voice)

long send_voice(id self, SEL sel, bool stall) KOBJRT_ALIAS(objc_msgSend);

static long (*old_imp)(id self, SEL _cmd, bool stall);
static SEL old_sel;
static Method kept;
static Class found, made;

static long plain(id self, SEL _cmd, bool stall)
{
	host_stall(stall);
	return DIGIT;
}

static long __init doomed(id self, SEL _cmd, bool stall)
{
	return 0;
}

static long hook_by_imp(id self, SEL _cmd, bool stall)
{
	host_stall(stall);
	return old_imp(self, _cmd, false) * 10 + DIGIT;
}

static long hook_by_sel(id self, SEL _cmd, bool stall)
{
	host_stall(stall);
	return send_voice(self, old_sel, false) * 10 + DIGIT;
}

KOBJRT_SELECTOR_VALUE(host_base, ALIAS, KOBJRT_SLEEPS, long, 0, bool, stall);

KOBJRT_METHOD(host_base, ALIAS, bool, stall)
{
	return hook_by_sel(kobjrt_id(self), _cmd, stall);
}

KOBJRT_DEFINE_CATEGORY(host_base, alias, KOBJRT_METHODS(ALIAS));
KOBJRT_MODULE_CATEGORIES(alias);

static Method voice(void)
{
	return class_getInstanceMethod(BASE, VOICE);
}

static bool exchange_with(const char *name)
{
	old_sel = sel_registerName(name);
	method_exchangeImplementations(voice(), class_getInstanceMethod(BASE, old_sel));
	return true;
}

static bool run_add(void)
{
	return class_addMethod(kobjrt_class(host_heir), VOICE, plain, NULL);
}

static bool __ref run_add_init(void)
{
	return class_addMethod(kobjrt_class(host_heir), VOICE, doomed, NULL);
}

static bool run_set(void)
{
	old_imp = method_setImplementation(voice(), hook_by_imp);
	return old_imp;
}

static bool run_replace(void)
{
	old_imp = class_replaceMethod(BASE, VOICE, hook_by_imp, NULL);
	return old_imp;
}

static bool run_exchange(void)
{
	return exchange_with(__stringify(ALIAS) ":");
}

static bool run_add_exchange(void)
{
	return class_addMethod(BASE, sel_registerName(KBUILD_MODNAME ":"), hook_by_sel,
			       kobjrt_types(host_voice)) && exchange_with(KBUILD_MODNAME ":");
}

static bool run_get(void)
{
	old_imp = class_getMethodImplementation(BASE, VOICE);
	return old_imp;
}

static bool run_call(void)
{
	return old_imp(nil, VOICE, false);
}

static bool run_put(void)
{
	kobjrt_imp_put(old_imp);
	return true;
}

/* An IMP of category_7's that is in its own class, and so needs no hold. */
static bool run_get_and_put_another(void)
{
	Class cls = objc_getClass("load_child");
	IMP imp = method_getImplementation(class_getClassMethod(cls, sel_registerName("load")));

	kobjrt_imp_put(imp);
	kobjrt_class_put(cls);
	return imp;
}

static bool run_keep_method(void)
{
	kept = voice();
	return kept;
}

static bool run_is_same_method(void)
{
	return kept == voice();
}

static bool run_is_vacant_method(void)
{
	method_exchangeImplementations(kept, voice());
	return method_getName(kept) == VOICE && *method_getTypeEncoding(kept) &&
	       !method_getImplementation(kept) && !method_setImplementation(kept, plain);
}

static bool run_find(void)
{
	found = objc_getClass("driver");
	return found;
}

static bool run_put_class(void)
{
	kobjrt_class_put(found);
	return true;
}

static bool run_subclass(void)
{
	made = objc_allocateClassPair(found ?: BASE, KBUILD_MODNAME "_class", 0);
	objc_registerClassPair(made);
	return class_addMethod(made, VOICE, plain, NULL);
}

static bool run_dispose(void)
{
	return !objc_disposeClassPair(made);
}

static bool run_enter(void)
{
	return object_setClass(kobjrt_id(host_guest), made);
}

static bool run_leave(void)
{
	return object_setClass(kobjrt_id(host_guest), class_getSuperclass(made));
}

static bool run_detach(void)
{
	kobjrt_module_detach();
	return true;
}

static bool run_describe(void)
{
	return class_addProperty(BASE, "late", &(objc_property_attribute_t){ "T", "q" }, 1);
}

static bool run_hook(void)
{
	return !IS_ERR(kobjrt_hook_add(&(struct kobjrt_hook_spec){
		.cls = BASE, .sel = VOICE, .handler = pass_on,
	}));
}

#define COMMAND(name) { #name, run_##name }

static const struct {
	const char *name;
	bool (*run)(void);
} commands[] = {
	COMMAND(add), COMMAND(add_init), COMMAND(set), COMMAND(replace), COMMAND(exchange),
	COMMAND(add_exchange), COMMAND(get), COMMAND(call), COMMAND(put),
	COMMAND(get_and_put_another), COMMAND(keep_method), COMMAND(is_same_method),
	COMMAND(is_vacant_method), COMMAND(find), COMMAND(put_class), COMMAND(subclass),
	COMMAND(dispose), COMMAND(enter), COMMAND(leave), COMMAND(detach),
	COMMAND(describe), COMMAND(hook),
};

static int run_command(const char *name, const struct kernel_param *kp)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(commands); i++)
		if (sysfs_streq(name, commands[i].name))
			return commands[i].run() ? 0 : -EPERM;
	return -EINVAL;
}

module_param_call(run, run_command, NULL, NULL, 0200);

static void guest_start(void)
{
}

static void guest_stop(void)
{
}

#endif /* _TEST_PATCHER_H */
