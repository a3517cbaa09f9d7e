// SPDX-License-Identifier: GPL-2.0-only
/*
 * KUnit tests of the chips' EEPROM and reset logic, with no card present: stubs of
 * nic_read() and nic_write() lead to a model of a few registers. The numbers are the
 * model's own, since one taken from a driver would agree with that driver's mistakes.
 */

#include <kobjrt/compat.h>
#include <kobjrt/mock.h>
#include "nic.h"

#define INTEL_CTRL		0x0000
#define  INTEL_CTRL_RESET	BIT(26)
#define INTEL_EERD		0x0014
#define INTEL_IRQ_MASK		0x00d8
#define INTEL_RCTL		0x0100
#define INTEL_TCTL		0x0400
/* The driver marks a register of one byte with bit 16. */
#define RTL_COMMAND		(0x37 | BIT(16))
#define  RTL_COMMAND_RESET	BIT(4)
#define RTL_EEPROM		(0x50 | BIT(16))
#define  RTL_EEPROM_IN		BIT(1)
#define  RTL_EEPROM_CLOCK	BIT(2)
#define  RTL_EEPROM_SELECT	BIT(3)

#define EEPROM_WORDS		64

static const u8 address[ETH_ALEN] = { 0x52, 0x54, 0x00, 0x12, 0x34, 0x56 };

static const struct chip {
	const char *name;
	unsigned int address_word;
	unsigned int eerd_shift;	/* of the word's number */
	u32 eerd_done;
} chips[] = {
	{ "e1000", 0, 8, BIT(4) },
	{ "e1000e", 0, 2, BIT(1) },
	{ "rtl8139", 7 },
}, *const e1000 = &chips[0], *const e1000e = &chips[1], *const rtl8139 = &chips[2];

KUNIT_ARRAY_PARAM_DESC(chips, chips, name);

struct card {
	struct nic *nic;
	const struct chip *chip;
	u16 eeprom[EEPROM_WORDS];
	u32 output;				/* what the EEPROM's register reads as */
	unsigned int pins, clocks, command;	/* of the serial EEPROM */
};

/* A 93C46 takes 9 bits of command, then gives 16 of data, each on a rising clock. */
static void drive_pins(struct card *card, u32 pins)
{
	bool rises = pins & ~card->pins & RTL_EEPROM_CLOCK;

	card->pins = pins;
	if (!(pins & RTL_EEPROM_SELECT)) {
		card->clocks = 0;
		card->command = 0;
	} else if (rises && ++card->clocks <= 9) {
		card->command = card->command << 1 | (pins & RTL_EEPROM_IN ? 1 : 0);
	} else if (rises && card->clocks <= 25 && card->command / EEPROM_WORDS == 6) {
		u16 word = card->eeprom[card->command % EEPROM_WORDS];

		card->output = word >> (25 - card->clocks) & 1;
	}
}

KOBJRT_HOOK(model_write, nic, nic_write, u32, reg, u32, value)
{
	struct card *card = data;
	u32 word = value >> card->chip->eerd_shift;

	if (reg == RTL_EEPROM)
		drive_pins(card, value);
	else if (reg == INTEL_EERD && value & 1 && word < EEPROM_WORDS)
		card->output = (u32)card->eeprom[word] << 16 | card->chip->eerd_done;
}

/* Any other register is zero, so a reset is over at once. */
KOBJRT_HOOK(model_read, nic, nic_read, u32, reg)
{
	const struct card *card = data;

	return reg == INTEL_EERD || reg == RTL_EEPROM ? card->output : 0;
}

/* Realtek wants a signature in the first word, and Intel a certain sum. */
static void program_eeprom(struct card *card)
{
	u16 *words = card->eeprom;

	words[0] = 0x8129;
	for (int i = 0; i < ETH_ALEN / 2; i++)
		words[card->chip->address_word + i] = get_unaligned_le16(address + 2 * i);
	words[EEPROM_WORDS - 1] = 0xbaba;
	for (int i = 0; i < EEPROM_WORDS - 1; i++)
		words[EEPROM_WORDS - 1] -= words[i];
}

KUNIT_DEFINE_ACTION_WRAPPER(release_nic, kobjrt_release_sync, struct nic *);

static struct card *new_card(struct kunit *test, const struct chip *chip)
{
	struct card *card = kunit_kzalloc(test, sizeof(*card), GFP_KERNEL);
	Class cls = objc_getClass(chip->name);

	KUNIT_ASSERT_NOT_NULL(test, card);
	KUNIT_ASSERT_NOT_NULL_MSG(test, cls, "load sample-%s first", chip->name);
	card->nic = kobjrt_new_subclass(nic, cls, GFP_KERNEL);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, card->nic);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, release_nic, card->nic), 0);

	card->chip = chip;
	program_eeprom(card);
	kobjrt_stub_with(test, card->nic, model_read, card);
	kobjrt_stub_with(test, card->nic, model_write, card);
	return card;
}

static void address_is_read(struct kunit *test)
{
	struct card *card = new_card(test, test->param_value);
	u8 found[ETH_ALEN];

	KUNIT_ASSERT_EQ(test, nic_read_address(card->nic, found), 0);
	KUNIT_EXPECT_MEMEQ(test, found, address, ETH_ALEN);
}

static void bad_checksum_or_signature_is_refused(struct kunit *test)
{
	struct card *card = new_card(test, test->param_value);
	u8 found[ETH_ALEN];

	card->eeprom[0] ^= BIT(9);
	KUNIT_EXPECT_EQ(test, nic_read_address(card->nic, found), -EBADMSG);
}

static void intel_chips_differ_in_eerd(struct kunit *test)
{
	struct nic *older = new_card(test, e1000)->nic, *newer = new_card(test, e1000e)->nic;
	struct kobjrt_spy *older_writes = kobjrt_spy(test, older, nic_write);
	struct kobjrt_spy *newer_writes = kobjrt_spy(test, newer, nic_write);
	u16 value;

	KUNIT_EXPECT_EQ(test, nic_read_eeprom(older, 5, &value), 0);
	KUNIT_EXPECT_EQ(test, nic_read_eeprom(newer, 5, &value), 0);
	KUNIT_EXPECT_EQ(test, kobjrt_spy_call(older_writes, nic_write, 0)->value, 0x501);
	KUNIT_EXPECT_EQ(test, kobjrt_spy_call(newer_writes, nic_write, 0)->value, 0x15);
}

static void silent_eeprom_times_out_once(struct kunit *test)
{
	struct nic *nic = new_card(test, e1000e)->nic;
	u8 found[ETH_ALEN];

	/* The older chip's "done" means nothing here. */
	kobjrt_stub(test, nic, nic_read, e1000->eerd_done);
	KOBJRT_EXPECT_CALLS_AT_END(test, kobjrt_spy(test, nic, nic_read_eeprom), 1);
	KUNIT_EXPECT_EQ(test, nic_read_address(nic, found), -ETIMEDOUT);
}

static void intel_is_quiet_before_its_reset(struct kunit *test)
{
	struct nic *nic = new_card(test, e1000)->nic;
	struct kobjrt_spy *writes = kobjrt_spy(test, nic, nic_write);
	struct kobjrt_spy *reads = kobjrt_spy(test, nic, nic_read);

	KUNIT_EXPECT_EQ(test, nic_reset(nic), 0);
	KOBJRT_EXPECT_CALLS(test, writes, 4);
	KOBJRT_EXPECT_ORDER(test,
			    kobjrt_spy_where(writes, nic_write, reg, INTEL_IRQ_MASK,
					     value, U32_MAX),
			    kobjrt_spy_where(writes, nic_write, reg, INTEL_RCTL, value, 0),
			    kobjrt_spy_where(writes, nic_write, reg, INTEL_TCTL, value, 0),
			    reads,	/* to flush those writes */
			    kobjrt_spy_where(writes, nic_write, reg, INTEL_CTRL,
					     value, INTEL_CTRL_RESET),
			    kobjrt_spy_where(reads, nic_read, reg, INTEL_CTRL));
}

static void realtek_waits_for_its_reset(struct kunit *test)
{
	struct nic *nic = new_card(test, rtl8139)->nic;
	struct kobjrt_spy *writes = kobjrt_spy(test, nic, nic_write);
	struct kobjrt_spy *polls = kobjrt_spy_where(kobjrt_spy(test, nic, nic_read), nic_read,
						    reg, RTL_COMMAND);

	kobjrt_stub(test, nic, nic_read, RTL_COMMAND_RESET, 0);
	KUNIT_EXPECT_EQ(test, nic_reset(nic), 0);
	KOBJRT_EXPECT_ORDER(test, kobjrt_spy_where(writes, nic_write, reg, RTL_COMMAND,
						   value, RTL_COMMAND_RESET), polls, polls);
}

static void reset_of_a_missing_card_times_out(struct kunit *test)
{
	struct nic *nic = new_card(test, test->param_value)->nic;

	kobjrt_stub(test, nic, nic_read, U32_MAX);
	KUNIT_EXPECT_EQ(test, nic_reset(nic), -ETIMEDOUT);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_PARAM(address_is_read, chips_gen_params),
	KUNIT_CASE_PARAM(bad_checksum_or_signature_is_refused, chips_gen_params),
	KUNIT_CASE(intel_chips_differ_in_eerd),
	KUNIT_CASE(silent_eeprom_times_out_once),
	KUNIT_CASE(intel_is_quiet_before_its_reset),
	KUNIT_CASE(realtek_waits_for_its_reset),
	KUNIT_CASE_PARAM(reset_of_a_missing_card_times_out, chips_gen_params),
	{}
};

static struct kunit_suite suite = { .name = "sample-nic", .test_cases = cases };

kunit_test_suite(suite);

MODULE_SOFTDEP("pre: sample-e1000 sample-e1000e sample-rtl8139");
MODULE_DESCRIPTION("kobjrt sample: KUnit tests of the network drivers");
MODULE_LICENSE("GPL");
