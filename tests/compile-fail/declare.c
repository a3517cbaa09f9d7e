// SPDX-License-Identifier: GPL-2.0-only
/* Classes and selectors that cannot be declared. */

#include "family.h"

struct beacon {
#ifdef FAIL_SUPERCLASS_SECOND /* error: struct_must_start_with_its_superclass */
	int colour;
#endif
#ifdef FAIL_OTHER_CLASS_FIRST /* error: struct_must_start_with_its_superclass */
	struct fan fan;
#endif
#ifdef FAIL_POINTER_FIRST /* error: struct_must_start_with_its_superclass */
	struct lamp *pointer;
#endif
	struct lamp lamp;
};

KOBJRT_DECLARE_CLASS(beacon, lamp);

struct huge { long words[33]; };
struct tight { u8 tag; u32 value; } __packed;

#ifdef FAIL_FLOAT_PARAMETER /* error: parameter ratio is floating point */
KOBJRT_SELECTOR_VOID(lamp, lamp_fade, KOBJRT_ATOMIC, float, ratio);
#endif
#ifdef FAIL_FLOAT_RESULT /* error: the result of lamp_ratio is floating point */
KOBJRT_SELECTOR_VALUE(lamp, lamp_ratio, KOBJRT_ATOMIC, double, 0);
#endif
#ifdef FAIL_HUGE /* error: parameter table is too large */
KOBJRT_SELECTOR_VOID(lamp, lamp_load, KOBJRT_ATOMIC, struct huge, table);
#endif
#ifdef FAIL_PACKED /* error: parameter entry is too large, packed */
KOBJRT_SELECTOR_VOID(lamp, lamp_load, KOBJRT_ATOMIC, struct tight, entry);
#endif
#ifdef FAIL_NOT_PAIRS /* error: kobjrt_parameters_are_pairs_of_type_and_name */
KOBJRT_SELECTOR_VOID(lamp, lamp_set, KOBJRT_ATOMIC, int level);
#endif
