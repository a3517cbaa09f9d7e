#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# "kobjrt dump" reads the modules of every kernel, and refuses what is not one.
# shellcheck disable=SC2016 # The dollars are jq's.
. tests/lib.sh

scratch=$BUILD/dump
rm -rf "$scratch"
mkdir -p "$scratch/corpus"
make -s -C tools/kobjrt O="$scratch" CFLAGS='-O1 -Werror'
kobjrt=$scratch/kobjrt

# query MODULE FILTER
query() {
	"$kobjrt" --json dump "$1" >"$scratch/json"
	jq -r "$2" "$scratch/json"
}

# refused FILE REASON
refused() {
	contains "$2" exits 1 timeout 60 "$kobjrt" dump "$1"
}

check_nic_samples() {
	check "$kernel: a class, and a superclass from elsewhere" \
		prints "$machine e1000e e1000 nic_read_eeprom:: e1000e__nic_read_eeprom" \
		query "$src/samples/nic/sample-e1000e.ko" '"\(.machine) " + (.classes[] |
			"\(.name) \(.superclass) \(.methods[0].selector) \(.methods[0].function)")'
	check "$kernel: synthesised ivars" contains "link B 1" query "$src/samples/nic/sample-nic.ko" \
		'.classes[].ivars[] | "\(.name) \(.type) \(.size)"'
	check "$kernel: a category" contains "category nic (diagnostics)" \
		"$kobjrt" dump "$src/samples/nic/sample-nic-diag.ko"
	module=$scratch/corpus/$kernel.ko
	"llvm-strip$LLVM_SUFFIX" --strip-debug -o "$module" "$src/samples/nic/sample-nic-diag.ko"
}

for kernel in $KERNELS; do
	src=$BUILD/$kernel/src
	case $kernel in
	*x86_64*) machine=x86_64 ;;
	*) machine=arm64 ;;
	esac

	! configured "$kernel" PCI || check_nic_samples
	check "$kernel: a protocol" prints true query "$src/tests/modules/proto_battery.ko" \
		'[.protocols[].name] as $known | [.classes[].protocols[].name] as $adopted |
		 $adopted != [] and $adopted - $known == []'
	check "$kernel: Objective-C" contains "class Vessel : " "$kobjrt" dump "$src/tests/modules/vessel.ko"
	case $kernel in
	debian-*) ;;
	*) check "$kernel: a protocol that no class adopts" prints readChannel: \
		query "$src/tests/objc/kobjrt-objc-kunit.ko" \
		'.protocols[] | select(.name == "Gauge") | .methods[].selector' ;;
	esac
	check "$kernel: a module without classes" refused "$src/tests/modules/unrelated.ko" "no classes"
	check "$kernel: another ABI version" refused "$src/tests/modules/bad_abi.ko" "another ABI version"
	check "$kernel: an object file" refused "$src/samples/sensor.o" "not a kernel module"
done

whole=$("$kobjrt" dump "$module")

for packer in gzip xz zstd; do
	$packer <"$module" >"$scratch/packed"
	check "$packer" prints "$whole" "$kobjrt" dump "$scratch/packed"
	head -c 1000 "$scratch/packed" >"$scratch/cut"
	check "$packer, truncated" refused "$scratch/cut" "truncated or damaged"
done
head -c 1100M /dev/zero | zstd >"$scratch/huge"
check "contents past the limit" refused "$scratch/huge" "exceed the limit of 1073741824 bytes"
bzip2 <"$module" | head -c 1000 >"$scratch/cut"
check "bzip2, truncated" refused "$scratch/cut" "not a kernel module"
{ cat "$module" && printf 'signature~Module signature appended~\n'; } >"$scratch/signed"
check "a signature" prints "$whole" "$kobjrt" dump "$scratch/signed"
"llvm-strip$LLVM_SUFFIX" --strip-unneeded -o "$scratch/stripped" "$module"
check "no local symbols" contains "-nic_deliver:" "$kobjrt" dump "$scratch/stripped"

head -c 5000 "$module" >"$scratch/cut"
: >"$scratch/empty"
mkfifo "$scratch/fifo"
check "a truncated module" refused "$scratch/cut" "truncated or damaged"
check "an empty file" refused "$scratch/empty" "not a kernel module"
check "text" refused README.md "not a kernel module"
check "a program" refused "$kobjrt" "another kind of ELF file"
check "a FIFO" refused "$scratch/fifo" "not a regular file"
check "no file" refused "$scratch/none" "No such file"
check "a full disk" contains "cannot write" fails sh -c "'$kobjrt' dump '$module' >/dev/full"
check "damaged modules" contains "Done 20000 runs" \
	tools/vm fuzz --target module -- -seed=1 -runs=20000 "$scratch/corpus"

names_every_command() {
	for command in $("$kobjrt" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p' | grep -v kobjrt); do
		grep -q "^\.It .*Cm $command" tools/kobjrt/kobjrt.8
	done
	[ -n "$command" ]
}

check "the man page is well formed" prints "" mandoc -Tlint -Wwarning tools/kobjrt/kobjrt.8
check "it has the commands of --help" names_every_command
