// SPDX-License-Identifier: GPL-2.0-only
/* Where AAPCS64 puts arguments, given no floating point. */

#include "callconv.h"
#include "class/signature.h"

#define ARGUMENT_REGS 8

void kobjrt_place_arguments(struct kobjrt_signature *sig)
{
	unsigned int reg = 0;
	unsigned int i;

	for (i = 0; i < sig->count; i++) {
		struct kobjrt_value *arg = &sig->arguments[i];
		unsigned int words;

		arg->by_reference = kobjrt_is_large(arg);
		words = arg->by_reference ? 1 : kobjrt_words(arg);

		/* Once one argument is on the stack, all later ones are. */
		if (reg + words > ARGUMENT_REGS)
			kobjrt_place_on_stack(sig, arg, words);
		else
			arg->word = reg;
		reg += words;
	}
}
