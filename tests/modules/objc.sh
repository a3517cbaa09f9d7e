#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Modules in Objective-C and in C build on each other, and unload alike.
# needs: DEBUG_FS EVENT_TRACING
. /tests/modules/lib/host.sh

control=$debugfs/kobjrt
tracefs=/sys/kernel/tracing

grown_base() {
	modprobe vessel_heir
	guest_says 178
	voices "1 19 +1 +1 0"
	rmmod vessel_heir
}

string_outlives_its_module() {
	prints "from the heir" cat /sys/module/vessel/parameters/flag
}

subclass_in_c() {
	modprobe vessel_roomy
	guest_says 163
	rmmod vessel_roomy
}

sleeper() {
	modprobe vessel_heir
	start_sender
	start_rmmod vessel_heir
	waits vessel_heir "$one_call"
	voices "$untouched"
	finish_sender 19
	finish_rmmod
}

escaped_instance() {
	set_knob keep_offer 1
	modprobe vessel_heir
	start_rmmod vessel_heir
	waits vessel_heir "1 instance(s) of Yacht"
	guest_says 178
	release_guest
	finish_rmmod
}

failed_init() {
	start_failing vessel_heir
	start_sender
	fail_init
	waits vessel_heir "$one_call"
	finish_sender 19
	finish_failing
}

careless_caller() {
	modprobe vessel_heir careless=1
	eventually log_has "an instance of NSObject was returned by ARC code to a caller with neither"
	release_guest
	rmmod vessel_heir
}

traced_and_failed() {
	modprobe -a vessel_heir kobjrt-debug
	mount -t tracefs trace $tracefs
	echo class=Vessel >$control/trace
	echo class=Yacht selector=trim errno=5 >$control/fail
	prints -5 cat /sys/module/vessel_heir/parameters/trim
	prints 0 cat /sys/module/vessel_heir/parameters/trim
	guest_says 178
	contains "-[Yacht trim]() = -5" cat $tracefs/instances/kobjrt/trace
	contains "super -[Vessel host_voice:](false) = 17" cat $tracefs/instances/kobjrt/trace
	rmmod vessel_heir kobjrt-debug
}

function_traced() {
	echo Vessel__host_voice_ >$tracefs/set_ftrace_filter
	echo function >$tracefs/current_tracer
	grown_base
	contains "Vessel__host_voice_ <-" cat $tracefs/trace
	echo nop >$tracefs/current_tracer
}

# Strings stay, so the first load comes before the state is noted.
modprobe vessel_heir
rmmod vessel_heir
modprobe vessel_wreck 2>/dev/null || :
initial_state=$(state)

scenario "a base class grows under a subclass that is not rebuilt" grown_base
scenario "a constant string outlives its module" string_outlives_its_module
scenario "C subclasses Objective-C in another module" subclass_in_c
scenario "C is refused if it left too little room" \
	logs "barge was built against a superclass Vessel of size 48" fails modprobe vessel_cramped
scenario "an ivar that has gone fails the load" \
	logs "class Vessel has no ivar keel" fails modprobe vessel_wreck
scenario "rmmod waits for a sender asleep in a category" sleeper
scenario "rmmod waits for an instance that has escaped" escaped_instance
scenario "a failed init waits too" failed_init
scenario "a returned object that nobody takes over is reported" careless_caller
scenario "sends are traced and failed" traced_and_failed
if [ -e $tracefs/set_ftrace_filter ] && ! uname -r | grep -q '^6\.1\.'; then
	scenario "ftrace sees methods" function_traced
fi
check "everything unloads" rmmod vessel kobjrt-objc host kobjrt
