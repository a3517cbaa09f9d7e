#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Each assertion of lib.sh can fail. The judge is grep, not the library.
. tests/lib.sh

refused() {
	sh -c ". tests/lib.sh; two() { false; true; }; check x $1" | grep -x 'not ok 1 x'
}

for assertion in false two 'fails true' 'fails no-such-command' 'exits 2 false' \
	'prints a echo ab' 'prints "" false' 'prints "" two' 'contains "a*" echo ab' \
	'contains "" fails true'; do
	check "refuses: $assertion" refused "$assertion"
done
check "a failed check sets the status" fails sh -c '. tests/lib.sh; check x false; check y true'
check "a failed command stops the script" fails sh -c '. tests/lib.sh; false; check y true'
