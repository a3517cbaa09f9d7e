// SPDX-License-Identifier: GPL-2.0-only
/*
 * A driver whose state outlives its module, in two ways: in the stash, and through user
 * space, which reads the parameter "state" and gives it to the next insmod.
 */

#include <kobjrt/archive.h>
#include <kobjrt/compat.h>
#include <kobjrt/embed.h>
#include <kobjrt/kobjrt.h>

struct tuner_preset {
	struct kobjrt_object obj;
	u32 khz;
	id tuner;
};

KOBJRT_DECLARE_CLASS(tuner_preset, NSObject);
KOBJRT_PROPERTY(tuner_preset, khz, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(tuner_preset, tuner, KOBJRT_WEAK);
KOBJRT_DEFINE_CLASS(tuner_preset, KOBJRT_PROPERTIES(khz, tuner));

struct tuner {
	struct kobjrt_object obj;
	u32 loads;
	struct tuner_preset *preset;
};

KOBJRT_DECLARE_CLASS(tuner, NSObject);
KOBJRT_PROPERTY_RO(tuner, loads, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(tuner, preset, KOBJRT_STRONG, tuner_preset);
KOBJRT_DEFINE_CLASS(tuner, KOBJRT_PROPERTIES(loads, preset));
KOBJRT_MODULE_CLASSES(tuner_preset, tuner);

static const struct kobjrt_archive_options options = {
	.classes = KOBJRT_ARCHIVE_CLASSES(tuner_preset),
	.max_size = PAGE_SIZE / 2 - 1,
};

static struct tuner tuner;
static char *state;
static bool ready;

static unsigned int khz = 87500;
module_param(khz, uint, 0444);
static bool stash;
module_param(stash, bool, 0444);

static int show_state(char *page, const struct kernel_param *param)
{
	size_t size;
	void *data __free(kvfree) = ready ? kobjrt_archive(&tuner, &size, &options) : NULL;

	if (IS_ERR_OR_NULL(data))
		return PTR_ERR(data) ?: -ENODEV;
	return bin2hex(page, data, size) - page;
}

static const struct kernel_param_ops state_ops = {
	.set = param_set_charp,
	.get = show_state,
	.free = param_free_charp,
};

module_param_cb(state, &state_ops, &state, 0400);

static int restore_from_hex(const char *text)
{
	size_t size = strlen(text) / 2;
	u8 *data __free(kfree) = kmalloc(size, GFP_KERNEL);

	if (!data)
		return -ENOMEM;
	return hex2bin(data, text, size) ?: kobjrt_restore(&tuner, data, size, &options);
}

static void set_ready(bool value)
{
	kernel_param_lock(THIS_MODULE);
	ready = value;
	kernel_param_unlock(THIS_MODULE);
}

static int __init reloaded_init(void)
{
	int err = kobjrt_embed_member(tuner, &tuner, GFP_KERNEL);
	struct tuner_preset *preset;

	if (err)
		return err;
	preset = kobjrt_new(tuner_preset, GFP_KERNEL);
	if (IS_ERR(preset)) {
		kobjrt_destroy(&tuner);
		return PTR_ERR(preset);
	}
	tuner_preset_set_khz(preset, khz);
	tuner_preset_set_tuner(preset, kobjrt_id(&tuner));
	tuner.preset = preset;

	err = state ? restore_from_hex(state) : kobjrt_unstash("tuner", &tuner, &options);
	pr_info("reloaded: %d, load %u, %u kHz, %s\n", err, ++tuner.loads,
		tuner_preset_khz(tuner.preset),
		tuner_preset_tuner(tuner.preset) == kobjrt_id(&tuner) ? "linked" : "astray");
	set_ready(true);
	return 0;
}
module_init(reloaded_init);

static void __exit reloaded_exit(void)
{
	set_ready(false);
	if (stash)
		kobjrt_stash("tuner", &tuner, &options);
	kobjrt_destroy(&tuner);
}
module_exit(reloaded_exit);

MODULE_DESCRIPTION("A driver that keeps its state across a reload");
MODULE_LICENSE("GPL");
