# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# For the tests of the debugfs views, which run in their folder.

# has REGEX COMMAND...: a whole line of its output matches.
has() {
	local line="$1"
	shift
	"$@" | grep -Ex -- "$line" || { "$@"; false; }
}

# who CLASS SELECTOR: its lines in "handlers", less those two words and the hooks' numbers.
who() {
	sed -n "s/ number=[0-9]*//; s/^$1 $2 //p" handlers
}

about() {
	sed -n "s/ number=[0-9]*//; s/^$1 //p" details
}

# A class's header in "caches", and its buckets.
cache_of() {
	awk -v name="$1" '/^[-+]/ { on = $1 == name } on' caches
}

# figure CLASS KEY: from the first header of that name.
figure() {
	cache_of "$1" | sed -n "1s/.* $2=\([0-9]*\).*/\1/p"
}
