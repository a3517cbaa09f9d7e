#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# A bad module fails to load, says why in one line and leaves nothing behind.
# needs: DEBUG_FS
. /tests/lib.sh

state() {
	cat /sys/kernel/debug/kobjrt/classes /sys/kernel/debug/kobjrt/modules /proc/modules
}

# refused MODULE ERROR REGEX
refused() {
	local before
	before=$(state)
	dmesg -c >/dev/null
	logs "^kobjrt: $3" contains "$2" fails modprobe "$1"
	# Busybox tries both system calls, so the kernel says it twice.
	prints 1 sh -c "dmesg | sed -n 's/.*\] kobjrt: //p' | sort -u | wc -l"
	prints "$before" state
}

modprobe -a sensor unlisted
check "a duplicate name" refused bad_name "busy" \
	'bad_name: class sensor is already defined by sensor$'
check "a superclass of another size" refused bad_size "Invalid argument" \
	'bad_size: class stale .* sensor of size 32, but the one in sensor has size 24$'
check "an override of another signature" refused bad_signature "Invalid argument" \
	'bad_signature: -\[stale sensor_read:\] has the signature "i@:i", .* "i@:\^i"$'
check "an override with another pointer" refused bad_pointer "Invalid argument" \
	'bad_pointer: -\[sensor sensor_read:\] .*u64 \*\), but sensor declares it as .*int \*\)$'
check "a class missing from the list" refused bad_list "Invalid argument" \
	'bad_list: class forgotten is missing from KOBJRT_MODULE_CLASSES'
check "a class without a list" refused bad_no_list "Invalid argument" \
	'cannot make an instance of bystander: it is not registered$'
check "a superclass missing from its own list" refused bad_superclass "Invalid argument" \
	'bad_superclass: class unlisted belongs to a module that has not registered it$'
check "a category on a class missing from the list" refused bad_category "Invalid argument" \
	'bad_category: category homeless is on class bystander, which is not registered$'
check "a method listed twice" refused bad_twice "Invalid argument" \
	'bad_twice: -\[stutterer stutter\] is listed twice$'
check "a sender of other types than its method" refused bad_declaration "Invalid argument" \
	'bad_declaration: -\[bystander isKindOfClass:\] has the signature .*, but the method has'
check "instances past the limit" refused bad_huge "too long" \
	'bad_huge: instances of class giant are larger than 1048576 bytes$'
check "an ivar inside the superclass" refused bad_ivar "Invalid argument" \
	'.*base.*: it is part of the superclass$'
check "a second destructor" refused bad_destructor "Invalid argument" \
	'bad_destructor: class hoarder has a .cxx_destruct, but its properties need one$'
check "a protocol that inherits itself" refused bad_protocol "too long" \
	'bad_protocol: protocol circular inherits itself'

check "another ABI version" refused bad_abi "invalid module format" \
	'bad_abi was built for ABI version 0, but this kobjrt has version [0-9]+: rebuild it$'

check "the first class still works" logs 'sensor_read\(\) = 0' modprobe thermistor
check "it can go" rmmod thermistor sensor
check "its name is then free" modprobe bad_name
check "everything unloads" rmmod bad_name unlisted kobjrt
