#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The network drivers, off the demo's path.
# needs: DEBUG_FS PCI
# cards: e1000e rtl8139

# shellcheck source=tests/modules/lib/nic.sh
. /tests/modules/lib/nic.sh

statistic() { on "$1" awk -v card="card$1:" "\$1 == card { print \$$2 }" /proc/net/dev; }
received() { statistic "$1" 3; }
has_received() { [ "$(received "$1")" -gt "$2" ]; }

with_tx_limit() {
	put "$1" "$(device 0)/nic/tx_limit"
	put "$1" "$(device 1)/nic/tx_limit"
	transfer 0 1
}

bad_limits() {
	for limit in 0 64 -1; do
		contains "out of range" fails put $limit "$(device 0)/nic/tx_limit"
	done
	contains "Invalid argument" fails put many "$(device 0)/nic/tx_limit"
	holds "$(device 0)/nic/tx_limit" 63
}

# The card is deaf to another address until it is promiscuous, or has that address.
filters() {
	local before other="02:00:00:00:00:0$1"
	on "$2" arp -s "$(address "$1")" "$other"
	on "$1" ip link set "card$1" promisc on
	before=$(received "$1")
	contains "20 packets transmitted, 0 packets received" \
		fails on "$2" ping -c 20 -i 0.01 -W 1 "$(address "$1")"
	eventually has_received "$1" $((before + 19))

	on "$1" ip link set "card$1" promisc off
	before=$(received "$1")
	contains "20 packets transmitted, 0 packets received" \
		fails on "$2" ping -c 20 -i 0.01 -W 1 "$(address "$1")"
	exits 1 has_received "$1" $((before + 19))

	on "$1" ip link set "card$1" down
	on "$1" ifconfig "card$1" hw ether "$other"
	on "$1" ip link set "card$1" up
	on "$2" arp -d "$(address "$1")"
	pings "$2" "$1"
}

# put_failing NTH TEXT FILE: prints "spared" if the write has fewer allocations than that.
put_failing() {
	sh -c 'exec 4>"$3" 5>/proc/self/fail-nth 6</proc/self/fail-nth
		echo "$1" >&5; echo "$2" >&4; read -r left <&6; echo 0 >&5
		[ "$left" = 0 ] || echo spared' - "$@" 2>/dev/null
}

# A probe that fails must leave nothing that stops the next, or the module's removal.
probe_without_memory() {
	local controls name="0000:00:1$1.0" nth=1 failures=0
	controls=/sys/bus/pci/drivers/$(driver "$1")
	put "$name" "$controls/unbind"
	# Enabling a card runs the kernel's ACPI interpreter, which does not survive this.
	put 1 "$(device "$1")/enable"
	until [ "$(put_failing $nth "$name" "$controls/bind")" = spared ]; do
		if [ -e "$controls/$name" ]; then
			put "$name" "$controls/unbind"
		else
			failures=$((failures + 1))
		fi
		[ ! -e "$(device "$1")/nic" ]
		[ -z "$(ls "$(device "$1")/net" 2>/dev/null)" ]
		nth=$((nth + 1))
	done
	[ $failures -ge 10 ]
	bring_up "$1"
	pings "$1" "$2"
}

# An override binds a driver without an entry of its table, so without a class.
bind_without_class() {
	put 0000:00:11.0 /sys/bus/pci/drivers/sample_rtl8139/unbind
	put sample_e1000 "$(device 1)/driver_override"
	fails put 0000:00:11.0 /sys/bus/pci/drivers/sample_e1000/bind
	put "" "$(device 1)/driver_override"
	put 0000:00:11.0 /sys/bus/pci/drivers/sample_rtl8139/bind
	bring_up 1
}

unload_under_traffic() {
	local before flood
	modprobe sample_nic_diag
	before=$(received 0)
	nsenter -n -t "$(cat /tmp/namespace1)" ping -q -A -s 20000 "$(address 0)" >/dev/null 2>&1 &
	flood=$!
	eventually has_received 0 $((before + 500))
	rmmod sample_e1000e
	gone 0
	unload_all 0 1
	kill $flood 2>/dev/null || true
}

check "the e1000e loads" load 0
check "the rtl8139 loads" load 1
check "a queue that is full after each frame is woken" with_tx_limit 1
check "so is one that takes the whole ring" with_tx_limit 63
check "a limit that is out of range is refused" bad_limits
check "the link state is read-only" contains "Permission denied" fails put 0 "$(device 0)/nic/link"
check "the e1000e filters by address" filters 0 1
check "the rtl8139 filters by address" filters 1 0
check "a card that no table lists is refused" logs "cannot enable the card" bind_without_class
if [ -e /proc/self/fail-nth ]; then
	check "a probe unwinds when an allocation fails" probe_without_memory 1 0
else
	skip "a probe unwinds when an allocation fails" "no fault injection"
fi
check "drivers unload under traffic, with the category loaded" unload_under_traffic
