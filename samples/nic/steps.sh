# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# What the demo shows and the test checks. Source it in a guest that has cards, define
# "step TITLE COMMAND...", and call "tour". A step fails at its first failing line.
# Cards go by their number; card N gets a network namespace and the address 10.0.0.1N.

FILE=/tmp/file
FILE_KB=1024
PATIENCE=30

device() { echo "/sys/bus/pci/devices/0000:00:1$1.0"; }
address() { echo "10.0.0.1$1"; }

driver() {
	case $(cat "$(device "$1")/device") in
	0x100e) echo sample_e1000 ;;
	0x10d3) echo sample_e1000e ;;
	0x8139) echo sample_rtl8139 ;;
	esac
}

show() {
	echo "# $*" >&2
	"$@"
}

same() {
	echo "$1"
	[ "$1" = "$2" ] || { echo "but expected $2" && return 1; }
}

eventually() {
	local deadline=$(($(date +%s) + PATIENCE))
	until "$@"; do
		[ "$(date +%s)" -lt $deadline ] || { echo "gave up waiting for: $*" && return 1; }
		sleep 0.1
	done
}

holds() { [ "$(cat "$1")" = "$2" ]; }
exceeds() { [ "$(cat "$1")" -gt "$2" ]; }

# on CARD COMMAND...: run a command in the card's namespace.
on() {
	local card="$1"
	shift
	nsenter -n -t "$(cat "/tmp/namespace$card")" "$@"
}

has_interface() { on "$1" grep -q "card$1:" /proc/net/dev; }

# A namespace lasts as long as the web server in it.
make_namespace() {
	[ ! -e "/tmp/namespace$1" ] || return 0
	unshare -n sh -c "echo \$\$ >/tmp/namespace$1; exec httpd -f -p 0.0.0.0:80 -h /tmp" \
		>/dev/null 2>&1 &
	eventually test -s "/tmp/namespace$1"
}

bring_up() {
	make_namespace "$1"
	ip link set "$(ls "$(device "$1")/net")" name "card$1"
	ip link set "card$1" netns "$(cat "/tmp/namespace$1")"
	on "$1" ip address add "$(address "$1")/24" dev "card$1"
	on "$1" ip link set "card$1" up
	eventually holds "$(device "$1")/nic/link" 1
}

load() {
	show modprobe "$(driver "$1")"
	same "$(cat "$(device "$1")"/net/*/address)" "52:54:00:c0:de:0$1"
	bring_up "$1"
}

answers() { on "$1" ping -c 1 -W 1 "$(address "$2")" >/dev/null 2>&1; }

pings() {
	eventually answers "$1" "$2"
	show on "$1" ping -c 3 -i 0.1 -W $PATIENCE -s 1472 "$(address "$2")" >/tmp/ping
	grep ' 0% packet loss' /tmp/ping
}

# fetch TO FROM
fetch() {
	[ -e $FILE ] || dd if=/dev/urandom of=$FILE bs=1024 count=$FILE_KB 2>/dev/null
	same "$(on "$1" timeout 120 wget -q -O - "http://$(address "$2")/file" | md5sum)" \
		"$(md5sum <$FILE)"
}

transfer() {
	show fetch "$1" "$2"
	show fetch "$2" "$1"
}

# Leaves its process id in $traffic. It stops at a bad checksum, and then fails.
start_traffic() {
	rm -f /tmp/enough
	(until [ -e /tmp/enough ]; do fetch "$1" "$2" || exit; done) >/tmp/traffic 2>&1 &
	traffic=$!
}

stop_traffic() {
	touch /tmp/enough
	wait "$traffic" || { cat /tmp/traffic && return 1; }
	echo "$(wc -l </tmp/traffic) transfer(s) meanwhile, all intact"
}

diagnose_under_traffic() {
	local files
	files=$(device "$1")/nic
	start_traffic "$1" "$2"
	for _ in 1 2 3; do
		show modprobe sample_nic_diag
		eventually exceeds "$files/long_frames" 100
		(cd "$files" && grep . eeprom_ok short_frames long_frames)
		holds "$files/eeprom_ok" 1
		show rmmod sample_nic_diag
		[ ! -e "$files/long_frames" ]
	done
	stop_traffic
}

pull_cable() {
	local link
	link=$(device "$1")/nic/link
	same "$(show await-change "$link" $PATIENCE cable "$1" out)" 0
	if answers "$1" "$2"; then
		echo "a ping got through without a cable" && return 1
	fi
	same "$(show await-change "$link" $PATIENCE cable "$1" in)" 1
	pings "$1" "$2"
}

put() { echo "$1" >"$2"; }

gone() {
	[ ! -e "$(device "$1")/nic" ]
	if has_interface "$1"; then
		echo "card$1 is still there" && return 1
	fi
}

rebind() {
	local controls
	controls=/sys/bus/pci/drivers/$(driver "$1")
	show put "0000:00:1$1.0" "$controls/unbind"
	gone "$1"
	show put "0000:00:1$1.0" "$controls/bind"
	bring_up "$1"
	pings "$1" "$2"
}

# The newest first, so that subclasses come before their superclasses.
modules() { cut -d ' ' -f 1 /proc/modules; }

reload() {
	local setting
	setting=$(device "$1")/nic/tx_limit
	show put 8 "$setting"
	for module in $(modules | grep ^sample_); do
		show rmmod "$module"
	done
	load "$1"
	load "$2"
	same "$(show cat "$setting")" 8
	holds "$(device "$2")/nic/tx_limit" 63
	pings "$1" "$2"
}

unload_all() {
	for module in $(modules); do
		show rmmod "$module"
	done
	for card; do
		gone "$card"
	done
	[ -z "$(modules)" ]
}

# tour CARD OTHER: the steps, which put the first card through more than the other.
tour() {
	step "card $1 has the address in its EEPROM" load "$1"
	step "so has card $2" load "$2"
	step "they answer pings" pings "$1" "$2"
	step "a file crosses intact, each way" transfer "$1" "$2"
	step "a category comes and goes under traffic" diagnose_under_traffic "$1" "$2"
	step "a link change wakes a poller" pull_cable "$1" "$2"
	step "the card can be unbound and bound again" rebind "$1" "$2"
	step "a setting outlasts the drivers" reload "$1" "$2"
	step "the modules unload while their cards are up" unload_all "$1" "$2"
}
