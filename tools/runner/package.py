# SPDX-License-Identifier: GPL-2.0-only
"""What `make deb` runs."""

import shutil

from . import apt, host, modules

PACKAGES = ("build-essential", "debhelper", "dh-dkms", "libarchive-dev", "libelf-dev",
            "libjansson-dev", "clang-22")


def run() -> int:
    """Build in a copy, since dpkg-buildpackage writes into its folder and the one above."""
    apt.require(PACKAGES)
    folder = host.BUILD / "deb"
    with host.locked(folder):
        shutil.rmtree(folder, ignore_errors=True)
        modules.mirror(host.ROOT, folder / "source")
        host.run("dpkg-buildpackage", "--build=binary", "--no-sign", cwd=folder / "source")
    print(*sorted(folder.glob("*.deb")), sep="\n")
    return 0
