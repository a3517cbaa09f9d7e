# SPDX-License-Identifier: GPL-2.0-only
#
# The modules are described in Kbuild, the other targets in docs/install.md and docs/testing.md.

KDIR ?= /lib/modules/$(shell uname -r)/build
KOBJRT_SAMPLES ?= y
KERNEL ?= debian-x86_64
CARDS ?= e1000e rtl8139
FUZZ_SECONDS ?= 60

include include/kobjrt/toolchain.mk

kbuild = $(MAKE) -C $(KDIR) -I$(CURDIR)/include M=$(CURDIR) $(KOBJRT_TOOLCHAIN)

.PHONY: modules tool clean deb api demo demo-nic demo-objc test test-quick test-all \
	test-build coverage stress bench fuzz lint

modules:
	$(if $(word 2,$(CURDIR)),$(error kbuild cannot work in '$(CURDIR)': the path has a space))
	$(if $(wildcard $(KDIR)/Makefile),,$(error no kernel headers in '$(KDIR)': set KDIR, or try 'make demo'))
	+$(kbuild) KOBJRT_SAMPLES=$(KOBJRT_SAMPLES) modules

tool:
	$(MAKE) -C tools/kobjrt

clean:
	rm -rf build
	$(MAKE) -C tools/kobjrt clean
	+$(if $(wildcard $(KDIR)/Makefile),$(kbuild) KOBJRT_SAMPLES=y KOBJRT_TESTS=y clean)

include tools/install.mk

deb:
	@tools/vm deb

api:
	@tools/vm api

demo:
	@tools/vm run --kernel '$(KERNEL)' -- sh /samples/demo.sh

demo-nic:
	@tools/vm run --kernel '$(KERNEL)' --cards '$(CARDS)' -- sh /samples/nic/demo.sh

demo-objc:
	@tools/vm run --kernel '$(KERNEL)' --module samples/objc --cards e1000e,rtl8139 \
		-- sh /samples/objc/demo.sh

test:
	@tools/vm test --kernels '$(KERNELS)' --only '$(ONLY)' --filter '$(FILTER)'

test-quick:
	@tools/vm test-quick --filter '$(FILTER)'

test-build:
	@tools/vm test-build

test-all:
	@tools/vm test --kernels all --only '$(ONLY)' --filter '$(FILTER)'

coverage:
	@tools/vm coverage

stress:
	@tools/vm stress --kernels '$(KERNELS)' $(if $(SEED),--seed '$(SEED)')

bench:
	@tools/vm bench --kernels '$(KERNELS)'

fuzz:
	@tools/vm fuzz -- -max_total_time=$(FUZZ_SECONDS)

lint:
	@tools/vm lint --only '$(ONLY)'
