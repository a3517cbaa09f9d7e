#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# A device-managed object ends at unbind, and what outlives it does not keep the driver.
# needs: DEBUG_FS
. /tests/modules/lib/host.sh

driver=/sys/bus/platform/drivers/bound
modprobe kobjrt-device
initial_state=$(state)

unbind() { echo bound >$driver/unbind; }

rebind() {
	modprobe bound
	guest_says 15
	logs "bound: dealloc" unbind
	echo bound >$driver/bind
	guest_says 15
	logs "bound: dealloc" rmmod bound
}

forgotten_reference() {
	set_knob keep_offer 1
	modprobe bound
	guest_says 15
	logs "bound: dealloc" rmmod bound
	guest_says 0
	release_guest
	eventually no_husks
}

husk_keeps_the_module() {
	set_knob keep_offer 1
	modprobe bound
	start_rmmod bound
	waits bound "1 instance(s) of bound"
	guest_says 0
	release_guest
	finish_rmmod
}

no_husks() { [ "$(state)" = "$initial_state" ]; }

failed_init() {
	start_failing bound
	guest_says 15
	fail_init
	finish_failing
}

sleeping_sender() {
	set_knob keep_offer 1
	modprobe bound
	start_sender slow_guest
	dmesg -c >/dev/null
	start_rmmod bound
	eventually log_has "revoking a bound has to wait for cat["
	exits 1 log_has "bound: dealloc"
	guest_says 0
	finish_sender 15
	if cannot_wait_for_senders; then
		eventually log_has "bound: dealloc"
		release_guest
		finish_rmmod
	else
		finish_rmmod
		log_has "bound: dealloc"
		release_guest
	fi
	eventually no_husks
}

own_free_function() {
	set_knob keep_offer 1
	modprobe bound own_free=1
	start_rmmod bound
	waits bound "1 embedded object(s) whose memory it has to free"
	guest_says 0
	release_guest
	finish_rmmod
	log_has "bound: free"
}

scenario "it unbinds, binds again and unloads while bound" rebind
if cannot_wait_for_senders; then
	scenario "without Tasks RCU, a forgotten reference holds up rmmod" husk_keeps_the_module
else
	scenario "a forgotten reference holds up neither unbind nor rmmod" forgotten_reference
fi
scenario "a failed init takes its bound device along" failed_init
scenario "unbind waits for a sender that is asleep, and names it" sleeping_sender
scenario "a driver that has yet to free the memory stays" own_free_function
check "the runtime unloads" rmmod kobjrt-device kobjrt-observe host kobjrt
