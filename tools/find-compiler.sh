#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: find-compiler.sh gcc|clang|any [COMMAND]
#
# Print the command of a compiler of that family that is new enough for kobjrt:
# COMMAND if it is given, or else the first one in PATH. If there is none, print
# one line that says which version is needed, and exit with 1.

gcc_version=16
clang_version=22

case $1 in
gcc)
	required="GCC $gcc_version"
	candidates="gcc gcc-$gcc_version"
	;;
clang)
	required="clang $clang_version"
	candidates="clang clang-$clang_version"
	;;
*)
	required="GCC $gcc_version or clang $clang_version"
	candidates="cc gcc gcc-$gcc_version clang clang-$clang_version"
	;;
esac
family=$1
found=

# try_compiler COMMAND: exit if it is suitable. COMMAND may have several words, as in "ccache gcc".
try_compiler() {
	# shellcheck disable=SC2046
	set -- "$1" $($1 -E -P -x c - 2>/dev/null <<-END
		#ifdef __clang__
		clang __clang_major__ $clang_version
		#else
		gcc __GNUC__ $gcc_version
		#endif
	END
	)
	[ $# = 4 ] || return 0
	if [ "$3" -ge "$4" ] && { [ "$family" = any ] || [ "$family" = "$2" ]; }; then
		echo "$1"
		exit 0
	fi
	found=${found:-"'$1' is $2 $3"}
}

if [ -n "$2" ]; then
	try_compiler "$2"
	: "${found:="'$2' does not run"}"
else
	for candidate in $candidates; do
		try_compiler "$candidate"
	done
fi
echo "$required or later is needed, but ${found:-none is in PATH}"
exit 1
