# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The steps of the network demo, as test cases.

. /tests/lib.sh
# shellcheck source=samples/nic/steps.sh
. /samples/nic/steps.sh

if [ ! -d /sys/bus/pci ] || [ ! -d /sys/class/net ]; then
	skip "network cards" "the kernel has no PCI or no networking"
	exit
fi

step() { check "$@"; }
