#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What "make demo-objc" runs in a guest that has an e1000e and an rtl8139.
set -e

# shellcheck source=samples/nic/steps.sh
. /samples/nic/steps.sh

driver() {
	case $1 in
	0) echo sample_objc_e1000e ;;
	*) echo sample_rtl8139 ;;
	esac
}

title() { printf '\n== %s\n' "$1"; }

title "an Objective-C class drives the first card, and reads its address"
load 0
load 1
show grep -E ' (nic|e1000|E1000E|rtl8139) ' /sys/kernel/debug/kobjrt/classes

title "frames go through its method, and on to C's"
pings 0 1
(cd "$(device 0)/nic" && grep . resets largestFrame link)
holds "$(device 0)/nic/largestFrame" 1500

title "its sends are traced like any others"
modprobe kobjrt-debug
mount -t tracefs trace /sys/kernel/tracing
show put "object=0000:00:10.0 selector=nic_deliver" /sys/kernel/debug/kobjrt/trace
eventually answers 0 1
grep -o 'kobjrt_send.*E1000E.*' /sys/kernel/tracing/instances/kobjrt/trace

title "it unloads while the card is up"
unload_all 0 1
