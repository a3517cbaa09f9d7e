// SPDX-License-Identifier: GPL-2.0-only
/* A driver halfway between ops tables and classes. */

#include <kobjrt/device.h>
#include <kobjrt/ops.h>

#include "support.h"

/* What a subsystem wants. */
struct mmc_like {
	void *priv;
	int clock;
};

struct mmc_like_ops {
	int (*set_clock)(struct mmc_like *host, int khz);
	void (*reset)(struct mmc_like *host);
	int (*width)(struct mmc_like *host);
};

struct slot { struct kobjrt_object obj; struct mmc_like host; };
struct new_slot { struct slot slot; };
struct old_slot { struct slot slot; const struct mmc_like_ops *ops; };

KOBJRT_DECLARE_CLASS(slot, NSObject);
KOBJRT_DECLARE_CLASS(new_slot, slot);
KOBJRT_DECLARE_CLASS(old_slot, slot);

KOBJRT_SELECTOR_ERRNO(slot, slot_set_clock, KOBJRT_SLEEPS, int, khz);
KOBJRT_SELECTOR_VOID(slot, slot_reset, KOBJRT_ATOMIC);

KOBJRT_METHOD(slot, slot_set_clock, int, khz)
{
	self->host.clock = khz;
	return 0;
}

KOBJRT_METHOD(slot, slot_reset)
{
	self->host.clock = 0;
}

KOBJRT_METHOD(new_slot, slot_set_clock, int, khz)
{
	return kobjrt_super(slot_set_clock, khz * 2);
}

KOBJRT_OPS_METHOD(old_slot, slot_set_clock, self->ops->set_clock, &self->slot.host, int, khz);
KOBJRT_OPS_METHOD(old_slot, slot_reset, self->ops->reset, &self->slot.host);

KOBJRT_DEFINE_CLASS(slot, KOBJRT_METHODS(slot_set_clock, slot_reset));
KOBJRT_DEFINE_CLASS(new_slot, KOBJRT_METHODS(slot_set_clock));
KOBJRT_DEFINE_CLASS(old_slot, KOBJRT_METHODS(slot_set_clock, slot_reset));
KOBJRT_MODULE_CLASSES(slot, new_slot, old_slot);

KOBJRT_OPS_SLOT(host_set_clock, slot_set_clock, host->priv, struct mmc_like *, host, int, khz);
KOBJRT_OPS_SLOT(host_reset, slot_reset, container_of(host, struct slot, host),
		struct mmc_like *, host);

static int host_width(struct mmc_like *host)
{
	return 4;
}

static const struct mmc_like_ops host_ops = {
	.set_clock = host_set_clock,
	.reset = host_reset,
	.width = host_width,
};

static int old_set_clock(struct mmc_like *host, int khz)
{
	host->clock = khz + 1;
	return -EALREADY;
}

static const struct mmc_like_ops old_chip_ops = { .set_clock = old_set_clock };

/* @data is an id table's: a class, or the table of a chip that has none yet. */
static struct mmc_like *probe(struct kunit *test, const void *data)
{
	Class cls = kobjrt_match_class(slot, data);
	struct slot *slot = kobjrt_new_subclass(slot, cls ?: kobjrt_class(old_slot), GFP_KERNEL);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, slot);
	test_release_later(test, kobjrt_id(slot));
	if (!cls)
		kobjrt_cast(old_slot, slot)->ops = data;
	slot->host.priv = slot;
	return &slot->host;
}

static void a_slot_sends_to_the_object(struct kunit *test)
{
	const struct mmc_like_ops *ops = &host_ops;
	struct mmc_like *host = probe(test, kobjrt_class(new_slot));

	OPTIMIZER_HIDE_VAR(ops);
	KUNIT_EXPECT_EQ(test, ops->set_clock(host, 200), 0);
	KUNIT_EXPECT_EQ(test, host->clock, 400);
	ops->reset(host);
	KUNIT_EXPECT_EQ(test, host->clock, 0);

	host->priv = NULL;
	KUNIT_EXPECT_EQ(test, ops->set_clock(host, 200), -ENODEV);
}

static void an_old_table_answers_or_else_the_superclass(struct kunit *test)
{
	struct mmc_like *host = probe(test, &old_chip_ops);

	KUNIT_EXPECT_EQ(test, host_ops.set_clock(host, 200), -EALREADY);
	KUNIT_EXPECT_EQ(test, host->clock, 201);
	host_ops.reset(host);
	KUNIT_EXPECT_EQ(test, host->clock, 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_slot_sends_to_the_object),
	KUNIT_CASE(an_old_table_answers_or_else_the_superclass),
	{}
};

static struct kunit_suite suite = {
	.name = "kobjrt-ops",
	.test_cases = cases,
};

kunit_test_suite(suite);
