#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: sweep.sh PCI-ADDRESS...
#
# Fails each send of each card's probe in turn, and checks that every probe fails with
# that errno and leaves nothing behind. Load the drivers first. If the kernel was booted
# with kmemleak=on, that has the last word.
set -e

debugfs=/sys/kernel/debug
rules=$debugfs/kobjrt/fail

complain() {
	echo "$card: with send $nth failing, $*" >&2
	exit 1
}

# failed COUNT: the rule has failed that many sends.
failed() {
	read -r rule <$rules
	case $rule in
	*" failed=$1 "*) ;;
	*) return 1 ;;
	esac
}

# What a bound card holds: objects, files, an interface, its registers, its being enabled.
holdings() {
	echo "$device"/* /sys/class/net/*
	cat $debugfs/kobjrt/classes /proc/iomem "$device/enable"
}

# The last deallocs may be a worker's.
is_clean() {
	tries=0
	until [ "$(holdings)" = "$clean" ]; do
		[ $((tries += 1)) -lt 50 ] || return 1
		sleep 0.1
	done
}

sweep() {
	device=/sys/bus/pci/devices/$card
	[ -e "$device/driver" ] || { echo "$card is not a bound PCI device" >&2 && exit 2; }
	driver=$(readlink -f "$device/driver")
	echo "$card" >"$driver/unbind"
	sleep 1
	clean=$(holdings)

	nth=1
	while :; do
		echo clear >$rules
		# EUCLEAN, which no driver would come up with by itself.
		echo "class=nic errno=117 nth=$nth verbose=0" >$rules
		# shellcheck disable=SC2116 # it is the error of the write that is wanted
		said=$(echo "$card" 2>&1 >"$driver/bind") && break
		failed 1 || complain "the probe failed by itself: $said"
		case $said in
		*"needs cleaning"*) ;;
		*) complain "the probe gave another errno: $said" ;;
		esac
		is_clean || complain "the probe left something behind: $(holdings)"
		nth=$((nth + 1))
	done
	failed 0 || complain "the probe took no notice"
	echo clear >$rules
	echo "$card: $((nth - 1)) sends failed in turn"
}

modprobe kobjrt-debug
for card; do
	sweep
done
if [ -e $debugfs/kmemleak ] && grep -q kmemleak=on /proc/cmdline; then
	found=$(list-leaks)
	echo "kmemleak: ${found:-nothing}"
	[ -z "$found" ]
fi
