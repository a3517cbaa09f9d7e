#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Each command of docs/recipes.md succeeds or says what the page shows, and prints its lines.
. tests/lib.sh

# The page as a script. A line of output becomes a pattern for the command before it.
script() {
	cat <<-'END'
	shows() {
		while IFS= read -r line; do
			case $line in $1) return ;; esac
		done </tmp/said
		echo "no line is like: $1" && cat /tmp/said && exit 1
	}
	END
	awk '
	function finish() {
		if (pending)
			print "[ $status = 0 ] || { cat /tmp/said; exit 1; }"
		pending = 0
	}
	/^```/ { finish(); inside = $0 == "```console"; next }
	!inside { next }
	/^# / {
		finish()
		print "echo line " NR "; { " substr($0, 3) "\n} >/tmp/said 2>&1; status=$?"
		pending = 1
		next
	}
	{
		gsub(/[][*?\\]/, "\\\\&")
		gsub(/\.\.\./, "*")
		print "shows \047" $0 "\047"
		pending = 0
	}' docs/recipes.md
	echo "echo all done"
}

for kernel in debian-x86_64 debian-arm64; do
	check "$kernel: the recipes work" contains "all done" \
		tools/vm run --kernel $kernel --cpus 1 --cards e1000e,rtl8139 -- "$(script)"
done
