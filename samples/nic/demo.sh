#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What "make demo-nic" runs in the guest.
set -e

# shellcheck source=samples/nic/steps.sh
. /samples/nic/steps.sh

step() {
	printf '\n== %s\n' "$1"
	shift
	"$@"
}

if [ -z "$(driver 1 2>/dev/null)" ]; then
	echo "the demo needs two cards" >&2
	exit 2
fi
tour 0 1
