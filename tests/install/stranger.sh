#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# docs/install.md and docs/tutorial.md, from the packages and from a clone, up to a send.
# shellcheck disable=SC2016
. tests/lib.sh

kernel=debian-x86_64
kdir=$(tools/vm kdir $kernel)
release=$(cut -d '"' -f 2 "$kdir/include/generated/utsrelease.h")
scratch=$(mktemp -d)
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo

# inside SYSTEM LINE: run a shell line as root, where all that it installs goes to a scratch
# folder and nothing to the host. The stock kernel's headers seem to be installed there.
inside() {
	$as_root env -i PATH=/usr/local/sbin:/usr/sbin:/usr/bin kdir="$kdir" release="$release" \
		MAKEFLAGS="-s -j$(nproc)" unshare --mount sh -ec '
		for top in etc usr var; do
			mkdir -p "$0/$top" "$0/.$top"
			mount -t overlay scratch -o "lowerdir=/$top,upperdir=$0/$top,workdir=$0/.$top" /$top
		done
		mkdir -p "/lib/modules/$release" "$0/home"
		ln -sfT "$kdir" "/lib/modules/$release/build"
		cd "$0/home"
		eval "$1"' "$scratch/$1" "$2"
}

# sends SYSTEM
sends() {
	contains "gauge: reads 42, checks as 0" tools/vm run --kernel $kernel \
		--installed "$scratch/$1/usr" -- 'modprobe gauge && modprobe kobjrt-device && dmesg'
}

check "the packages build" make deb
check "lintian finds no error" lintian --fail-on error "$BUILD"/deb/*.changes
check "they install, and DKMS builds the runtime" \
	inside packages "dpkg -i '$BUILD'/deb/kobjrt-*_*.deb; dkms autoinstall -k \$release"
check "DKMS builds the template" inside packages '
	cp -r /usr/share/kobjrt/template gauge; dkms install ./gauge -k $release'
check "a send, from the packages" sends packages
check "the packaged tool reads it" contains "class gauge : NSObject" \
	inside packages 'kobjrt dump /lib/modules/$release/updates/dkms/gauge.ko*'
check "installing the packages again rebuilds it" contains "rebuilt" inside packages "
	sed -i 's/^MODULE_DESCRIPTION.*/MODULE_DESCRIPTION(\"rebuilt\");/' /usr/src/gauge-1.0/gauge.c
	dpkg -i '$BUILD'/deb/kobjrt-dev_*.deb >log 2>&1
	modinfo -F description /lib/modules/\$release/updates/dkms/gauge.ko*"
check "DKMS skips an unsupported kernel" exits 77 inside packages '
	dkms build "$(cd /var/lib/dkms && ls -d kobjrt/[0-9]*)" -k 5.15.0-1 --kernelsourcedir $kdir'
check "purging leaves nothing" prints "" inside packages '
	{ dkms remove gauge/1.0 --all; dpkg -P kobjrt-dev kobjrt-dkms kobjrt-tools kobjrt-tools-dbgsym
	} >log 2>&1
	find /lib/modules /usr/src /usr/include /usr/share/kobjrt* /var/lib/dkms -name "kobjrt*" \
		2>/dev/null || true'

# The checkout as it is, committed or not, and no more of it than git would have.
git init -q --bare "$scratch/origin"
git --git-dir="$scratch/origin" --work-tree=. add -A
git --git-dir="$scratch/origin" --work-tree=. -c user.name=test -c user.email=test commit -qm test

check "a clone installs" inside clone "git -c safe.directory='*' clone -q 'file://$scratch/origin' kobjrt
	make -C kobjrt KDIR=\$kdir install"
check "the template builds against that" inside clone '
	cp -r /usr/local/share/kobjrt/template gauge
	make -C gauge KDIR=$kdir modules; make -C gauge KDIR=$kdir modules_install; depmod $release'
check "a send, from a clone" sends clone
check "uninstalling leaves nothing" prints "" inside clone '
	make -C kobjrt KDIR=$kdir uninstall >log 2>&1; find /usr/local /lib/modules -name "kobjrt*"'
check "DESTDIR takes all of it" prints "" inside clone '
	make -C kobjrt KDIR=$kdir DESTDIR="$PWD/a stage" prefix=/opt install-headers install-tool >log
	make -C kobjrt KDIR=$kdir DESTDIR=$PWD/stage install >log 2>&1
	test -f "a stage/opt/include/kobjrt/kobjrt.mk" -a -x "a stage/opt/sbin/kobjrt"
	ls stage/lib/modules/$release/updates/kobjrt/kobjrt.ko* >log
	find /usr/local /lib/modules /opt -name "kobjrt*" -newer kobjrt/Makefile'
$as_root rm -rf "$scratch"

check "the template's KUnit test passes" contains "ok 1 gauge" \
	tools/vm run --module template -- 'modprobe gauge-test; dmesg | grep "\] ok"'
check "the API reference builds" make api
check "it has functions and macros" contains kobjrt_new cat "$BUILD/api/genindex.html"
