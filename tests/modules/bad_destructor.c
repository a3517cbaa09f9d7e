// SPDX-License-Identifier: GPL-2.0-only
/* A class writes the destructor that its strong property needs. */

#include "refused.h"

struct hoarder {
	struct kobjrt_object obj;
	id hoard;
};

KOBJRT_DECLARE_CLASS(hoarder, NSObject);
KOBJRT_PROPERTY(hoarder, hoard, KOBJRT_STRONG);
KOBJRT_SELECTOR_NAMED_VOID(hoarder, hoarder_destruct, ".cxx_destruct", KOBJRT_ATOMIC);

KOBJRT_METHOD(hoarder, hoarder_destruct)
{
}

KOBJRT_DEFINE_CLASS(hoarder, KOBJRT_METHODS(hoarder_destruct), KOBJRT_PROPERTIES(hoard));
KOBJRT_MODULE_CLASSES(bystander, hoarder);
