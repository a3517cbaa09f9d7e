# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# For the tests of kobjrt-debug.ko, whose subject is talker.ko.
. /tests/lib.sh

control=/sys/kernel/debug/kobjrt
export talker=/sys/kernel/debug/talker

# tell FILE TEXT: one write, in which printf's escapes count.
tell() {
	printf '%b' "$2" >/tmp/text
	cat /tmp/text >"$control/$1"
}

# afresh NAME COMMAND...: a check that starts without rules.
afresh() {
	tell fail clear
	tell trace clear
	check "$@"
}

# refused FILE TEXT COMPLAINT
refused() {
	local before
	before=$(cat "$control/$1")
	logs "kobjrt_debug: $1: line" contains "Invalid argument" fails tell "$1" "$2"
	contains "$3" cat $control/error_log
	prints "$before" cat "$control/$1"
}

modprobe -a kobjrt-debug talker
