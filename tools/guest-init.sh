#!/bin/busybox sh
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
#
# The guest's first process. The kernel command line sets $output.

/bin/busybox --install -s
export PATH=/bin:/sbin:/usr/bin:/usr/sbin
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t debugfs debug /sys/kernel/debug

# Let tests fail any allocation, GFP_KERNEL ones too, without a stack dump.
failslab=/sys/kernel/debug/failslab
if [ -d $failslab ]; then
	echo N >$failslab/ignore-gfp-wait
	echo 0 >$failslab/verbose
fi

exec </dev/null 3<>"/dev/${output:?}"
stty raw -echo <&3

echo "vm: command starts" >/dev/kmsg
sh /command >&3 2>&3 3>&-
status=$?

# Setting the line's modes waits until it has sent everything.
stty sane <&3
echo "vm: command exited with status $status" >/dev/kmsg
reboot -f
