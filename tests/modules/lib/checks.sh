# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# Assertions for guest scripts, in addition to those of /tests/lib.sh.

# expect_no_match REGEX COMMAND...: it succeeds and prints something, but no matching line.
expect_no_match() {
	local regex="$1" output
	shift
	output=$("$@")
	[ -n "$output" ] || _complain "expected output from: $*"
	printf '%s\n' "$output" | exits 1 grep -E -- "$regex"
}

# wait_until COMMAND...: poll until it succeeds, and fail after at least 60 seconds.
wait_until() {
	for _ in $(seq 1200); do
		"$@" && return
		sleep 0.05
	done
	_complain "timed out waiting for: $*"
}

# has_min_lines COUNT FILE
has_min_lines() { [ "$(wc -l <"$2")" -ge "$1" ]; }
