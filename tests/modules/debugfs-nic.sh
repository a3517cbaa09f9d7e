#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The views of a real driver.
# needs: DEBUG_FS PCI
# cards: e1000e

# shellcheck source=tests/modules/lib/nic.sh
. /tests/modules/lib/nic.sh
. /tests/modules/lib/views.sh

modprobe -a sample_e1000e sample_nic_diag
cd /sys/kernel/debug/kobjrt

check "a chip overrides its family's method" prints \
	"runs class=e1000e side=- origin=class module=sample_e1000e function=e1000e__nic_read_eeprom
overrides class=e1000 side=- origin=class module=sample_e1000 function=e1000__nic_read_eeprom" \
	eval 'who -e1000e nic_read_eeprom:: | grep -v ^hook'
check "the card's guard comes first" has 'hook on=object object=0000:00:10.0 priority=outermost filtered=yes module=kobjrt .*' \
	eval 'who -e1000e nic_read_eeprom:: | head -1'
check "a category two classes up" has \
	'runs class=nic side=- origin=category category=diagnostics module=sample_nic_diag .*' \
	who -e1000e nic_deliver:
check "an ivar" has 'ivar name=tx_limit offset=[0-9]{4} size=4 type=I' about nic
check "a category's property" has 'property side=- name=eeprom_ok attributes=TB[^ ]* module=sample_nic_diag' \
	about nic
check "the card is an instance" has 'memory instances=1 .*' about e1000e
check "it has a cache of its own" has '-e1000e .* object=0000:00:10.0' cat caches
