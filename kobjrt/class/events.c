// SPDX-License-Identifier: GPL-2.0-only
/* The runtime's trace events. They copy labels, which takes no lock and no memory. */

#include "class/hook.h"
#include "class/method.h"

/* perf warns of a record above 8 KiB, which two labels in full would be. */
#define MAX_LABEL 255

static inline const char *side_of(Class cls)
{
	return cls && kobjrt_is_meta(cls) ? "+" : "-";
}

static inline const char *category_module(const struct category_t *category,
					  struct kobjrt_image *image)
{
	return kobjrt_image_name(image ?: kobjrt_pair(category->cls)->image);
}

static inline const char *hooked_class(const struct kobjrt_hook *hook)
{
	return hook->spec.cls ? kobjrt_class_label(hook->spec.cls) : "*";
}

static inline const char *hooked_selector(const struct kobjrt_hook *hook)
{
	return hook->spec.sel ? kobjrt_selector_label(hook->spec.sel) : "*";
}

#define CREATE_TRACE_POINTS
#include "class/events.h"
