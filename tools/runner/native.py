# SPDX-License-Identifier: GPL-2.0-only
"""Link the built modules into a user-space program, and time their sends on this CPU."""

import re
from pathlib import Path

from . import apt, compilers, host

SETTINGS = ("retpoline", "no thunks")
# The rest stays local to each module: much of it has namesakes in libobjc.
SHARED = ("objc_msgSend", "kobjrt_direct_calls", "mix_*")
# Debian's libobjc, the baseline of a raw send. It lives with the GCC that it came from.
PACKAGES = ("libobjc-12-dev",)
LIBOBJC = Path("/usr/lib/gcc/x86_64-linux-gnu/12")
SPECTRE_V2 = Path("/sys/devices/system/cpu/vulnerabilities/spectre_v2")


def describe_cpu() -> str:
    fields = dict(re.findall(r"^(.+?)\t+: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    uses = "uses" if "Retpolines" in SPECTRE_V2.read_text() else "does not use"
    return (f"native times: {fields['model name']}, family {fields['cpu family']}; "
            f"the host's kernel {uses} retpolines")


def link(tree: Path) -> Path:
    """tree is where the modules were built for an x86_64 kernel."""
    apt.require(PACKAGES)
    folder = tree.parent / "native"
    folder.mkdir(exist_ok=True)
    objects = []
    for module in (tree / "kobjrt.ko", tree / "tests/bench/kobjrt-bench.ko"):
        objects.append(folder / f"{module.stem}.o")
        # The linker marks the ends of a section only if its name is a C identifier.
        host.run("objcopy", "--strip-debug",
                 *(f"--rename-section=.{name}={name}"
                   for name in ("retpoline_sites", "return_sites")),
                 "--wildcard", *(f"--keep-global-symbol={name}" for name in SHARED),
                 "--set-section-alignment=.text=64", "--remove-section=.note.*",
                 "--rename-section=.gnu.linkonce.this_module=.data.this_module",
                 module, objects[-1])
    sources = [host.ROOT / name for name in
               ("tests/native/native.c", "tests/native/libobjc.c", "arch/x86/user_thunks.S")]
    # What the modules import from the kernel stays undefined: no timed path gets there.
    host.run(compilers.find_gcc(), compilers.C_STANDARD, "-O2", "-Wall", "-Werror", "-no-pie",
             "-fno-pie", "-idirafter", LIBOBJC / "include",
             "-Wl,--unresolved-symbols=ignore-in-object-files,-z,noexecstack",
             "-o", folder / "native", *sources, *objects, LIBOBJC / "libobjc.so")
    return folder / "native"
