#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
. tests/lib.sh

for class in $(sed -n 's/^class \(.*\)(unittest.*/\1/p' tests/tools/units.py | xargs); do
	check "$class" env PYTHONPATH=tools /usr/bin/python3 -B tests/tools/units.py "$class"
done
