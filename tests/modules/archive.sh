#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# A driver's state across rmmod and insmod: in the stash, and through user space.
. /tests/lib.sh

# reload WHAT-IT-LOGS PARAMETER...
reload() {
	local want="$1"
	shift
	rmmod reloaded
	logs "$want" modprobe reloaded "$@"
}

# refused ERRNO CAUSE HEX
refused() {
	logs "cannot decode an archive: $2" \
		reload "reloaded: -$1, load 1, 87500 kHz, linked" "state=$3"
}

check "the first load finds nothing" \
	logs 'reloaded: -2, load 1, 99300 kHz, linked' modprobe reloaded khz=99300 stash=1
check "the stash carries the state" reload 'reloaded: 0, load 2, 99300 kHz, linked' stash=1
check "and again" reload 'reloaded: 0, load 3, 99300 kHz, linked'

state=$(cat /sys/module/reloaded/parameters/state)
check "it gives an archive back once" reload 'reloaded: -2, load 1, 87500 kHz'
rmmod reloaded kobjrt_archive
check "user space carries it past the archiver's own reload" \
	logs 'reloaded: 0, load 4, 99300 kHz, linked' modprobe reloaded "state=$state"

check "a truncated archive changes nothing" refused 74 'it is truncated' "${state%??}"
check "nor a damaged one" refused 74 'its checksum is wrong' \
	"$(echo "$state" | sed 's/e4830100/e5830100/')"
check "nor a later format" refused 93 'its format is later than version 1' \
	"$(echo "$state" | sed 's/^\(.\{16\}\)01/\102/')"
check "nor another file" refused 74 'it does not start like an archive' "00$state"

rmmod reloaded
modprobe reloaded stash=1
check "what nobody fetched is reported" \
	logs 'dropping what reloaded stashed as "tuner"' rmmod reloaded kobjrt_archive
