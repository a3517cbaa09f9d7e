#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#
# Print what kmemleak finds. It reports only an object that is 5 seconds old, and
# unchanged since the scan before.
set -e

echo scan >/sys/kernel/debug/kmemleak
sleep 6
echo scan >/sys/kernel/debug/kmemleak
cat /sys/kernel/debug/kmemleak
