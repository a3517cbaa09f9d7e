# SPDX-License-Identifier: GPL-2.0-only
#
# Part of the Makefile. See docs/install.md.

prefix ?= /usr/local
INSTALL_MOD_PATH ?= $(DESTDIR)

version = $(shell sed -n '1s/.*(\(.*\)).*/\1/p' debian/changelog)
release = $(or $(shell cut -d '"' -f 2 $(KDIR)/include/generated/utsrelease.h), \
	       $(error no kernel headers in '$(KDIR)': set KDIR))

moduledir = $(INSTALL_MOD_PATH)/lib/modules/$(release)/updates/kobjrt
includedir = $(DESTDIR)$(prefix)/include
datadir = $(DESTDIR)$(prefix)/share/kobjrt
sourcedir = $(DESTDIR)/usr/src/kobjrt-$(version)

# A staged tree has only some of the kernel's modules.
depmod = $(if $(DESTDIR),,/sbin/depmod -b '$(INSTALL_MOD_PATH)/' $(release))

# copy PATHS,TO: what is in those paths but for the products of a build.
copy = find $(1) -type f \( -name '*.[chmS]' -o -name '*.py' -o -name '*.mk' -o -name '*.conf' \
	-o -name Kbuild -o -name Makefile \) ! -name '*.mod.c' ! -name kobjrt-offsets.h \
	-exec sh -c 'for file; do install -D -m 644 "$$file" "$$0/$$file" || exit; done' '$(2)' {} +

.PHONY: install install-modules install-headers install-tool install-dkms uninstall

install: install-modules install-headers install-tool

install-modules:
	+$(MAKE) modules KOBJRT_SAMPLES= KOBJRT_TESTS=
	+$(kbuild) INSTALL_MOD_PATH='$(INSTALL_MOD_PATH)' INSTALL_MOD_DIR=updates/kobjrt \
		DEPMOD=true modules_install
	install -m 644 Module.symvers '$(moduledir)'
	$(depmod)

# Only <kobjrt/...> is linked into include/: <objc/...> would hide user space's headers.
install-headers:
	$(call copy,include template tools/objc tools/gdb,$(datadir))
	install -D -t '$(datadir)/tools' tools/find-compiler.sh tools/rebuild-dependents.bash
	install -d '$(includedir)'
	ln -sfT ../share/kobjrt/include/kobjrt '$(includedir)/kobjrt'

install-tool:
	$(MAKE) -C tools/kobjrt install prefix='$(prefix)'

# DKMS needs no more of a Makefile than the template has.
install-dkms:
	$(call copy,Kbuild arch include kobjrt,$(sourcedir))
	install -m 644 template/Makefile '$(sourcedir)'
	install -D tools/keep-symvers.sh '$(sourcedir)/tools/keep-symvers.sh'
	sed 's/#MODULE_VERSION#/$(version)/' dkms.conf >'$(sourcedir)/dkms.conf'

uninstall:
	$(MAKE) -C tools/kobjrt uninstall prefix='$(prefix)'
	rm -rf '$(includedir)/kobjrt' '$(datadir)' '$(moduledir)'
	$(depmod)
