# SPDX-License-Identifier: GPL-2.0-only

subdir-ccflags-y := -I$(src)/include
ccflags-y := -I$(src)/kobjrt -I$(src)/arch/$(SRCARCH)
ccflags-y += -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt'
asflags-y := -I$(src)/include -I$(obj)/arch

linux-from = $(shell [ $$(($(VERSION) * 100 + $(PATCHLEVEL))) -lt $(1) ] || echo y)

# "make clean" has no configuration.
ifdef CONFIG_MODULES
$(if $(call linux-from,601),,$(error kobjrt needs Linux 6.1 or later))
$(if $(CONFIG_X86_64)$(CONFIG_ARM64),,$(error kobjrt has assembly only for x86_64 and arm64))
$(if $(CONFIG_UML),$(error kobjrt has no assembly for User Mode Linux))
$(if $(CONFIG_CPU_BIG_ENDIAN),$(error kobjrt lays out arguments only for a little-endian CPU))
endif

# The mocks need the KUnit of Linux 6.12.
export KOBJRT_KUNIT := $(if $(call linux-from,612),$(CONFIG_KUNIT:y=m))

obj-m := kobjrt.o
obj-$(CONFIG_CRC32:y=m) += kobjrt/archive/
obj-m += kobjrt/device/
obj-m += kobjrt/objc/
obj-m += kobjrt/observe/
obj-$(CONFIG_DEBUG_FS:y=m) += kobjrt/debug/
obj-$(KOBJRT_KUNIT) += kobjrt/mock/

# "make clean" also enters what obj- lists, and the source for DKMS has neither of these.
ifeq ($(KOBJRT_SAMPLES),y)
obj-m += samples/
endif
ifeq ($(KOBJRT_TESTS),y)
obj-m += tests/
endif

kobjrt-y := kobjrt/main.o

kobjrt-y += kobjrt/lib/census.o
kobjrt-y += kobjrt/lib/copy.o
kobjrt-y += kobjrt/lib/memory.o
kobjrt-y += kobjrt/lib/name.o
kobjrt-y += kobjrt/lib/scope.o
kobjrt-y += kobjrt/lib/stack.o
kobjrt-y += kobjrt/lib/symbol.o
kobjrt-y += kobjrt/lib/work.o

kobjrt-y += kobjrt/class/adoption.o
kobjrt-y += kobjrt/class/attributes.o
kobjrt-y += kobjrt/class/cache.o
kobjrt-y += kobjrt/class/chain.o
kobjrt-y += kobjrt/class/class.o
kobjrt-y += kobjrt/class/cursor.o
kobjrt-y += kobjrt/class/declaration.o
kobjrt-y += kobjrt/class/encoding.o
kobjrt-$(CONFIG_TRACEPOINTS) += kobjrt/class/events.o
kobjrt-y += kobjrt/class/gate.o
kobjrt-y += kobjrt/class/hold.o
kobjrt-y += kobjrt/class/hook.o
kobjrt-y += kobjrt/class/image.o
kobjrt-y += kobjrt/class/ivar.o
kobjrt-y += kobjrt/class/listing.o
kobjrt-y += kobjrt/class/member.o
kobjrt-y += kobjrt/class/method.o
kobjrt-y += kobjrt/class/method_added.o
kobjrt-y += kobjrt/class/method_api.o
kobjrt-y += kobjrt/class/method_list.o
kobjrt-y += kobjrt/class/method_query.o
kobjrt-y += kobjrt/class/property.o
kobjrt-y += kobjrt/class/protocol.o
kobjrt-y += kobjrt/class/protocol_query.o
kobjrt-y += kobjrt/class/query.o
kobjrt-y += kobjrt/class/selector.o
kobjrt-y += kobjrt/class/shadow.o
kobjrt-y += kobjrt/class/signature.o

kobjrt-y += kobjrt/dispatch/chain_build.o
kobjrt-y += kobjrt/dispatch/chain_call.o
# CONFIG_FRAME_POINTER turns tail calls off, but a link that passes a send on must use no stack.
CFLAGS_kobjrt/dispatch/chain_call.o += -foptimize-sibling-calls
kobjrt-y += kobjrt/dispatch/forward.o
kobjrt-y += kobjrt/dispatch/intercept.o
kobjrt-y += kobjrt/dispatch/invocation.o
kobjrt-y += kobjrt/dispatch/lookup.o
kobjrt-y += kobjrt/dispatch/send.o

kobjrt-y += kobjrt/object/accessors.o
kobjrt-y += kobjrt/object/alloc.o
kobjrt-y += kobjrt/object/association.o
kobjrt-y += kobjrt/object/become.o
kobjrt-y += kobjrt/object/copy.o
kobjrt-y += kobjrt/object/datum.o
kobjrt-y += kobjrt/object/dealloc.o
kobjrt-y += kobjrt/object/debugger.o
kobjrt-y += kobjrt/object/describe.o
kobjrt-y += kobjrt/object/embed.o
kobjrt-y += kobjrt/object/forwarding_classes.o
kobjrt-y += kobjrt/object/hooking.o
kobjrt-y += kobjrt/object/isa.o
kobjrt-y += kobjrt/object/ivar_access.o
kobjrt-y += kobjrt/object/keyvalue.o
kobjrt-y += kobjrt/object/label.o
kobjrt-y += kobjrt/object/pool.o
kobjrt-y += kobjrt/object/protocol_class.o
kobjrt-y += kobjrt/object/refcount.o
kobjrt-y += kobjrt/object/revoke.o
kobjrt-y += kobjrt/object/root.o
kobjrt-y += kobjrt/object/side.o
kobjrt-y += kobjrt/object/text.o
kobjrt-y += kobjrt/object/weak.o

kobjrt-y += kobjrt/loader/category.o
kobjrt-y += kobjrt/loader/initialize.o
kobjrt-y += kobjrt/loader/layout.o
kobjrt-y += kobjrt/loader/load.o
kobjrt-y += kobjrt/loader/notifier.o
kobjrt-y += kobjrt/loader/pair.o
kobjrt-y += kobjrt/loader/protocol.o
kobjrt-y += kobjrt/loader/synthesis.o
kobjrt-y += kobjrt/loader/unload.o

kobjrt-$(CONFIG_DEBUG_FS) += kobjrt/debugfs/caches.o
kobjrt-$(CONFIG_DEBUG_FS) += kobjrt/debugfs/classes.o
kobjrt-$(CONFIG_DEBUG_FS) += kobjrt/debugfs/debugfs.o
kobjrt-$(CONFIG_DEBUG_FS) += kobjrt/debugfs/details.o
kobjrt-$(CONFIG_DEBUG_FS) += kobjrt/debugfs/fields.o
kobjrt-$(CONFIG_DEBUG_FS) += kobjrt/debugfs/handlers.o
kobjrt-$(CONFIG_DEBUG_FS) += kobjrt/debugfs/hits.o
kobjrt-$(CONFIG_DEBUG_FS) += kobjrt/debugfs/modules.o

kobjrt-y += arch/$(SRCARCH)/callconv.o
kobjrt-y += arch/$(SRCARCH)/msgsend.o

# As in <kobjrt/arch/x86.h>.
ifeq ($(CONFIG_HAVE_STATIC_CALL_INLINE)$(CONFIG_X86_64)$(CONFIG_LTO),yy)
kobjrt-y += kobjrt/dispatch/direct.o arch/x86/jump.o
endif

$(obj)/arch/$(SRCARCH)/msgsend.o: $(obj)/arch/kobjrt-offsets.h

$(obj)/arch/kobjrt-offsets.h: $(obj)/arch/offsets.s FORCE
	$(call filechk,offsets,_KOBJRT_OFFSETS_H)

targets += arch/offsets.s
clean-files += arch/kobjrt-offsets.h
