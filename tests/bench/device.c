// SPDX-License-Identifier: GPL-2.0-only
/* Embedded and device-managed objects, and ops slots that send. */

#include <linux/device.h>
#include <kobjrt/device.h>
#include <kobjrt/ops.h>

#include "bench.h"

#define FAMILY 64

struct bench_chip { struct kobjrt_object obj; int value; };
struct bench_chip_b { struct bench_chip chip; };
struct bench_chip_4k { struct bench_chip chip; char payload[4096]; };

KOBJRT_DECLARE_CLASS(bench_chip, NSObject);
KOBJRT_DECLARE_CLASS(bench_chip_b, bench_chip);
KOBJRT_DECLARE_CLASS(bench_chip_4k, bench_chip);

KOBJRT_SELECTOR_ERRNO(bench_chip, chip_peek, KOBJRT_ATOMIC);
KOBJRT_SELECTOR_ERRNO(bench_chip, chip_wait, KOBJRT_SLEEPS);

KOBJRT_METHOD(bench_chip, chip_peek)
{
	return self->value;
}

KOBJRT_METHOD(bench_chip, chip_wait)
{
	return self->value;
}

KOBJRT_DEFINE_CLASS(bench_chip, KOBJRT_METHODS(chip_peek, chip_wait));
KOBJRT_DEFINE_CLASS(bench_chip_b);
KOBJRT_DEFINE_CLASS(bench_chip_4k);
KOBJRT_MODULE_CLASSES(bench_chip, bench_chip_b, bench_chip_4k);

KOBJRT_OPS_SLOT(peek_slot, chip_peek, dev_get_drvdata(dev), struct device *, dev);

static int (*peek_op)(struct device *dev);
static struct bench_chip member, revoked, *managed;
static struct bench_chip_4k place;
static struct device *dev;
static Class family[FAMILY];

static bool enter_and_leave(void)
{
	struct kobjrt_visit visit;

	if (!kobjrt_enter(managed, &visit))
		return false;
	kobjrt_leave(&visit);
	return true;
}

static bool embed_and_destroy(Class cls, size_t room)
{
	struct bench_chip *chip = kobjrt_embed(bench_chip, cls, &place, room, GFP_KERNEL);

	kobjrt_destroy(chip);
	return !IS_ERR(chip);
}

static int manage(bool object)
{
	void *group = devres_open_group(dev, NULL, GFP_KERNEL);

	if (object)
		devm_kobjrt_new(dev, bench_chip);
	else
		bench_keep(devm_kzalloc(dev, sizeof(struct bench_chip), GFP_KERNEL));
	return devres_release_group(dev, group);
}

BENCH_LOOP(send_embedded, chip_peek(&member));
BENCH_LOOP(send_atomic, chip_peek(managed));
BENCH_LOOP(send_sleeping, chip_wait(managed));
BENCH_LOOP(send_husk, chip_peek(&revoked));
BENCH_LOOP(slot, peek_op(dev));
BENCH_LOOP(visit, enter_and_leave());
BENCH_LOOP(embed, embed_and_destroy(kobjrt_class(bench_chip), sizeof(struct bench_chip)));
BENCH_LOOP(embed_large, embed_and_destroy(kobjrt_class(bench_chip_4k), sizeof(place)));
BENCH_LOOP(devm_memory, manage(false));
BENCH_LOOP(devm_object, manage(true));
BENCH_LOOP(become, kobjrt_become(&member, bench_chip, kobjrt_class(bench_chip_b)) |
		   kobjrt_become(&member, bench_chip, kobjrt_class(bench_chip)));
BENCH_LOOP(match, kobjrt_match_class(bench_chip_b, kobjrt_class(bench_chip_b)));
BENCH_LOOP(match_family, kobjrt_match_class(bench_chip, family[0]));

static bool answers(void)
{
	return !chip_peek(managed) && !chip_wait(managed) && chip_peek(&revoked) == -ENODEV &&
	       enter_and_leave() && manage(true) == 1 &&
	       embed_and_destroy(kobjrt_class(bench_chip_4k), sizeof(place));
}

static int setup(void)
{
	char name[32];

	for (int i = 0; i < FAMILY; i++) {
		snprintf(name, sizeof(name), "bench_chip_%d", i);
		family[i] = objc_allocateClassPair(kobjrt_class(bench_chip_4k), name, 0);
		objc_registerClassPair(family[i]);
	}
	dev = root_device_register("kobjrt-bench");
	if (IS_ERR(dev))
		return PTR_ERR(dev);
	managed = devm_kobjrt_new(dev, bench_chip);
	dev_set_drvdata(dev, managed);
	peek_op = peek_slot;
	kobjrt_revoke(kobjrt_embed_revocable(bench_chip, kobjrt_class(bench_chip), &revoked,
					     sizeof(revoked), GFP_KERNEL));
	return kobjrt_embed_member(bench_chip, &member, GFP_KERNEL) ?: PTR_ERR_OR_ZERO(managed);
}

static void teardown(void)
{
	if (!IS_ERR(dev)) {
		kobjrt_destroy(&member);
		kobjrt_destroy(&revoked);
		root_device_unregister(dev);
	}
	for (int i = 0; i < FAMILY; i++)
		objc_disposeClassPair(family[i]);
}

static struct bench_case cases[] = {
	{ "send-embedded", send_embedded },
	{ "send-devm-atomic", send_atomic, "send-embedded", .check = answers },
	{ "send-devm-sleeping", send_sleeping, "send-embedded" },
	{ "send-husk", send_husk },
	{ "ops-slot-sends", slot, "send-embedded" },
	{ "enter-leave", visit },
	{ "embed-destroy", embed, .count = 1000 },
	{ "embed-destroy-4k", embed_large, "embed-destroy", .count = 1000 },
	{ "devm-kzalloc-release", devm_memory, .count = 100 },
	{ "devm-new-release", devm_object, "devm-kzalloc-release", .count = 100 },
	{ "become-and-back", become, .count = 1000 },
	{ "match-class", match },
	{ "match-class-of-64", match_family, "match-class", .count = 1000 },
};

BENCH_GROUP(cases, .setup = setup, .teardown = teardown);
