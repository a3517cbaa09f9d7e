/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Categories: methods for a class that is defined elsewhere, even in another
 * module. They take precedence over the class's own for as long as the
 * category's module is loaded.
 *
 *	KOBJRT_METHOD(nic, nic_self_test) { ... }
 *
 *	KOBJRT_DEFINE_CATEGORY(nic, diagnostics, KOBJRT_METHODS(nic_self_test));
 *	KOBJRT_MODULE_CATEGORIES(diagnostics);
 */
#ifndef _KOBJRT_CATEGORY_H
#define _KOBJRT_CATEGORY_H

#include <kobjrt/class.h>

/**
 * KOBJRT_DEFINE_CATEGORY() - define a category, after its methods
 * @base: the class to add to
 * @category: a name for the category, unique in its module
 * @...: its parts, as for KOBJRT_DEFINE_CLASS() but for ivars and flags
 */
#define KOBJRT_DEFINE_CATEGORY(base, category, ...)			\
	extern const struct category_t kobjrt_category__##category;	\
	const struct category_t kobjrt_category__##category = {		\
		.name = #category,					\
		.cls = kobjrt_class(base),				\
		.size = sizeof(struct category_t),			\
		__KOBJRT_PARTS((CATEGORY, base), ##__VA_ARGS__)		\
	}

/**
 * KOBJRT_MODULE_CATEGORIES() - attach a module's categories
 * @...: the categories; where two have the same method, the later one wins
 *
 * They are attached after the module's classes are registered and before its
 * init function runs, and detached after its exit function.
 */
#define KOBJRT_MODULE_CATEGORIES(...)					\
	__KOBJRT_EACH(__KOBJRT_CATEGORY_EXTERN, , __VA_ARGS__)		\
	static const struct category_t *const kobjrt_module_categories[] = { \
		__KOBJRT_EACH(__KOBJRT_CATEGORY_ENTRY, , __VA_ARGS__) NULL \
	};								\
	static __used __KOBJRT_RECORD(kobjrt_module_categories_record,	\
				      KOBJRT_RECORD_CATEGORIES, kobjrt_module_categories)

#define __KOBJRT_CATEGORY_EXTERN(context, category)			\
	extern const struct category_t kobjrt_category__##category;
#define __KOBJRT_CATEGORY_ENTRY(context, category) &kobjrt_category__##category,
#define __KOBJRT_CATEGORY_FIELD(side, list) .side##_##list

void __kobjrt_module_detach(struct module *module);

/**
 * kobjrt_module_detach() - take this module's methods out of other modules' classes
 *
 * Undoes its categories, added methods, swizzles and hooks for good, and waits until
 * no sender is inside one. That happens anyway after the exit function; call this
 * first in one that frees what those methods use.
 *
 * Context: Process context, outside those methods. May sleep.
 */
static inline void kobjrt_module_detach(void)
{
	__kobjrt_module_detach(THIS_MODULE);
}

#endif /* _KOBJRT_CATEGORY_H */
