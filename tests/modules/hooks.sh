#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Hooks go with their module, and keep no other module loaded.
# needs: DEBUG_FS
. /tests/modules/lib/host.sh

hooked="1 15 +1 +1 0"

forgotten_or_removed() {
	new_guest
	modprobe hooker "$@"
	voices "$hooked"
	guest_says 15
	rmmod hooker
	guest_says 1
	release_guest
}

with_a_category() {
	new_guest
	modprobe -a hooker category_7
	voices "7 75 +7 +7 7"
	rmmod "$1"
	voices "$2"
	rmmod "$3"
	release_guest
}

sleeper() {
	new_guest
	modprobe hooker
	start_sender
	start_rmmod hooker
	waits hooker "a call in one of its hooks"
	voices "$untouched"
	finish_sender 15
	finish_rmmod
	release_guest
}

failed_init() {
	new_guest
	start_failing hooker
	start_sender
	fail_init
	waits hooker "a call in one of its hooks"
	finish_sender 15
	finish_failing
	release_guest
}

# The driver's module makes the guest, and releases it on its way out.
hooked_driver_goes_first() {
	modprobe driver
	modprobe hooker
	guest_says 145
	rmmod driver
	voices "$hooked"
	rmmod hooker
}

scenario "forgotten hooks go with their module" forgotten_or_removed
scenario "hooks can be removed after detaching" forgotten_or_removed tidy=1
scenario "a hook goes before a category" with_a_category hooker "7 7 +7 +7 7" category_7
scenario "a category goes before a hook" with_a_category category_7 "$hooked" hooker
scenario "rmmod waits for a sender asleep in a hook" sleeper
scenario "a failed init waits for a sender asleep in a hook" failed_init
scenario "a hooked object's module unloads" hooked_driver_goes_first
check "the runtime unloads" rmmod host kobjrt
