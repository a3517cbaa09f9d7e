#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Properties as sysfs files, with echo, cat and poll().
. /tests/lib.sh
. /tests/modules/lib/checks.sh

files=/sys/devices/platform/lamp/lamp
driver=/sys/bus/platform/drivers/lamp

put() { printf '%b' "$2" | dd of="$files/$1" status=none; }

takes() {
	put "$1" "$2"
	prints "$3" cat "$files/$1"
}

# refuses FILE TEXT ERROR LOG
refuses() {
	before=$(cat "$files/$1")
	logs "$4" contains "$3" fails put "$1" "$2"
	prints "$before" cat "$files/$1"
}

# wakes FILE NEW WRITTEN TEXT: the poller of FILE reads NEW.
wakes() { prints "$2" await-change "$files/$1" 30 sh -c "echo $4 >$files/$3"; }

category_comes_and_goes() {
	exec 4<$files/level
	modprobe lamp_category
	prints cosy cat $files/mood
	exec 3<$files/mood
	rmmod lamp_category
	test ! -e $files/mood
	contains "No such device" fails cat <&3
	prints 31 cat <&4
}

category_goes_under_a_reader() {
	touch /tmp/reading /tmp/moods
	# If a step fails, the reader would keep the check's output open.
	trap 'rm -f /tmp/reading' EXIT
	while [ -e /tmp/reading ]; do
		cat $files/mood 2>/dev/null || :
	done >/tmp/moods &
	for _ in 1 2 3; do
		modprobe lamp_category
		# One line may be from before the previous rmmod.
		wait_until has_min_lines $(($(wc -l </tmp/moods) + 2)) /tmp/moods
		rmmod lamp_category
	done
	rm /tmp/reading
	wait
	prints cosy sort -u /tmp/moods
}

unbind_with_a_file_open() {
	exec 3<$files/level
	contains "No such device" exits 2 await-change $files/lit 30 sh -c "echo lamp >$driver/unbind"
	test ! -e $files
	contains "No such device" fails cat <&3
	echo lamp >$driver/bind
	prints 50 cat $files/level
}

rmmod_with_a_file_open() {
	exec 3<$files/level
	rmmod lamp kobjrt-device kobjrt-observe kobjrt
	contains "No such device" fails cat <&3
}

modprobe lamp
check "firmware has set a value" prints 50 cat $files/level
check "an inherited property is there" prints 0 cat $files/lit
check "a number with blanks and CRLF" takes level ' 0x1F \r\n' 31
check "a word for true" takes lit 'ON\n' 1
check "bytes" takes address 'DE-AD-be-ef\n' de:ad:be:ef
check "no number" refuses level 'many\n' "Invalid argument" 'lamp/level: "many.n" is not a whole'
check "too large for the type" refuses level 256 "out of range" '"256" is out of range'
check "too large for the class" refuses level 101 "out of range" 'class turns down'
check "no bool" refuses lit nonsense "Invalid argument" '"nonsense" is not 0, 1'
check "a write wakes a poller" wakes lit 0 lit false
check "a hard interrupt wakes a poller" wakes lit 1 toggle_ms 200
check "the same value wakes nobody" exits 1 await-change $files/lit 1 sh -c "echo y >$files/lit"
check "a category's file comes and goes" category_comes_and_goes
check "a category goes under a reader" category_goes_under_a_reader
check "unbind wakes pollers and ends open files" unbind_with_a_file_open
check "everything unloads with a file open" rmmod_with_a_file_open
