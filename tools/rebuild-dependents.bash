#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# Rebuild the DKMS modules whose BUILD_DEPENDS lead to kobjrt, each after those that it
# depends on, for every kernel on which it is installed. DKMS 3.0 only orders first builds.

tree=/var/lib/dkms

# Print "DEPENDENCY MODULE" for each entry of each module's BUILD_DEPENDS.
list_dependencies() {
	for conf in "$tree"/*/*/source/dkms.conf; do
		(
			# shellcheck disable=SC1090
			. "$conf" &>/dev/null
			for dependency in "${BUILD_DEPENDS[@]}"; do
				echo "$dependency $PACKAGE_NAME"
			done
		)
	done
}

# rebuild_module NAME: DKMS has a link kernel-RELEASE-ARCH -> VERSION/RELEASE/ARCH for each.
rebuild_module() {
	local link version release arch target

	for link in "$tree/$1"/kernel-*; do
		IFS=/ read -r version release arch < <(readlink "$link") || continue
		target=(-m "$1" -v "$version" -k "$release" -a "$arch")
		# An upgrade builds kobjrt only for the running and the newest kernel.
		dkms install -m kobjrt -v "$kobjrt_version" -k "$release" -a "$arch" &&
			dkms unbuild "${target[@]}" && dkms install "${target[@]}" && continue
		echo "kobjrt: $1/$version was not rebuilt for $release; run: dkms install ${target[*]}" >&2
		status=1
	done
}

kobjrt_version=${1:?usage: $0 KOBJRT_VERSION}
status=0
dependencies=$(list_dependencies)
declare -A changed=([kobjrt]=1)

for module in $(tsort <<<"$dependencies"); do
	while read -r dependency dependent; do
		if [[ $dependent = "$module" && ${changed[$dependency]} ]]; then
			changed[$module]=1
			rebuild_module "$module" </dev/null
			break
		fi
	done <<<"$dependencies"
done
exit $status
