# SPDX-License-Identifier: GPL-2.0-only
"""What `make lint` runs. Each linter returns its complaints."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import apt, cache, host, kernels, modules, source
from .report import Report, verdict

PRODUCT = ("kobjrt/", "include/", "arch/", "samples/", "template/")
# What checkpatch misreads in some files only; .checkpatch.conf has the rest.
MISREAD = {
    # Pasted type names, _Generic, and macros that stand for statements or for nothing.
    "include/": ("SPACING", "INDENTED_LABEL", "TABSTOP", "TRAILING_STATEMENTS",
                 "TRAILING_SEMICOLON", "MACRO_ARG_PRECEDENCE",
                 "SINGLE_STATEMENT_DO_WHILE_MACRO", "EXPORT_SYMBOL"),
    # That is what it is for.
    "include/kobjrt/compat.h": ("LINUX_VERSION_CODE", "CONSTANT_COMPARISON"),
    # Macros that declare what clang defines.
    "include/kobjrt/class.h": ("AVOID_EXTERNS",),
    # Objective-C, and its "id".
    "include/kobjrt/keyvalue.h": ("LINE_SPACING",),
    "include/objc/": ("LINE_SPACING",),
    "tests/modules/vessel.h": ("SPACING",),
    # Like device->mutex, its mutexes have no order that lockdep could learn.
    "kobjrt/objc/sync.c": ("LOCKDEP",),
    # KOBJRT_REGISTER_PARAMETERS has their names.
    "kobjrt/dispatch/chain_call.c": ("FUNCTION_ARGUMENTS",),
    "kobjrt/dispatch/frame.h": ("FUNCTION_ARGUMENTS",),
    # It exports the assembly's symbols.
    "kobjrt/dispatch/send.c": ("EXPORT_SYMBOL",),
    # Macros that declare variables, and functions that only have to compile.
    "tests/": ("LINE_SPACING", "AVOID_EXTERNS"),
    # It waits in atomic context.
    "tests/kunit/device.c": ("USLEEP_RANGE",),
    # call_usermodehelper() takes no const.
    "tests/bench/rules.c": ("STATIC_CONST_CHAR_ARRAY",),
    # User-space programs.
    "tests/native/": ("PREFER_KERNEL_TYPES", "VOLATILE"),
    "tools/kobjrt/": ("PREFER_KERNEL_TYPES", "PREFER_DEFINED_ATTRIBUTE_MACRO", "BIT_MACRO",
                      "SPLIT_STRING"),
    # C23's attributes.
    "tools/kobjrt/util.h": ("BRACKET_SPACE",),
    # It defines the macros that checkpatch asks for.
    "tests/fuzz/linux/": ("PREFER_DEFINED_ATTRIBUTE_MACRO",),
}
LAYOUT = ("CODE_INDENT,DOS_LINE_ENDINGS,LONG_LINE,LONG_LINE_COMMENT,MISSING_EOF_NEWLINE,"
          "SPACE_BEFORE_TAB,SPDX_LICENSE_TAG,TRAILING_WHITESPACE,TYPO_SPELLING")
SPARSE_KERNELS = ("debian-x86_64", "debian-arm64")


def _files(*suffixes: str) -> list[str]:
    return sorted(name for name in modules.sources(host.ROOT) if name.endswith(suffixes))


def _complaints(*argv: host.Word) -> str:
    ok, output = host.attempt(*argv, cwd=host.ROOT)
    return "" if ok else output or f"{argv[0]} failed"


def kernel_script(name: str) -> Path:
    apt.require(["perl"])
    return source.unpack(source.STABLE) / "scripts" / name


def checkpatch() -> str:
    script = kernel_script("checkpatch.pl")

    def check(name: str) -> str:
        ignored = [f"--ignore={kind}" for prefix, kinds in MISREAD.items()
                   if name.startswith(prefix) for kind in kinds]
        return _complaints(script, "--strict", *ignored, "--file", name)

    with ThreadPoolExecutor(host.JOBS) as pool:
        return "".join(pool.map(check, _files(".c", ".h", ".S")))


def checkpatch_objc() -> str:
    """It checks only names that end in .c, and knows only the layout of Objective-C."""
    script = kernel_script("checkpatch.pl")
    with tempfile.TemporaryDirectory() as folder:
        copies = [Path(folder, name + ".c") for name in _files(".m")]
        for copy in copies:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(host.ROOT / copy.relative_to(folder).with_suffix(""), copy)
        complaints = _complaints(script, "--strict", f"--types={LAYOUT}", "--file", *copies)
    return complaints.replace(f"{folder}/", "").replace(".m.c:", ".m:")


def kernel_doc() -> str:
    names = [name for name in _files(".c", ".h") if name.startswith(PRODUCT)]
    return _complaints(kernel_script("kernel-doc"), "-none", "-Wall", "-Werror", *names)


def sparse() -> str:
    apt.require(["sparse"])
    complaints = ""
    for kernel in map(kernels.named, SPARSE_KERNELS):
        with host.locked(modules.folder(kernel)):
            complaints += modules.build_project(kernel, False, "C=2").warnings
    # The kernel's own headers are not clean, and not ours to mend.
    return "".join(line for line in complaints.splitlines(keepends=True)
                   if not line.startswith(str(cache.CACHE))
                   and ": note: in included file" not in line)


def shellcheck() -> str:
    apt.require(["shellcheck"])
    command = ("shellcheck", "--external-sources", "--source-path=.:SCRIPTDIR")
    # The guest's scripts are for busybox, whose shell is a dash.
    scripts = ["tools/vm", ".ci/run", *_files(".sh", ".postinst")]
    return _complaints(*command, "--shell=dash", *scripts) + _complaints(*command, *_files(".bash"))


def flake8() -> str:
    apt.require(["python3-flake8"])
    return _complaints("/usr/bin/python3", "-m", "flake8", *_files(".py"))


def mypy() -> str:
    apt.require(["python3-mypy"])
    names = [name for name in _files(".py") if not name.startswith("tests/")]
    return _complaints("/usr/bin/python3", "-m", "mypy", "--strict",
                       f"--cache-dir={host.BUILD}/mypy", *names)


LINTERS: dict[str, Callable[[], str]] = {
    "checkpatch": checkpatch, "checkpatch-objc": checkpatch_objc, "kernel-doc": kernel_doc,
    "sparse": sparse, "shellcheck": shellcheck, "flake8": flake8, "mypy": mypy,
}


def run(names: Sequence[str]) -> int:
    host.check_names("linter", names, LINTERS)
    report = Report()
    for name in names or LINTERS:
        try:
            complaints = LINTERS[name]()
        except host.Error as error:
            complaints = str(error)
        report.add(name, [verdict("complaints", complaints)])
    return report.finish()
