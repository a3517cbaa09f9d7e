# SPDX-License-Identifier: GPL-2.0-only
"""C programs for guests, linked statically against Debian's libraries."""

from dataclasses import dataclass
from pathlib import Path

from . import apt, cache, compilers, host
from .kernels import Arch

LIBC = ("libc6-dev", "linux-libc-dev", "libgcc-12-dev")


@dataclass(frozen=True)
class Program:
    name: str
    sources: str                    # globs in the checkout, for headers too
    packages: tuple[str, ...] = ()  # that have its libraries, such as libelf-dev
    flags: tuple[str, ...] = ()     # such as -lelf


TOOL = Program(
    "kobjrt", "tools/kobjrt/**/*.[ch] include/kobjrt/abi.h include/kobjrt/types.h",
    ("libelf-dev", "libjansson-dev", "libarchive-dev", "zlib1g-dev", "liblzma-dev", "libzstd-dev"),
    ("-D_GNU_SOURCE", "-Itools/kobjrt/shim", "-Iinclude", "-Wno-unused-parameter",
     "-larchive", "-lelf", "-ljansson", "-lz", "-llzma", "-lzstd"))

# Every guest has these in /bin.
PROGRAMS = (
    Program("await-change", "tools/guest/await-change.c"),
    Program("record-events", "tools/guest/record-events.c"),
    TOOL,
)


def _sysroot(arch: Arch, packages: tuple[str, ...]) -> Path:
    def fill(folder: Path) -> None:
        apt.Archive(arch.debian).unpack(folder, *packages)

    return cache.entry(f"sysroot-{arch.debian}-{cache.digest(*packages)}", fill)


def _get_compiler(arch: Arch) -> list[str]:
    if arch.name == "x86_64":
        return [compilers.find_gcc()]
    return [compilers.find_clang(), "--target=aarch64-linux-gnu", "-fuse-ld=lld"]


def build(program: Program, arch: Arch) -> Path:
    """Return the executable, which is rebuilt if a source or the recipe has changed."""
    sources = sorted(path for glob in program.sources.split() for path in host.ROOT.glob(glob))
    compiler = _get_compiler(arch)
    recipe = cache.digest(repr(program), *compiler, *(path.read_text() for path in sources))
    folder = host.BUILD / "programs" / arch.name
    executable = folder / f"{program.name}-{recipe}"
    with host.locked(folder):
        if not executable.exists():
            sysroot = _sysroot(arch, LIBC + program.packages)
            folder.mkdir(exist_ok=True)
            host.run(*compiler, f"--sysroot={sysroot}", compilers.C_STANDARD, "-static", "-s",
                     "-O2", "-Wall", "-Wextra", "-Werror", "-o", executable,
                     *(path for path in sources if path.suffix == ".c"), *program.flags,
                     cwd=host.ROOT)
    return executable
