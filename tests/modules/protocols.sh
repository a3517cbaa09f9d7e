#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Protocols and properties while the modules that bring them come and go.
. /tests/lib.sh

ask() {
	cat "/sys/module/proto_keeper/parameters/$1"
}

# after COMMAND PARAMETER TEXT
after() {
	$1
	prints "$3" ask "$2"
}

refused() {
	logs "^kobjrt: $1: $2\$" contains "Invalid argument" fails modprobe "$1"
}

modprobe proto_keeper
methods=$(ask methods)

check "a class must have a required method" refused proto_lacking \
	'class runaway adopts protocol chargeable, but -\[runaway charge_stop\] is missing'
check "so must a category, if it is inherited too" refused proto_lacking_category \
	'class NSObject adopts protocol measurable, but -\[NSObject charge_level\] is missing'
check "they leave no protocol" prints "gone nil 0" ask protocol
check "nor any adoption" prints "none protocols=0 charge=0 original=Ti" ask root
check "a category cannot own a member" refused prop_owning_category \
	'category grasping cannot have the property held, which owns its member'

check "a module brings a protocol" after "modprobe proto_battery" protocol "same chargeable 0"
check "another has the same" after "modprobe proto_capacitor" protocol "same chargeable 0"
check "the first can go first" after "rmmod proto_battery" protocol "same chargeable 0"
check "another version is refused meanwhile" refused proto_changed \
	'protocol chargeable differs from the one in proto_capacitor, in charge_stop'
check "the pointer outlives the last" after "rmmod proto_capacitor" protocol "gone chargeable 0"
check "it can come back changed" after "modprobe proto_changed" protocol "same chargeable 1"
rmmod proto_changed

kept="Ti,R,D,GNSObject_charge"
for round in first second; do
	check "a guest adds to a class a $round time" \
		after "modprobe proto_guest" root "$kept protocols=2 charge=7 original=Tq"
	check "its methods are listed" prints $((methods + 2)) ask methods
	check "all goes with it but the kept property" \
		after "rmmod proto_guest" root "$kept protocols=0 charge=0 original=Ti"
	check "its methods are no longer listed" prints "$methods" ask methods
done

check "the list of classes is taken" after "modprobe proto_battery" classes held
check "that keeps their modules" contains "temporarily unavailable" fails rmmod proto_battery
check "it is given back" prints put ask classes
check "everything unloads" rmmod proto_battery proto_keeper kobjrt
