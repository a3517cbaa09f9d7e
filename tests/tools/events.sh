#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The trace events, through tracefs and through perf and libtraceevent.
. tests/lib.sh

# shellcheck disable=SC2016
in_guest='set -e
mount -t tracefs none /sys/kernel/tracing
modprobe kobjrt-debug
cd /sys/kernel/tracing/events/kobjrt
echo "class=newt selector=swim pending" >/sys/kernel/debug/kobjrt/trace
echo 1 >enable
grep "" */format
record-events "modprobe specimen && rmmod specimen" $(cat */id)
sed -n "s/.*: \(kobjrt_[a-z_]*: \)/text \1/p" ../../trace'

record() {
	tools/vm run --kernel "$kernel" --cpus 1 --module tests/tools/specimen -- "$in_guest" >"$dir/all"
	awk -F /format: -v dir="$dir" 'NF == 2 { print $2 >(dir "/" $1 ".format") }' "$dir/all"
	sed -n 's/^text //p' "$dir/all" >"$dir/tracefs"
	"$(tools/find-compiler.sh gcc)" -std=gnu23 -Wall -Werror -o "$dir/print-events" tests/tools/print-events.c -ltraceevent
	grep '^record ' "$dir/all" | "$dir/print-events" "$dir"/*.format >"$dir/perf"
}

each_event_fired() {
	for format in "$dir"/*.format; do
		grep "^$(basename "$format" .format): " "$dir/perf"
	done
}

reads() { sed 's/ number=[0-9]*//' "$dir/perf" | grep -Fx "kobjrt_$1" || { cat "$dir/perf"; false; }; }

for kernel in $KERNELS; do
	configured "$kernel" EVENT_TRACING || continue
	dir=$(mktemp -d)
	check "$kernel: perf records them, and libtraceevent parses every format" record
	check "$kernel: each event fired" each_event_fired
	check "$kernel: libtraceevent prints what the kernel does" diff "$dir/tracefs" "$dir/perf"
	while read -r line; do
		check "$kernel: $line" reads "$line"
	done <<-'EOF'
		cache_miss: -[newt swim]
		resolve: -[newt learn] answer=yes
		resolve: -[newt fly] answer=no
		forward_target: -[newt fly] target=animal
		forward_invocation: -[animal fly]
		unrecognised: -[animal fly]
		method_add: -[newt learn] module=specimen
		method_replace: -[newt odd\x0aname] module=specimen
		method_exchange: -[newt odd\x0aname] -[newt learn] module=specimen
		method_revoke: -[NSObject walk] module=specimen
		category_attach: NSObject(walking) module=specimen
		category_detach: NSObject(walking) module=specimen
		hook_add: -[* swim] on=object module=specimen
		hook_remove: -[* swim] on=object module=specimen
	EOF
	rm -r "$dir"
done
