#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# tools/vm run passes on what the command did, and fails when it should.
. tests/lib.sh

kernel=${KERNELS%% *}
vm() {
	tools/vm run --kernel "$kernel" "$@"
}

# Standard error has compiler warnings, which other tests judge.
stdout() {
	"$@" 2>/dev/null
}

# A directory with a space in its name, which stays as it was.
client() {
	dir=$(mktemp -d "$BUILD/a client.XXXXXX")
	trap 'rm -r "$dir"' EXIT
	cp -L tests/tools/client/* "$dir"
	before=$(ls -A "$dir")
	contains "client: NSObject 42" \
		vm --module tests/tools/splat --module "$dir" -- 'modprobe client && dmesg'
	prints "$before" ls -A "$dir"
}

# has_guest DIRECTORY: an emulator runs an archive that is in DIRECTORY.
has_guest() {
	grep -qsa -- "-initrd.$1/" /proc/[0-9]*/cmdline
}

# Several guests are queued when the signal comes.
stops_on_sigterm() {
	dir=$(mktemp -d)
	TMPDIR=$dir tools/vm test --kernels "$kernel" --only modules --filter '?*' &
	runner=$!
	until has_guest "$dir"; do
		kill -0 $runner
		sleep 0.2
	done
	start=$(date +%s)
	kill $runner
	wait $runner || status=$?
	[ "$status" = 130 ]
	[ $(($(date +%s) - start)) -le 20 ]
	fails has_guest "$dir"
	rmdir "$dir"
}

check "SIGTERM stops the tests and their guests" stops_on_sigterm
check "output and status are passed on" \
	prints "$(seq 5000; echo err)" exits 7 stdout vm -- 'seq 5000; echo err >&2; exit 7'
check "words keep their quoting" prints "<a  b><'*>" stdout vm -- printf '<%s>' 'a  b' "'*"
check "a hang times out" contains "timed out after 5 s" exits 125 vm --timeout 5 -- sleep 999
check "a guest that stops early fails" contains "stopped before" exits 125 vm -- reboot -f
check "a splat fails" contains "kernel splat: on purpose WARNING" \
	exits 125 vm --module tests/tools/splat -- modprobe splat kind=warn
check "a one-line Kbuild is enough" client

check "an empty command" contains "command is empty" fails vm -- ''
check "an unknown kernel" contains "unknown kernel 'vax'" fails vm --kernel vax -- true
check "a missing directory" contains "does not exist" fails vm --module no/such -- true
check "a directory without Kbuild" contains "no Kbuild" fails vm --module tools/configs -- true
check "a cache path with a space" contains "has a space" \
	fails env KOBJRT_CACHE="$BUILD/a cache" tools/vm kdir "$kernel"
check "an empty test run fails" contains "0 passed, 1 failed" \
	fails tools/vm test --kernels "$kernel" --only modules --filter no-such-test
