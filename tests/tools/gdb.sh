#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The gdb commands, against QEMU's stub and a dump.
# Only Debian's kernels give modules debug information.
# shellcheck disable=SC2016
. tests/lib.sh

debugger() { gdb-multiarch -nx -batch -x tools/gdb/kobjrt.py "$@"; }

# One session runs them all, since each would have to read the symbols again.
commands='object *$plain
object *$hooked
object $husk
object (*$plain)->kind
object 0
object -19
object 4096*16
object (char*)*$plain+1
object $plain
object
class newt
class NSObject
class *$hooked
class no_such_class
cache newt
cache *$hooked'

variables='s/^([0-9a-f]+) b (plain|hooked|husk)\s.specimen.$/set $\2 = (struct newt **)0x\1/p'

start_guest() {
	tools/vm build --kernel "$kernel" --module tests/tools/specimen
	specimen=$(echo "$BUILD/$kernel"/modules/specimen-*/specimen.ko)
	tools/vm run --kernel "$kernel" --module tests/tools/specimen --gdb "$dir/socket" -- \
		"modprobe specimen && gdb-symbols $BUILD/$kernel/src/kobjrt.ko $specimen &&
		 sed -nE '$variables' /proc/kallsyms && echo '# ready' && sleep 250" >"$dir/symbols" 2>"$dir/errors" &
	guest=$!
	until grep -qs '# ready' "$dir/symbols"; do
		kill -0 $guest
		sleep 0.2
	done
}

# session TARGET NAME
session() {
	local name="$2"
	set -- -x "$dir/symbols" -ex "target $1"
	while read -r command; do
		set -- "$@" -ex "echo >>> $command\\n" -ex "kobjrt $command"
	done <<-EOF
		$commands
	EOF
	debugger "$@" -ex 'echo >>>\n' -ex detach 2>&1 |
		sed '/^>>> /,/^>>>$/!d; s/0xff[0-9a-f]\{14\}/ADDRESS/g' >"$dir/$name"
}

answer() { awk -v title=">>> $1" '/^>>>/ { on = $0 == title; next } on' "$dir/session"; }
says() { check "$kernel: $1: $(echo "$2" | head -1)" contains "$2" answer "$1"; }

check "it says what it needs" contains "no debug information for kobjrt.ko" \
	fails debugger -ex 'kobjrt object 0'

for kernel in $KERNELS; do
	[ "${kernel#debian-}" != "$kernel" ] || continue
	dir=$(mktemp -d)
	start_guest
	session "remote $dir/socket" session
	# QEMU can make a dump by virtual address only of x86.
	if [ "$kernel" = debian-x86_64 ]; then
		debugger -ex 'set remotetimeout 200' -ex "target remote $dir/socket" \
			-ex "monitor dump-guest-memory -p $dir/core" -ex detach >/dev/null 2>&1
		session "core $dir/core" dump
		check "$kernel: a dump gives the same answers" cmp "$dir/session" "$dir/dump"
	fi
	kill $guest
	wait $guest || :

	says 'object *$plain' '<newt ADDRESS>
  class newt : animal : NSObject
  references 2
  flags none
  animal.legs = -4
  newt.wet = true
  newt.spots = 18446744073709551615
  newt.name = ADDRESS "Isaac"
  newt.friend = <animal ADDRESS>
  newt.kind = class animal
  newt.trick = @selector(swim)
  newt.tag = {00 ab 00}'
	says 'object *$hooked' 'class newt : animal : NSObject
  references 1
  flags side-tables hooked
  hook -swim kobjrt_hook__splash [specimen]'
	says 'object $husk' 'embedded husk'
	says 'object (*$plain)->kind' 'class animal'
	says 'object 0' 'is not an object: it is nil'
	says 'object -19' 'is not an object: it is ERR_PTR(-19)'
	says 'object 4096*16' 'is not an object: its memory cannot be read'
	says 'object (char*)*$plain+1' 'is not an object: it is misaligned'
	says 'object $plain' 'leads to no loaded class'
	says 'object' 'Usage: kobjrt object'
	says 'class newt' 'newt : animal : NSObject [specimen] size=80
  ivar wet offset=24 size=1 B'
	says 'class newt' 'method -swim i@: newt__swim'
	says 'class newt' 'method -odd\x0aname i@: learnt added'
	says 'class newt' 'method +resolveInstanceMethod: '
	says 'class NSObject' 'protocol walker
  category walking'
	says 'class NSObject' 'method -walk i@: NSObject__walk category=walking gated=[specimen]'
	says 'class *$hooked' 'newt : animal : NSObject'
	says 'class no_such_class' 'There is no class no_such_class'
	says 'cache newt' ' swim newt__swim'
	says 'cache newt' ' fly (no method)'
	says 'cache newt' '+newt capacity='
	says 'cache *$hooked' ' swim (behind hooks) newt__swim'
	says 'cache *$hooked' ' swim (method record)'
	rm -rf "$dir"
done
