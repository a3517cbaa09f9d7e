# SPDX-License-Identifier: GPL-2.0-only
"""Folders that are slow to make, shared by all checkouts."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from . import host

_BASE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = Path(os.environ.get("KOBJRT_CACHE") or _BASE / "kobjrt").resolve()


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:12]


def entry(name: str, fill: Callable[[Path], None]) -> Path:
    """Return the folder called name, having fill() make it if need be.

    Kernel trees record their own path, so a stamp and not a rename tells a
    complete folder from an interrupted one.
    """
    host.check_kbuild_path(CACHE)
    folder = CACHE / name
    stamp = folder / ".complete"
    if stamp.exists():
        return folder
    with host.locked(folder):
        if not stamp.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            stamp.touch()
    return folder
