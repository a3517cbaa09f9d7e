#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage, in a guest: run-scripts.sh SCRIPT...
#
# Run test scripts in one boot, between markers on the console and in the output. This
# stops as soon as the guest may differ from a fresh one, and the runner boots again.

# Any taint but those of unsigned, out-of-tree and test modules.
is_tainted() {
	[ $(($(cat /proc/sys/kernel/tainted) & ~(1 << 12 | 1 << 13 | 1 << 18))) != 0 ]
}

reset_guest() {
	echo 1 >/sys/kernel/rcu_expedited
	unload-modules || return
	echo 0 >/sys/kernel/rcu_expedited
	dmesg -c
	rm -rf /tmp/*
	! is_tainted && [ "$(cat /proc/mounts)" = "$initial_mounts" ]
}

initial_mounts=$(cat /proc/mounts)
for script; do
	echo "vm: script $script starts" | tee /dev/kmsg
	sh "$script"
	status=$?
	echo "vm: script exited with status $status"
	[ $status = 0 ] || break
	reset_guest >/dev/null 2>&1 || break
done
exit 0
