/* SPDX-License-Identifier: GPL-2.0-only */
/* Intel's 82540EM, and what the driver of a later chip builds on. */
#ifndef _SAMPLE_E1000_H
#define _SAMPLE_E1000_H

#include "nic.h"

/* The register that reads the EEPROM. Only these fields are the same on all chips. */
#define E1000_EERD		0x0014
#define E1000_EERD_START	BIT(0)
#define E1000_EERD_DATA		GENMASK(31, 16)

struct e1000 {
	struct nic nic;
};

KOBJRT_DECLARE_CLASS(e1000, nic);

int e1000_run_eerd(struct e1000 *card, u32 address, u32 done, u16 *value);

#endif /* _SAMPLE_E1000_H */
