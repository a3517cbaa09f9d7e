# SPDX-License-Identifier: GPL-2.0-only
"""Build modules in mirrors of their sources, under build/<kernel>/.

Linux 6.12 writes an external module's objects beside its sources, so each
kernel needs a copy of them.
"""

import filecmp
import os
import re
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import cache, compilers, host
from .kernels import Kernel

# Kbuild's products: never copied into a mirror.
PRODUCTS = ("*.o", "*.s", "*.ko", "*.mod", "*.mod.c", ".*.cmd", ".*.d", "modules.order",
            "Module.symvers", "kobjrt-offsets.h")
# Debian's headers come without a vmlinux, and from another build of the compiler.
NOISE = re.compile(r"Skipping BTF generation .*\n|warning: the compiler differs .*\n.*\n.*\n|"
                   r"make\[\d+\]: (?:Entering|Leaving) directory .*\n")
# What kbuild prints as it makes a target, such as "  CC [M]  foo.o".
STEP = re.compile(r"^  [A-Z]+ +(?:\[M\] +)?(\S+)\n", re.MULTILINE)
BUILD_INPUT = re.compile(r"(?:Kbuild|tools/(?:objc/.*|find-compiler.sh|runner/modules.py)|"
                         r"(?:arch|include|kobjrt|samples|tests)/.*(?<!\.sh)(?<!\.py)(?<!\.tsv))")


@dataclass
class Built:
    modules: list[Path]
    warnings: str       # all that make printed but its steps


def folder(kernel: Kernel) -> Path:
    """Return a kernel's build folder. Hold host.locked() on it while using it."""
    host.check_kbuild_path(host.BUILD)
    return host.BUILD / (kernel.same_as or kernel.name)


def check_directory(directory: Path) -> None:
    if not directory.is_dir():
        raise host.Error(f"module directory '{directory}' does not exist")
    if not any((directory / name).is_file() for name in ("Kbuild", "Makefile")):
        raise host.Error(f"module directory '{directory}' has no Kbuild or Makefile")


def sources(origin: Path) -> set[str]:
    """Return the files below a folder, but for hidden folders and what builds leave."""
    names = set()
    for parent, folders, files in os.walk(origin, followlinks=True):
        folders[:] = (f for f in folders if f[0] != "." and Path(parent, f) != host.BUILD)
        paths = (Path(parent, name) for name in files)
        names |= {str(path.relative_to(origin)) for path in paths
                  if path.is_file() and not any(map(path.match, PRODUCTS))}
    return names


def _remove_dependents(copy: Path, sources: Sequence[Path]) -> None:
    """Under make 4.3, kbuild keeps an object whose source or header has vanished."""
    names = [path.name for path in sources]
    for record in copy.rglob(".*.o.cmd") if names else ():
        if any(map(record.read_text().__contains__, names)):
            record.with_name(record.name[1:].removesuffix(".cmd")).unlink(missing_ok=True)


def mirror(origin: Path, copy: Path) -> None:
    """Copy what changed, and delete what an earlier call copied and is now gone."""
    names = sources(origin)
    manifest = copy / ".mirrored"
    copy.mkdir(parents=True, exist_ok=True)
    manifest.touch()
    gone = [copy / name for name in set(manifest.read_text().splitlines()) - names]
    _remove_dependents(copy, gone)
    for path in gone:
        path.unlink(missing_ok=True)
    manifest.write_text("".join(f"{name}\n" for name in sorted(names)))
    # Compared by content and dated now, so a file put back with an old date rebuilds too.
    for name in names:
        target = copy / name
        if not target.exists() or not filecmp.cmp(origin / name, target):
            target.parent.mkdir(parents=True, exist_ok=True)
            target.unlink(missing_ok=True)
            shutil.copy(origin / name, target)


def make(kernel: Kernel, directory: Path, *arguments: str) -> list[host.Word]:
    """Return the kbuild command line for an external module directory."""
    return ["make", "--no-print-directory", "--output-sync=target", "-C", kernel.tree().kdir,
            f"M={directory}", f"-j{host.JOBS}", *kernel.variables, *arguments]


def _collect_warnings(log: Path) -> str:
    """Return the diagnostics in a build's log, and delete the targets that they are about.

    A warning is printed only when its file compiles, so this makes the next build repeat it.
    """
    preamble, *steps = STEP.split(NOISE.sub("", log.read_text(errors="replace")))
    for target, diagnostics in zip(steps[::2], steps[1::2]):
        if diagnostics and (log.parent / target).is_relative_to(log.parent):
            (log.parent / target).unlink(missing_ok=True)
    log.unlink()
    return preamble + "".join(steps[1::2])


def build_in(kernel: Kernel, origin: Path, copy: Path, *variables: str) -> Built:
    """Build the modules of origin in its mirror."""
    log = copy / ".build-log"
    # An interrupted build leaves it.
    if log.exists():
        _collect_warnings(log)
    mirror(origin, copy)
    with log.open("w") as out:
        with host.start(make(kernel, copy, *variables, "modules"), stdout=out, stderr=out) as build:
            pass
    output = _collect_warnings(log).replace(f"{copy}/", f"{origin}/")
    if build.returncode:
        raise host.Error(f"building {origin} for {kernel.name} failed:\n{output.rstrip()}")
    objects = (copy / "modules.order").read_text().split()
    return Built([(copy / name).with_suffix(".ko") for name in objects], output)


def _digest_inputs(kernel: Kernel) -> str:
    names = sorted(name for name in sources(host.ROOT) if BUILD_INPUT.fullmatch(name))
    return cache.digest(str(kernel.tree().kdir), *kernel.variables, *names,
                        *((host.ROOT / name).read_text() for name in names))


def build_project(kernel: Kernel, tests: bool, *variables: str) -> Built:
    """Build kobjrt and the samples in <folder>/src, unless a clean build of them is there.

    Kbuild takes seconds to find that it has nothing to do, and the tests ask often.
    """
    copy = folder(kernel) / "src"
    stamp = copy / ".built"
    inputs = _digest_inputs(kernel)
    if stamp.exists() and not variables:
        saved_inputs, *names = stamp.read_text().split()
        built_tests = [name for name in names if name.startswith("tests/")]
        if saved_inputs == inputs and (built_tests or not tests):
            return Built([copy / name for name in names if tests or name not in built_tests], "")

    stamp.unlink(missing_ok=True)
    if tests:
        compilers.find_clang()
    built = build_in(kernel, host.ROOT, copy, f"-I{copy}/include", "W=1", "KOBJRT_SAMPLES=y",
                     f"KOBJRT_TESTS={'y' if tests else ''}", *variables)
    if not built.warnings:
        stamp.write_text("\n".join([inputs, *(str(m.relative_to(copy)) for m in built.modules)]))
    return built


def build(kernel: Kernel, tests: bool, directories: Sequence[Path]) -> list[Path]:
    """Return the modules of the project and of each directory, which may use all before it."""
    built = build_project(kernel, tests)
    sys.stderr.write(built.warnings)
    modules = built.modules
    project = folder(kernel) / "src"
    symbols = [project / "Module.symvers"]
    for origin in dict.fromkeys(directory.resolve() for directory in directories):
        name = re.sub(r"[^\w-]", "_", origin.name)
        copy = folder(kernel) / "modules" / f"{name}-{cache.digest(str(origin))}"
        if any(name.endswith(".m") for name in sources(origin)):
            compilers.find_clang()
        built = build_in(kernel, origin, copy, f"-I{project}/include",
                         f"KCPPFLAGS=-I{project}/include",
                         "KBUILD_EXTRA_SYMBOLS=" + " ".join(map(str, symbols)))
        sys.stderr.write(built.warnings)
        if not built.modules:
            raise host.Error(f"module directory '{origin}' builds no module: is obj-m set?")
        modules += built.modules
        symbols.append(copy / "Module.symvers")
    return modules
