# SPDX-License-Identifier: GPL-2.0-only
#
# For the Kbuild file of a module that uses kobjrt:
#
#	include kobjrt/kobjrt.mk
#
# It adds the headers and the symbols, and builds foo.o from foo.m.

kobjrt-root := $(abspath $(dir $(realpath $(lastword $(MAKEFILE_LIST))))../..)

# That of a built checkout, of DKMS or of "make install". If none is there, modpost names the last.
kobjrt-dkms := /var/lib/dkms/kobjrt/kernel-$(KERNELRELEASE)-$(UTS_MACHINE)/module/Module.symvers
kobjrt-installed := $(INSTALL_MOD_PATH)/lib/modules/$(KERNELRELEASE)/updates/kobjrt/Module.symvers
KOBJRT_SYMVERS ?= $(firstword $(wildcard $(kobjrt-root)/Module.symvers $(kobjrt-dkms)) \
			      $(kobjrt-installed))

subdir-ccflags-y += -I$(kobjrt-root)/include
KBUILD_EXTRA_SYMBOLS += $(KOBJRT_SYMVERS)

kobjrt-objtool := $(if $(CONFIG_HAVE_OBJTOOL_NOP_MCOUNT),$(objtree)/tools/objtool/objtool)
kobjrt-kernel-clang := $(if $(CONFIG_CC_IS_CLANG),$(CC))
kobjrt-objc-cc = $(PYTHON3) -B $(kobjrt-root)/tools/objc --arch=$(SRCARCH) \
		 --objtool=$(kobjrt-objtool) --clang='$(KOBJRT_CLANG)' \
		 --kernel-clang='$(kobjrt-kernel-clang)' --

# pahole cannot make BTF of Objective-C's types, so they get line tables only.
define kobjrt-objc-variables
$@: private override CC := $(kobjrt-objc-cc)
$@: private override CPP := $(kobjrt-objc-cc) -E
$@: private override CHECK := true
$@: private override GCOV_PROFILE := n
$@: private c_flags += $(if $(CONFIG_DEBUG_INFO_BTF_MODULES),-gline-tables-only)
$@: private quiet_cmd_cc_o_c = OBJC $$(quiet_modtag) $$@
endef

# The kernel's own rule with another compiler, so that whatever it does to an object
# (objtool, symbol versions, dependencies) is done to these too. The variables are set
# in the recipe because make finds out only then which objects have a .m source.
$(obj)/%.o: $(obj)/%.m $(wildcard $(kobjrt-root)/tools/objc/*.py) FORCE
	$(eval $(kobjrt-objc-variables))
	$(call if_changed_rule,cc_o_c)
