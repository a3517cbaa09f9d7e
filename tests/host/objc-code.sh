#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Objects built from Objective-C have the kernel's mitigations, as those from C do.
. tests/lib.sh

has() { printf '%s\n' "$code" | grep -Eq -- "$1"; }
lacks() { ! printf '%s\n' "$code" | grep -E -- "$1"; }

# The kernel gives that flag another meaning.
none_retained() { ! "llvm-readelf$LLVM_SUFFIX" -S -W "$@" | grep -E ' W?AR '; }

# methods_start_with REGEX
methods_start_with() {
	printf '%s\n' "$code" | awk -v pad="$1" '
		first { print; bad += $0 !~ pad; seen++ }
		{ first = /<(Vessel|Yacht|Leaf)[A-Za-z_]*__[A-Za-z_]+>:$/ }
		END { exit bad || !seen }'
}

for kernel in $KERNELS; do
	src=$BUILD/$kernel/src
	objects="$src/tests/modules/vessel.o $src/tests/modules/vessel_heir.o"
	case $kernel in
	debian-*) ;;
	*) objects="$objects $src/tests/objc/arc.o $src/tests/objc/kernel.o" ;;
	esac
	case $kernel in
	*x86_64*) objdump=objdump ;;
	debian-*) objdump=aarch64-linux-gnu-objdump ;;
	*) objdump=llvm-objdump$LLVM_SUFFIX ;;
	esac
	# shellcheck disable=SC2086
	code=$($objdump -dr --no-show-raw-insn $objects)

	# shellcheck disable=SC2086
	check "$kernel: no data turns read-only after init" none_retained $objects
	check "$kernel: nothing goes through a GOT" lacks 'R_[A-Z0-9_]*GOT'
	case $kernel in
	*x86_64*)
		configured "$kernel" CPU_MITIGATIONS || continue
		! configured "$kernel" X86_KERNEL_IBT ||
			check "$kernel: methods have landing pads" methods_start_with endbr64
		check "$kernel: every indirect branch is a thunk" lacks '[[:space:]](jmp|call)q? +\*'
		check "$kernel: every return is a thunk" lacks '[[:space:]]retq?( |$)'
		;;
	*) check "$kernel: return addresses are signed" has paciasp ;;
	esac
	case $kernel in
	x86_64 | x86_64-rt)
		check "$kernel: an indirect call has its retpoline" has __x86_indirect_thunk
		check "$kernel: per-CPU data is reached through gs" has 'add.*,%gs:'
		check "$kernel: the stack protector is on" has __stack_chk_fail
		;;
	arm64*)
		check "$kernel: methods have landing pads" methods_start_with 'bti|paciasp'
		check "$kernel: the shadow call stack is used" has 'x30, \[x18\]'
		check "$kernel: kCFI checks an indirect call" has 'brk.*#0x8[0-9a-f]{3}'
		;;
	esac
	! configured "$kernel" KASAN || check "$kernel: KASAN checks accesses" has __asan_report
	! configured "$kernel" KCSAN || check "$kernel: KCSAN checks accesses" has __tsan_write
done
