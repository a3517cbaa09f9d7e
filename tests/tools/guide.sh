#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The guide's listings, built and run as it says.

. tests/lib.sh

listings() {
	sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" docs/guide.md
}

run_guide() {
	folder=$(mktemp -d)
	trap 'rm -rf "$folder"' EXIT
	printf '%s\n' 'obj-m := lamp.o ops.o' 'ccflags-y := -Werror' >"$folder/Kbuild"
	listings c >"$folder/lamp.c"
	{
		listings 'c ops'
		echo '#include <linux/module.h>'
		grep ^MODULE_ "$folder/lamp.c"
	} >"$folder/ops.c"
	tools/vm run --kernel debian-x86_64 --module "$folder" --module tests/tools/lamps -- \
		'modprobe lamp && modprobe lamps && rmmod lamps && modprobe lamps chip=lp200 &&
		 rmmod lamp && dmesg | grep -Eo "(blink:|level) .*" | xargs'
}

check "each chip does what the guide says" \
	contains "blink: -EOPNOTSUPP level 255 blink: -EOPNOTSUPP level 127" run_guide
