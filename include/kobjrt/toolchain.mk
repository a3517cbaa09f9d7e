# SPDX-License-Identifier: GPL-2.0-only
#
# For the Makefile that calls kbuild, after it has set KDIR:
#
#	include kobjrt/toolchain.mk
#
#	modules:
#		$(MAKE) -C $(KDIR) M=$(CURDIR) $(KOBJRT_TOOLCHAIN) modules
#
# Kbuild does not remember how a kernel was built. KOBJRT_TOOLCHAIN has the variables that
# select the same architecture and compiler, less those that the user has set.

# Every headers package has auto.conf; those of "make bindeb-pkg" have no .config.
kobjrt-config := $(file <$(KDIR)/include/config/auto.conf)
kobjrt-get-option = $(patsubst CONFIG_$(1)=%,%,$(filter CONFIG_$(1)=%,$(kobjrt-config)))
kobjrt-is-set = $(filter command environment,$(origin $(1)))
kobjrt-find-program = $(if $(shell command -v $(1)),$(1))

kobjrt-arch := $(if $(call kobjrt-get-option,ARM64),arm64)$(if $(call kobjrt-get-option,X86_64),x86_64)
kobjrt-machine := $(kobjrt-arch:arm64=aarch64)
kobjrt-foreign-machine := $(filter-out $(shell uname -m),$(kobjrt-machine))

# Kconfig writes version 22.1.8 as 220108.
kobjrt-major := $(shell expr '$(filter-out 0,$(call kobjrt-get-option,CLANG_VERSION) \
				$(call kobjrt-get-option,GCC_VERSION))' / 10000 2>/dev/null)

KOBJRT_TOOLCHAIN :=
ifeq ($(call kobjrt-is-set,ARCH),)
KOBJRT_TOOLCHAIN += $(if $(kobjrt-foreign-machine),ARCH=$(kobjrt-arch))
endif

# Only a kernel that is linked by LLD needs no binutils.
ifeq ($(call kobjrt-is-set,CROSS_COMPILE)$(call kobjrt-get-option,LD_IS_LLD),)
kobjrt-cross-compile := $(kobjrt-foreign-machine:%=%-linux-gnu-)
KOBJRT_TOOLCHAIN += $(kobjrt-cross-compile:%=CROSS_COMPILE=%)
else
kobjrt-cross-compile := $(CROSS_COMPILE)
endif

# The same major version if it is installed under its own name, or else the default one.
# Kbuild ignores a CC in the environment, so that does not count as a choice.
ifeq ($(call kobjrt-is-set,LLVM)$(filter command,$(origin CC)),)
ifeq ($(call kobjrt-get-option,CC_IS_CLANG),)
KOBJRT_TOOLCHAIN += $(addprefix CC=,$(call kobjrt-find-program,$(kobjrt-cross-compile)gcc-$(kobjrt-major)))
else ifeq ($(call kobjrt-get-option,LD_IS_LLD),)
KOBJRT_TOOLCHAIN += CC=$(or $(call kobjrt-find-program,clang-$(kobjrt-major)),clang)
else
KOBJRT_TOOLCHAIN += LLVM=$(if $(call kobjrt-find-program,clang-$(kobjrt-major)),-$(kobjrt-major),1)
endif
endif
