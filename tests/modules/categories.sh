#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Categories come and go in any order, and what they overrode comes back.
# needs: DEBUG_FS
. /tests/modules/lib/host.sh

category_answers() { voices "$1 $1 +$1 +$1 $1"; }

# in_order LOADED_FIRST LOADED_LAST UNLOADED_FIRST UNLOADED_LAST
in_order() {
	modprobe "category_$1"
	category_answers "$1"
	modprobe "category_$2"
	category_answers "$2"
	contains "provides +[host_base host_class_voice]" entry "category_$1"
	rmmod "category_$3"
	category_answers "$4"
	rmmod "category_$4"
}

reloaded_wins() {
	modprobe category_7
	modprobe category_8
	rmmod category_7
	modprobe category_7
	category_answers 7
	rmmod category_7 category_8
}

sleeper() {
	modprobe category_7
	start_sender
	modprobe category_8
	start_rmmod category_7
	waits category_7 "$one_call"
	rmmod category_8
	voices "$untouched"
	finish_sender 7
	finish_rmmod
}

failed_init() {
	start_failing category_8
	start_sender
	fail_init
	waits category_8 "$one_call"
	voices "$untouched"
	finish_sender 8
	finish_failing
}

# A list of methods is all that a category leaves behind, and it is used again.
kept_method() {
	modprobe -a patcher_2 category_8
	run patcher_2 keep_method
	rmmod category_8
	run patcher_2 is_vacant_method
	voices "$untouched"
	for _ in $(seq 10); do
		modprobe category_8
		run patcher_2 is_same_method
		rmmod category_8
	done
	rmmod patcher_2
}

load_order() {
	modprobe category_7
	prints "parent child host_heir" cat /sys/module/category_7/parameters/order
	rmmod category_7
}

allocation_failures() {
	local nth=0 failures=0
	until [ "$nth" != 0 ] && grep -qx 0 $knobs/fail_nth; do
		nth=$((nth + 1))
		set_knob fail_nth $nth
		if modprobe category_7 2>/tmp/modprobe; then
			category_answers 7
			rmmod category_7
		else
			contains "allocate memory" cat /tmp/modprobe
			failures=$((failures + 1))
		fi
		prints "$initial_state" state
	done
	[ $failures -ge 10 ]
}

if [ -e /proc/self/fail-nth ]; then
	scenario "a load survives each failed allocation" allocation_failures
else
	skip "a load survives each failed allocation" "no fault injection"
fi
for order in "7 8 7 8" "7 8 8 7" "8 7 7 8" "8 7 8 7"; do
	# shellcheck disable=SC2086
	scenario "loading and unloading in the order $order" in_order $order
done
scenario "a reloaded category is the last one" reloaded_wins
scenario "rmmod waits for a sleeping sender" sleeper
scenario "so does a failed init" failed_init
scenario "a kept Method is vacant until a reload takes it over" kept_method
scenario "+load goes to superclasses, classes, then categories" load_order
scenario "a wrong signature changes nothing" \
	logs 'category_bad: -\[host_heir host_voice:\] has the signature "v@:"' \
	contains "Invalid argument" fails modprobe category_bad
check "everything unloads" rmmod host kobjrt
