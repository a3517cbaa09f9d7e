#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# needs: DEBUG_FS PCI EVENT_TRACING
# cards: e1000e rtl8139

# shellcheck source=tests/modules/lib/nic.sh
. /tests/modules/lib/nic.sh

check "the Objective-C driver's demo runs" contains "-[E1000E nic_deliver:](" \
	sh /samples/objc/demo.sh
