#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The kobjrt command, on a running kernel.
# needs: DEBUG_FS EVENT_TRACING
# shellcheck disable=SC2016
export NO_COLOR=1
unloaded=$(kobjrt tree 2>&1)
modprobe kobjrt
no_rules=$(kobjrt fail 2>&1)
. /tests/modules/lib/talker.sh
. /tests/modules/lib/checks.sh

mount -t tracefs trace /sys/kernel/tracing
modprobe thermistor
cat $talker/shapes

check "it says to load kobjrt" contains 'try "modprobe kobjrt"' echo "$unloaded"
check "and kobjrt-debug" contains 'try "modprobe kobjrt-debug"' echo "$no_rules"
check "an unknown command" contains 'unknown command "trees"' exits 2 kobjrt trees
check "a missing operand" contains "Usage: kobjrt who CLASS SELECTOR" exits 2 kobjrt who talker

check "a branch of the tree" prints 'sensor [sensor], size 24
`-- thermistor [thermistor], size 32, 1 instance(s)' kobjrt tree sensor
check "a class" contains "class shouter : talker [talker]" kobjrt class shouter
check "as people type it" contains "class shouter : talker" kobjrt CLASS "$(printf ' shouter\r')"
check "a class that is not there" contains 'no class "Shouter"' exits 1 kobjrt class Shouter
check "who handles a selector" prints '-[shouter talk_numbers::::]
  runs       -[shouter talk_numbers::::]  shouter__talk_numbers [talker]
  overrides  -[talker talk_numbers::::]  talker__talk_numbers [talker]' \
	kobjrt who shouter talk_numbers
check "one of the root's" contains "runs       -[NSObject retain]" kobjrt who shouter retain
check "or nobody" contains "neither has nor inherits" exits 1 kobjrt who shouter sensor_read

# The map has as many digits as the kernel counts buckets.
draws_cache() {
	occupied=$(sed -n 's/^-thermistor .* occupied=\([0-9]*\) .*/\1/p' $control/caches)
	[ "$occupied" -gt 0 ]
	prints "$occupied" eval 'kobjrt cache thermistor | sed -n "4s/^ *0//p" | tr -dc 1-9 | wc -c'
	contains thermistor__sensor_read_raw kobjrt cache thermistor
}
check "a cache" draws_cache

rules() {
	number=$(kobjrt fail add selector=talk_try errno=16 | cut -d ' ' -f 1)
	contains "$number class=* selector=talk_try" cat $control/fail
	cat $talker/shapes
	contains '"failed": 1,' kobjrt --json fail list
	contains "there is no rule 999" exits 1 kobjrt fail remove "$number" 999
	contains selector=talk_try kobjrt fail
	prints "" kobjrt fail remove "$number"
	kobjrt trace add class=talker
	prints "" kobjrt trace clear
}
afresh "rules come and go" rules
afresh "the kernel's complaint" contains 'unknown word "clas"' exits 1 kobjrt trace add clas=talker

one_rule_only() {
	exits 2 kobjrt fail add "$(printf 'selector=talk_try\nclass=talker')"
	exits 2 kobjrt fail add selector=talk_try '#' nth=5
	exits 2 kobjrt fail remove "$(printf '1\nclear')"
	prints "" kobjrt fail
}
afresh "an argument cannot add a line or hide a word" one_rule_only

# follow OPTIONS...: what it prints of one round of sends.
follow() {
	kobjrt "$@" >/tmp/followed &
	wait_until grep -q . $control/trace
	cat $talker/shapes >/dev/null
	if [ "$1" != --count ]; then
		wait_until has_min_lines 9 /tmp/followed || { kill $!; return 1; }
		kill $!
	fi
	wait $!
	cat /tmp/followed
}

follows() {
	contains '-[talker talk_try::](-16, ' follow --count 2 trace follow selector=talk_try
	prints 2 grep -c . /tmp/followed
	contains '"super": true, "side": "-", "class": "talker", "selector": "talk_numbers::::", "arguments": "false, -2, 0xff, 0xffffffffffffffff", "result": "-3"' \
		follow --json trace follow class=talker
	prints 9 grep -c . /tmp/followed
	prints "" kobjrt trace
	prints kobjrt ls /sys/kernel/tracing/instances
}
afresh "following ends by count or by signal, and tidies up" follows

mkdir -p /etc
echo 'nobody:x:65534:65534::/:/bin/sh' >/etc/passwd
check "it takes root" contains "this takes root" fails su nobody -c 'kobjrt tree'
