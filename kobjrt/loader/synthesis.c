// SPDX-License-Identifier: GPL-2.0-only
/*
 * The ivars, accessors and destructor of typed properties. An Objective-C compiler
 * adds these to a class's lists, but one macro cannot add to another's.
 */

#include "class/ivar.h"
#include "class/method.h"
#include "class/property.h"
#include "loader/loader.h"

static bool is_listed(const struct method_list_t *methods, const char *name)
{
	u32 i;

	for (i = 0; methods && i < methods->header.count; i++)
		if (!strcmp(methods->entries[i].name, name))
			return true;
	return false;
}

static void offer(struct method_list_t *list, const struct method_t *method,
		  const struct method_list_t *written)
{
	if (method->name && !is_listed(written, method->name))
		list->entries[list->header.count++] = *method;
}

/* Attach the accessors that are not among the @written methods, and any @destructor. */
static int add_methods(Class cls, const struct property_list_t *properties,
		       const struct method_list_t *written, IMP destructor,
		       const char *category, struct kobjrt_image *image)
{
	const struct typed_property_t *typed = kobjrt_typed_properties(properties);
	u32 i, count = properties->header.count;
	struct method_list_t *list;
	int err = 0;

	list = kvzalloc(struct_size(list, entries, 2 * count + 1), GFP_KERNEL);
	if (!list)
		return -ENOMEM;
	for (i = 0; i < count; i++) {
		offer(list, &typed[i].synthesis->accessors[0], written);
		offer(list, &typed[i].synthesis->accessors[1], written);
	}
	if (destructor)
		offer(list, &(struct method_t){ ".cxx_destruct", "v@:", destructor }, NULL);
	if (list->header.count)
		err = kobjrt_methods_attach(cls, list, category, image);
	kvfree(list);
	return err;
}

static int add_ivar(Class cls, const struct kobjrt_synthesis *synthesis)
{
	Ivar ivar = kobjrt_ivar_own(cls, synthesis->ivar.name);

	if (!ivar)
		ivar = kobjrt_ivar_load(cls, &synthesis->ivar);
	if (IS_ERR(ivar))
		return PTR_ERR(ivar);

	if (synthesis->flags & KOBJRT_WEAK)
		ivar->ownership = KOBJRT_OWNERSHIP_WEAK;
	else if (synthesis->destructor)
		ivar->ownership = KOBJRT_OWNERSHIP_STRONG;
	else
		ivar->ownership = KOBJRT_OWNERSHIP_NONE;
	return 0;
}

/* Once the class has its compiled methods and ivars. */
int kobjrt_synthesise_class(Class cls, struct kobjrt_image *image)
{
	const struct class_ro_t *ro = kobjrt_ro(cls);
	const struct typed_property_t *typed = kobjrt_typed_properties(ro->properties);
	IMP destructor = NULL;
	int err = 0;
	u32 i;

	if (!typed)
		return 0;
	for (i = 0; i < ro->properties->header.count && !err; i++) {
		if (typed[i].synthesis->ivar.name)
			err = add_ivar(cls, typed[i].synthesis);
		destructor = destructor ?: typed[i].synthesis->destructor;
	}
	if (!err && destructor && kobjrt_method_own(cls, KOBJRT_SEL(cxx_destruct))) {
		pr_err("%s: class %s has a .cxx_destruct, but its properties need one\n",
		       kobjrt_image_name(image), kobjrt_class_label(cls));
		return -EINVAL;
	}
	return err ?: add_methods(cls, ro->properties, ro->methods, destructor, NULL, image);
}

int kobjrt_synthesise_category(const struct category_t *category, struct kobjrt_image *image)
{
	const struct property_list_t *properties = category->instance_properties;
	const struct typed_property_t *typed = kobjrt_typed_properties(properties);
	u32 i;

	if (!typed)
		return 0;
	for (i = 0; i < properties->header.count; i++) {
		if (!typed[i].synthesis->destructor)
			continue;
		pr_err("%s: category %s cannot have the property %s, which owns its member\n",
		       kobjrt_image_name(image), category->name, typed[i].property.name);
		return -EINVAL;
	}
	return add_methods(category->cls, properties, category->instance_methods, NULL,
			   category->name, image);
}
