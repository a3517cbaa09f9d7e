# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# For the tests that load guests of host.ko. It answers 1 itself, category_N
# answers N, and driver and patcher_N put 4 and N after what they override.
. /tests/lib.sh

debugfs=/sys/kernel/debug
knobs=/sys/module/host/parameters
untouched="1 1 +1 +1 0"

state() {
	cat $debugfs/kobjrt/classes $debugfs/kobjrt/modules $debugfs/host/voices
	cut -d' ' -f1,3 /proc/modules
}

# scenario NAME COMMAND...: a check that has to leave everything as it found it.
scenario() {
	local name="$1"
	shift
	check "$name" leaves_no_trace "$@"
}

leaves_no_trace() {
	"$@"
	# A dealloc may be a worker's.
	eventually prints "$initial_state" state
}

# voices "BASE HEIR +BASE +HEIR EXTRA": the answers, from cold caches and warm.
voices() {
	prints "$1" cat $debugfs/host/voices
	prints "$1" cat $debugfs/host/voices
}

guest_says() { prints "$1" cat $debugfs/host/guest; }
release_guest() { echo 0 >$debugfs/host/guest; }
new_guest() { echo 1 >$debugfs/host/guest; }
close_guest() { echo 2 >$debugfs/host/guest; }
set_knob() { echo "$2" >"$knobs/$1"; }

# run MODULE COMMAND...: see patcher.h.
run() {
	local module="$1" command
	shift
	for command; do
		echo "$command" >"/sys/module/$module/parameters/run"
	done
}

refuses() { contains "not permitted" fails run "$@"; }

eventually() {
	for _ in $(seq 400); do
		"$@" && return
		sleep 0.05
	done
	_complain "gave up waiting for: $*" "$(state)"
}

cannot_wait_for_senders() {
	uname -v | grep -q PREEMPT && ! grep -qw synchronize_rcu_tasks /proc/kallsyms
}

# entry MODULE: its part of kobjrt/modules.
entry() {
	awk -v module="$1" '/^[^ ]/ { mine = $1 == module } mine' $debugfs/kobjrt/modules
}

entry_has() { entry "$1" | grep -qF -- "$2"; }
log_has() { dmesg | grep -qF -- "$1"; }
stalled() { grep -qx "$1" $knobs/stalled; }

# pinned MODULE REASON: rmmod is refused, and debugfs says why.
pinned() {
	contains "$2" entry "$1"
	contains "temporarily unavailable" fails rmmod "$1"
}

# waits MODULE REASON: it is unloading, and held up long enough to say why.
waits() {
	dmesg -c >/dev/null
	eventually log_has "kobjrt: $1 cannot finish unloading: $2"
	contains "$1 unloading" entry "$1"
	contains "  $2" entry "$1"
}

# The start_ functions run one job of each kind, for the matching finish_.
start_rmmod() {
	rmmod "$1" >/dev/null 2>&1 &
	rmmod_job=$!
}

finish_rmmod() { wait "$rmmod_job"; }

# start_failing MODULE PARAMETER...: its init stalls until fail_init.
start_failing() {
	set_knob stall_inits 1
	modprobe "$@" fail=1 >/tmp/modprobe 2>&1 &
	failing_job=$!
	eventually stalled 1
}

fail_init() { set_knob stall_inits 0; }

finish_failing() {
	wait "$failing_job" || :
	contains "Input/output error" cat /tmp/modprobe
}

# start_sender [slow_guest]: a sender that sleeps in the first method that it reaches.
# shellcheck disable=SC2120
start_sender() {
	local others
	others=$(cat $knobs/stalled)
	set_knob stall_senders 1
	cat "$debugfs/host/${1:-slow}" >/tmp/answer 2>&1 &
	sender_job=$!
	eventually stalled $((others + 1))
}

# finish_sender ANSWER
finish_sender() {
	set_knob stall_senders 0
	wait "$sender_job"
	prints "$1" cat /tmp/answer
}

# shellcheck disable=SC2034
one_call="1 call(s) in its methods in other modules' classes"

# Most of the time would go to grace periods.
echo 1 >/sys/kernel/rcu_expedited
modprobe host
voices "$untouched" >/dev/null
initial_state=$(state)
