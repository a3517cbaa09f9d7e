# SPDX-License-Identifier: GPL-2.0-only
"""Kernels built from Debian's kernel source and config fragments."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import apt, cache, host

CONFIGS = host.ROOT / "tools/configs"
STABLE = "linux-source-6.12"
NEWEST = "linux-source-7.3"
NEWEST_SUITE = "trixie-backports"


def _extract(package: str, root: Path, folder: Path) -> None:
    host.say(f"unpacking {package}")
    host.run("tar", "-x", "-I", "xz -T0", "-f", root / f"usr/src/{package}.tar.xz", "-C", folder,
             "--strip-components=1", "--no-same-owner")


def _download_newest(folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as root:
        apt.Archive("amd64", NEWEST_SUITE).unpack(Path(root), NEWEST)
        _extract(NEWEST, Path(root), folder)


def unpack(package: str) -> Path:
    """Return the source tree of a linux-source package."""
    if package == NEWEST:
        return cache.entry(NEWEST, _download_newest)
    apt.require([package, "xz-utils"])
    version = host.run("dpkg-query", "-W", "-f=${Version}", package)
    return cache.entry("linux-source-" + version.replace("~", "-"),
                       lambda folder: _extract(package, Path("/"), folder))


def options(config: str) -> dict[str, str]:
    return dict(re.findall(r"^(CONFIG_\w+)=(.*)$", config, re.MULTILINE))


def check_config(wanted: dict[str, str], config: str) -> None:
    """Kconfig drops an option with unmet dependencies without a word."""
    got = options(config)
    lost = [f"{name}={value}" for name, value in wanted.items() if got.get(name, "n") != value]
    if lost:
        raise host.Error("these options did not reach .config: " + " ".join(lost))


def build(name: str, package: str, fragments: Sequence[str], compiler: str,
          variables: Sequence[str], image: str) -> Path:
    """Return the object tree of a built kernel. Later fragments win."""
    source = unpack(package)
    wanted = options("\n".join((CONFIGS / f"{f}.config").read_text() for f in fragments))
    config = "".join(f"{option}={value}\n" for option, value in sorted(wanted.items()))

    def fill(folder: Path) -> None:
        make = ("make", "-C", str(source), f"O={folder}", f"-j{host.JOBS}", *variables)
        (folder / "wanted.config").write_text(config)
        host.run(*make, f"KCONFIG_ALLCONFIG={folder}/wanted.config", "allnoconfig")
        check_config(wanted, (folder / ".config").read_text())
        host.run_long(f"building the {name} kernel", folder / "build.log",
                      *make, Path(image).name, "modules")

    version = host.run(compiler, "--version").splitlines()[0]
    return cache.entry(f"{name}-{cache.digest(config, source.name, version, *variables)}", fill)
