#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# A short and seeded run of what "make fuzz" does at length.
. tests/lib.sh

for target in encoding archive; do
	check "the $target parser survives its fuzzer" contains "Done 100000 runs" \
		tools/vm fuzz --target "$target" -- -seed=1 -runs=100000
done
