#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# __iomem, __user and byte orders survive sends, super calls, properties and hooks.
. tests/lib.sh

source=tests/sparse/annotations.c

# What sparse says of the project's code, as "file:line:column: message".
complaints() {
	local dir="$BUILD/$1/annotations"
	mkdir -p "$dir"
	cp "$source" "$dir"
	printf 'obj-m := annotations.o\nccflags-y := -I%s/include\n' "$PWD" >"$dir/Kbuild"
	for flags in "" -DMISDECLARED; do
		make -s -C "$(tools/vm kdir "$1")" M="$dir" C=2 CF="$flags" annotations.o 2>&1 || :
	done | grep -E "^($dir|$PWD/include)/[^:]*:[0-9]+:[0-9]+: (warning|error)"
}

# "line text" for each line that has to be flagged.
marks() {
	grep -n '/\* sparse: ' "$source" | sed -E 's|:.*/\* sparse: (.*) \*/| \1|'
}

wrong_is_flagged() {
	marks | while read -r line text; do
		printf '%s\n' "$said" | grep -q "annotations.c:$line:.*$text" ||
			_complain "line $line is not flagged with '$text'"
	done
}

right_is_clean() {
	! printf '%s\n' "$said" | grep -Ev "annotations.c:($(marks | cut -d ' ' -f 1 | paste -sd '|')):"
}

said=$(complaints debian-x86_64)
check "wrong code is flagged" wrong_is_flagged
check "right code is clean" right_is_clean
