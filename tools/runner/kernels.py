# SPDX-License-Identifier: GPL-2.0-only
"""The table of kernels, and the machines that they boot on."""

import functools
from dataclasses import dataclass
from pathlib import Path

from . import apt, host, source, stock
from .compilers import CLANG, GCC, STOCK_ARM64, STOCK_X86_64, Toolchain


@dataclass(frozen=True)
class Arch:
    name: str           # kbuild's ARCH
    debian: str
    image: str          # within the object tree
    qemu: str
    qemu_package: str
    cpu: str            # under emulation
    console: str
    append: str = ""
    qemu_for_cards: str = ""


@dataclass(frozen=True)
class Port:
    """A second serial line, which keeps output apart from the console."""
    tty: str
    qemu: str


# The kernel takes this CPU for a Zen 2 with Retbleed, so it keeps return
# thunks in place. It would patch them out on QEMU's default. Under KASAN, finding
# a card's interrupt in the ACPI tables of "pc" takes 10 s.
X86_64 = Arch("x86_64", "amd64", "arch/x86/boot/bzImage",
              "qemu-system-x86_64 -machine pc", "qemu-system-x86",
              "max,vendor=AuthenticAMD,family=23,model=49,la57=off", "ttyS0",
              "spectre_v2=retpoline,generic retbleed=unret no_timer_check tsc=reliable",
              "-machine q35")
# The architected PAC cipher is very slow to emulate.
ARM64 = Arch("arm64", "arm64", "arch/arm64/boot/Image",
             "qemu-system-aarch64 -machine virt,gic-version=3", "qemu-system-arm",
             "max,pauth-impdef=on,sve=off,sme=off", "ttyAMA0")

ISA_SERIAL = Port("ttyS1", "-device isa-serial,chardev=output")
PCI_SERIAL = Port("ttyS0", "-device pci-serial,chardev=output")
VIRTIO = Port("hvc0", "-device virtio-serial-device -device virtconsole,chardev=output")


@dataclass(frozen=True)
class Tree:
    """A kernel that is ready to boot and to build modules against."""
    kdir: Path
    image: Path


@dataclass(frozen=True)
class Kernel:
    name: str
    arch: Arch
    toolchain: Toolchain
    port: Port
    fragments: tuple[str, ...] = ()     # of tools/configs, for a KUnit kernel
    flavour: str = ""                   # of linux-image-*, for a stock kernel
    package: str = source.STABLE        # of the source, for a KUnit kernel
    image_variables: tuple[str, ...] = ()   # for kbuild, but not when it builds modules
    append: str = ""
    same_as: str = ""                   # the kernel that it is, but for its parameters

    @property
    def kunit(self) -> bool:
        return bool(self.fragments)

    @property
    def variables(self) -> tuple[str, ...]:
        return (f"ARCH={self.arch.name}", *self.toolchain.get_variables())

    @property
    def packages(self) -> tuple[str, ...]:
        common = ("make", "perl", "kmod", "cpio", self.arch.qemu_package)
        if self.kunit:
            own = "binutils libc6-dev bc bison flex libelf-dev xz-utils"
        else:
            own = "libelf1 libssl3 pahole"
        return (*common, *self.toolchain.packages, *own.split())

    def has(self, option: str) -> bool:
        return f"CONFIG_{option}=y" in (self.tree().kdir / ".config").read_text().split()

    @functools.cache
    def tree(self) -> Tree:
        """Install, download and build whatever is still missing."""
        apt.require(self.packages)
        if self.kunit:
            folder = source.build(self.same_as or self.name, self.package, self.fragments,
                                  self.toolchain.get_compiler(),
                                  (*self.variables, *self.image_variables), self.arch.image)
            return Tree(folder, folder / self.arch.image)
        folder = stock.kernel(self.flavour, self.arch.debian)
        return Tree((folder / "kdir").resolve(), folder / "vmlinuz")


COMMON = ("base", "debug", "lockdep", "devices", "tracing")
CHECKED = (*COMMON, "kasan")
CFI = ("base", "devices", "tracing", "x86_64", "x86_64-cfi")
AUTORUN = "kunit.autorun=1"

KERNELS = {kernel.name: kernel for kernel in (
    Kernel("x86_64", X86_64, GCC, ISA_SERIAL, fragments=(*CHECKED, "x86_64")),
    Kernel("arm64", ARM64, CLANG, VIRTIO, fragments=(*CHECKED, "arm64", "arm64-pci")),
    Kernel("debian-x86_64", X86_64, STOCK_X86_64, ISA_SERIAL, flavour="6.12-amd64"),
    Kernel("debian-arm64", ARM64, STOCK_ARM64, PCI_SERIAL, flavour="6.12-arm64"),
    # Only modules are instrumented: the kernel has data races of its own.
    Kernel("x86_64-kcsan", X86_64, GCC, ISA_SERIAL, image_variables=("KCSAN_SANITIZE=n",),
           fragments=("base", "debug", "lockdep", "kcsan", "x86_64")),
    Kernel("x86_64-rt", X86_64, GCC, ISA_SERIAL, fragments=(*CHECKED, "x86_64", "rt")),
    Kernel("arm64-no-tasks-rcu", ARM64, CLANG, VIRTIO,
           fragments=("base", "debug", "kasan", "arm64", "no-tasks-rcu")),
    Kernel("debian-x86_64-6.1", X86_64, STOCK_X86_64, ISA_SERIAL, flavour="amd64"),
    Kernel("debian-x86_64-rt", X86_64, STOCK_X86_64, ISA_SERIAL, flavour="6.12-rt-amd64"),
    Kernel("x86_64-newest", X86_64, GCC, ISA_SERIAL, package=source.NEWEST, append=AUTORUN,
           fragments=(*COMMON, "x86_64", "newest", "gcov")),
    Kernel("arm64-newest", ARM64, CLANG, VIRTIO, package=source.NEWEST, append=AUTORUN,
           fragments=(*COMMON, "arm64", "arm64-pci", "newest", "newest-cfi")),
    Kernel("x86_64-kcfi", X86_64, CLANG, ISA_SERIAL, append="cfi=kcfi", fragments=CFI),
    Kernel("x86_64-fineibt", X86_64, CLANG, ISA_SERIAL, append="cfi=fineibt", fragments=CFI,
           same_as="x86_64-kcfi"),
    Kernel("x86_64-newest-cfi", X86_64, CLANG, ISA_SERIAL, package=source.NEWEST,
           append=f"{AUTORUN} cfi=fineibt", fragments=(*CFI, "newest", "newest-cfi")),
    Kernel("x86_64-minimal", X86_64, GCC, ISA_SERIAL, fragments=("base", "minimal")),
)}


def named(name: str) -> Kernel:
    host.check_names("kernel", [name], KERNELS)
    return KERNELS[name]
