#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What emulation cannot show of the assembly: its length and its landing pads.
. tests/lib.sh

# The assembly's instructions in kobjrt.ko, as "symbol instruction operands".
# A relocation is one more word at the end.
disassemble() {
	local src="$BUILD/$1/src" symbols
	symbols=$("$nm" --defined-only "$src/arch/$arch/msgsend.o" |
		awk '$2 ~ /^[Tt]$/ && $3 !~ /^(\$|__pfx_|\.L)/ { printf " %s", $3 }')
	"$objdump" -dr --no-show-raw-insn -j .text "$src/kobjrt.ko" |
		awk -v symbols="$symbols " '
		/>:$/ { name = substr($2, 2, length($2) - 3); on = index(symbols, " " name " "); next }
		!on || !NF { next }
		$2 ~ /^R_/ { printf " %s", $3; next }
		{ $1 = name; printf "\n%s", $0 }
		END { print "" }'
}

# The instructions from a symbol on, whichever of its names objdump chose.
from() {
	local names
	names=$("$nm" "$object" | awk -v name="$1" '
		{ at[$1] = at[$1] "|" $3 } $3 == name { mine = $1 }
		END { print substr(at[mine], 2) }')
	printf '%s\n' "$code" | sed -En "/^($names) /,\$ s/^[^ ]* //p"
}

# No conditional branch is taken on a first-probe hit, so it is a straight run.
hit_takes_at_most() {
	from objc_msgSend | sed -E "1d; /$jump/q" | awk -v limit="$1" -v jump="$jump" '
		{ print; last = $0 }
		END { print NR " instructions"; exit NR > limit || last !~ jump }'
}

# Whatever is global can be an IMP, sit in a cache or be reached through a PLT.
all_have_landing_pads() {
	local name names
	names=$("$nm" --defined-only "$object" | awk '$2 == "T" && $3 !~ /^__pfx_/ { print $3 }')
	contains kobjrt_frame_call echo "$names"
	for name in $names; do
		echo "$name"
		[ "$(from "$name" | sed -n 1p)" = "$pad" ]
	done
}

# none REGEX: of the instructions.
none() {
	[ -n "$code" ]
	if printf '%s\n' "$code" | grep -E -- "$1"; then
		false
	fi
}

for kernel in $KERNELS; do
	case $kernel in
	*minimal) continue ;;
	*cfi) arch=x86 pad=endbr64 jump='__x86_indirect_thunk_' limit=19 ;;
	*x86_64*) arch=x86 pad=endbr64 jump='__x86_indirect_thunk_' limit=14 ;;
	*) arch=arm64 pad='bti c' jump='^br ' limit=15 ;;
	esac
	case $kernel in
	*x86_64*) nm=nm objdump=objdump ;;
	debian-*) nm=aarch64-linux-gnu-nm objdump=aarch64-linux-gnu-objdump ;;
	*) nm=llvm-nm$LLVM_SUFFIX objdump=llvm-objdump$LLVM_SUFFIX ;;
	esac
	object=$BUILD/$kernel/src/arch/$arch/msgsend.o
	code=$(disassemble "$kernel")

	check "$kernel: a hit takes at most $limit instructions" hit_takes_at_most "$limit"
	[ "$kernel" = debian-x86_64-6.1 ] ||
		check "$kernel: every entry has a landing pad" all_have_landing_pads
	if [ "$arch" = x86 ]; then
		check "$kernel: every indirect branch is a thunk" none ' (jmp|call)q? +\*'
		check "$kernel: every return is a thunk" none ' retq?( |$)'
	else
		check "$kernel: jumps are of the kind that bti c accepts" \
			none ' br x([0-9]|1[^67]|[23].)$'
	fi
done
