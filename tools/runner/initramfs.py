# SPDX-License-Identifier: GPL-2.0-only
"""The guest's whole file system: busybox, a few programs, the modules and one command."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from . import host, programs, stock
from .kernels import Kernel


def _release(kernel: Kernel) -> str:
    header = (kernel.tree().kdir / "include/generated/utsrelease.h").read_text()
    return header.split('"')[1]


def copy_installed(root: Path, kernel: Kernel, system: Path) -> None:
    folder = Path("lib/modules", _release(kernel))
    if not (system / folder).is_dir():
        raise host.Error(f"'{system}' has no {folder}")
    shutil.copytree(system / folder, root / folder, symlinks=True)


def add_modules(root: Path, kernel: Kernel, modules: Sequence[Path]) -> None:
    release = _release(kernel)
    folder = root / "lib/modules" / release
    folder.mkdir(parents=True)
    for module in modules:
        if (folder / module.name).exists():
            raise host.Error(f"two modules are called {module.name}")
        shutil.copy(module, folder)
    host.run("/sbin/depmod", "-b", root, release)


def populate(root: Path, kernel: Kernel, tests: bool) -> None:
    """Fill a new folder. Scripts keep the paths that they have in the checkout."""
    for name in ("bin", "sbin", "usr/bin", "usr/sbin", "dev", "proc", "sys", "tmp"):
        (root / name).mkdir(parents=True)
    shutil.copy(stock.busybox(kernel.arch.debian), root / "bin")
    shutil.copy(host.ROOT / "tools/guest-init.sh", root / "init")
    for script in host.ROOT.glob("tools/guest/*.sh"):
        shutil.copy(script, root / "bin" / script.stem)
    for program in programs.PROGRAMS:
        shutil.copy(programs.build(program, kernel.arch), root / "bin" / program.name)
    scripts = list(host.ROOT.glob("samples/**/*.sh"))
    if tests:
        scripts += host.ROOT.glob("tests/**/*.sh")
    for script in scripts:
        copy = root / script.relative_to(host.ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(script, copy)
        copy.chmod(0o755)


def pack(root: Path, command: str) -> Path:
    """Return an archive, written beside root, whose init runs a shell line."""
    (root / "command").write_text(command + "\n")
    host.run("sh", "-c", "find . | cpio -o -H newc -R 0:0 -O ../initramfs", cwd=root)
    return root.parent / "initramfs"
