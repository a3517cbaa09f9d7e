// SPDX-License-Identifier: GPL-2.0-only
/* Selectors: a number for each name, for as long as the runtime is loaded. */

#include <linux/rhashtable.h>
#include <linux/sizes.h>
#include <linux/xarray.h>

#include "class/selector.h"

#define MAX_SELECTORS SZ_16M

static struct rhashtable by_name;
static DEFINE_XARRAY_ALLOC1(by_number);
static DEFINE_MUTEX(selectors_mutex);
/* In front of @by_number, whose lookup is slow for a send that is forwarded or hooked. */
static struct kobjrt_selector_info *number_cache[512];

struct kobjrt_selector_info *kobjrt_selector_find(const char *name)
{
	struct kobjrt_name *found = kobjrt_name_find(&by_name, name);

	return found ? container_of(found, struct kobjrt_selector_info, name) : NULL;
}

static void destroy(struct kobjrt_selector_info *info)
{
	kobjrt_name_free(&info->name);
	kfree(info);
}

static struct kobjrt_selector_info *create(const char *name)
{
	struct kobjrt_selector_info *info = kzalloc(sizeof(*info), GFP_KERNEL);
	u32 number;
	int err;

	lockdep_assert_held(&selectors_mutex);
	if (!info)
		return ERR_PTR(-ENOMEM);

	err = kobjrt_name_init(&info->name, name, "selector") ?:
	      xa_alloc(&by_number, &number, info, XA_LIMIT(1, MAX_SELECTORS), GFP_KERNEL);
	if (err)
		goto out_destroy;

	info->sel = (SEL)(number * KOBJRT_SEL_STRIDE);
	err = kobjrt_name_insert(&by_name, &info->name);
	if (!err) {
		WRITE_ONCE(info->is_permanent, true);
		return info;
	}

	xa_erase(&by_number, number);
out_destroy:
	destroy(info);
	return ERR_PTR(err);
}

struct kobjrt_selector_info *kobjrt_selector_get(const char *name)
{
	struct kobjrt_selector_info *info = kobjrt_selector_find(name);

	if (info)
		return info;

	mutex_lock(&selectors_mutex);
	info = kobjrt_selector_find(name) ?: create(name);
	mutex_unlock(&selectors_mutex);
	return info;
}

/* NULL if @sel is not a selector. */
struct kobjrt_selector_info *kobjrt_selector_info(SEL sel)
{
	unsigned long number = (unsigned long)sel / KOBJRT_SEL_STRIDE;
	struct kobjrt_selector_info **cached = &number_cache[number % ARRAY_SIZE(number_cache)];
	struct kobjrt_selector_info *info = READ_ONCE(*cached);

	if (likely(info && info->sel == sel))
		return info;
	if ((unsigned long)sel % KOBJRT_SEL_STRIDE)
		return NULL;
	info = xa_load(&by_number, number);
	if (info && READ_ONCE(info->is_permanent))
		/* The contents before the pointer; readers depend on the address. */
		smp_store_release(cached, info);
	return info;
}

const char *kobjrt_selector_label(SEL sel)
{
	struct kobjrt_selector_info *info = kobjrt_selector_info(sel);

	return info ? info->name.label : sel_getName(sel);
}

/**
 * sel_registerName() - get the selector of a name
 * @name: the name
 *
 * Context: Any context for a name that is known. A new one may sleep.
 * Return: The selector; NULL without memory, or if the log says why.
 */
SEL sel_registerName(const char *name)
{
	struct kobjrt_selector_info *info = name ? kobjrt_selector_get(name) : NULL;

	return IS_ERR_OR_NULL(info) ? NULL : info->sel;
}
EXPORT_SYMBOL_GPL(sel_registerName);

/**
 * sel_getUid() - the old name of sel_registerName()
 * @name: the name
 *
 * Context: As sel_registerName().
 * Return: As sel_registerName().
 */
SEL sel_getUid(const char *name)
{
	return sel_registerName(name);
}
EXPORT_SYMBOL_GPL(sel_getUid);

/**
 * sel_isMapped() - tell whether a value is a selector
 * @sel: the value
 *
 * Context: Any context.
 * Return: YES if it has been registered.
 */
BOOL sel_isMapped(SEL sel)
{
	return kobjrt_selector_info(sel);
}
EXPORT_SYMBOL_GPL(sel_isMapped);

/**
 * sel_getName() - get the name of a selector
 * @sel: the selector
 *
 * Context: Any context.
 * Return: The name, which outlives the module that registered it.
 */
const char *sel_getName(SEL sel)
{
	struct kobjrt_selector_info *info = kobjrt_selector_info(sel);

	if (info)
		return info->name.text;
	return sel ? "<invalid selector>" : "<null selector>";
}
EXPORT_SYMBOL_GPL(sel_getName);

#define SELECTOR_NAME(token, name) name,

int __init kobjrt_selector_init(void)
{
	static const char *const builtin[] = { KOBJRT_BUILTIN_SELECTORS(SELECTOR_NAME) };
	int err = rhashtable_init(&by_name, &kobjrt_name_params);
	unsigned int i;

	if (err)
		return err;
	for (i = 0; i < ARRAY_SIZE(builtin) && !err; i++)
		err = PTR_ERR_OR_ZERO(kobjrt_selector_get(builtin[i]));
	if (err)
		kobjrt_selector_exit();
	return err;
}

void kobjrt_selector_exit(void)
{
	struct kobjrt_selector_info *info;
	unsigned long number;

	rhashtable_destroy(&by_name);
	xa_for_each(&by_number, number, info)
		destroy(info);
	xa_destroy(&by_number);
}
