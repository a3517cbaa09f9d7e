# SPDX-License-Identifier: GPL-2.0-only
"""The compilers that build kernels, modules and programs."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

from . import apt, host

FIND_COMPILER = host.ROOT / "tools/find-compiler.sh"
LLVM_PACKAGES = ("clang-22", "lld-22", "llvm-22", "libclang-rt-22-dev")
C_STANDARD = "-std=gnu23"


@functools.cache
def _find_compiler(family: str) -> str:
    ok, output = host.attempt(FIND_COMPILER, family)
    if not ok:
        raise host.Error(output.strip())
    return output.strip()


def find_gcc() -> str:
    """Debian 12 has no package of a recent GCC, so the user provides it."""
    return _find_compiler("gcc")


@functools.cache
def find_clang() -> str:
    """An unversioned clang that is new enough is assumed to come with its LLVM tools."""
    if not host.attempt(FIND_COMPILER, "clang", "clang")[0]:
        apt.require(LLVM_PACKAGES)
    return _find_compiler("clang")


def get_llvm_suffix() -> str:
    """Return what follows the name of each LLVM tool, such as "-22"."""
    return find_clang().removeprefix("clang")


@dataclass(frozen=True)
class Toolchain:
    get_compiler: Callable[[], str]
    get_variables: Callable[[], tuple[str, ...]]    # that make kbuild use it
    packages: tuple[str, ...] = ()


GCC = Toolchain(find_gcc, lambda: (f"CC={find_gcc()}", f"HOSTCC={find_gcc()}"))
CLANG = Toolchain(find_clang, lambda: (f"LLVM={get_llvm_suffix() or 1}",))
# The compilers that built Debian 12's kernels, which DKMS uses for their modules.
STOCK_X86_64 = Toolchain(lambda: "gcc-12", lambda: (), ("gcc-12",))
STOCK_ARM64 = Toolchain(lambda: "aarch64-linux-gnu-gcc-12",
                        lambda: ("CROSS_COMPILE=aarch64-linux-gnu-",),
                        ("gcc-12-aarch64-linux-gnu",))
