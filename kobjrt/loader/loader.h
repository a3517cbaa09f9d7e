/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _KOBJRT_LOADER_H
#define _KOBJRT_LOADER_H

#include "class/class.h"

struct seq_file;

static inline void *kobjrt_next_record(struct kobjrt_image *image, enum kobjrt_record_kind kind,
				       unsigned int *position)
{
	while (*position < image->module->num_kp) {
		const struct kernel_param *kp = &image->module->kp[(*position)++];

		if (kp->ops == &kobjrt_record_ops[kind]) {
			WRITE_ONCE(image->involved, true);
			return kp->arg;
		}
	}
	return NULL;
}

/* Each record of one kind that @image announces; see <kobjrt/abi.h>. */
#define kobjrt_for_each_record(record, image, kind) \
	for (unsigned int __at = 0; (record = kobjrt_next_record(image, kind, &__at));)

int kobjrt_layout_class(Class cls, struct kobjrt_image *image);
int kobjrt_import_ivars(struct kobjrt_image *image);
int kobjrt_categories_attach(struct kobjrt_image *image);
void kobjrt_categories_detach(struct kobjrt_image *image);
int kobjrt_protocol_load(struct protocol_t *record, struct kobjrt_image *image);
int kobjrt_protocols_attach(Class cls, const struct protocol_list_t *list,
			    struct kobjrt_image *image);
int kobjrt_synthesise_class(Class cls, struct kobjrt_image *image);
int kobjrt_synthesise_category(const struct category_t *category, struct kobjrt_image *image);
int kobjrt_conformance_check(struct kobjrt_image *image);
void kobjrt_image_initialize(struct kobjrt_image *image);
void kobjrt_class_initialize(Class cls);

int kobjrt_module_check_abi(const struct module *module);
int kobjrt_module_load(struct module *module);
void kobjrt_module_unload(struct module *module);
void kobjrt_unload_all(void);
void kobjrt_image_explain(struct kobjrt_image *image, struct seq_file *m);

void kobjrt_notifier_init(void);
void kobjrt_notifier_exit(void);

#endif /* _KOBJRT_LOADER_H */
