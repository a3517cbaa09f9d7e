# SPDX-License-Identifier: GPL-2.0-only
"""Check that wrong code is refused, and with the promised words."""

import functools
import re
import shlex
from pathlib import Path

from . import host, modules
from .kernels import Kernel
from .report import Case, verdict

VARIANT = re.compile(r"^#\s*ifdef (FAIL_\w+)(?:\s*/\* error: (.+?) \*/)?", re.MULTILINE)
DIAGNOSTIC = re.compile(r"^\S+: (?:fatal error|error|warning|note): (.*)", re.MULTILINE)


@functools.cache
def compiler(kernel: Kernel, suffix: str = ".c") -> list[host.Word]:
    """Return kbuild's command for a module's source file, less the input and output."""
    probe = modules.folder(kernel) / f"probe{suffix}"
    with host.locked(probe):
        probe.mkdir(exist_ok=True)
        (probe / "Kbuild").write_text("include kobjrt/kobjrt.mk\nobj-m := probe.o\n")
        (probe / f"probe{suffix}").write_text("#include <objc/runtime.h>\n")
        host.run(*modules.make(kernel, probe, f"-I{host.ROOT}/include", "W=1", "probe.o"))
        saved = (probe / ".probe.o.cmd").read_text().splitlines()[0]
    words = shlex.split(saved.partition(":=")[2])
    flags = [word for word in words[:words.index("-c")] if not word.startswith("-Wp,-MMD")]
    # Not -fsyntax-only: BUILD_BUG_ON() fails only when code is generated.
    return ["env", "-C", kernel.tree().kdir, *flags, "-c", "-o", "/dev/null"]


def check(command: list[host.Word], path: Path) -> list[Case]:
    ok, output = host.attempt(*command, path)
    cases = [verdict("compiles as it is", output or ("" if ok else "the compiler failed"))]

    variants = VARIANT.findall(path.read_text())
    described = {name for name, text in variants if text}
    if not variants:
        cases.append(verdict("variants", "there is no #ifdef FAIL_NAME"))
    for name, text in variants:
        if name not in described:
            cases.append(verdict(name, "its #ifdef lacks /* error: TEXT */"))
        elif text:
            ok, output = host.attempt(*command, f"-D{name}", path)
            said = any(text in message for message in DIAGNOSTIC.findall(output))
            cases.append(verdict(name, f"it compiled\n{output}" if ok else
                                 "" if said else f"no diagnostic says '{text}':\n{output}"))
    return cases
