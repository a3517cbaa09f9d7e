# SPDX-License-Identifier: GPL-2.0-only
"""From the kernel's compiler flags, GCC's or clang's, to clang's for Objective-C.

A flag that is not named here reaches clang as it is, and clang is told to refuse one
that it would ignore. So no mitigation is lost without an error.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

TARGETS = {"x86": "x86_64-linux-gnu", "arm64": "aarch64-linux-gnu"}
PREFIX = Path(__file__).resolve().parents[2] / "include/objc/prefix.h"

OBJECTIVE_C = (
    "-x", "objective-c", "-fobjc-runtime=macosx-10.15", "-fobjc-weak", "-fno-objc-exceptions",
    "-fno-constant-cfstrings", "-fconstant-string-class=NSString", "-fno-blocks",
    # A cast is how Objective-C calls objc_msgSend and makes an IMP.
    "-Wno-cast-function-type-strict", "-Wno-cast-function-type-mismatch",
    # What is C's business in the kernel's headers and in kobjrt's.
    "-Wno-objc-macro-redefinition", "-Wno-cast-of-sel-type", "-Wno-auto-var-id",
    "-Wno-arc-bridge-casts-disallowed-in-nonarc",
    *(f"-fno-builtin-objc_msgSend{kind}" for kind in ("", "Super", "_stret", "Super_stret")),
    # What the runtime could only log, or refuse at load time.
    "-Werror=protocol", "-Werror=objc-method-access")

# What the kernel passes to clang only.
FOR_GCC_KERNELS = (
    "-fintegrated-as", "-Werror=ignored-optimization-argument", "-Werror=option-ignored",
    "-Wno-unknown-warning-option", "-Wno-gnu", "-Wno-format-overflow-non-kprintf",
    "-Wno-format-truncation-non-kprintf", "-Wno-enum-enum-conversion", "-Wno-microsoft-anon-tag")

FROM_GCC = {
    r"-mindirect-branch=thunk-extern": "-mretpoline-external-thunk",
    r"-mpreferred-stack-boundary=3": "-mstack-alignment=8",
    r"-fmin-function-alignment=(\d+)": r"-falign-functions=\1",
    r"-fsanitize=bounds-strict": "-fsanitize=array-bounds",
    r"-fasan-shadow-offset=(\w+)": r"-mllvm -asan-mapping-offset=\1",
    r"--param=asan-instrument-allocas=(\d)": r"-mllvm -asan-instrument-dynamic-allocas=\1",
    r"--param=((?:hw)?[at]san-.*)": r"-mllvm -\1",
    r"-fsanitize-undefined-trap-on-error": "-fsanitize-trap=undefined",
    r"-Wimplicit-fallthrough=5": "-Wimplicit-fallthrough",
    # clang always does as these ask.
    r"-mindirect-branch-register|-mabi=lp64|-fno-allow-store-data-races": "",
    r"-fzero-init-padding-bits=all": "",
    # These tune GCC's optimiser and its messages.
    r"-falign-(jumps|loops)=\d+|-fconserve-stack|-fno-(ipa-.*|partial-inlining)": "",
    r"-fno-(reorder-blocks|inline-functions-called-once|var-tracking.*)": "",
    r"-f(no-)?(tree-.*|sched-.*|code-hoisting|isolate-erroneous-paths-.*)": "",
    r"--param=(max-inline-.*|large-.*|inline-.*|allow-store-data-races=0)": "",
    r"-femit-struct-debug-.*|-fvar-tracking.*|-fdiagnostics-show-context.*": "",
    # Distributions add these for the tools that make live patches and audit builds.
    r"-fdump-.*|-fopt-info.*|-flive-patching(=.*)?|-fcallgraph-info.*": "",
}


class Refusal(Exception):
    """Why a file cannot be built."""


@dataclass
class Command:
    clang: list[str]
    options: list[str] = field(default_factory=list)
    source: str = ""
    output: str = ""
    records_mcount: bool = False

    def frontend(self) -> list[str]:
        if "-fblocks" in self.options:
            raise Refusal("blocks are not supported in the kernel")
        if {"-fobjc-exceptions", "-fexceptions"} & set(self.options):
            raise Refusal("exceptions cannot work in the kernel")
        return [*self.clang, "-include", str(PREFIX), *self.options, *OBJECTIVE_C,
                "-Wno-unused-command-line-argument"]

    def backend(self) -> list[str]:
        # Its input has no language, so the ARC optimiser has to be asked for.
        arc = ["-Xclang", "-fobjc-arc"] if "-fobjc-arc" in self.options else []
        return [*self.clang, *(word for word in self.options if not word.startswith("-Wp,")),
                *arc, "-Wno-unused-command-line-argument", "-x", "ir"]


def _from_gcc(word: str) -> list[str]:
    if word.startswith("-fplugin="):
        raise Refusal(f"clang cannot do what the kernel's {Path(word).name} does")
    for pattern, replacement in FROM_GCC.items():
        if match := re.fullmatch(pattern, word):
            return match.expand(replacement).split()
    return [word]


def translate(clang: list[str], arch: str, argv: list[str]) -> Command:
    """Return the command for clang that is equivalent to the kernel's flags in argv."""
    command = Command(clang)
    is_gcc = not any(word.startswith("--target=") for word in argv)

    words = iter(argv)
    for word in words:
        if word == "--param":
            word += "=" + next(words)
        if word == "-o":
            command.output = next(words)
        elif word.endswith(".m") and not word.startswith("-"):
            command.source = word
        elif word == "-mrecord-mcount":
            command.records_mcount = True
        # The rewritten code must be final, so it stays out of link-time optimisation.
        elif word != "-c" and not re.match(r"-flto|-fsplit-lto-unit", word):
            command.options += _from_gcc(word) if is_gcc else [word]
    # Last, or the kernel's -Wextra would bring the warnings back.
    if is_gcc:
        command.options += [f"--target={TARGETS[arch]}", *FOR_GCC_KERNELS]
    return command
