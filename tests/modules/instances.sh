#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# A class's module outlasts its instances, subclasses and those who found it.
# needs: DEBUG_FS
. /tests/modules/lib/host.sh

tidy_driver() {
	modprobe driver "$1"
	guest_says 14
	logs "driver: dealloc $2" rmmod driver
}

escaped_driver() {
	waits driver "1 instance(s) of driver"
	guest_says 14
	modprobe category_8
	guest_says 84
	rmmod category_8
	guest_says 14
	release_guest
}

escape_from_rmmod() {
	set_knob keep_offer 1
	modprobe driver
	start_rmmod driver
	escaped_driver
	finish_rmmod
}

escape_from_init() {
	set_knob keep_offer 1
	start_failing driver
	fail_init
	escaped_driver
	finish_failing
}

method_frees_receiver() {
	set_knob keep_offer 1
	modprobe driver
	start_rmmod driver
	eventually entry_has driver unloading
	close_guest
	finish_rmmod
}

lookups() {
	modprobe patcher_2
	start_failing driver
	refuses patcher_2 find
	fail_init
	finish_failing

	modprobe driver
	run patcher_2 find find put_class
	pinned driver "pinned by patcher_2, which looked up one of its classes"
	run patcher_2 put_class
	rmmod driver
	refuses patcher_2 find

	modprobe driver
	run patcher_2 find
	rmmod patcher_2 driver
}

subclass_of_driver() {
	modprobe -a driver patcher_2
	run patcher_2 find subclass put_class
}

# subclass_pins COMMAND...: the command is what frees the driver.
subclass_pins() {
	subclass_of_driver
	contains "patcher_2_class [patcher_2]" cat $debugfs/kobjrt/classes
	pinned driver "pinned by patcher_2, which subclassed one of its classes at run time"
	"$@"
	rmmod driver
	[ ! -e /sys/module/patcher_2 ] || rmmod patcher_2
}

object_in_class() {
	modprobe patcher_2
	new_guest
	run patcher_2 subclass enter
	logs "cannot dispose of patcher_2_class: it has instances" refuses patcher_2 dispose
	start_rmmod patcher_2
	waits patcher_2 "1 instance(s) of patcher_2_class"
	guest_says 2
	release_guest
	finish_rmmod
}

object_left_class() {
	modprobe patcher_2
	new_guest
	run patcher_2 subclass enter leave
	start_rmmod patcher_2
	waits patcher_2 "1 object(s) that once had the class patcher_2_class"
	guest_says 1
	release_guest
	finish_rmmod
}

is_reaped() { exits 1 grep -q disposed $debugfs/kobjrt/classes; }

disposal_after_leaving() {
	modprobe patcher_2
	new_guest
	run patcher_2 subclass enter leave dispose
	contains "instances=0 disposed" cat $debugfs/kobjrt/classes
	run patcher_2 subclass dispose
	release_guest
	eventually is_reaped
	rmmod patcher_2
}

disposed_subclass() {
	subclass_of_driver
	run patcher_2 enter leave dispose
	contains "held by patcher_2, whose disposed subclass patcher_2_class" entry driver
	rmmod driver patcher_2
}

subclass_waits_for_driver() {
	subclass_of_driver
	run patcher_2 enter
	start_rmmod patcher_2
	eventually entry_has driver "held by patcher_2"
	guest_says 2
	rmmod driver
	finish_rmmod
}

runtime_goes_first() {
	modprobe unrelated
	contains unrelated cat $debugfs/kobjrt/modules
	rmmod host kobjrt
	modprobe host
	rmmod unrelated host kobjrt
}

scenario "a driver that frees its object can go" tidy_driver defer=0 "at once"
scenario "also if the dealloc is deferred" tidy_driver defer=1 deferred
scenario "rmmod waits for an escaped instance" escape_from_rmmod
scenario "so does a failed init" escape_from_init
if cannot_wait_for_senders; then
	skip "a method may free its receiver" "preemptible without Tasks RCU"
else
	scenario "a method may free its receiver" method_frees_receiver
fi
scenario "a lookup pins, and misses a module that is loading" lookups
scenario "a subclass pins until it is disposed of" subclass_pins run patcher_2 dispose
scenario "or until it goes with its module" subclass_pins rmmod patcher_2
scenario "an object keeps the class that it was given" object_in_class
scenario "and the class that it has left" object_left_class
scenario "a disposed class goes with the last such object" disposal_after_leaving
scenario "and does not pin that object's driver" disposed_subclass
scenario "nor does a module that waits for the object" subclass_waits_for_driver
check "the runtime can go before an unrelated module" runtime_goes_first
