// SPDX-License-Identifier: GPL-2.0-only
/* Debug information has no macros, so tools/gdb/kobjrt.py finds their values here. */

#include "object/object.h"

#define CONSTANT(name) DEBUGGER_##name = (name)

static const enum kobjrt_debugger_constant {
	DEBUGGER_ISA_FLAGS = ~ISA_MASK,
	CONSTANT(ISA_HAS_ASSOCIATIONS),
	CONSTANT(ISA_WEAKLY_REFERENCED),
	CONSTANT(ISA_CALLER_MEMORY),
	CONSTANT(CLASS_BITS_LOADED),
	CONSTANT(KOBJRT_CLASS_COUNTED),
	CONSTANT(KOBJRT_CLASS_META),
	CONSTANT(KOBJRT_CLASS_SHADOW),
	CONSTANT(KOBJRT_HOOKED_KEY),
	CONSTANT(OBJECT_IS_EMBEDDED),
	CONSTANT(REFS_DYING_MIN),
	CONSTANT(REFS_DEAD_MIN),
	CONSTANT(MAX_ERRNO),
} kobjrt_debugger_constants __used;
