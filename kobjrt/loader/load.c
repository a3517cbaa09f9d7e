// SPDX-License-Identifier: GPL-2.0-only
/*
 * Registering what a module defines. There is no unwinding here: unloading copes
 * with a module that was loaded up to any point.
 */

#include "class/declaration.h"
#include "class/ivar.h"
#include "class/method.h"
#include "class/property.h"
#include "dispatch/direct.h"
#include "loader/loader.h"

static int refuse_to_set(const char *value, const struct kernel_param *kp)
{
	return -EINVAL;
}

const struct kernel_param_ops kobjrt_record_ops[KOBJRT_RECORD_KINDS] = {
	[0 ... KOBJRT_RECORD_KINDS - 1] = { .set = refuse_to_set },
};
EXPORT_SYMBOL_GPL(kobjrt_record_ops);

const struct kernel_param_ops kobjrt_abi_version_ops = { .set = refuse_to_set };
EXPORT_SYMBOL_GPL(kobjrt_abi_version_ops);

static bool is_record(const struct kernel_param *kp)
{
	return kp->ops == &kobjrt_abi_version_ops ||
	       (kp->ops >= kobjrt_record_ops && kp->ops < kobjrt_record_ops + KOBJRT_RECORD_KINDS);
}

/* Without CONFIG_MODVERSIONS, nothing else would stop a module that is out of date. */
int kobjrt_module_check_abi(const struct module *module)
{
	for (unsigned int i = 0; i < module->num_kp; i++) {
		const struct kernel_param *kp = &module->kp[i];

		if (is_record(kp) && kp->level != KOBJRT_ABI_VERSION) {
			pr_err("%s was built for ABI version %d, but this kobjrt has version %d: rebuild it\n",
			       module->name, kp->level, KOBJRT_ABI_VERSION);
			return -ENOEXEC;
		}
	}
	return 0;
}

static int load_side(Class cls, struct kobjrt_image *image)
{
	const struct class_ro_t *ro = kobjrt_ro(cls);

	return kobjrt_methods_attach(cls, ro->methods, NULL, image) ?: kobjrt_ivars_load(cls) ?:
	       kobjrt_properties_attach(cls, ro->properties, image) ?:
	       kobjrt_synthesise_class(cls, image) ?:
	       kobjrt_protocols_attach(cls, ro->protocols, image);
}

static int load_class(Class cls, struct kobjrt_image *image)
{
	int err;

	if (!within_module((unsigned long)cls, image->module)) {
		pr_err("%s: class %s belongs to a module that has not registered it\n",
		       kobjrt_image_name(image), kobjrt_class_label(cls));
		return -ENOENT;
	}

	err = kobjrt_layout_class(cls, image) ?: kobjrt_class_create(cls, image) ?:
	      load_side(cls, image) ?: load_side(__kobjrt_class_of(cls), image);
	if (err)
		return err;
	kobjrt_class_set_flags(cls);
	kobjrt_class_register(cls);
	return 0;
}

static int load_with_superclasses(Class cls, struct kobjrt_image *image)
{
	int err = 0;

	while (!err && !kobjrt_class_is_loaded(cls)) {
		Class top = cls;

		while (top->superclass && !kobjrt_class_is_loaded(top->superclass))
			top = top->superclass;
		err = load_class(top, image);
	}
	return err;
}

static int add_declarations(struct kobjrt_image *image)
{
	struct kobjrt_selector *declaration;
	bool has_declarations = false;
	int err;

	kobjrt_for_each_record(declaration, image, KOBJRT_RECORD_SELECTOR) {
		err = kobjrt_declaration_add(declaration, image);
		if (err)
			return err;
		has_declarations = true;
	}
	/* A chain has a copy of what its typed senders declare. */
	if (has_declarations)
		kobjrt_classes_invalidate(KOBJRT_CHAINED_SELECTORS);
	return 0;
}

static int load_records(struct kobjrt_image *image)
{
	struct kobjrt_selector *declaration;
	struct protocol_t *protocol, **protocols;
	struct kobjrt_direct *direct;
	const Class *cls;
	int err = 0;

	kobjrt_for_each_record(declaration, image, KOBJRT_RECORD_SELECTOR)
		err = err ?: kobjrt_declaration_prepare(declaration);
	kobjrt_for_each_record(protocol, image, KOBJRT_RECORD_PROTOCOL)
		err = err ?: kobjrt_protocol_load(protocol, image);
	kobjrt_for_each_record(protocols, image, KOBJRT_RECORD_PROTOCOLS)
		while (!err && *protocols)
			err = kobjrt_protocol_load(*protocols++, image);
	kobjrt_for_each_record(cls, image, KOBJRT_RECORD_CLASSES)
		while (!err && *cls)
			err = load_with_superclasses(*cls++, image);
	err = err ?: add_declarations(image);
	kobjrt_for_each_record(direct, image, KOBJRT_RECORD_DIRECT)
		err = err ?: kobjrt_direct_add(direct);
	return err ?: kobjrt_import_ivars(image) ?: kobjrt_categories_attach(image) ?:
	       kobjrt_conformance_check(image);
}

/* Whatever this returns, kobjrt_module_unload() must follow. */
int kobjrt_module_load(struct module *module)
{
	struct kobjrt_image *image = kobjrt_image_create(module);
	int err;

	if (!image)
		return -ENOMEM;

	mutex_lock(&kobjrt_mutex);
	err = load_records(image);
	mutex_unlock(&kobjrt_mutex);
	if (!err)
		kobjrt_image_initialize(image);
	return err;
}
