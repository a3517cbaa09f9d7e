# SPDX-License-Identifier: GPL-2.0-only
"""Debian's own kernels and busybox, unpacked into the cache."""

import shutil
from pathlib import Path

from . import apt, cache, host


def busybox(architecture: str) -> Path:
    def fill(folder: Path) -> None:
        apt.Archive(architecture).unpack(folder, "busybox-static")

    return cache.entry(f"busybox-{architecture}", fill) / "bin/busybox"


def kernel(flavour: str, architecture: str) -> Path:
    """Return a folder with the vmlinuz and kdir of linux-image-<flavour>."""
    def fill(folder: Path) -> None:
        archive = apt.Archive(architecture)
        image = archive.dependency(f"linux-image-{flavour}", r"linux-image-\S+")
        release = image.removeprefix("linux-image-")
        headers = f"linux-headers-{release}"
        common = archive.dependency(headers, r"linux-headers-\S+-common\S*")
        kbuild = archive.dependency(headers, r"linux-kbuild-\S+")
        archive.unpack(folder, image, headers, common)

        # Kbuild's programs run on the host, whatever the guest is.
        native = host.run("dpkg", "--print-architecture").strip()
        (archive if native == architecture else apt.Archive(native)).unpack(folder, kbuild)

        makefile = folder / "usr/src" / headers / "Makefile"
        makefile.write_text(makefile.read_text().replace("/usr/src/", f"{folder}/usr/src/"))
        (folder / "kdir").symlink_to(f"usr/src/{headers}")
        (folder / "vmlinuz").symlink_to(f"boot/vmlinuz-{release}")
        # Guests need none of Debian's modules, which are most of the size.
        shutil.rmtree(folder / "lib/modules")

    return cache.entry(f"debian-{flavour}", fill)
