#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The kernels' checkers and mitigations are at work, not merely configured.
. tests/lib.sh

vm() {
	tools/vm run --kernel "$kernel" --module tests/tools/splat -- "$@"
}

# The run fails unless each report comes. KASAN goes last: it turns lockdep off.
provoke='. /tests/lib.sh
expect_splat "on purpose"
logs "^on purpose$" modprobe splat kind=warn; rmmod splat
fails logs "^on purpose$" true
expect_splat "Invalid wait context"; modprobe splat kind=lockdep; rmmod splat
expect_splat "KASAN: slab-use-after-free"; modprobe splat kind=kasan'

thunks='cd /sys/devices/system/cpu/vulnerabilities
grep "Mitigation: Retpolines" spectre_v2 && grep "Mitigation: untrained return thunk" retbleed'

features='dmesg | grep "detected: Branch Target" && dmesg | grep "detected: Address auth"'

for kernel in $KERNELS; do
	case $kernel in
	x86_64 | arm64)
		check "$kernel: WARN, KASAN and lockdep report" \
			tools/vm run --kernel "$kernel" --tests --module tests/tools/splat -- "$provoke"
		check "$kernel: kmemleak reports a leak of a module that has gone" \
			contains "unreferenced object" fails tools/vm run --kernel "$kernel" \
			--module tests/tools/splat --append kmemleak=on -- \
			'modprobe splat kind=leak && unload-modules && list-leaks'
		;;
	esac
	case $kernel in
	*x86_64)
		check "$kernel: retpolines and return thunks are active" vm "$thunks"
		;;
	arm64)
		check "$kernel: BTI and PAC are active" vm "$features"
		check "$kernel: kCFI reports" \
			contains "kernel splat: CFI failure" fails vm modprobe splat kind=cfi
		;;
	esac
done
