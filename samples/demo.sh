#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What "make demo" runs in the guest.
set -e

show() {
	printf '\n# %s\n' "$*"
	"$@"
	dmesg -c | sed 's/^\[[^]]*\] //' | grep -v 'taint' || true
}

dmesg -c >/dev/null
show modprobe thermistor
show cat /sys/kernel/debug/kobjrt/classes
show cat /sys/kernel/debug/kobjrt/caches
show rmmod thermistor sensor kobjrt
