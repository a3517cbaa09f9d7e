// SPDX-License-Identifier: GPL-2.0-only
/* Embedding, changing class and ops tables, with the wrong types. */

#include <kobjrt/device.h>
#include <kobjrt/ops.h>

#include "family.h"

struct panel {
	struct torch torch;
	struct fan fan;
	int (*dim)(struct panel *panel, int level, u32 *old);
	int (*blink)(struct panel *panel, int level, char *old);
};

KOBJRT_OPS_SLOT(panel_dim, lamp_dim, &panel->torch.base, struct panel *, panel,
		int, level, u32 *, old);
#ifdef FAIL_SLOT_PARAMETERS /* error: the parameters of this slot differ */
KOBJRT_OPS_SLOT(panel_dim_long, lamp_dim, &panel->torch.base, struct panel *, panel,
		long, level, u32 *, old);
#endif
#ifdef FAIL_SLOT_RECEIVER /* error: incompatible pointer type */
KOBJRT_OPS_SLOT(panel_dim_fan, lamp_dim, &panel->fan, struct panel *, panel,
		int, level, u32 *, old);
#endif

static struct panel panel = { .dim = panel_dim };

#ifdef FAIL_OLD_SLOT_TYPE /* error: incompatible pointer type */
KOBJRT_OPS_METHOD(torch, lamp_dim, panel.blink, &panel, int, level, u32 *, old);
#endif

int probe(struct device *dev, const struct platform_device_id *id);
int probe(struct device *dev, const struct platform_device_id *id)
{
	struct lamp *lamp = devm_kobjrt_new_subclass(dev, lamp,
						     kobjrt_match_class(lamp, id->driver_data),
						     KOBJRT_ROOM(lamp, torch));

#ifdef FAIL_RESULT /* error: incompatible pointer type */
	lamp = devm_kobjrt_new(dev, fan);
#endif
#ifdef FAIL_UNCHECKED_DRIVER_DATA /* error: integer */
	lamp = devm_kobjrt_new_subclass(dev, lamp, id->driver_data, 0);
#endif
#ifdef FAIL_MEMBER /* error: pointer_must_be_to_an_object_of_this_class */
	kobjrt_embed_member(torch, &panel.fan, GFP_KERNEL);
#endif
#ifdef FAIL_BECOME /* error: pointer_must_be_to_an_object_of_this_class */
	kobjrt_become(lamp, fan, kobjrt_class(fan));
#endif
#ifdef FAIL_DESTROY /* error: pointer_must_be_to_an_object_of_this_class */
	kobjrt_destroy(id);
#endif
	return kobjrt_embed_member(torch, &panel.torch, GFP_KERNEL) ?:
	       kobjrt_become(lamp, lamp, kobjrt_class(torch));
}
