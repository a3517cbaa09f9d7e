#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The benchmark module picks its cases, runs their baselines and tidies up.
# needs: DEBUG_FS
. /tests/lib.sh

rows() {
	modprobe kobjrt-bench "only=$1"
	awk -F '\t' '$2 > 0 && $4 > 0 { print $1, $3 }' /sys/kernel/debug/kobjrt-bench/results
	rmmod kobjrt-bench
}

check "a glob picks the cases" prints "raw-collided ops-table
typed-collided ops-table" rows '*-collided'
check "or none" prints "" rows nothing
