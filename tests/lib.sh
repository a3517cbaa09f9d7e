# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# KTAP for shell tests. Source it as /tests/lib.sh in a guest and as
# tests/lib.sh on the host. The assertions wrap a command, and nest:
#
#	check "it loads" modprobe kobjrt
#	check "a duplicate is refused" logs 'already registered' fails modprobe dup
#
# A command that fails outside a check stops the script and fails the test.

set -e
_count=0
_failed=0
trap '[ "$_failed" = 0 ] || exit 1' EXIT
echo "KTAP version 1"

# check NAME COMMAND...: one test case, whose output is shown if it fails.
# COMMAND runs in a subshell; a function stops at its first failing line.
check() {
	local name="$1" output status
	shift
	_count=$((_count + 1))
	# Testing the command with "if" or "||" would turn -e off inside it.
	set +e
	output=$(set -e; "${@:?}" 2>&1)
	status=$?
	set -e
	if [ "$status" = 0 ]; then
		echo "ok $_count $name"
	else
		printf '%s\n' "$*: status $status" ${output:+"$output"} | sed 's/^/# /'
		echo "not ok $_count $name"
		_failed=1
	fi
}

# skip NAME REASON: a test case that cannot run here.
skip() {
	_count=$((_count + 1))
	echo "ok $_count $1 # SKIP $2"
}

# Show a command's output, and leave it in $_output and its status in $_status.
_run() {
	set +e
	_output=$(set -e; "$@" 2>&1)
	_status=$?
	set -e
	printf '%s\n' "$_output"
}

_complain() {
	printf '%s\n' "$@"
	return 1
}

# fails COMMAND...: it fails, and not for want of the command itself.
fails() {
	_run "$@"
	case $_status in
	0 | 126 | 127) _complain "expected a failure, got status $_status" ;;
	esac
}

# exits STATUS COMMAND...: it exits with this status.
exits() {
	local want="$1"
	shift
	_run "$@"
	[ "$_status" = "$want" ] || _complain "expected status $want, got $_status"
}

# prints TEXT COMMAND...: it succeeds and its whole output is TEXT.
prints() {
	local want="$1"
	shift
	exits 0 "$@"
	[ "$_output" = "$want" ] || _complain "expected the output to be: $want"
}

# contains TEXT COMMAND...: it succeeds and TEXT is part of its output.
contains() {
	local want="$1"
	shift
	exits 0 "$@"
	case $_output in
	*"$want"*) ;;
	*) _complain "expected the output to contain: $want" ;;
	esac
}

# logs REGEX COMMAND...: it succeeds and a kernel message logged meanwhile
# matches the extended regular expression. Guests only.
logs() {
	local want="$1" mark new
	shift
	mark="test: mark $(cat /proc/sys/kernel/random/uuid)"
	echo "$mark" >/dev/kmsg
	exits 0 "$@"
	new=$(dmesg | sed "/$mark/,\$!d; /$mark/d; s/^\[[ 0-9.]*\] //")
	printf '%s\n' "$new" | grep -Eq -- "$want" ||
		_complain "expected a kernel message to match: $want" "$new"
}

# expect_splat TEXT: the kernel is about to report TEXT, once. Guests only.
expect_splat() {
	echo "expect-splat: $1" >/dev/kmsg
}

# configured KERNEL OPTION: the kernel has CONFIG_OPTION=y. Host only.
configured() {
	grep -qx "CONFIG_$2=y" "$(tools/vm kdir "$1")/.config"
}
