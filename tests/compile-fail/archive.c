// SPDX-License-Identifier: GPL-2.0-only
/* Archiving what is no object, and decoding into a variable of the wrong type. */

#include <kobjrt/archive.h>

#include "family.h"

int save(struct kobjrt_encoder *encoder, struct lamp *lamp, int id);
int save(struct kobjrt_encoder *encoder, struct lamp *lamp, int id)
{
#ifdef FAIL_ENCODE_POINTER_AS_NUMBER /* error: pointer */
	kobjrt_encode_number(encoder, "lamp", lamp);
#endif
#ifdef FAIL_ENCODE_NO_OBJECT /* error: pointer_must_be_to_an_object_of_this_class */
	kobjrt_encode_object(encoder, "id", &id);
#endif
	return kobjrt_encode_number(encoder, "id", id) ?:
	       kobjrt_encode_object(encoder, "lamp", lamp);
}

int load(struct kobjrt_decoder *decoder, struct lamp **lamp, int *id);
int load(struct kobjrt_decoder *decoder, struct lamp **lamp, int *id)
{
#ifdef FAIL_DECODE_NUMBER_INTO_POINTER /* error: takes a pointer to an integer */
	kobjrt_decode_number(decoder, "lamp", lamp);
#endif
#ifdef FAIL_DECODE_OTHER_CLASS /* error: does not point to a fan */
	kobjrt_decode_strong(decoder, "lamp", fan, lamp);
#endif
	return kobjrt_decode_number(decoder, "id", id) ?:
	       kobjrt_decode_strong(decoder, "lamp", lamp, lamp);
}
