#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The network demo, with each card in each role.
# needs: DEBUG_FS PCI
# cards: e1000 rtl8139 e1000e

# shellcheck source=tests/modules/lib/nic.sh
. /tests/modules/lib/nic.sh

step() {
	local title="$1"
	shift
	check "$pair: $title" "$@"
}

pair="e1000 and rtl8139" && tour 0 1
pair="rtl8139 and e1000e" && tour 1 2
pair="e1000e and e1000" && tour 2 0
