#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The manual's Objective-C module, built as a client would, and built again when it should be.
. tests/lib.sh

folder=$(mktemp -d)
cleanup() { rm -rf "$folder" "$BUILD"/debian-x86_64/modules/"$(basename "$folder" | tr . _)"-*; }

# listing LANGUAGE: the first of that language in the page.
listing() { awk -v fence="\`\`\`$1" '$0 == "```" && on { exit } on; $0 == fence { on = 1 }' docs/objc.md; }

run() {
	tools/vm run --kernel debian-x86_64 --module "$folder" -- 'modprobe hello && dmesg | tail -n 1'
}

follows_a_header() {
	echo '#define AMOUNT 43' >"$folder/amount.h"
	sed -i 's/42/AMOUNT/; 1i #include "amount.h"' "$folder/hello.m"
	contains "total 43" run
	echo '#define AMOUNT 44' >"$folder/amount.h"
	contains "total 44" run
}

object() { echo "$BUILD"/debian-x86_64/modules/"$(basename "$folder" | tr . _)"-*/hello.o; }

leaves_what_is_current() {
	before=$(stat -c %y "$(object)")
	tools/vm build --kernel debian-x86_64 --module "$folder"
	prints "$before" stat -c %y "$(object)"
}

# refuses_line LINE TEXT
refuses_line() {
	{ echo "$1" && listing make; } >"$folder/Kbuild"
	contains "$2" fails tools/vm build --kernel debian-x86_64 --module "$folder"
}

listing make >"$folder/Kbuild"
listing objc >"$folder/hello.m"
check "the example prints its total" contains "hello: total 42" run
check "a changed header rebuilds it" follows_a_header
check "nothing else does" leaves_what_is_current
check "a flag that clang lacks is not dropped" refuses_line "ccflags-y := -fharden-compares" \
	"unknown argument"
check "a GCC plugin is refused" refuses_line "CFLAGS_hello.o := -fplugin=stackleak_plugin.so" \
	"stackleak_plugin.so"
check "blocks cannot be switched on" refuses_line "CFLAGS_hello.o := -fblocks" \
	"blocks are not supported"
check "a missing clang is named" refuses_line "KOBJRT_CLANG := clang-none" \
	"clang 22 or later is needed, but 'clang-none' does not run"
cleanup
