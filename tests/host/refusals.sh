#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# A kernel that kobjrt cannot run on is refused before anything compiles.
. tests/lib.sh

kdir=$(tools/vm kdir debian-x86_64)
scratch=$BUILD/refusals
mkdir -p "$scratch"
cp Kbuild "$scratch"

# refused REASON VARIABLE...
refused() {
	reason=$1
	shift
	contains "$reason" fails make -s -C "$kdir" M="$scratch" "$@" modules
}

check "an old kernel" refused "needs Linux 6.1" VERSION=5 PATCHLEVEL=15
check "another architecture" refused "only for x86_64 and arm64" CONFIG_X86_64=
check "User Mode Linux" refused "User Mode Linux" CONFIG_UML=y
check "a big-endian kernel" refused "little-endian" CONFIG_CPU_BIG_ENDIAN=y
