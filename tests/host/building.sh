#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# A client builds with the right compiler and symbols, wherever its sources are.
# shellcheck disable=SC2016 # The dollars are make's.
. tests/lib.sh

scratch=$BUILD/building
rm -rf "$scratch"
mkdir -p "$scratch"

# make_client KERNEL DIRECTORY ARGUMENT...: plain make, with the template's Makefile.
make_client() {
	local kernel="$1" directory="$2"
	shift 2
	cp template/Makefile "$directory"
	make -s -C "$directory" -I"$PWD/include" KDIR="$(tools/vm kdir "$kernel")" \
		KOBJRT_SYMVERS="$BUILD/$kernel/src/Module.symvers" "$@"
}

# get_compiler OBJECT: "GCC 12" or "clang 22".
get_compiler() {
	readelf -p .comment "$1" | sed -nE 's/.*(GCC): \(.*\) ([0-9]+)\..*/\1 \2/p
					    s/.*(clang) version ([0-9]+)\..*/\1 \2/p' | sort -u
}

get_kernel_compiler() {
	sed -nE 's/^CONFIG_GCC_VERSION=([0-9]+)[0-9]{4}$/GCC \1/p
		 s/^CONFIG_CLANG_VERSION=([0-9]+)[0-9]{4}$/clang \1/p' \
		"$(tools/vm kdir "$kernel")/include/config/auto.conf"
}

builds_template() {
	cp -r template "$scratch/$kernel"
	make_client "$kernel" "$scratch/$kernel"
	prints "$(get_kernel_compiler)" get_compiler "$scratch/$kernel/gauge.o"
}

# The checkout's own Makefile, on a Kbuild that takes less time.
builds_project() {
	mkdir -p "$scratch/project-$kernel/tools"
	cp -r Makefile include template/gauge.[ch] "$scratch/project-$kernel"
	cp tools/install.mk "$scratch/project-$kernel/tools"
	cp "$BUILD/$kernel/src/Module.symvers" "$scratch/project-$kernel/runtime.symvers"
	printf 'KOBJRT_SYMVERS := $(M)/runtime.symvers\ninclude kobjrt/kobjrt.mk\nobj-m := gauge.o\n' \
		>"$scratch/project-$kernel/Kbuild"
	make -s -C "$scratch/project-$kernel" KDIR="$(tools/vm kdir "$kernel")"
	prints "$(get_kernel_compiler)" get_compiler "$scratch/project-$kernel/gauge.o"
}

for kernel in $KERNELS; do
	check "$kernel: plain make builds the template with the kernel's compiler" builds_template
	check "$kernel: so does the project's Makefile" builds_project
	case $kernel in
	debian-*) check "$kernel: the runtime builds with the distribution's compiler" \
		prints "GCC 12" get_compiler "$BUILD/$kernel/src/kobjrt/main.o" ;;
	esac
done

# write_objc FILE [CODE]
write_objc() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' '#import <objc/NSObject.h>' "${2:-}" '@interface Minimal : NSObject' '@end' \
		'@implementation Minimal' '@end' 'MODULE_DESCRIPTION("Test");' \
		'MODULE_LICENSE("GPL");' >"$1"
}

# builds_objc DIRECTORY OBJECT [ARGUMENT...]
builds_objc() {
	local directory="$scratch/$1" object="$2"
	shift 2
	mkdir -p "$directory"
	printf 'include kobjrt/kobjrt.mk\nobj-m := driver.o\ndriver-y := %s\n' "$object" \
		>"$directory/Kbuild"
	make_client "$kernel" "$directory" "$@"
	nm "$directory/driver.ko" | grep -F 'OBJC_CLASS_$_Minimal'
}

kernel=${KERNELS%% *}
write_objc "$scratch/common/minimal.m"
mkdir "$scratch/linked"
ln -s ../common "$scratch/linked/common"
check "a .m file behind a symbolic link" builds_objc linked common/minimal.o
check "a .m file outside the module's directory" builds_objc outside ../common/minimal.o

if configured "$kernel" CC_IS_GCC; then
	write_objc "$scratch/flags/minimal.m"
	check "flags for GCC's tooling are dropped" builds_objc flags minimal.o \
		KCFLAGS='-fdump-ipa-clones -flive-patching=inline-clone -fno-tree-loop-im'
fi

write_objc "$scratch/options/minimal.m" '
#if defined(CONFIG_CC_HAS_NAMED_AS) || defined(CONFIG_CC_IS_GCC) || !defined(CONFIG_CC_IS_CLANG)
#error the options describe another compiler
#endif
static_assert(CONFIG_CLANG_VERSION / 10000 == __clang_major__ && !CONFIG_GCC_VERSION);'
check "a .m file has the options of its own compiler" builds_objc options minimal.o

# The headers of a kernel that is built here have stayed in its source tree.
has_classified_options() {
	local kdir headers option options
	kdir=$(tools/vm kdir "$kernel")
	headers=$(sed -n 's|^include \(.*\)/Makefile$|\1|p' "$kdir/Makefile")
	options=$(cd "$headers" && grep -rhoE 'CONFIG_CC_HAS_\w+' include arch/x86/include \
		arch/arm64/include 2>/dev/null | sort -u)
	contains CONFIG_CC_HAS_ASM_INLINE echo "$options"
	for option in $options; do
		grep -qw "$option" include/objc/prefix.h || _complain "prefix.h lacks $option"
	done
}

declares_manuals_functions() {
	mkdir "$scratch/declared"
	{
		echo '#include <kobjrt/runtime.h>'
		echo 'static __used const void *const functions[] = {'
		sed -n '/^| sends /,/^| associations /p' docs/runtime.md | cut -d '|' -f 3 |
			grep -oE '`_?(objc|object|class|method|sel)_[A-Za-z0-9_]+`' | tr -d '`' | sed 's/$/,/'
		echo '};'
	} >"$scratch/declared/declared.c"
	grep -x objc_storeWeak, "$scratch/declared/declared.c"
	printf 'include kobjrt/kobjrt.mk\nobj-m := declared.o\n' >"$scratch/declared/Kbuild"
	make -s -C "$(tools/vm kdir debian-x86_64)" -I"$PWD/include" M="$scratch/declared" declared.o
}

for kernel in $KERNELS; do
	check "$kernel: prefix.h knows each option about the compiler" has_classified_options
done
check "<kobjrt/runtime.h> declares the manual's table" declares_manuals_functions

# get_dkms_symvers RELEASE MACHINE
get_dkms_symvers() {
	printf 'include kobjrt/kobjrt.mk\nprint:;@echo $(kobjrt-dkms)\n' |
		make -s -Iinclude -f - KERNELRELEASE="$1" UTS_MACHINE="$2" print
}

check "DKMS's symbols are those of the exact release" \
	prints /var/lib/dkms/kobjrt/kernel-6.13.0-aarch64/module/Module.symvers \
	get_dkms_symvers 6.13.0 aarch64

is_one_line() {
	_run "$@"
	[ "$(printf '%s\n' "$_output" | wc -l)" = 1 ]
}

check "an old compiler gets one line from the command's Makefile" is_one_line \
	contains "GCC 16 or clang 22 or later is needed, but 'gcc-12' is gcc 12" \
	fails make -s -C tools/kobjrt O="$scratch/tool" CC=gcc-12
check "GCC is no clang" contains "clang 22 or later is needed" \
	fails tools/find-compiler.sh clang "$(tools/find-compiler.sh gcc)"

finds_unversioned_clang() {
	mkdir "$scratch/bin"
	ln -s "$(command -v "clang$LLVM_SUFFIX")" "$scratch/bin/clang"
	prints clang env PATH="$scratch/bin" tools/find-compiler.sh clang
}

check "an unversioned clang that is new enough is found" finds_unversioned_clang
