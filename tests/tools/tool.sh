#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Odd names stay text for jq and Graphviz, by way of a copy of a guest's debugfs.
. tests/lib.sh

scratch=$BUILD/tool
rm -rf "$scratch"
mkdir -p "$scratch"
make -s -C tools/kobjrt O="$scratch"
# shellcheck disable=SC2016
tools/vm run --kernel debian-x86_64 --tests -- 'modprobe odd_names; cd /sys/kernel/debug/kobjrt
	for file in classes details handlers caches; do sed "s/^/$file /" $file; done' |
	tr -d '\r' | awk -v to="$scratch" '{ file = $1; sub(/^[a-z]* /, ""); print >(to "/" file) }'

kobjrt() { "$scratch/kobjrt" --debugfs "$scratch" "$@"; }

# query FILTER ARGUMENTS...
query() {
	filter=$1
	shift
	kobjrt --json "$@" | jq -r "$filter"
}

drawn() {
	kobjrt graph | dot -Tplain >"$scratch/plain"
	prints "$(grep -c . "$scratch/classes")" grep -c '^node ' "$scratch/plain"
	kobjrt graph | dot -Tsvg >"$scratch/svg"
	contains '>odd\x0aforged<' cat "$scratch/svg"
}

check "the tree" prints 4 query '[.[] | select(.module == "odd_names")] | length' tree
for name in 'odd\x0aforged' 'odd\x20[forged]' 'odd/../x' 'odd\x5cx0a'; do
	check "class $name" prints "$name" query '.protocols[0].name' class "$name"
	check "who $name" prints "$name" query '.[0].runs.class' who "$name" "$name"
	check "cache $name" prints "$name" query '.[0].buckets[0].selector' cache "$name"
done
check "a name may be typed as it is" prints 'odd\x20[forged]' query .name class 'odd [forged]'
check "the graph has a node for each class" drawn
printf '\033[2J\n' >>"$scratch/classes"
check "a damaged copy" contains "is not as kobjrt writes it" exits 1 kobjrt tree
