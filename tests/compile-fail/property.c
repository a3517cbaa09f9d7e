// SPDX-License-Identifier: GPL-2.0-only
/* Ivars, properties and protocols that cannot be declared or used. */

#include "family.h"

struct panel {
	struct kobjrt_object obj;
	int width;
	u8 mac[6];
	unsigned int lit:1;
	struct lamp *lamp;

	KOBJRT_WEAK_REF(fan) fan;
};

KOBJRT_DECLARE_CLASS(panel, NSObject);
KOBJRT_DECLARE_PROTOCOL(dimmable, KOBJRT_SELECTORS(lamp_dim));
KOBJRT_PROPERTY_RO(panel, width, KOBJRT_ASSIGN);

#ifdef FAIL_ARRAY /* error: panel_mac is an array */
KOBJRT_PROPERTY(panel, mac, KOBJRT_ASSIGN);
#endif
#ifdef FAIL_STRONG_WITHOUT_CLASS /* error: add the class that it points to */
KOBJRT_PROPERTY(panel, lamp, KOBJRT_STRONG);
#endif
#ifdef FAIL_OTHER_CLASS /* error: panel_lamp does not point to the class that it names */
KOBJRT_PROPERTY(panel, lamp, KOBJRT_STRONG, fan);
#endif
#ifdef FAIL_WEAK_MEMBER_AS_STRONG /* error: panel_fan does not point to the class that it names */
KOBJRT_PROPERTY(panel, fan, KOBJRT_STRONG, fan);
#endif
#ifdef FAIL_DYNAMIC_OTHER_CLASS /* error: panel_main does not point to the class that it names */
KOBJRT_DYNAMIC_PROPERTY(panel, main, struct lamp *, KOBJRT_ASSIGN, fan);
#endif
#ifdef FAIL_STRONG_AND_WEAK /* error: can be only one of strong, copy and weak */
KOBJRT_PROPERTY(panel, lamp, KOBJRT_STRONG | KOBJRT_WEAK, lamp);
#endif
#ifdef FAIL_UNDECLARED_SELECTOR /* error: lamp_flash */
KOBJRT_DECLARE_PROTOCOL(flashing, KOBJRT_SELECTORS(lamp_flash));
#endif

#ifdef FAIL_BITFIELD /* error: bit-field */
KOBJRT_DEFINE_CLASS(panel, KOBJRT_IVARS(lit));
#endif
#ifdef FAIL_NO_SUCH_MEMBER /* error: no member named */
KOBJRT_DEFINE_CLASS(panel, KOBJRT_IVARS(height));
#endif
#ifdef FAIL_IVARS_IN_CATEGORY /* error: instance_ivars */
KOBJRT_DEFINE_CATEGORY(panel, wider, KOBJRT_IVARS(width));
#endif

static __used bool use(struct panel *panel)
{
#ifdef FAIL_READ_ONLY /* error: panel_set_width */
	panel_set_width(panel, 1);
#endif
	return panel_width(panel) && kobjrt_conforms(panel, dimmable);
}
