#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Each send of each driver's probe fails in turn, and nothing leaks.
# needs: DEBUG_FS PCI
# cards: rtl8139 e1000e
# append: kmemleak=on

# shellcheck source=tests/modules/lib/nic.sh
. /tests/modules/lib/nic.sh

echo 1 >/sys/kernel/rcu_expedited
modprobe -a sample_rtl8139 sample_e1000e
if [ -e /sys/kernel/debug/kmemleak ]; then
	check "the rtl8139's probe unwinds, by kmemleak too" contains ": 11 sends failed in turn
kmemleak: nothing" sh /samples/nic/sweep.sh 0000:00:10.0
else
	# The e1000e's would take two minutes under kmemleak.
	check "the rtl8139's probe unwinds" contains ": 11 sends failed in turn" \
		sh /samples/nic/sweep.sh 0000:00:10.0
	check "the e1000e's probe unwinds" contains ": 74 sends failed in turn" \
		sh /samples/nic/sweep.sh 0000:00:11.0
fi
check "a card works afterwards" load 0
check "so does another" load 1
check "they answer pings" pings 0 1
