// SPDX-License-Identifier: GPL-2.0-only
/* Where the System V x86_64 ABI puts arguments, given no floating point. */

#include "callconv.h"
#include "class/signature.h"

void kobjrt_place_arguments(struct kobjrt_signature *sig)
{
	unsigned int reg = kobjrt_is_large(&sig->result);
	unsigned int i;

	for (i = 0; i < sig->count; i++) {
		struct kobjrt_value *arg = &sig->arguments[i];
		unsigned int words = kobjrt_words(arg);

		/* Later and smaller arguments may still get registers. */
		if (kobjrt_is_large(arg) || reg + words > KOBJRT_FRAME_REGS) {
			kobjrt_place_on_stack(sig, arg, words);
		} else {
			arg->word = reg;
			reg += words;
		}
	}
}
