#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# gdb-symbols FILE.ko...: for each, print the gdb command that loads the symbols of the
# running module. The path is the one that gdb will see; it need not exist here.
set -e

for file; do
	sections=/sys/module/$(basename "$file" .ko | tr - _)/sections
	[ -d "$sections" ] || { echo "gdb-symbols: $file is not loaded" >&2 && exit 1; }
	printf 'add-symbol-file "%s"' "$file"
	for section in .text .text.unlikely .data .data..read_mostly .rodata .bss; do
		[ ! -e "$sections/$section" ] || printf ' -s %s %s' $section "$(cat "$sections/$section")"
	done
	echo
done
