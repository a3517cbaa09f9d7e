#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The README's first class, built and run as it says.

. tests/lib.sh

run_example() {
	folder=$(mktemp -d)
	trap 'rm -rf "$folder"' EXIT
	echo 'obj-m := hello.o' >"$folder/Kbuild"
	# shellcheck disable=SC2016 # The backquotes are Markdown's.
	sed -n '/^```c$/,/^```$/{/^```/!p}' README.md >"$folder/hello.c"
	tools/vm run --kernel debian-x86_64 --module "$folder" -- 'modprobe hello && dmesg | tail -n 1'
}

check "the example prints its total" contains "total 42" run_example
