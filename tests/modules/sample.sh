#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The two modules of the sample, loaded and unloaded over and over.
# needs: DEBUG_FS
. /tests/lib.sh
. /tests/modules/lib/checks.sh

classes() {
	cat /sys/kernel/debug/kobjrt/classes
}

logged() {
	dmesg | grep -E "$1"
}

# cycle ADC MILLICELSIUS MODULE...
cycle() {
	logs "sensor_read\(\) = 0, $2 millicelsius" modprobe thermistor "adc=$1"
	shift 2
	logs 'dealloc after 1 reading' rmmod "$@"
}

cycles() {
	for degrees in 1 2 3 4 5; do
		cycle $((degrees * 16)) $((degrees * 1000 - 250)) "$@"
	done
}

modprobe kobjrt
bare=$(classes)
check "sends reach both modules" logs 'sensor_read\(\) = 0, 22250 ' modprobe thermistor
check "an optional message is unsupported" logged 'sensor_calibrate\(\) = -(EOPNOTSUPP|95)$'
check "and that is not logged" expect_no_match 'unrecogni[sz]ed' dmesg
check "nil is no device" logged 'sensor_read\(NULL\) = -(ENODEV|19)$'
check "the subclass keeps its base" contains "temporarily unavailable" fails rmmod sensor
check "the subclass unloads" logs 'dealloc after 1 reading' rmmod thermistor
check "init's errno fails the load" contains 'out of range' fails modprobe thermistor adc=4096
check "the subclass reloads" cycles thermistor
check "both reload" cycles thermistor sensor
check "no class is left" prints "$bare" classes
check "the runtime reloads" cycles thermistor sensor kobjrt
check "its files go with it" fails test -e /sys/kernel/debug/kobjrt
