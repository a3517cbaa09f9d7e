#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#
# Remove every module, the newest first. Fail, and print those that are left, if there are any.

# shellcheck disable=SC2013 # A module's name is one word.
for module in $(cut -d ' ' -f 1 /proc/modules); do
	rmmod "$module"
done
! grep . /proc/modules
