#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Ask the runner, which reads the console, to move a card's cable. It does so a moment later.

case $* in
[0-7]" in" | [0-7]" out")
	if [ -e "/sys/bus/pci/devices/0000:00:1$1.0" ]; then
		echo "vm: cable $*" >/dev/kmsg
		exit
	fi
	echo "cable: there is no card $1" >&2
	;;
*) echo "usage: cable CARD in|out" >&2 ;;
esac
exit 2
