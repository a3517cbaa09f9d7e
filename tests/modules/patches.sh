#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# A raw IMP in another module's class never outlives its own module.
# needs: DEBUG_FS
. /tests/modules/lib/host.sh

has_imp="pinned by patcher_3, which has the IMP of one of its methods"

# undone COMMAND BASE HEIR: twice, as the first time must not spoil the second.
undone() {
	modprobe patcher_2 run="$1"
	voices "$2 $3 +1 +1 0"
	start_sender
	start_rmmod patcher_2
	waits patcher_2 "$one_call"
	voices "$untouched"
	finish_sender "$3"
	finish_rmmod

	start_failing patcher_2 run="$1"
	voices "$2 $3 +1 +1 0"
	start_sender
	fail_init
	eventually entry_has patcher_2 unloading
	voices "$untouched"
	finish_sender "$3"
	finish_failing
}

# stacked COMMAND: the second hook calls the first.
stacked() {
	modprobe patcher_2 run="$1"
	modprobe patcher_3 run="$1"
	voices "123 123 +1 +1 0"
	pinned patcher_2 "$has_imp"
	rmmod patcher_3
	voices "12 12 +1 +1 0"
	rmmod patcher_2
}

# With the first hook gone, the second must not find itself under its alias.
stacked_on_failed_init() {
	start_failing patcher_2 run=exchange
	modprobe patcher_3 run=exchange
	voices "123 123 +1 +1 0"
	fail_init
	waits patcher_2 "$has_imp"
	voices "3 3 +1 +1 0"
	rmmod patcher_3
	finish_failing
}

imp_pins() {
	modprobe -a category_7 patcher_3
	run patcher_3 get get_and_put_another
	pinned category_7 "$has_imp"
	run patcher_3 put
	rmmod category_7 patcher_3
}

imp_of_failed_init() {
	start_failing category_8
	modprobe patcher_3 run=get
	fail_init
	waits category_8 "$has_imp"
	run patcher_3 call put
	finish_failing
	rmmod patcher_3
}

detach() {
	modprobe patcher_2 run=set
	start_sender
	run patcher_2 detach >/dev/null 2>&1 &
	waits patcher_2 "$one_call"
	finish_sender 12
	wait $!
	voices "$untouched"
	logs "the IMP has been unloaded" refuses patcher_2 add
	logs "patcher_2 has detached, and can add nothing" refuses patcher_2 describe
	logs "the module has detached" refuses patcher_2 hook
	rmmod patcher_2
}

scenario "class_addMethod() is undone" undone add 1 2
scenario "method_setImplementation() is undone" undone set 12 12
scenario "class_replaceMethod() is undone" undone replace 12 12
scenario "an exchange with a category's method is undone" undone exchange 12 12
scenario "an exchange with an added method is undone" undone add_exchange 12 12
scenario "a hook pins the one that it replaced" stacked set
scenario "or was exchanged with" stacked exchange
scenario "a hook outlives one whose init fails" stacked_on_failed_init
scenario "an IMP pins until that very IMP is put" imp_pins
scenario "a failed init waits for the holder of its IMP" imp_of_failed_init
scenario "kobjrt_module_detach() waits, and is final" detach
scenario "__init code is refused" \
	logs "is __init code and cannot be a method" fails modprobe patcher_2 run=add_init
check "everything unloads" rmmod host kobjrt
