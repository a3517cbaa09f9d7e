#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# needs: DEBUG_FS
# shellcheck shell=dash
#
# Usage, in a guest: run.sh SEED MIN_SECONDS MAX_SECONDS SENDS CHANGES CYCLES
#
# Runs until the three totals are reached and every activity has happened in
# every context. The lines that start with "| " are the figures.
. /tests/lib.sh

seed=$1 min_seconds=$2 max_seconds=$3 sends=$4 changes=$5 cycles=$6
debug=/sys/kernel/debug
modules=/lib/modules/$(uname -r)
machine=$(uname -m)

now() {
	local seconds
	read -r seconds _ </proc/uptime
	echo "${seconds%.*}"
}

# Print the methods that stress_hot() calls directly, and note them in /tmp/bound.
direct_calls() {
	awk '!/^ / { ours = /stress_hot. sent by kobjrt_stress:/ }
	     ours && /^ / && !/evicted/ { print $2, $3; print $2, $3 >>"/tmp/bound" }' \
		$debug/kobjrt/direct
}

# Keep the subclass until its method has won a direct call, which it leaves with.
await_direct_call() {
	until [ -e /tmp/stop ]; do
		case $(direct_calls) in
		*stress_visitor__stress_hot*) echo unloaded >>/tmp/bound && return ;;
		esac
		usleep 500000
	done
}

# cycle GUEST: load and unload it until told to stop. Some stays are longer.
cycle() {
	local count=0
	until [ -e /tmp/stop ]; do
		insmod "$modules/kobjrt-stress-$1.ko" || return
		[ $((count % 4)) != 0 ] || usleep 100000
		[ "$1 $machine $((count % 32))" != "subclass x86_64 0" ] || await_direct_call
		rmmod "kobjrt-stress-$1" || return
		count=$((count + 1))
	done
}

# Write /tmp/counts. A slot was rebound if it has been seen with another method.
take_counts() {
	cat $debug/kobjrt-stress/counts
	[ "$machine" = x86_64 ] || return 0
	direct_calls >/dev/null
	awk '$1 == "unloaded" { unloaded++; next }
	     !pairs[$0]++ && slots[$1]++ { rebound++ }
	     END { printf "%-20s %10d\n%-20s %10d\n", "direct_rebound", rebound,
			  "direct_unloaded", unloaded }' /tmp/bound
} >/tmp/counts

# Print the totals, and fail with what is still missing.
goals_met() {
	awk -v goals="$sends $changes $cycles" '
		NR == 1 { split($0, contexts); next }
		{
			split($1, words, "_")
			for (i = 2; i <= NF; i++) {
				totals[words[1]] += $i
				if ($i == "0")
					missing = missing "\nno " $1 " in " contexts[i - 1] " context"
			}
		}
		END {
			split(goals, goal)
			split("send change cycle", kinds)
			for (i = 1; i <= 3; i++) {
				printf "%s%.0f %ss", (i > 1 ? ", " : ""), totals[kinds[i]], kinds[i]
				if (totals[kinds[i]] < goal[i])
					missing = missing "\nfewer than " goal[i] " " kinds[i] "s"
			}
			print missing
			exit missing != ""
		}' /tmp/counts
}

# The taints are those of a bad page or KASAN, and of a warning.
in_trouble() {
	local errors taints
	read -r errors <$debug/kobjrt-stress/errors
	# This file ends after one read(), and the shell reads a byte at a time.
	taints=$(cat /proc/sys/kernel/tainted)
	[ "$errors" != 0 ] || [ $((taints & (32 | 512))) != 0 ] || [ -e /tmp/failed ]
}

is_over() {
	elapsed=$(($(now) - start))
	in_trouble || [ $elapsed -ge "$max_seconds" ] ||
		{ [ $elapsed -ge "$min_seconds" ] && take_counts && goals_met >/dev/null; }
}

touch /tmp/bound
modprobe kobjrt
[ "$machine" != x86_64 ] || echo 40 >/sys/module/kobjrt/parameters/direct_rest_ms
modprobe kobjrt-stress seed="$seed"
start=$(now)
for guest in category swizzle subclass; do
	cycle $guest || touch /tmp/failed &
	cyclers="$cyclers $!"
done
until is_over; do
	sleep 3
done
touch /tmp/stop
# An rmmod that waits for ever cannot be killed.
{ sleep 200 && reboot -f; } &
watchdog=$!
# shellcheck disable=SC2086
wait $cyclers

take_counts
{
	cat /tmp/counts
	echo "$(goals_met | head -1) in $elapsed s, seed $seed"
	echo "direct calls $(head -1 $debug/kobjrt/direct)"
} | sed 's/^/| /'

check "every send got a current answer" prints 0 cat $debug/kobjrt-stress/errors
check "every load and unload succeeded" test ! -e /tmp/failed
check "everything happened, often enough, within $max_seconds s" goals_met
check "the stress module unloads" rmmod kobjrt-stress
check "the runtime unloads" rmmod kobjrt-observe kobjrt
kill $watchdog
if [ -e /proc/lockdep_stats ]; then
	check "lockdep watched to the end" grep -E 'debug_locks: +1' /proc/lockdep_stats
fi
if grep -q kmemleak=on /proc/cmdline; then
	check "nothing leaked" prints "" list-leaks
fi
