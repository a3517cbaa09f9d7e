#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# dkms.conf lists what Kbuild builds, and excludes what Kbuild rejects.
# shellcheck disable=SC2016 # The dollars are those of the shell that reads dkms.conf.
. tests/lib.sh

scratch=$BUILD/dkms
rm -rf "$scratch"
mkdir -p "$scratch/headers/include/config"

# evaluate RELEASE HEADERS COMMAND: read dkms.conf as DKMS does, and run COMMAND.
evaluate() {
	kernelver=$1 kernel_source_dir=$2 bash -c ". ./dkms.conf; $3"
}

is_admitted() {
	evaluate "$1" "$scratch/headers" '[[ $kernelver =~ $BUILD_EXCLUSIVE_KERNEL ]]'
}

# These headers have no .config, like those of "make bindeb-pkg".
lists_built_modules() {
	local kdir release
	kdir=$(tools/vm kdir "$kernel")
	release=$(cut -d '"' -f 2 "$kdir/include/generated/utsrelease.h")
	cp "$kdir/include/config/auto.conf" "$scratch/headers/include/config"
	prints "$(cd "$BUILD/$kernel/src" && basename -s .ko kobjrt.ko kobjrt/*/*.ko | sort)" \
		evaluate "$release" "$scratch/headers" 'printf "%s\n" "${BUILT_MODULE_NAME[@]}" | sort'
}

for kernel in $KERNELS; do
	check "$kernel: it lists the modules that are built" lists_built_modules
done
for release in 6.1.0-18-amd64 6.8.0-31-generic 6.13-amd64 7.0.1 10.0.0; do
	check "$release is admitted" is_admitted $release
done
for release in 4.19.0-27-amd64 5.15.0-100-generic 6.0.12; do
	check "$release is excluded" exits 1 is_admitted $release
done
echo CONFIG_CPU_BIG_ENDIAN=y >>"$scratch/headers/include/config/auto.conf"
check "a big-endian kernel is excluded" exits 1 is_admitted 6.12.0

cleans_packaged_source() {
	make -s install-dkms DESTDIR="$scratch/root"
	make -s -C "$(tools/vm kdir debian-x86_64)" M="$(echo "$scratch"/root/usr/src/kobjrt-*)" clean
}

check "kbuild can clean the packaged source" cleans_packaged_source
