#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Sends are failed by class, selector or object, when and as often as a rule says.
# needs: DEBUG_FS SYMBOLIC_ERRNAME
. /tests/modules/lib/talker.sh

# failures RULE RESULTS: those that are not 0, and not the value's usual -3.
failures() {
	tell fail "$1"
	prints "$2" eval "tr ' ' '\n' <$talker/results | grep -v '=0\|value=-3' | xargs"
}

# series RULE START: how the first sends of a run fare.
series() {
	tell fail "clear\nselector=talk_try verbose=0 $1"
	prints "$2" cut -c "1-${#2}" $talker/series
}

once_by_default() {
	logs 'forcing a failure: -\[shouter talk_try::\] on the.x0aboss gives -EIO, by rule' \
		failures class=talker named=-5
	failures "" ""
	contains "times=0" cat $control/fail
	contains "failed=1 seen=10" cat $control/fail
}

errnos() {
	for errno in ENOMEM -ENOMEM enomem 12 -12; do
		failures "selector=talk_find errno=$errno" pointer=-12
	done
	failures "selector=talk_find errno=EPROBE_DEFER" pointer=-517
}

# get_random_series SEED: print the results of 200 sends, of which about 25% must fail.
get_random_series() {
	local results failure_count
	tell fail "clear\nselector=talk_try verbose=0 probability=25% times=-1 seed=$1"
	results=$(cat $talker/series)
	failure_count=$(printf %s "$results" | tr -d . | wc -c)
	test "$failure_count" -gt 25 -a "$failure_count" -lt 75
	echo "$results"
}

by_chance() {
	series "probability=0 times=-1" ....................
	get_random_series 7 >/tmp/seed_7
	series "probability=25 times=-1 seed=7" "$(cat /tmp/seed_7)"
	get_random_series 8 >/tmp/seed_8
	exits 1 cmp /tmp/seed_7 /tmp/seed_8
}

before_the_module() {
	rmmod talker
	refused fail class=talker "no loaded class matches"
	tell fail "class=talker errno=ENXIO times=-1 pending"
	contains "No such device or address" fails modprobe talker
	tell fail clear
	modprobe talker
}

only_marked_tasks() {
	failures "selector=talk_try task-filter=Y times=-1" ""
	contains "named=-5 plain=-5 irq=0" \
		sh -c "echo 1 >/proc/self/make-it-fail; exec cat $talker/results"
}

# Allocations count too, so some turns fail the shell itself.
counts_for_fail_nth() {
	tell fail "selector=talk_find probability=0 verbose=0"
	for nth in $(seq 40); do
		sh -c "echo $nth >/proc/self/fail-nth; read -r line <$talker/results
		       echo 0 >/proc/self/fail-nth; echo \$line" 2>&1 || :
	done >/tmp/turns
	prints 1 grep -c pointer=-5 /tmp/turns
}

mistyped() {
	tell fail "class=talker probability=0"
	refused fail "errno=EIO" "give a class, a selector or an object"
	refused fail "class=talker errno=EOI" '"EOI" is no errno'
	refused fail "class=talker errno=0" "is no errno"
	refused fail "class=talker errno=4096" "is no errno"
	refused fail "class=talker nth=0" "nth is a number from 1"
	refused fail "class=talker probability=101" "from 0 to 100"
	refused fail "class=talker probability=0.5" 'not "0.5"'
	refused fail "class=talker times=-2" "from -1"
	refused fail "class=talker task-filter=maybe" "Y or N"
	refused fail "selector=talk_numbers" "returns an errno or an error pointer"
	contains "too long" fails dd if=/dev/zero of="$control/fail" bs=65537 count=1
	contains "65536 bytes at most" cat $control/error_log
}

for_root_only() {
	prints "600 600 400" eval "stat -c %a $control/fail $control/trace $control/error_log | xargs"
}

locked_down() {
	exec 3>$control/fail
	echo integrity >/sys/kernel/security/lockdown
	contains "not permitted" fails tell fail class=talker
	contains "not permitted" fails tell trace class=talker
	contains "not permitted" fails eval 'echo class=talker | cat >&3'
	prints "named=0" cut -d ' ' -f 1 $talker/results
}

afresh "a rule fails one send with EIO, and says so" once_by_default
afresh "by class" failures "class=talker times=-1" "named=-5 plain=-5 irq=-5 pointer=-5 class=-5"
afresh "by subclass" failures "class=shouter times=-1" named=-5
afresh "by selector" failures "selector=talk_try times=-1" "named=-5 plain=-5 irq=-5"
afresh "by object" failures "object=the* times=-1" named=-5
afresh "an untyped int is failed only by name" failures selector=talk_untyped untyped=-5
afresh "errnos work as people type them" errnos
afresh "the Nth send" series nth=3 ..x.....
afresh "from the Nth on, a few times" series "nth=02 times=3" .xxx....
afresh "at an interval" series "interval=3 times=-1" ..x..x..x
afresh "with a probability that a seed repeats" by_chance
afresh "two rules both count" series 'nth=2\nclass=talker nth=4' .x.x..
afresh "a pending rule fails a module's init" before_the_module
if [ -e /proc/self/fail-nth ]; then
	afresh "task-filter follows make-it-fail" only_marked_tasks
	afresh "sends count for /proc/PID/fail-nth" counts_for_fail_nth
else
	afresh "task-filter is refused without the kernel's support" \
		refused fail "class=talker task-filter=1" CONFIG_FAULT_INJECTION
fi
afresh "a mistyped line says why and changes nothing" mistyped
check "the files are for root only" for_root_only
if mount -t securityfs security /sys/kernel/security 2>/dev/null; then
	afresh "lockdown stops the controls, open ones too" locked_down
fi
check "everything unloads" rmmod talker kobjrt-debug kobjrt
