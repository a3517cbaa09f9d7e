// SPDX-License-Identifier: GPL-2.0-only
/*
 * Address spaces and byte orders through the typed layer. Sparse must complain of
 * each line that says so, in those words, and of no other.
 */

#include <linux/device.h>
#include <linux/io.h>
#include <linux/uaccess.h>
#include <kobjrt/device.h>
#include <kobjrt/hook.h>
#include <kobjrt/kobjrt.h>
#include <kobjrt/ops.h>

struct card {
	struct kobjrt_object obj;
	void __iomem *regs;
	__le32 status;
	__be16 vlan;
};

struct fast_card {
	struct card card;
	__le32 (*old_swap)(struct card *card, __le32 word);
};

KOBJRT_DECLARE_CLASS(card, NSObject);
KOBJRT_DECLARE_CLASS(fast_card, card);

KOBJRT_SELECTOR_POINTER(card, card_window, KOBJRT_ATOMIC, void __iomem *, u32 __iomem *, base);
KOBJRT_SELECTOR_VALUE(card, card_swap, KOBJRT_ATOMIC, __le32, 0, __le32, word);
KOBJRT_SELECTOR_VALUE(card, card_protocol, KOBJRT_OPTIONAL, __be16, cpu_to_be16(0x800));
KOBJRT_SELECTOR_ERRNO(card, card_read, KOBJRT_SLEEPS, char __user *, buffer, gfp_t, gfp);
KOBJRT_SELECTOR_VOID(card, card_fill, KOBJRT_ATOMIC, __le32 *, words, __be16, tag);

KOBJRT_PROPERTY(card, regs, KOBJRT_ASSIGN);
KOBJRT_PROPERTY(card, status, KOBJRT_ASSIGN);
KOBJRT_PROPERTY_RO(card, vlan, KOBJRT_ASSIGN);
KOBJRT_DYNAMIC_PROPERTY(card, doorbell, u32 __iomem *, KOBJRT_ASSIGN);

static void *plain;
static u32 number;

KOBJRT_METHOD(card, card_window, u32 __iomem *, base)
{
	plain = base;						/* sparse: address spaces */
	if (number)
		return plain;					/* sparse: address spaces */
	return base + readl(base);
}

KOBJRT_METHOD(card, card_swap, __le32, word)
{
	number = word;						/* sparse: base types */
	if (plain)
		return number;					/* sparse: base types */
	return cpu_to_le32(le32_to_cpu(word) + 1);
}

KOBJRT_METHOD(card, card_read, char __user *, buffer, gfp_t, gfp)
{
	*buffer = 0;						/* sparse: noderef */
	return copy_to_user(buffer, &self->status, sizeof(self->status)) ? -EFAULT : 0;
}

KOBJRT_DEFINE_CLASS(card, KOBJRT_METHODS(card_window, card_swap, card_read),
		    KOBJRT_PROPERTIES(regs, status, vlan, doorbell));

KOBJRT_METHOD(fast_card, card_window, u32 __iomem *, base)
{
	kobjrt_super(card_window, plain);			/* sparse: address spaces */
	plain = kobjrt_super(card_window, base);		/* sparse: address spaces */
	kobjrt_super(card_swap, number);			/* sparse: base types */
	number = kobjrt_super(card_swap, self->card.status);	/* sparse: base types */
	self->card.status = kobjrt_super(card_swap, self->card.status);
	return kobjrt_super(card_window, base);
}

KOBJRT_OPS_METHOD(fast_card, card_swap, self->old_swap, &self->card, __le32, word);
KOBJRT_OPS_SLOT(swap_slot, card_swap, dev_get_drvdata(dev), struct device *, dev, __le32, word);

KOBJRT_DEFINE_CLASS(fast_card, KOBJRT_METHODS(card_window, card_swap));
KOBJRT_MODULE_CLASSES(card, fast_card);

KOBJRT_HOOK(on_window, card, card_window, u32 __iomem *, base)
{
	plain = base;						/* sparse: address spaces */
	kobjrt_next(plain);					/* sparse: address spaces */
	plain = kobjrt_next(base);				/* sparse: address spaces */
	if (number)
		return plain;					/* sparse: address spaces */
	return kobjrt_next(base + 1);
}

KOBJRT_HOOK(on_swap, card, card_swap, __le32, word)
{
	number = word;						/* sparse: base types */
	kobjrt_next(number);					/* sparse: base types */
	number = kobjrt_next(word);				/* sparse: base types */
	if (plain)
		return number;					/* sparse: base types */
	return kobjrt_next(word | cpu_to_le32(1));
}

KOBJRT_HOOK(on_fill, card, card_fill, __le32 *, words, __be16, tag)
{
	kobjrt_next(words, tag);
}

int right(struct card *card, struct device *dev, char __user *buffer, __le32 *words);
int right(struct card *card, struct device *dev, char __user *buffer, __le32 *words)
{
	writel(le32_to_cpu(card_swap(card, *words)), card_window(card, card_regs(card)));
	card_fill(card, words, card_protocol(card));
	card_fill(card, words, card_vlan(card));
	card_set_regs(card, card_doorbell(card));
	card_set_doorbell(card, card->regs);
	card_set_status(card, swap_slot(dev, card_status(card)));
	kobjrt_hook_remove(kobjrt_hook_object(card, on_window, NULL));
	kobjrt_hook_remove(kobjrt_hook_object(card, on_swap, NULL));
	kobjrt_hook_remove(kobjrt_hook_object(card, on_fill, NULL));
	card = devm_kobjrt_new_subclass(dev, card, kobjrt_match_class(card, plain),
					KOBJRT_ROOM(card, fast_card));
	return kobjrt_become(card, card, kobjrt_class(fast_card)) ?:
	       card_read(card, buffer, GFP_KERNEL);
}

void wrong(struct card *card, char __user *buffer, __le32 *words);
void wrong(struct card *card, char __user *buffer, __le32 *words)
{
	card_window(card, plain);				/* sparse: address spaces */
	plain = card_window(card, card->regs);			/* sparse: address spaces */
	card_swap(card, number);				/* sparse: base types */
	number = card_swap(card, *words);			/* sparse: base types */
	number = card_protocol(card);				/* sparse: base types */
	card_read(card, plain, GFP_KERNEL);			/* sparse: address spaces */
	card_read(card, buffer, number);			/* sparse: base types */
	card_fill(card, &number, card->vlan);			/* sparse: base types */
	card_fill(card, words, cpu_to_le16(1));			/* sparse: base types */

	card_set_regs(card, plain);				/* sparse: address spaces */
	plain = card_regs(card);				/* sparse: address spaces */
	card_set_status(card, number);				/* sparse: base types */
	number = card_status(card);				/* sparse: base types */
	number = card_vlan(card);				/* sparse: base types */
	card_set_doorbell(card, plain);				/* sparse: address spaces */
	number = *card_doorbell(card);				/* sparse: noderef */
}

/* Methods and hooks must repeat the annotations. These errors would silence the rest. */
#ifdef MISDECLARED
KOBJRT_METHOD(fast_card, card_read, char *, buffer, gfp_t, gfp)	/* sparse: parameters */
{
	return 0;
}

KOBJRT_METHOD(fast_card, card_fill, __le32 *, words, u16, tag)	/* sparse: parameters */
{
}

KOBJRT_HOOK(on_read, card, card_read, char *, buffer, gfp_t, gfp)	/* sparse: parameters */
{
	return 0;
}
#endif
