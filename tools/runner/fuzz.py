# SPDX-License-Identifier: GPL-2.0-only
"""What `make fuzz` runs: the parsers, on the host."""

import subprocess
from collections.abc import Sequence

from . import apt, compilers, host, programs

FLAGS = (compilers.C_STANDARD, "-g", "-O1", "-Wall", "-Werror", "-D_GNU_SOURCE", "-Iinclude",
         "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all")
KERNEL = "-funsigned-char -fno-builtin -Itests/fuzz -Ikobjrt"
# Each has a harness and a dictionary of its name in tests/fuzz/.
TARGETS = {
    "encoding": f"{KERNEL} kobjrt/class/encoding.c",
    "archive": f"{KERNEL} kobjrt/archive/parse.c",
    "module": "-Itools/kobjrt -Itools/kobjrt/shim -lelf -ljansson tools/kobjrt/module.c "
              "tools/kobjrt/records.c tools/kobjrt/util.c",
}


def _fuzz(target: str, options: Sequence[str]) -> int:
    folder = host.BUILD / "fuzz"
    with host.locked(folder):
        folder.mkdir(exist_ok=True)
        host.run(compilers.find_clang(), *FLAGS, "-o", folder / target,
                 f"tests/fuzz/{target}.c", *TARGETS[target].split(), cwd=host.ROOT)
        return subprocess.call([folder / target, f"-artifact_prefix={folder}/{target}-",
                                f"-dict={host.ROOT}/tests/fuzz/{target}.dict", *options])


def run(targets: Sequence[str], options: Sequence[str]) -> int:
    apt.require(programs.TOOL.packages)
    return int(any(_fuzz(target, options) for target in targets or TARGETS))
