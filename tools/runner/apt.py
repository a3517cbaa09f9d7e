# SPDX-License-Identifier: GPL-2.0-only
"""Debian packages: installed on the host, or only unpacked for a guest."""

import os
import platform
import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from . import cache, host

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def _installed() -> set[str]:
    listing = host.run("dpkg-query", "-W", "-f=${Status} ${Package}\n")
    return set(re.findall(r" ok installed (\S+)$", listing, re.MULTILINE))


def require(packages: Iterable[str]) -> None:
    """Install the missing packages on Debian 12; list them anywhere else."""
    wanted = set(packages)
    if not shutil.which("dpkg-query"):
        raise host.Error("this needs Debian 12 and its packages " + " ".join(sorted(wanted)))
    if wanted <= _installed():
        return
    with host.locked(cache.CACHE / "install"):
        if missing := sorted(wanted - _installed()):
            _install(missing)


def _install(missing: list[str]) -> None:
    names = " ".join(missing)
    release = platform.freedesktop_os_release()
    if (release["ID"], release.get("VERSION_ID")) != ("debian", "12"):
        raise host.Error(f"please install these Debian 12 packages, or their equals: {names}")
    if os.geteuid() and not shutil.which("sudo"):
        raise host.Error(f"please run as root: apt-get install {names}")

    host.say(f"missing packages: {names}")
    apt_get = ["sudo"] if os.geteuid() else []
    apt_get += ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=600"]
    # An unrelated source may be down. The install tells if that matters.
    host.attempt(*apt_get, "update")
    host.run_long("installing them", cache.CACHE / "install.log",
                  *apt_get, "install", "-y", "--no-install-recommends", *missing)


class Archive:
    """The machine's apt sources, seen as one architecture sees them.

    The state is private and fresh, so the host's is untouched, root is not
    needed, and no list names a point release that has since been replaced.
    """

    def __init__(self, architecture: str, suite: str = "") -> None:
        self._temporary = tempfile.TemporaryDirectory(prefix="kobjrt-apt-")
        self._state = Path(self._temporary.name)
        (self._state / "lists/partial").mkdir(parents=True)
        self._options = [f"-o{option}" for option in (
            f"APT::Architecture={architecture}", f"APT::Architectures={architecture}",
            f"Dir::State::Lists={self._state}/lists", f"Dir::Cache={self._state}",
            "Dir::State::status=/dev/null")]
        host.say(f"reading the {architecture} package lists")
        self._update()
        if suite:
            self._switch_to(suite)

    def _update(self) -> None:
        _, self._update_log = host.attempt("apt-get", *self._options, "update")

    def _switch_to(self, suite: str) -> None:
        """Read another suite from the mirror that the machine has for Debian."""
        mirrors = host.run("apt-get", *self._options, "indextargets", "--format", "$(REPO_URI)",
                           "Label: Debian").split()
        if not mirrors:
            raise host.Error(f"apt knows no mirror of Debian; it said:\n{self._update_log}")
        sources = self._state / "sources.list"
        sources.write_text(f"deb [signed-by={KEYRING}] {mirrors[0]} {suite} main\n")
        self._options += [f"-oDir::Etc::SourceList={sources}", "-oDir::Etc::SourceParts=-"]
        self._update()

    def dependency(self, package: str, pattern: str) -> str:
        """Return the dependency of a package whose name matches a pattern."""
        _, listing = host.attempt("apt-cache", *self._options, "depends", package)
        match = re.search(rf"Depends: ({pattern})$", listing, re.MULTILINE)
        if not match:
            raise host.Error(f"apt knows no {package} that depends on {pattern}; "
                             f"apt-get update said:\n{self._update_log}")
        return match[1]

    def unpack(self, folder: Path, *packages: str) -> None:
        host.run_long("downloading " + " ".join(packages), folder / "download.log",
                      "env", "-C", self._state, "apt-get", *self._options, "download", *packages)
        for deb in self._state.glob("*.deb"):
            host.run("dpkg-deb", "-x", deb, folder)
            deb.unlink()
