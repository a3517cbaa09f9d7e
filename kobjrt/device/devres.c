// SPDX-License-Identifier: GPL-2.0-only
/* Objects that end when their device is unbound. */

#include <linux/device.h>
#include <linux/slab.h>
#include <kobjrt/device.h>
#include <kobjrt/label.h>

struct managed_object {
	id obj;
	void (*free)(const void *data);
	const void *data;
	struct module *caller;
};

static void release_object(struct device *dev, void *resource)
{
	struct managed_object *managed = resource;

	kobjrt_revoke(managed->obj);
	__kobjrt_disown(managed->obj, managed->free, managed->data, managed->caller);
}

id __devm_kobjrt_embed(struct device *dev, Class base, Class cls, void *memory, size_t room,
		       void (*free)(const void *data), const void *data, struct module *caller)
{
	struct managed_object *managed = devres_alloc(release_object, sizeof(*managed), GFP_KERNEL);
	id obj = ERR_PTR(dev ? -ENOMEM : -ENODEV);

	if (dev && managed)
		obj = __kobjrt_embed(base, cls, memory, room, GFP_KERNEL, true);
	if (IS_ERR(obj)) {
		devres_free(managed);
		if (free)
			free(data);
		return obj;
	}

	/* Without memory for its name, traces show its number. */
	kobjrt_object_set_name(obj, dev_name(dev), GFP_KERNEL);
	*managed = (struct managed_object){ obj, free, data, caller };
	devres_add(dev, managed);
	return obj;
}
EXPORT_SYMBOL_GPL(__devm_kobjrt_embed);

id __devm_kobjrt_new(struct device *dev, Class base, Class cls, size_t room)
{
	size_t size = max3(room, class_getInstanceSize(cls), sizeof(struct kobjrt_object));
	void *memory = kvmalloc(size, GFP_KERNEL | __GFP_NOWARN);

	if (!memory)
		return ERR_PTR(-ENOMEM);
	return __devm_kobjrt_embed(dev, base, cls, memory, size, kvfree, memory, THIS_MODULE);
}
EXPORT_SYMBOL_GPL(__devm_kobjrt_new);
